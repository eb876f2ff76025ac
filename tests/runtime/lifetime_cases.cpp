// Exercising graphs that have only their tensors' own times.

#include <algorithm>
#include <limits>
#include <random>

#include "exercise/pattern.hpp"
#include "exercise_support.hpp"

namespace memplan::testing {
namespace {

bool conflict(const Placement& a, const Placement& b) {
  return std::max(a.lower, b.lower) < std::min(a.upper, b.upper) &&
         std::max(a.offset, b.offset) < std::min(a.offset + a.bytes, b.offset + b.bytes);
}

bool any_conflict(const std::vector<Placement>& buffers) {
  for (std::size_t later = 0; later < buffers.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (conflict(buffers[earlier], buffers[later])) return true;
    }
  }
  return false;
}

std::vector<Placement> random_buffers(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Placement> buffers(5);
  for (Placement& buffer : buffers) {
    buffer.bytes = random() % 24;
    buffer.offset = random() % 48;
    buffer.lower = static_cast<Time>(random() % 8) - 4;
    buffer.upper = buffer.lower + static_cast<Time>(random() % 4);
  }
  return buffers;
}

TEST_CASE("times may be sparse or negative, and bytes pass on when a life ends") {
  constexpr Time earliest = std::numeric_limits<Time>::min();
  constexpr Time latest = std::numeric_limits<Time>::max();
  detail::PlanData data = plan_data({{.name = "b", .bytes = 40, .lower = -5, .upper = latest},
                                     {.name = "a", .bytes = 40, .lower = earliest, .upper = -5},
                                     {.name = "never", .bytes = 40, .lower = 7, .upper = 7}});
  const ExerciseReport report = run(data);
  CHECK(report.steps == 2);
  CHECK(report.bytes_written == 80);
  CHECK(report.bytes_checked == 80);
  tensor(data, "a").upper = -4;
  check_unsafe(data, {"'a' is still needed at time -4", "'b' overwrote it at time -5"});
}

TEST_CASE("aliases hold without operators too") {
  detail::PlanData data =
      plan_data({{.name = "x", .bytes = 64, .lower = 0, .upper = 1},
                 in_place_of(0, {.name = "h", .bytes = 64, .lower = 0, .upper = 3}),
                 view_of(1, {.name = "v", .bytes = 32, .offset = 32, .lower = 1, .upper = 3}),
                 in_place_of(2, {.name = "y", .bytes = 32, .offset = 32, .lower = 2, .upper = 5})});
  CHECK(run(data).bytes_written == 160);
  SUBCASE("a view that outlives the overwrite") {
    tensor(data, "v").upper = 4;
    check_unsafe(data, {"'v' (a view of 'h') is still needed at time 4", "'y' overwrote"});
  }
  SUBCASE("a kept input") {
    tensor(data, "x").role = Role::input;
    check_unsafe(data, {"'x' is still needed", "'h' overwrote"});
  }
  SUBCASE("damage that the overwrite would hide") {
    data.graphs[0].tensors.push_back(
        {.name = "stray", .bytes = 1, .offset = 40, .lower = 1, .upper = 2});
    check_unsafe(data, {"'h' is still needed", "'stray' overwrote"});
  }
}

TEST_CASE("one wrong byte is found at each edge of a word, a tile and a tensor") {
  constexpr Bytes tile = pattern::tile_words * pattern::word_bytes;
  constexpr Bytes begin = 3;
  constexpr Bytes end = 2 * tile + 5;
  const auto with_stray_at = [&](Bytes offset) {
    return plan_data({{.name = "long", .bytes = end - begin, .offset = begin, .upper = 3},
                      {.name = "stray", .bytes = 1, .offset = offset, .lower = 1, .upper = 2}});
  };
  for (const Bytes offset : {begin, Bytes{7}, Bytes{8}, tile - 1, tile, 2 * tile, end - 1}) {
    check_unsafe(with_stray_at(offset), {"'stray'", "byte " + std::to_string(offset) + " "});
  }
  for (const Bytes offset : {begin - 1, end}) CHECK(run(with_stray_at(offset)).steps == 2);
}

TEST_CASE("random buffers fail exactly when two of them conflict") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const std::vector<Placement> buffers = random_buffers(seed);
    if (any_conflict(buffers)) {
      check_unsafe(plan_data(buffers), {"overwrote"});
    } else {
      CHECK(run(plan_data(buffers)).tensors == buffers.size());
    }
  }
}

TEST_CASE("a tensor may pass 4 GiB" * doctest::test_suite("large")) {
  constexpr Bytes offset = (Bytes{1} << 32) + 9;
  const detail::PlanData data =
      plan_data({{.name = "huge", .bytes = offset + 100, .offset = 1, .upper = 3},
                 {.name = "stray", .bytes = 1, .offset = offset, .lower = 1, .upper = 2}});
  require_host_memory_or_skip(data.arena_bytes);
  check_unsafe(data, {"'huge' is still needed", "byte " + std::to_string(offset) + " "});
}

}  // namespace
}  // namespace memplan::testing
