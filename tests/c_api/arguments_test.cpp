#include <array>
#include <cstddef>
#include <stdexcept>

#include "c_api/support.hpp"

namespace memplan::testing {
namespace {

/// As a later header might declare it.
template <class Struct>
struct Newer {
  Struct known;
  std::uint64_t added = 0;
};

template <class Function, class... Arguments>
void check_refused(std::string_view word, Function function, Arguments... arguments) {
  check_mentions(expect(MEMPLAN_BAD_INPUT, function, arguments...), {word});
  CHECK(function(arguments..., nullptr) == MEMPLAN_BAD_INPUT);
}

void check_options_refused(std::string_view word, const memplan_plan_options* options) {
  const auto problem = make_problem(nullptr, 0);
  const auto earlier = pack_problem(problem.get());
  memplan_plan* plan = earlier.get();
  check_refused(word, memplan_pack_problem, problem.get(), options, &plan, nullptr);
  CHECK(plan == nullptr);
}

void check_buffers_refused(std::string_view word, const memplan_buffer* first,
                           std::uint64_t count) {
  const memplan_problem_parts parts{
      .struct_size = sizeof parts, .buffers = first, .buffer_count = count};
  memplan_problem* problem = nullptr;
  check_refused(word, memplan_problem_create, &parts, &problem);
}

TEST_CASE("older options are read only up to their size") {
  const memplan_plan_options older{.struct_size = offsetof(memplan_plan_options, capacity),
                                   .alignment = 16,
                                   .capacity = 1,
                                   .has_capacity = 1};
  CHECK(info_of(plan_chain(&older)).alignment == 16);
}

TEST_CASE("newer options work until they set a new field") {
  Newer<memplan_plan_options> newer{{.struct_size = sizeof newer}};
  CHECK(info_of(plan_chain(&newer.known)).alignment == 256);
  newer.added = 1;
  check_options_refused("upgrade", &newer.known);
}

TEST_CASE("an array is walked by the caller's struct_size") {
  struct Older {
    std::uint64_t struct_size;
    const char* name;
    std::int64_t lower;
    std::int64_t upper;
    std::uint64_t bytes;
  };
  const std::array older{Older{sizeof(Older), "a", 0, 2, 5}, Older{sizeof(Older), "b", 1, 3, 3}};
  const auto from_older = make_problem(reinterpret_cast<const memplan_buffer*>(older.data()), 2);
  CHECK(info_of(pack_problem(from_older.get())).arena_bytes == 8);

  using Element = Newer<memplan_buffer>;
  std::vector<Element> newer(2, {{.struct_size = sizeof(Element), .upper = 1, .bytes = 7}});
  CHECK(info_of(pack_problem(make_problem(&newer[0].known, 2).get())).arena_bytes == 14);
  newer[1].added = 1;
  check_buffers_refused("buffers[1]", &newer[0].known, 2);
  newer[1] = {{.struct_size = sizeof(memplan_buffer)}};
  check_buffers_refused("differ", &newer[0].known, 2);
}

TEST_CASE("a result is written only up to its size, and zeros fill a newer one") {
  const auto plan = plan_chain();
  memplan_plan_info older{.struct_size = offsetof(memplan_plan_info, alignment), .alignment = 7};
  expect(MEMPLAN_OK, memplan_plan_get_info, plan.get(), &older);
  CHECK(older.arena_bytes == 1280);
  CHECK(older.alignment == 7);

  Newer<memplan_plan_info> newer{{.struct_size = sizeof newer}, 7};
  expect(MEMPLAN_OK, memplan_plan_get_info, plan.get(), &newer.known);
  CHECK(newer.known.struct_size == sizeof newer);
  CHECK(newer.added == 0);
}

TEST_CASE("a bad option is named") {
  constexpr std::uint64_t size = sizeof(memplan_plan_options);
  const std::vector<std::pair<std::string_view, memplan_plan_options>> cases{
      {"struct_size", {}},
      {"struct_size", {.struct_size = 13}},
      {"struct_size", {.struct_size = sizeof(void*)}},
      {"struct_size", {.struct_size = 1U << 30U}},
      {"fastest", {.struct_size = size, .strategy = "fastest"}},
      {"power of two", {.struct_size = size, .alignment = 3}},
      {"'capacity'", {.struct_size = size, .capacity = 100}},
      {"0 or more", {.struct_size = size, .effort = -1, .has_effort = 1}},
      {"'aliasing'", {.struct_size = size, .aliasing = MEMPLAN_ALIASING_NONE + 1}},
      {"'input_policy'", {.struct_size = size, .input_policy = 257}},
      {"'order'", {.struct_size = size, .order = MEMPLAN_ORDER_MIN_PEAK + 1}},
      {"'threads'", {.struct_size = size, .threads = -2}},
  };
  for (const auto& [word, options] : cases) check_options_refused(word, &options);
}

TEST_CASE("null arguments and bad indices are named") {
  const auto owned = plan_chain();
  memplan_plan* plan = nullptr;
  memplan_graph* graph = nullptr;
  memplan_arena* arena = nullptr;
  memplan_placement_id id = 0;
  memplan_step_info step{sizeof step};
  memplan_placement_info tensor{sizeof tensor};
  check_refused("'path'", memplan_plan_load, nullptr, &plan);
  check_refused("'plan'", memplan_plan_load, "plan.json", nullptr);
  check_refused("absent.yaml", memplan_graph_load, "absent.yaml", nullptr, &graph);
  check_refused("'plan'", memplan_plan_save, nullptr, "plan.json");
  check_refused("'parts'", memplan_graph_create, nullptr, &graph);
  check_refused("graphs[0]", memplan_plan_graphs, &graph, 1, nullptr, &plan, nullptr);
  check_refused("at least one", memplan_verify_graphs, nullptr, 0, owned.get(), nullptr);
  check_refused("'problem'", memplan_verify_problem, nullptr, owned.get(), nullptr);
  check_refused("'info'", memplan_plan_get_info, owned.get(), nullptr);
  check_refused("'graph'", memplan_plan_find, owned.get(), 1, "x", &id);
  check_refused("'name'", memplan_plan_find, owned.get(), 0, nullptr, &id);
  check_refused("'position'", memplan_plan_get_step, owned.get(), 0, 2, &step);
  check_refused("'id'", memplan_plan_get_placement, owned.get(), 3, &tensor);
  check_refused("'plan'", memplan_arena_create, nullptr, nullptr, &arena);
  check_buffers_refused("'buffers'", nullptr, 1);
}

TEST_CASE("a bad part of a graph is named") {
  memplan_tensor tensor{.struct_size = sizeof tensor, .name = "t", .line = 7};
  const memplan_graph_parts parts{
      .struct_size = sizeof parts, .source = "net.ir", .tensors = &tensor, .tensor_count = 1};
  memplan_graph* graph = nullptr;
  check_refused("net.ir:7", memplan_graph_create, &parts, &graph);
  tensor.kind = MEMPLAN_TENSOR_EXTERNAL + 1;
  check_refused("tensors[0]: 'kind'", memplan_graph_create, &parts, &graph);
  tensor = {.struct_size = sizeof tensor, .name = "t", .view_of = 9, .has_view_of = 1};
  check_refused("id 9", memplan_graph_create, &parts, &graph);
}

TEST_CASE("a callback's exception becomes a status") {
  const auto graph = load_yaml(chain_yaml);
  memplan_graph* const graphs = graph.get();
  const memplan_plan_options options{
      .struct_size = sizeof options, .has_capacity = 1, .on_note = [](void*, const char*) {
        throw std::logic_error("mine");
      }};
  memplan_plan* plan = nullptr;
  CHECK(expect(MEMPLAN_OTHER_FAILURE, memplan_plan_graphs, &graphs, 1, &options, &plan, nullptr) ==
        "mine");
}

}  // namespace
}  // namespace memplan::testing
