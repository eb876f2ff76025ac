#include <doctest/doctest.h>

#include <algorithm>

#include "import/tflite/reader.hpp"
#include "model/graph_data.hpp"
#include "support/scratch.hpp"
#include "support/tflite_writer.hpp"

namespace memplan::testing::tflite_test {
namespace {

using tfl::Code;
using tfl::constant;
using tfl::Type;
using Model = std::vector<tfl::Subgraph>;
using Names = std::vector<std::string>;

Graph load_file(const std::string& bytes, const LoadOptions& options = {}) {
  return load_graph(Scratch().write("model.tflite", bytes), options);
}

Graph load(const Model& model, const LoadOptions& options = {}) {
  return load_file(tfl::serialise(model), options);
}

Plan planned(const Model& model, const LoadOptions& options = {}) {
  return plan_of(plan(load(model, options)));
}

std::string refusal(const Model& model, const LoadOptions& options = {}) {
  return error_of([&] { load(model, options); });
}

std::string notes_of(const Model& model) {
  std::string notes;
  load(model, {.on_note = [&](const std::string& note) { notes += note; }});
  return notes;
}

Names dynamic_of(const Model& model) { return planned(model).graphs().front().dynamic; }

Names sorted_names(const Plan& plan) {
  Names names;
  for (const Placement& tensor : plan.graphs().front().tensors) names.push_back(tensor.name);
  std::ranges::sort(names);
  return names;
}

/// From "0:x" to "1:y", with constants as further inputs.
tfl::Subgraph one_operator(Code code, const tfl::Ints& from, const tfl::Ints& to,
                           const std::vector<tfl::Ints>& constants = {},
                           const tfl::Ints& options = {}) {
  tfl::Subgraph graph{{{"x", from}, {"y", to}}, {{code, {0}, {1}, options}}, {0}, {1}};
  for (const tfl::Ints& values : constants) {
    graph.operators[0].inputs.push_back(static_cast<std::int32_t>(graph.tensors.size()));
    graph.tensors.push_back(constant("c", values));
  }
  return graph;
}

bool is_view(const tfl::Subgraph& graph) {
  return placement(planned({graph}), "1:y").alias == AliasKind::view;
}

/// A loop whose body applies `step` to the carried value and itself.
Model loop(Code step, const tfl::Ints& carried) {
  return {{{{"x", {4}}, {"y", carried}}, {{Code::while_loop, {0}, {1}, {1, 2}}}, {0}, {1}},
          {{{"v", carried}, {"go", {1}, Type::boolean}}, {{Code::custom, {0}, {1}}}, {0}, {1}},
          {{{"v", carried}, {"next", carried}}, {{step, {0, 0}, {1}}}, {0}, {1}}};
}

/// Folds the batch into another axis, by a shape that is worked out in the run.
const tfl::Subgraph folded_batch{{{"x", {-1, 10, 8}},
                                  constant("begin", {0}),
                                  constant("one", {1}),
                                  {"rest", {}, Type::i32, {8}},
                                  {"shape", {3}, Type::i32},
                                  {"batch", {}, Type::i32},
                                  {"dims", {2}, Type::i32},
                                  {"zeros", {-1, -1}},
                                  constant("to", {-1, 8}),
                                  {"rows", {-1, 8}},
                                  {"w", {2, 8}, Type::f32, tfl::Ints(16)},
                                  {"y", {-1, 2}}},
                                 {{Code::shape, {0}, {4}},
                                  {Code::strided_slice, {4, 1, 2, 2}, {5}, {0, 0, 0, 0, 1}},
                                  {Code::pack, {5, 3}, {6}},
                                  {Code::fill, {6, 3}, {7}},
                                  {Code::reshape, {0, 8}, {9}},
                                  {Code::fully_connected, {9, 10, -1}, {11}}},
                                 {0},
                                 {7, 11}};

}  // namespace

TEST_CASE("a TFLite model plans what its operators use, at its own defaults") {
  const Model model{{{{"x", {5, 5}, Type::i4},
                      {"packed", {4}, Type::i8, {7}},
                      {"w", {4}},
                      {"unused", {99}},
                      {"memory", {6}, Type::f32, tfl::Ints(6), true},
                      {"", {3}},
                      {"inner", {8}},
                      {"idle", {9}, Type::f32, {}, true}},
                     {{Code::dequantize, {1}, {2}}, {Code::svdf, {0, 2, -1, 4}, {5}, {}, {6}}},
                     {0},
                     {5}}};
  for (const auto weights : {tfl::Weights::inside, tfl::Weights::after}) {
    const Graph graph = load_file(tfl::serialise(model, weights));
    const Plan result = plan_of(plan(graph));
    CHECK(sorted_names(result) == Names{"0:x", "4:memory", "5:"});
    CHECK(placement(result, "0:x").bytes == 13);
    CHECK(result.alignment() == 16);
    CHECK(result.graphs().front().order == std::vector<std::uint32_t>{1});
    CHECK(detail::GraphData::of(graph).defaults.input_policy == InputPolicy::reuse);
    REQUIRE(graph.operators()[0].updates.size() == 1);
    CHECK(graph[graph.operators()[0].updates[0]].kind == TensorKind::state);
  }
  CHECK(notes_of(model).empty());
}

TEST_CASE("a TFLite operator is a view only if it changes no byte") {
  CHECK(is_view(one_operator(Code::reshape, {2, 3}, {6}, {{6}})));
  CHECK(is_view(one_operator(Code::transpose, {1, 3}, {3, 1}, {{1, 0}})));
  CHECK(!is_view(one_operator(Code::transpose, {2, 3}, {3, 2}, {{1, 0}})));
  CHECK(is_view(one_operator(Code::strided_slice, {4}, {4}, {{0}, {4}, {1}})));
  CHECK(!is_view(one_operator(Code::strided_slice, {4}, {4}, {{3}, {-5}, {-1}})));
  CHECK(!is_view(one_operator(Code::pad, {4}, {4}, {{1, -1}})));
  CHECK(!is_view(one_operator(Code::concatenation, {4}, {4}, {}, {0, 1})));

  tfl::Subgraph joined = one_operator(Code::concatenation, {4}, {4});
  CHECK(is_view(joined));
  joined.tensors[1].scale = 0.5F;
  CHECK(!is_view(joined));
  tfl::Subgraph cast = one_operator(Code::cast, {4}, {4});
  cast.tensors[1].type = Type::i32;
  CHECK(!is_view(cast));
}

TEST_CASE("a TFLite operator runs in place as its ONNX equivalent does") {
  const auto arena = [](Code code) {
    return plan_of(plan(load({one_operator(code, {8}, {8})}), {.aliasing = Aliasing::all}))
        .arena_bytes();
  };
  CHECK(arena(Code::relu) == 32);
  CHECK(arena(Code::custom) == 64);
}

TEST_CASE("open extents are worked out, not taken from the placeholders") {
  const Plan single = planned({folded_batch});
  CHECK(placement(single, "7:zeros").bytes == 8 * 4);
  CHECK(placement(single, "11:y").bytes == 10 * 2 * 4);
  check_mentions(notes_of({folded_batch}), {"1x10x8", "`shapes: 0:x=Nx10x8`"});

  const Plan triple = planned({folded_batch}, {.shapes = {{"0:x", {{3, 10, 8}}}}});
  CHECK(placement(triple, "7:zeros").bytes == 3 * 8 * 4);
  CHECK(placement(triple, "11:y").bytes == 30 * 2 * 4);
}

TEST_CASE("the shape rules carry an open extent along") {
  struct Case {
    Code code;
    std::vector<tfl::Ints> constants;
    tfl::Ints options;
    std::vector<std::uint64_t> expected;
  };
  // Each from an input of 3x6x8x2.
  const std::vector<Case> cases{
      {Code::max_pool_2d, {}, {0, 3, 2, 2, 2}, {3, 3, 3, 2}},
      {Code::max_pool_2d, {}, {1, 1, 1, 4, 2}, {3, 5, 5, 2}},
      {Code::mean, {{1, -2}}, {1}, {3, 1, 1, 2}},
      {Code::transpose, {{3, 0, 1, 2}}, {}, {2, 3, 6, 8}},
      {Code::pad, {{1, 1, 0, 2, 0, 0, 0, 0}}, {}, {5, 8, 8, 2}},
      {Code::gather, {{0, 1, 1, 0, 1}}, {2}, {3, 6, 5, 2}},
      {Code::space_to_batch, {{2, 2}, {1, 1, 0, 0}}, {}, {12, 4, 4, 2}},
      {Code::strided_slice, {{-1, 1}, {0, 6}, {-1, 2}}, {}, {2, 3, 8, 2}},
      {Code::strided_slice, {{0, 0, 0}, {0, 0, 1}, {1, 1, 1}}, {0, 0, 2, 1, 4}, {1, 3, 6, 8}},
  };
  for (const Case& each : cases) {
    const Graph graph = load(
        {one_operator(each.code, {-1, 6, 8, 2}, {-1, -1, -1, -1}, each.constants, each.options)},
        {.shapes = {{"0:x", {{3, 6, 8, 2}}}}});
    CHECK(origin_of(graph).shapes.at(static_cast<std::size_t>(graph.outputs().front())).extents ==
          each.expected);
  }
}

TEST_CASE("a size that the file does not hold is asked for") {
  check_mentions(refusal({folded_batch}, {.shapes = {{"0:x", {{1, 20, 8}}}}}),
                 {"'0:x'", "Nx10x8", "convert"});
  check_mentions(refusal({folded_batch}, {.dims = {{"batch", 2}}}), {"`shapes`"});

  tfl::Subgraph conv =
      one_operator(Code::conv_2d, {1, -1, -1, 1}, {1, -1, -1, 2}, {tfl::Ints(18)}, {1, 2, 1});
  conv.tensors[2].shape = {2, 3, 3, 1};
  check_mentions(refusal({conv}), {"open", "0:x=1xNxNx1"});
  CHECK(placement(planned({conv}, {.shapes = {{"0:x", {{1, 10, 9, 1}}}}}), "1:y").bytes ==
        8 * 4 * 2 * 4);

  const Model custom{one_operator(Code::custom, {-1, 4}, {-1, 4})};
  check_mentions(refusal(custom), {"MyKernel#0", "`shapes: 1:y="});
  CHECK(placement(planned(custom, {.shapes = {{"1:y", {{5, 4}}}}}), "1:y").bytes == 80);

  const Model fixed{one_operator(Code::reshape, {-1, 4}, {4}, {{4}})};
  check_mentions(refusal(fixed, {.shapes = {{"0:x", {{2, 4}}}}}),
                 {"RESHAPE#0", "number of elements"});
}

TEST_CASE("a constant of 64-bit integers decides a shape") {
  tfl::Subgraph padded = one_operator(Code::pad, {-1}, {-1}, {{}});
  // The writer takes 32-bit words, the low one first.
  padded.tensors[2] = {"pads", {1, 2}, Type::i64, {1, 0, 2, 0}};
  CHECK(placement(planned({padded}, {.shapes = {{"0:x", {{4}}}}}), "1:y").bytes == 7 * 4);
}

TEST_CASE("a size that depends on data is dynamic, whatever the file records") {
  Model model{{{{"x", {6}}, {"found", {1, 1}, Type::i64}, {"real", {1, 1}}},
               {{Code::where, {0}, {1}}, {Code::cast, {1}, {2}}},
               {0},
               {2}}};
  CHECK(dynamic_of(model) == Names{"1:found", "2:real"});
  CHECK(placement(planned(model, {.shapes = {{"1:found", {{6, 1}}}}}), "2:real").bytes == 24);
  CHECK(placement(planned(model, {.dynamic = DynamicPolicy::bound}), "2:real").bytes == 24);

  // A converter that marks what is open has proved the rest.
  model[0].tensors[1].shape = {-1, 1};
  model[0].operators[1].code = Code::custom;
  CHECK(dynamic_of(model) == Names{"1:found"});

  CHECK(dynamic_of({one_operator(Code::fill, {2}, {1, 1}, {{0}})}) == Names{"1:y"});
  tfl::Subgraph custom = one_operator(Code::custom, {4}, {});
  CHECK(dynamic_of({custom}) == Names{"1:y"});
  custom.tensors[1].has_rank = true;
  CHECK(dynamic_of({custom}).empty());
  custom.tensors[1].type = Type::string;
  CHECK(dynamic_of({custom}) == Names{"1:y"});
}

TEST_CASE("the uses of a resource variable are planned, and keep their order") {
  const tfl::Tensor handle{"handle", {}, Type::resource};
  const Model model{{{{"x", {4}}, handle, {"old", {4}}, {"new", {4}}},
                     {{Code::call_once, {}, {}, {1}},
                      {Code::var_handle, {}, {1}},
                      {Code::read_variable, {1}, {2}},
                      {Code::assign_variable, {1, 0}, {}},
                      {Code::read_variable, {1}, {3}}},
                     {0},
                     {2, 3}},
                    {{handle, constant("first", {1, 2, 3, 4})},
                     {{Code::var_handle, {}, {0}}, {Code::assign_variable, {0, 1}, {}}}}};
  const Graph graph = load(model);
  REQUIRE(graph.operators().size() == 5);
  for (std::uint32_t i = 1; i < 5; ++i) {
    CHECK(graph.operators()[i].after == std::vector{OperatorId{i - 1}});
  }
  CHECK(placement(planned(model), "2:old").bytes == 16);
  CHECK(placement(planned(model), "CALL_ONCE#0/0:handle").bytes == 4);
  check_mentions(notes_of(model), {"resource variables"});
}

TEST_CASE("the branches of an IF share a workspace, and their variables lie outside it") {
  const tfl::Subgraph branch{
      {{"a", {4}}, {"wide", {64}}, {"b", {4}}, {"memory", {2}, Type::f32, {}, true}},
      {{Code::svdf, {0, 3}, {1}}, {Code::custom, {1}, {2}}},
      {0},
      {2}};
  Model model{{{{"x", {4}}, {"if", {1}, Type::boolean}, {"y", {4}}},
               {{Code::if_else, {1, 0}, {2}, {1, 1}}},
               {0, 1},
               {2}},
              branch};
  const Plan result = planned(model);
  CHECK(placement(result, "IF#0:workspace").bytes == 256);
  CHECK(placement(result, "IF#0/then/1:wide").offset ==
        placement(result, "IF#0/else/1:wide").offset);
  CHECK(placement(result, "IF#0/else/2:b").offset == placement(result, "2:y").offset);
  CHECK(placement(result, "subgraph1/3:memory").role == Role::state);

  model.push_back(one_operator(Code::custom, {4}, {8}));
  model[0].operators[0].options = {1, 2};
  CHECK(dynamic_of(model) == Names{"2:y"});
}

TEST_CASE("a loop's value is planned unless it grows") {
  const Plan steady = planned(loop(Code::add, {-1}));
  CHECK(placement(steady, "1:y").bytes == 16);
  CHECK(placement(steady, "WHILE#0/body/1:next").bytes == 16);
  CHECK(dynamic_of(loop(Code::concatenation, {-1})) ==
        Names{"1:y", "WHILE#0/body/0:v", "WHILE#0/body/1:next", "WHILE#0/cond/0:v"});
}

TEST_CASE("a signature chooses the subgraph that is planned") {
  const Model model{one_operator(Code::relu, {4}, {4}), one_operator(Code::relu, {8}, {8})};
  const Scratch scratch;
  const auto path = scratch.write(
      "model.tflite",
      tfl::serialise(model, tfl::Weights::inside, {.signatures = {{"wide", 1}, {"narrow", 0}}}));
  CHECK(tflite::File(path).signatures() == Names{"wide", "narrow"});
  CHECK(plan_of(plan(load_graph(path))).arena_bytes() == 32);

  const Graph wide = load_graph(path, {.signature = "wide"});
  CHECK(wide.name() == "model:wide");
  CHECK(plan_of(plan(wide)).arena_bytes() == 64);

  check_mentions(error_of([&] { static_cast<void>(load_graph(path, {.signature = "tall"})); }),
                 {"no signature 'tall'", "'wide', 'narrow'"});
  check_mentions(refusal(model, {.signature = "wide"}), {"leave `signature` out"});
}

TEST_CASE("calls of subgraphs are limited in depth and in number") {
  const auto call = [](std::int32_t subgraph) {
    return one_operator(Code::composite, {4}, {4}, {}, {0, subgraph});
  };
  CHECK(
      placement(planned({call(1), one_operator(Code::relu, {4}, {4})}), "STABLEHLO_COMPOSITE#0/1:y")
          .bytes == 16);
  check_mentions(refusal({call(0)}), {"limit", "calls itself"});
  check_mentions(refusal({call(7)}), {"no subgraph 7"});

  Model doubling;
  for (std::int32_t next = 1; next < 30; ++next) {
    doubling.push_back({{{"x", {4}}, {std::string(10'000, 'y'), {4}}},
                        {{Code::if_else, {0, 0}, {1}, {next, next}}},
                        {0},
                        {1}});
  }
  doubling.push_back(one_operator(Code::relu, {4}, {4}));
  check_mentions(refusal(doubling), {"written out", "limit"});
}

TEST_CASE("a corrupt TFLite model is refused with the cause") {
  const auto message = [](const std::string& bytes) { return error_of([&] { load_file(bytes); }); };
  check_mentions(message("not a model at all"), {"model.tflite", "TFL3"});
  const std::string whole = tfl::serialise({folded_batch}, tfl::Weights::after);
  check_mentions(message(whole.substr(0, 200)), {"truncated", "verification"});
  check_mentions(message(whole.substr(0, whole.size() - 1)), {"truncated", "passes the end"});
  check_mentions(refusal({}), {"no subgraph"});
  check_mentions(refusal({one_operator(Code::relu, {4}, {-4})}), {"'1:y'", "negative"});

  tfl::Subgraph graph = one_operator(Code::relu, {4}, {4});
  graph.operators[0].inputs = {9};
  check_mentions(refusal({graph}), {"no tensor 9"});
  graph.operators[0].inputs = {1};
  check_mentions(refusal({graph}), {"'1:y'", "already read"});
}

TEST_CASE("a TFLite model with any byte changed is planned or refused") {
  const Scratch scratch;
  for (const Model& model : {Model{folded_batch}, loop(Code::add, {-1})}) {
    const std::string whole = tfl::serialise(model);
    std::size_t refused = 0;
    for (std::size_t i = 0; i < whole.size(); ++i) {
      std::string changed = whole;
      changed[i] = static_cast<char>(~changed[i]);
      const auto path = scratch.write("model.tflite", changed);
      if (error_of([&] { static_cast<void>(plan(load_graph(path))); }) != "no error") ++refused;
    }
    CHECK(refused > 0);
    CHECK(refused < whole.size());
  }
}

}  // namespace memplan::testing::tflite_test
