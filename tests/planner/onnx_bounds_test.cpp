// `--shape` on a tensor whose size depends on data gives only the most that it can be.

#include <doctest/doctest.h>

#include "import/shapes/bounds.hpp"
#include "model/graph_data.hpp"
#include "onnx_support.hpp"

namespace memplan::testing::onnx::onnx_bounds_test {
namespace {

/// Up to 100 rows of 64, called "kept".
std::string selection() {
  return input("x", {"100", "64"}) + input("mask", {"100"}, boolean) +
         node("Compress", {"x", "mask"}, {"kept"}, int_attribute("axis", 0));
}

LoadOptions bound() { return {.shapes = {{"kept", {{100, 64}}}}}; }

Plan plan_after_selection(const std::string& nodes, const LoadOptions& loading = bound()) {
  return plan_graph(selection() + nodes + output("y"), {.aliasing = Aliasing::all}, loading);
}

/// Those of "y", or nothing if it is dynamic.
std::optional<Bytes> bytes_after_selection(const std::string& nodes,
                                           const LoadOptions& loading = bound()) {
  const Plan plan = plan_after_selection(nodes, loading);
  if (!plan.find("y")) return std::nullopt;
  return placement(plan, "y").bytes;
}

std::string slice(std::int64_t start, std::int64_t end) {
  return int_constant("start", {1}, {start}) + int_constant("end", {1}, {end}) +
         node("Slice", {"kept", "start", "end"}, {"y"});
}

std::optional<shapes::Shape> sliced(std::int64_t extent, bool is_bound, shapes::Ints arguments) {
  const DimDomain domain;
  shapes::BoundProver prover({}, domain);
  shapes::Value data{
      .dtype = shapes::Dtype::f32, .shape = shapes::Shape{extent}, .is_bound = is_bound};
  prover.name_extents(data);
  const shapes::Value start = shapes::constant_ints({arguments[0]});
  const shapes::Value end = shapes::constant_ints({arguments[1]});
  const shapes::Value step = shapes::constant_ints({arguments[2]});
  const std::vector<const shapes::Value*> inputs{&data, &start, &end, nullptr, &step};
  shapes::Call call("Slice", 18, inputs, {}, 1);
  return prover.apply(*shapes::find_rule("", "Slice"), call).outputs.front().shape;
}

bool is_revised(const std::string& nodes) {
  const Graph graph = load(model(selection() + nodes), bound());
  return origin_of(graph).is_revised;
}

}  // namespace

TEST_CASE("what cannot grow when a bound shrinks is planned at the bound") {
  CHECK(bytes_after_selection(node("Relu", {"kept"}, {"y"})) == 100 * 64 * 4);
  CHECK(bytes_after_selection(weight("w", {64, 2}) + node("MatMul", {"kept", "w"}, {"y"})) == 800);
  CHECK(bytes_after_selection(slice(10, -10)) == 80 * 64 * 4);
  CHECK(bytes_after_selection(slice(-50, 1000)) == 50 * 64 * 4);
  CHECK(bytes_after_selection(node("Split", {"kept"}, {"a", "y"})) == 50 * 64 * 4);
  CHECK(bytes_after_selection(node("Shape", {"kept"}, {"y"})) == 16);
  CHECK(bytes_after_selection(node("EyeLike", {"kept"}, {"y"})) == 100 * 64 * 4);
  CHECK(bytes_after_selection(int_constant("sizes", {2}, {8, 8}) +
                              node("Resize", {"kept", "", "", "sizes"}, {"y"})) == 8 * 8 * 4);
}

TEST_CASE("a place for a tensor without a bound is refused, with the way to give one") {
  const std::string bytes = model(selection() + output("kept"));
  const std::vector<Violation> violations =
      verify(load(bytes), plan_of(plan(load(bytes, bound()))));
  REQUIRE(violations.size() == 1);
  check_mentions(violations.front().message, {"'kept'", "depends on data", "`shapes`"});
}

TEST_CASE("what can be larger below a bound is planned at its greatest") {
  // Of 60 rows this takes 50, and of 100 only 10.
  CHECK(bytes_after_selection(slice(-50, 60)) == 50 * 64 * 4);
  // The last of three pieces has 33 of 99 rows, and 32 of 100.
  CHECK(bytes_after_selection(node("Split", {"kept"}, {"a", "b", "y"})) == 33 * 64 * 4);
  CHECK(bytes_after_selection(node("Shape", {"kept"}, {"shape"}) +
                              node("ConstantOfShape", {"shape"}, {"y"})) == 100 * 64 * 4);
}

TEST_CASE("what has another rank below a bound stays dynamic") {
  CHECK_FALSE(bytes_after_selection(node("Squeeze", {"kept"}, {"y"})));
}

TEST_CASE("a slice that is sized from a bound is as long as at the worst size below it") {
  for (std::int64_t start = -7; start <= 7; ++start) {
    for (std::int64_t end = -7; end <= 7; ++end) {
      for (const std::int64_t step : {-2, -1, 1, 2}) {
        std::optional<shapes::Shape> longest;
        for (std::int64_t extent = 0; extent <= 5; ++extent) {
          longest = std::max(longest, sliced(extent, false, {start, end, step}));
        }
        CHECK(sliced(5, true, {start, end, step}) == longest);
      }
    }
  }
}

TEST_CASE("an operator that does not fit a bound may fit the true shape") {
  CHECK(bytes_after_selection(weight("w", {7, 64}) + node("Add", {"kept", "w"}, {"y"})) ==
        7 * 64 * 4);
  CHECK(bytes_after_selection(int_constant("shape", {1}, {128}) +
                              node("Reshape", {"kept", "shape"}, {"y"})) == 128 * 4);
}

TEST_CASE("a shape that is given for what follows from a bound is a bound too") {
  LoadOptions both = bound();
  both.shapes["next"] = {{100, 64}, "f32"};
  const std::string rest = int_constant("start", {1}, {-50}) + int_constant("end", {1}, {60}) +
                           node("Slice", {"next", "start", "end"}, {"y"});
  for (const std::string type : {"Relu", "acme::Warp"}) {
    CHECK(bytes_after_selection(node(type, {"kept"}, {"next"}) + rest, both) == 50 * 64 * 4);
  }
}

TEST_CASE("a scan over a bound stacks a bound") {
  const std::string body = input("row", {}) + int_constant("one", {1}, {1}) +
                           node("Identity", {"one"}, {"each"}) + output("each");
  const std::string scan =
      node("Scan", {"kept"}, {"all"},
           graph_attribute("body", body) + int_attribute("num_scan_inputs", 1));
  CHECK(bytes_after_selection(scan + node("Neg", {"all"}, {"y"})) == 800);
  CHECK(bytes_after_selection(scan + int_constant("start", {1}, {-50}) +
                              int_constant("end", {1}, {60}) +
                              node("Slice", {"all", "start", "end"}, {"y"})) == 50 * 8);
}

TEST_CASE("a bound of the wrong rank gets a note, and sizes nothing else") {
  std::string notes;
  const LoadOptions flat{.shapes = {{"kept", {{6400}}}},
                         .on_note = [&](const std::string& note) { notes += note; }};
  const std::string gather = input("rows", {"3"}, i64) + node("Gather", {"kept", "rows"}, {"y"});
  CHECK_FALSE(bytes_after_selection(gather, flat));
  check_mentions(notes, {"'kept' 1 dimension", "`shapes: kept=NxN`"});
}

TEST_CASE("tensors share bytes only if they are equal below the bound too") {
  const auto host = [](const std::string& nodes) {
    return host_of(plan_after_selection(nodes), "y");
  };
  CHECK(host(node("Flatten", {"kept"}, {"y"})) == "kept");
  CHECK(host(node("Relu", {"kept"}, {"y"})) == "kept");
  CHECK(host(node("Softmax", {"kept"}, {"y"})) == "kept");
  CHECK(host(weight("scale", {}) + node("Mul", {"kept", "scale"}, {"y"})) == "kept");
  // One row would be stretched to all.
  CHECK(host(int_constant("shape", {2}, {100, 64}) + node("Expand", {"kept", "shape"}, {"y"}))
            .empty());
  CHECK(host(node("Add", {"kept", "x"}, {"y"})).empty());
  CHECK(host(node("Neg", {"x"}, {"whole"}) + node("Add", {"kept", "whole"}, {"y"})) == "whole");
}

TEST_CASE("a graph is revised where a bound used to be taken for the shape") {
  CHECK(is_revised(slice(-50, 60)));
  CHECK(is_revised(node("Add", {"kept", "x"}, {"y"})));
  CHECK_FALSE(is_revised(node("Relu", {"x"}, {"y"})));
}

}  // namespace memplan::testing::onnx::onnx_bounds_test
