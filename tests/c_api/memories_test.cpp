#include <array>

#include "c_api/support.hpp"

namespace memplan::testing {
namespace {

constexpr std::array<memplan_memory, 2> fast_and_slow{
    {{.name = "fast", .capacity = 16, .has_capacity = 1}, {.name = "slow", .alignment = 4}}};

/// Two buffers that conflict. The smaller has the more traffic.
Owned<memplan_problem> hot_and_cold() {
  const std::vector<memplan_buffer> buffers{
      {.struct_size = sizeof(memplan_buffer), .name = "cold", .bytes = 10},
      {.struct_size = sizeof(memplan_buffer),
       .name = "hot",
       .bytes = 8,
       .traffic = 99,
       .has_traffic = 1}};
  const memplan_conflict conflict{0, 1};
  const memplan_problem_parts parts{.struct_size = sizeof parts,
                                    .buffers = buffers.data(),
                                    .buffer_count = buffers.size(),
                                    .conflicts = &conflict,
                                    .conflict_count = 1};
  return make<memplan_problem>(memplan_problem_create, &parts);
}

Owned<memplan_plan> plan_hot_and_cold() {
  const memplan_reserved_range range{"fast", 0, 2};
  const memplan_plan_options options{.struct_size = sizeof options,
                                     .memories = fast_and_slow.data(),
                                     .memory_count = fast_and_slow.size(),
                                     .reserved = &range,
                                     .reserved_count = 1};
  return pack_problem(hot_and_cold().get(), &options);
}

}  // namespace

TEST_CASE("a plan says which memory holds each buffer, and at what traffic") {
  const Owned<memplan_plan> plan = plan_hot_and_cold();
  CHECK(placed(plan, "hot").memory == 0);
  CHECK(placed(plan, "hot").offset == 2);
  CHECK(placed(plan, "cold").memory == 1);

  const memplan_plan_info info = info_of(plan);
  REQUIRE(info.memory_count == 2);
  CHECK(info.memories[1].arena_bytes == 12);
  CHECK(info.traffic == 10);
  CHECK(info.traffic_bound == 10);
  REQUIRE(info.reserved_count == 1);
  CHECK(std::string(info.reserved[0].memory) == "fast");
}

TEST_CASE("an arena takes the caller's bytes for one memory, and allocates the other") {
  const Owned<memplan_plan> plan = plan_hot_and_cold();
  memplan_arena* refused = nullptr;
  CHECK(expect(MEMPLAN_BAD_INPUT, memplan_arena_create, plan.get(), nullptr, &refused)
            .find("memplan_arena_create_memories") != std::string::npos);

  std::array<char, 16> fast{};
  const std::array<memplan_arena_options, 2> bindings{
      {{.struct_size = sizeof(memplan_arena_options), .memory = fast.data(), .memory_bytes = 16},
       {.struct_size = sizeof(memplan_arena_options)}}};
  const auto arena =
      make<memplan_arena>(memplan_arena_create_memories, plan.get(), bindings.data(), 2U);
  void* pointer = nullptr;
  expect(MEMPLAN_OK, memplan_arena_get_pointer, arena.get(), id_of(plan, "hot"), &pointer);
  CHECK(pointer == static_cast<void*>(&fast[2]));
  void* slow = nullptr;
  expect(MEMPLAN_OK, memplan_arena_get_memory_base, arena.get(), 1U, &slow);
  expect(MEMPLAN_OK, memplan_arena_get_pointer, arena.get(), id_of(plan, "cold"), &pointer);
  CHECK(pointer == slow);
}

TEST_CASE("an arena refuses the same bytes for two memories") {
  const Owned<memplan_plan> plan = plan_hot_and_cold();
  std::array<char, 64> bytes{};
  const memplan_arena_options binding{
      .struct_size = sizeof binding, .memory = bytes.data(), .memory_bytes = bytes.size()};
  const std::array bindings{binding, binding};
  memplan_arena* refused = nullptr;
  CHECK(expect(MEMPLAN_BAD_INPUT, memplan_arena_create_memories, plan.get(), bindings.data(), 2U,
               &refused)
            .find("overlaps") != std::string::npos);
}

TEST_CASE("another planner's buffers may share an offset only in different memories") {
  const Owned<memplan_problem> problem = hot_and_cold();
  for (const std::uint64_t memory : {0U, 1U}) {
    const std::array<memplan_placement, 2> placements{
        {{.struct_size = sizeof(memplan_placement), .name = "hot"},
         {.struct_size = sizeof(memplan_placement), .name = "cold", .memory = memory}}};
    const memplan_plan_parts parts{.struct_size = sizeof parts,
                                   .problem = problem.get(),
                                   .placements = placements.data(),
                                   .placement_count = placements.size(),
                                   .memories = fast_and_slow.data(),
                                   .memory_count = fast_and_slow.size()};
    const auto plan = make<memplan_plan>(memplan_plan_create, &parts);
    expect(memory == 0 ? MEMPLAN_WRONG_PLAN : MEMPLAN_OK, memplan_verify_problem, problem.get(),
           plan.get(), nullptr);
  }
}

}  // namespace memplan::testing
