// tests/fixtures holds files as each format version stored them. They are never edited.

#include <doctest/doctest.h>

#include "base/files.hpp"
#include "memplan/exercise.hpp"
#include "memplan/verify_files.hpp"
#include "model/plan_data.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::fixtures_test {
namespace {

namespace fs = std::filesystem;

/// The tests run in tests/.
const fs::path version_1 = "fixtures/v1";

struct Stored {
  std::string plan;
  std::vector<std::string> inputs;
};

std::vector<Stored> stored_plans() {
  return {{"streams.plan.json", {"every_key.yaml"}},
          {"buckets.plan.json", {"every_key.yaml"}},
          {"shared_state.plan.json", {"every_key.yaml", "decode.json"}},
          {"converted.plan.json", {"converted.yaml"}},
          {"lifetimes.plan.json", {"lifetimes.csv"}},
          {"trace.plan.json", {"step.trace.json"}},
          {"onnx.plan.json", {"branches.onnx"}},
          {"tflite.plan.json", {"layers.tflite"}},
          {"mxnet.plan.json", {"layers-symbol.json"}},
          {"quick_gelu.plan.json", {"quick_gelu.onnx"}},
          {"detection_postprocess.plan.json", {"detection_postprocess.tflite"}},
          {"../v2/ranges.plan.json", {"../v2/window.yaml"}},
          {"../v2/bounded.plan.json", {"../v2/selection.onnx"}},
          {"../v2/tied.plan.json", {"../v2/tied.yaml"}},
          {"../v2/recomputed.plan.json", {"../v2/recomputed.yaml"}},
          {"../v2/shaped.plan.json", {"../v2/shaped.yaml"}},
          {"../v2/gaps.plan.json", {"../v2/gaps.csv"}},
          {"../v2/banked.plan.json", {"../v2/banked.yaml"}},
          {"../v2/conflicts.plan.json", {"../v2/conflicts.csv"}},
          {"../v2/overlapping.plan.json", {"layers.tflite"}},
          {"../v2/named_shape.plan.json", {"layers-symbol.json"}}};
}

std::string text_of(const fs::path& path) { return read_text(path, Bytes{1} << 20U); }

}  // namespace

// A plan's fingerprint covers its input's structure and sizes, so this holds the readers too.
TEST_CASE("stored plans still match their stored inputs, and run") {
  for (const Stored& stored : stored_plans()) {
    CAPTURE(stored.plan);
    const Plan plan = load_plan(version_1 / stored.plan);
    InputFiles files;
    for (const std::string& name : stored.inputs) files.files.emplace_back(version_1 / name);
    CHECK(verify_files(files, plan).violations.empty());
    Arena arena(plan, std::vector<MemoryBinding>(std::max<std::size_t>(plan.memories().size(), 1)));
    CHECK(exercise(plan, arena).bytes_checked > 0);
  }
}

TEST_CASE("stored plans open whole") {
  const Scratch scratch;
  for (const Stored& stored : stored_plans()) {
    save_plan(load_plan(version_1 / stored.plan), scratch.path("again.json"));
    CHECK(scratch.read("again.json") == text_of(version_1 / stored.plan));
  }
}

TEST_CASE("a stored plan of a model that is now read otherwise is judged by names and sizes") {
  for (const fs::path model : {"quick_gelu.onnx", "detection_postprocess.tflite"}) {
    CAPTURE(model);
    const Graph graph = load_graph(version_1 / model);
    CHECK(plan_of(plan(graph)).graphs().front().fingerprint.starts_with("v2:"));

    const Plan stored = load_plan(version_1 / fs::path(model).replace_extension("plan.json"));
    std::string notes;
    CHECK(
        verify(graph, stored, {.on_note = [&](std::string_view note) { notes += note; }}).empty());
    check_mentions(notes, {"names and sizes"});

    detail::PlanData too_small = detail::PlanData::of(stored);
    --too_small.graphs.front().tensors.front().bytes;
    CHECK_FALSE(verify(graph, Plan(too_small)).empty());
  }
}

TEST_CASE("a stored plan that a mended reader shows to be unsafe is refused") {
  const fs::path model = version_1 / "quick_gelu.onnx";
  const Plan stored = load_plan(version_1 / "quick_gelu_in_place.plan.json");
  std::string notes;
  const std::vector<Violation> violations =
      verify(load_graph(model), stored, {.on_note = [&](std::string_view note) { notes += note; }});
  REQUIRE(violations.size() == 1);
  check_mentions(violations.front().message, {"QuickGelu", "'y'", "'a'"});
  check_mentions(notes, {"`in_place_ops: default,QuickGelu`"});

  const std::vector<std::string> types{"default", "QuickGelu"};
  CHECK(verify(load_graph(model, {.in_place_ops = types}), stored).empty());
}

TEST_CASE("a stored table of offsets still matches its lifetimes") {
  const Problem problem = load_problem(version_1 / "lifetimes.csv");
  CHECK(verify_files(problem, InputFile(version_1 / "offsets.csv")).violations.empty());
}

}  // namespace memplan::testing::fixtures_test
