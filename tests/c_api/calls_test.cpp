#include <array>
#include <cstddef>
#include <random>

#include "c_api/support.hpp"

namespace memplan::testing {
namespace {

void collect_note(void* notes, const char* note) { *static_cast<std::string*>(notes) += note; }

/// Uses every field of a tensor and of an operator.
Owned<memplan_graph> build_everything() {
  constexpr std::uint64_t tensor = sizeof(memplan_tensor);
  constexpr std::uint64_t op = sizeof(memplan_operator);
  enum : std::uint8_t { x, w, kv, h, v, y };
  const auto tensors = std::to_array<memplan_tensor>({
      {.struct_size = tensor, .name = "x", .bytes = 64, .offset = 0, .has_offset = 1},
      {.struct_size = tensor, .name = "w", .bytes = 77, .kind = MEMPLAN_TENSOR_EXTERNAL},
      {.struct_size = tensor, .name = "kv", .bytes = 256, .kind = MEMPLAN_TENSOR_STATE},
      {.struct_size = tensor, .name = "h", .bytes = 1024, .alignment = 1024},
      {.struct_size = tensor,
       .name = "v",
       .bytes = 512,
       .view_of = h,
       .has_view_of = 1,
       .view_offset = 512},
      {.struct_size = tensor, .name = "y", .bytes = 1024},
  });
  const std::array<std::uint32_t, 6> ids{x, w, kv, h, v, y};
  const std::uint32_t append = 1;
  const memplan_in_place y_over_h{y, h};
  const auto operators = std::to_array<memplan_operator>({
      {.struct_size = op,
       .name = "conv",
       .type = "Conv",
       .inputs = &ids[x],
       .input_count = 2,
       .outputs = &ids[h],
       .output_count = 1,
       .workspace = 300},
      {.struct_size = op,
       .name = "append",
       .inputs = &ids[v],
       .input_count = 1,
       .updates = &ids[kv],
       .update_count = 1,
       .stream = 1},
      {.struct_size = op,
       .name = "relu",
       .inputs = &ids[h],
       .input_count = 1,
       .outputs = &ids[y],
       .output_count = 1,
       .in_place = &y_over_h,
       .in_place_count = 1,
       .after = &append,
       .after_count = 1},
  });
  const memplan_dim batch{"batch", 8};
  const memplan_graph_parts parts{.struct_size = sizeof parts,
                                  .name = "block",
                                  .tensors = tensors.data(),
                                  .tensor_count = tensors.size(),
                                  .operators = operators.data(),
                                  .operator_count = operators.size(),
                                  .inputs = &ids[x],
                                  .input_count = 1,
                                  .outputs = &ids[y],
                                  .output_count = 1,
                                  .dims = &batch,
                                  .dim_count = 1};
  return make<memplan_graph>(memplan_graph_create, &parts);
}

TEST_CASE("every part of a graph reaches its plan") {
  const auto plan = plan_graphs({build_everything().get()});
  CHECK(info_of(plan).base_alignment == 1024);
  CHECK(info_of(plan).aliasing == MEMPLAN_ALIASING_ALL);
  CHECK(info_of(plan).input_policy == MEMPLAN_INPUTS_KEEP);
  CHECK(placed(plan, "x").offset == 0);
  CHECK(placed(plan, "x").role == MEMPLAN_ROLE_INPUT);
  CHECK(placed(plan, "kv").role == MEMPLAN_ROLE_STATE);
  CHECK(placed(plan, "conv:workspace").role == MEMPLAN_ROLE_WORKSPACE);
  CHECK(placed(plan, "v").offset == placed(plan, "h").offset + 512);
  CHECK(placed(plan, "v").alias == MEMPLAN_ALIAS_KIND_VIEW);
  CHECK(placed(plan, "y").alias == MEMPLAN_ALIAS_KIND_IN_PLACE);
  CHECK(placed(plan, "y").role == MEMPLAN_ROLE_OUTPUT);
  memplan_placement_id id = 0;
  check_mentions(expect(MEMPLAN_NO_SUCH_TENSOR, memplan_plan_find, plan.get(), 0, "w", &id),
                 {"'w'", "external"});

  const auto graph = get<memplan_graph_info>(memplan_plan_get_graph, plan.get(), 0);
  CHECK(std::string(graph.name) == "block");
  CHECK(graph.external_bytes == 77);
  REQUIRE(graph.dim_count == 1);
  CHECK(graph.dims[0].value == 8);
  CHECK(std::vector(graph.order, graph.order + graph.order_count) == std::vector{0U, 1U, 2U});

  const auto append = get<memplan_step_info>(memplan_plan_get_step, plan.get(), 0, 1);
  CHECK(append.stream == 1);
  CHECK(std::vector(append.updates, append.updates + append.update_count) ==
        std::vector{id_of(plan, "kv")});
  const auto relu = get<memplan_step_info>(memplan_plan_get_step, plan.get(), 0, 2);
  CHECK(std::vector(relu.waits, relu.waits + relu.wait_count) == std::vector{1U});
}

TEST_CASE("a later graph's steps and aliases give ids, not indices") {
  const memplan_dim larger{"n", 5000};
  const memplan_load_options options{
      .struct_size = sizeof options, .dims = &larger, .dim_count = 1};
  const auto plan =
      plan_graphs({load_yaml(chain_yaml).get(), load_yaml(chain_yaml, &options).get()});
  CHECK(info_of(plan).graph_count == 2);
  CHECK(get<memplan_graph_info>(memplan_plan_get_graph, plan.get(), 1).first_placement == 3);
  CHECK(placed(plan, "x", 0).bytes == 100);
  CHECK(placed(plan, "x", 1).bytes == 5000);
  CHECK(placed(plan, "x", 1).graph == 1);
  CHECK(placed(plan, "y", 1).alias_of == id_of(plan, "h", 1));
  const auto down = get<memplan_step_info>(memplan_plan_get_step, plan.get(), 1, 1);
  CHECK(down.inputs[0] == id_of(plan, "h", 1));
  CHECK(down.outputs[0] == id_of(plan, "y", 1));
}

TEST_CASE("load options give shapes, external tensors and in-place types") {
  const std::array<std::uint64_t, 2> extents{3, 5};
  const memplan_shape shape{"x", "f16", extents.data(), extents.size()};
  const memplan_load_options reshaped{
      .struct_size = sizeof reshaped, .shapes = &shape, .shape_count = 1, .has_in_place_ops = 1};
  const auto plan = plan_graphs({load_yaml(chain_yaml, &reshaped).get()});
  std::uint64_t bytes = 0;
  expect(MEMPLAN_OK, memplan_tensor_bytes, extents.data(), extents.size(), "f16", &bytes);
  CHECK(bytes == 30);
  CHECK(placed(plan, "x").bytes == 30);
  CHECK(placed(plan, "y").alias == MEMPLAN_ALIAS_KIND_NONE);

  const char* const pattern = "x*";
  const memplan_load_options owned{
      .struct_size = sizeof owned, .external = &pattern, .external_count = 1};
  const auto without_x = plan_graphs({load_yaml(chain_yaml, &owned).get()});
  CHECK(get<memplan_graph_info>(memplan_plan_get_graph, without_x.get(), 0).external_bytes == 100);
}

TEST_CASE("a table is loaded with its notes, packed and verified") {
  const Scratch scratch;
  const auto path = scratch.write("t.csv", "id,lower,upper,size,hint\na,0,2,5,0\nb,1,3,3,0\n");
  std::string notes;
  const memplan_load_options options{
      .struct_size = sizeof options, .on_note = collect_note, .user_data = &notes};
  const auto problem = make<memplan_problem>(memplan_problem_load, path.c_str(), &options);
  check_mentions(notes, {"'hint'"});
  const auto plan = pack_problem(problem.get());
  CHECK(info_of(plan).arena_bytes == 8);
  CHECK(placed(plan, "b").upper == 3);
  expect(MEMPLAN_OK, memplan_verify_problem, problem.get(), plan.get(), nullptr);
}

TEST_CASE("not fitting is an outcome") {
  const auto graph = load_yaml(chain_yaml);
  memplan_graph* const graphs = graph.get();
  std::string notes;
  const memplan_plan_options options{.struct_size = sizeof options,
                                     .capacity = 0,
                                     .has_capacity = 1,
                                     .on_note = collect_note,
                                     .user_data = &notes};
  memplan_plan* plan = nullptr;
  const auto outcome = get<memplan_outcome>(memplan_plan_graphs, &graphs, 1, &options, &plan);
  CHECK(plan == nullptr);
  CHECK(outcome.fit == MEMPLAN_FIT_IMPOSSIBLE);
  CHECK(outcome.lower_bound == 1280);
  check_mentions(notes, {"1280", "up"});
}

TEST_CASE("a callback ends a search with the best plan so far") {
  std::mt19937 random(1);
  std::vector<memplan_buffer> buffers(400, {.struct_size = sizeof(memplan_buffer)});
  for (memplan_buffer& buffer : buffers) {
    buffer.lower = static_cast<std::int64_t>(random() % 100);
    buffer.upper = buffer.lower + 1 + static_cast<std::int64_t>(random() % 30);
    buffer.bytes = 1 + random() % 1000;
  }
  int calls = 0;
  const auto stop = [](void* count, std::uint64_t best, std::uint64_t bound) -> std::uint32_t {
    CHECK(best >= bound);
    ++*static_cast<int*>(count);
    return 0;
  };
  const memplan_plan_options options{
      .struct_size = sizeof options, .threads = -1, .on_progress = stop, .user_data = &calls};
  CHECK(pack_problem(make_problem(buffers.data(), buffers.size()).get(), &options) != nullptr);
  CHECK(calls == 1);
}

TEST_CASE("a saved plan is judged by what the executor guarantees") {
  const Scratch scratch;
  const auto path = scratch.path("plan.json");
  expect(MEMPLAN_OK, memplan_plan_save, plan_chain().get(), path.c_str());
  const auto plan = make<memplan_plan>(memplan_plan_load, path.c_str());
  const auto graph = load_yaml(chain_yaml);
  memplan_graph* const graphs = graph.get();
  expect(MEMPLAN_OK, memplan_verify_graphs, &graphs, 1, plan.get(), nullptr);
  const memplan_verify_options views{.struct_size = sizeof views,
                                     .aliasing = MEMPLAN_ALIASING_VIEWS};
  check_mentions(expect(MEMPLAN_WRONG_PLAN, memplan_verify_graphs, &graphs, 1, plan.get(), &views),
                 {"'y'", "'h'"});
}

TEST_CASE("an arena outlives its plan") {
  auto plan = plan_chain();
  alignas(256) std::array<std::byte, 1280> memory{};
  memplan_arena_options options{sizeof options};
  SUBCASE("on its own memory") {}
  SUBCASE("on the caller's") {
    options.memory = memory.data();
    options.memory_bytes = memory.size();
  }
  const auto arena = make<memplan_arena>(memplan_arena_create, plan.get(), &options);
  const memplan_placement_id x = id_of(plan, "x");
  const std::uint64_t offset = placed(plan, "x").offset;
  plan.reset();

  void* base = nullptr;
  void* pointer = nullptr;
  expect(MEMPLAN_OK, memplan_arena_get_base, arena.get(), &base);
  expect(MEMPLAN_OK, memplan_arena_get_pointer, arena.get(), x, &pointer);
  CHECK((base == memory.data()) == (options.memory != nullptr));
  CHECK(pointer == static_cast<void*>(static_cast<std::byte*>(base) + offset));
  expect(MEMPLAN_BAD_INPUT, memplan_arena_get_pointer, arena.get(), 3, &pointer);
}

TEST_CASE("an arena refuses memory and devices that will not do") {
  const auto plan = plan_chain();
  const auto refusal = [&](memplan_status status, memplan_arena_options options) {
    options.struct_size = sizeof options;
    memplan_arena* arena = nullptr;
    return expect(status, memplan_arena_create, plan.get(), &options, &arena);
  };
  alignas(256) std::array<std::byte, 256> small{};
  check_mentions(refusal(MEMPLAN_BAD_INPUT, {.memory = small.data(), .memory_bytes = 256}),
                 {"1280"});
  check_mentions(refusal(MEMPLAN_BAD_INPUT, {.memory_bytes = 1280}), {"'memory'", "null"});
  check_mentions(refusal(MEMPLAN_BAD_INPUT, {.device = 2}), {"'device'"});
  check_mentions(refusal(MEMPLAN_BAD_INPUT, {.cuda_index = 1}), {"MEMPLAN_DEVICE_CUDA"});
  refusal(MEMPLAN_DEVICE_FAILURE, {.device = MEMPLAN_DEVICE_CUDA, .cuda_index = 999});
}

}  // namespace
}  // namespace memplan::testing
