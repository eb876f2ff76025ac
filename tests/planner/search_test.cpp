#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "base/random.hpp"
#include "pack/rankings.hpp"
#include "pack/search/improve.hpp"
#include "pack/search/lane.hpp"
#include "pack/skyline.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::search_test {
namespace {

Bytes lowest_free(const Buffer& buffer, std::span<const Buffer> placed) {
  for (Bytes offset = 0;;) {
    const auto hit = std::ranges::find_if(placed, [&](const Buffer& other) {
      const Bytes begin = other.offset.value_or(0);
      return other.lower < buffer.upper && buffer.lower < other.upper &&
             begin < offset + buffer.bytes && offset < begin + other.bytes;
    });
    if (hit == placed.end()) return offset;
    offset = align_up(hit->offset.value_or(0) + hit->bytes, buffer.alignment);
  }
}

/// Tries every order of the buffers after the first `placed`, each at its lowest free offset. The
/// order of an optimal packing's offsets is among them.
void try_all_orders(std::vector<Buffer>& buffers, std::size_t placed, Bytes arena, Bytes& best) {
  if (arena >= best) return;
  if (placed == buffers.size()) best = arena;
  for (std::size_t next = placed; next < buffers.size(); ++next) {
    std::swap(buffers[placed], buffers[next]);
    const Bytes offset = lowest_free(buffers[placed], std::span(buffers).first(placed));
    buffers[placed].offset = offset;
    try_all_orders(buffers, placed + 1, std::max(arena, offset + buffers[placed].bytes), best);
    std::swap(buffers[placed], buffers[next]);
  }
}

Bytes brute_force(std::vector<Buffer> buffers) {
  const auto free =
      std::ranges::partition(buffers, [](const Buffer& each) { return each.offset.has_value(); });
  const std::size_t pins = buffers.size() - free.size();
  Bytes arena = 0;
  for (const Buffer& pin : std::span(buffers).first(pins)) {
    arena = std::max(arena, pin.offset.value_or(0) + pin.bytes);
  }
  Bytes best = max_bytes;
  try_all_orders(buffers, pins, arena, best);
  return best;
}

std::vector<Buffer> tiny_buffers(std::uint64_t seed) {
  Random random(seed);
  const Bytes scale = seed % 5 == 0 ? 3 : 1;
  std::vector<Buffer> buffers;
  Bytes next_pin = 0;
  for (std::size_t count = 3 + random.below(5); count > 0; --count) {
    const auto lower = static_cast<Time>(random.below(5));
    Buffer buffer{.lower = lower,
                  .upper = lower + 1 + static_cast<Time>(random.below(3)),
                  .bytes = scale * (1 + random.below(6))};
    if (random.below(3) == 0) buffer.alignment = 2 + random.below(4);
    if (random.below(8) == 0) {
      buffer.offset = align_up(next_pin + random.below(6), buffer.alignment);
      next_pin = *buffer.offset + buffer.bytes;
    } else if (!buffers.empty() && !buffers.back().offset && random.below(5) == 0) {
      buffer = buffers.back();
    }
    buffers.push_back(buffer);
  }
  return buffers;
}

/// Every slice is full, and yet no packing meets the load of 4.
std::vector<Buffer> interlocked(Time start, Bytes unit) {
  constexpr auto shapes = std::to_array<std::array<Time, 3>>(
      {{0, 1, 2}, {0, 2, 2}, {1, 3, 1}, {1, 4, 1}, {2, 3, 1}, {2, 4, 1}, {3, 5, 2}, {4, 5, 2}});
  std::vector<Buffer> buffers;
  buffers.reserve(shapes.size());
  for (const auto& [lower, upper, size] : shapes) {
    buffers.push_back(
        {.lower = start + lower, .upper = start + upper, .bytes = static_cast<Bytes>(size) * unit});
  }
  return buffers;
}

/// A rectangle filled from left to right, so it packs with no gap at all.
Problem tiled(std::uint64_t seed, Time length, Bytes height) {
  Random random(seed);
  std::vector<Time> ends(height);
  std::vector<Buffer> buffers;
  for (Time now = 0; now < length; ++now) {
    for (Bytes row = 0; row < height; ++row) {
      if (ends[row] > now) continue;
      Buffer buffer{.lower = now,
                    .upper = std::min(length, now + 1 + static_cast<Time>(random.below(6)))};
      const Bytes most = 1 + random.below(height / 4);
      for (; buffer.bytes < most && row + buffer.bytes < height && ends[row + buffer.bytes] <= now;
           ++buffer.bytes) {
        ends[row + buffer.bytes] = buffer.upper;
      }
      buffers.push_back(buffer);
    }
  }
  return Problem(std::move(buffers));
}

std::vector<Bytes> offsets_of(const Outcome& outcome) {
  const Plan plan = plan_of(outcome);
  std::vector<Bytes> offsets;
  for (const Placement& tensor : plan.graphs()[0].tensors) offsets.push_back(tensor.offset);
  return offsets;
}

}  // namespace

TEST_CASE("tiny problems agree with brute force on the optimum and on what cannot fit") {
  std::size_t above_load = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    const std::vector<Buffer> buffers = tiny_buffers(seed);
    const Bytes optimum = brute_force(buffers);
    const Problem problem(buffers);
    const char* strategy = seed % 3 == 0 ? "auto" : "exact";

    const Outcome outcome = pack(problem, {.strategy = strategy});
    REQUIRE(outcome.best_arena == optimum);
    REQUIRE(outcome.lower_bound == optimum);
    REQUIRE(pack(problem, {.strategy = strategy, .capacity = optimum}).fit == Fit::found);
    REQUIRE(pack(problem, {.strategy = strategy, .capacity = optimum - 1}).fit == Fit::impossible);
    if (optimum > outcome.peak.bytes) ++above_load;
  }
  CHECK(above_load > 500);
}

TEST_CASE("lifetimes alone can put the optimum above the peak load") {
  REQUIRE(brute_force(interlocked(0, 1)) == 5);
  // Independent copies, under a buffer that lasts through them all.
  std::vector<Buffer> buffers{{.lower = 0, .upper = 250, .bytes = 7}};
  for (Time copy = 0; copy < 50; ++copy) {
    std::ranges::copy(interlocked(5 * copy, 1000), std::back_inserter(buffers));
  }
  const Outcome outcome = pack(Problem(buffers));
  CHECK(outcome.peak.bytes == 4007);
  CHECK(outcome.lower_bound == 5007);
  CHECK(outcome.best_arena == 5007);
  CHECK(pack(Problem(buffers), {.capacity = 5006, .effort = 0}).fit == Fit::not_found);
}

TEST_CASE("search finds a perfect packing that the heuristics miss") {
  const Problem problem = tiled(1, 20, 64);
  CHECK(pack(problem, {.effort = 0}).best_arena > 64);
  CHECK(pack(problem).best_arena == 64);
}

TEST_CASE("the plan depends on the seed, but not on the number of threads") {
  for (const Time length : {100, 1500}) {
    CAPTURE(length);
    const Problem problem = tiled(2, length, 200);
    const auto planned = [&](unsigned threads, std::uint64_t seed) {
      return offsets_of(pack(problem, {.effort = 0.08, .threads = threads, .seed = seed}));
    };
    const std::vector<Bytes> alone = planned(1, 0);
    CHECK(planned(2, 0) == alone);
    CHECK(planned(8, 0) == alone);
    CHECK(planned(2, 1) != alone);
  }
}

TEST_CASE("each lane for large instances improves a poor packing, safely") {
  const Problem problem = tiled(3, 60, 32);
  const Instance instance = make_instance(problem, 1);
  const Packing poor = SkylinePacker(instance).pack(rank_items(instance, Ranking::size));
  for (const auto make_lane : {make_window_lane, make_core_lane, make_feedback_lane}) {
    const LaneResult result = make_lane(instance, 0)->run({poor, 32, 32, 1}, 20'000'000);
    const Packing better = result.packing.value_or(poor);
    CHECK(better.arena < poor.arena);
    std::vector<Buffer> pinned(problem.buffers().begin(), problem.buffers().end());
    for (std::size_t i = 0; i < better.offsets.size(); ++i) {
      pinned[instance.items[i].buffer].offset = better.offsets[i];
    }
    CHECK(pack(Problem(pinned)).best_arena == better.arena);
  }
}

TEST_CASE("a skyline pass gives up only if it would lose") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Instance instance = make_instance(tiled(seed, 600, 32), 1);
    SkylinePacker skyline(instance);
    for (const Ranking ranking : all_rankings) {
      const std::vector<std::uint32_t> order = rank_items(instance, ranking);
      const Bytes arena = skyline.pack(order).arena;
      REQUIRE(skyline.try_to_beat(arena + 1, order));
      REQUIRE_FALSE(skyline.try_to_beat(arena, order));
    }
  }
}

TEST_CASE("a part that a skyline pass can pack costs no search") {
  std::vector<Buffer> chains;
  for (Time start = 0; start < 40; ++start) {
    if (start % 10 < 8) chains.push_back({.lower = start, .upper = start + 2, .bytes = 1});
  }
  const Instance instance = make_instance(Problem(chains), 1);
  Packing stacked{std::vector<Bytes>(chains.size()), chains.size()};
  std::iota(stacked.offsets.begin(), stacked.offsets.end(), 0);

  const StrategyResult result = improve(instance, stacked, {}, Methods::all);
  CHECK(result.packing.arena == 2);
  CHECK(result.steps == 0);
  CHECK(improve(instance, stacked, {}, Methods::exact_only).steps > 0);
}

TEST_CASE("a search that gains nothing leaves much of its budget") {
  // Each but the last is followed by a byte of padding, which no search can prove or avoid.
  std::vector<Buffer> buffers;
  buffers.reserve(100);
  for (Bytes i = 0; i < 100; ++i)
    buffers.push_back(
        {.name = std::to_string(i), .upper = 1, .bytes = (4 * i) + 3, .alignment = 4});
  Instance instance = make_instance(Problem(buffers), 1);
  const Packing best = SkylinePacker(instance).pack(rank_items(instance, Ranking::size));
  instance.lower_bound = best.arena - 1;
  const double effort = 0.4;
  const StrategyResult result = improve(instance, best, {.effort = effort}, Methods::all);
  CHECK(result.packing.arena > result.lower_bound);
  CHECK(static_cast<double>(result.steps) < 0.75 * effort * steps_per_effort);
}

TEST_CASE("a cancelled search returns its best plan so far") {
  std::vector<Progress> reports;
  const auto stop_at_the_tenth = [&](const Progress& progress) {
    reports.push_back(progress);
    return reports.size() < 10;
  };
  const Outcome outcome =
      pack(tiled(2, 100, 200), {.effort = 1e9, .on_progress = stop_at_the_tenth});
  REQUIRE(reports.size() == 10);
  CHECK(plan_of(outcome).arena_bytes() == reports.back().best_arena);
  CHECK(reports.back().best_arena <= reports.front().best_arena);
}

}  // namespace memplan::testing::search_test
