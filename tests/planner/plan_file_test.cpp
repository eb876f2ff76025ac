#include <doctest/doctest.h>

#include "base/files.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::plan_file_test {
namespace {

Plan plan_from_json(const std::string& tensors, const std::string& version = "1") {
  const std::string json = R"({"format": "memplan", "version": )" + version +
                           R"(, "arena_bytes": 512, "alignment": 256, "later": {"key": [1]},)"
                           "\n"
                           R"("graphs": [{"tensors": [)" +
                           tensors + "]}]}";
  return load_plan(Scratch().write("plan.json", json));
}

}  // namespace

TEST_CASE("a stored plan reads back whole") {
  const Scratch scratch;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Graph graph = random_graph(seed, 12);
    save_plan(plan_of(plan(graph)), scratch.path("first.json"));
    const Plan loaded = load_plan(scratch.path("first.json"));
    save_plan(loaded, scratch.path("second.json"));
    CHECK(scratch.read("first.json") == scratch.read("second.json"));
    CHECK(loaded.graphs()[0].steps.size() == 12);
    CHECK(verify(graph, loaded).empty());
  }
}

TEST_CASE("names stay text in a plan") {
  const std::string name = "\"</script>\\\n\x1B é";
  const Scratch scratch;
  save_plan(plan_of(pack(Problem({{name, 0, 1, 8}}))), scratch.path("plan.json"));
  CHECK(load_plan(scratch.path("plan.json")).find(name).has_value());
}

TEST_CASE("the plan reader ignores unknown keys and refuses what it cannot trust") {
  const std::string tensor = R"({"name": "a", "bytes": 8, "offset": 256)";
  CHECK(placement(plan_from_json(tensor + R"(, "colour": "red"})"), "a").offset == 256);
  check_mentions(error_of([&] { plan_from_json("", "3"); }), {"version", "upgrade"});
  check_mentions(error_of([&] { plan_from_json(R"({"name": "a"})"); }), {":2:", "'bytes'"});
  check_mentions(error_of([&] { plan_from_json(tensor + R"(, "alias_of": "a"})"); }), {"loop"});
  check_mentions(error_of([&] { plan_from_json(tensor); }), {":2:", "not valid JSON"});
}

TEST_CASE("a file is replaced whole or not at all") {
  const Scratch scratch;
  const auto path = scratch.write("plan.json", "old");
  OutputFile(path).write("abandoned");
  CHECK(scratch.read("plan.json") == "old");
  const std::filesystem::directory_iterator files(path.parent_path());
  CHECK(std::distance(files, {}) == 1);

  std::filesystem::create_symlink(path, scratch.path("link.json"));
  OutputFile file(scratch.path("link.json"));
  file.write("new");
  file.commit();
  CHECK(scratch.read("plan.json") == "new");
}

TEST_CASE("JSON is not saved under another format's name") {
  const Scratch scratch;
  const Plan plan = plan_of(pack(Problem({{.upper = 1, .bytes = 8}})));
  check_mentions(error_of([&] { save_plan(plan, scratch.path("plan.H")); }), {"JSON", ".json"});
}

TEST_CASE("a tensor's id comes from its name or its index, in any graph") {
  const Graph graph = graph_from_yaml("inputs: [a, b]\ntensors: {a: 1, b: 2}\nops: []");
  const Plan both = plan_of(plan(std::vector{graph, graph}));
  CHECK(both.id_of("b", 1) == PlacementId{3});
  CHECK(both.id_at_index(1, 1) == PlacementId{3});
  CHECK(both.id_of(1, 1) == PlacementId{3});
  check_mentions(error_of([&] { static_cast<void>(both.id_of("c")); }), {"no tensor 'c'"});
  check_mentions(error_of([&] { static_cast<void>(both.id_at_index(2)); }), {"no such"});
}

}  // namespace memplan::testing::plan_file_test
