#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "base/random.hpp"
#include "lower/pin_index.hpp"
#include "pack/span_tree.hpp"
#include "support/generators.hpp"
#include "support/scratch.hpp"

namespace memplan::testing::pack_test {
namespace {

bool takes_room(const Buffer& buffer) { return buffer.bytes > 0 && buffer.lower < buffer.upper; }

bool collide(const Buffer& a, Bytes a_offset, const Buffer& b, Bytes b_offset) {
  return takes_room(a) && takes_room(b) && a.lower < b.upper && b.lower < a.upper &&
         a_offset < b_offset + b.bytes && b_offset < a_offset + a.bytes;
}

/// The rule as it is stated, trying every offset in turn.
std::vector<Buffer> largest_first_by_definition(const Problem& problem) {
  std::vector<Buffer> buffers(problem.buffers().begin(), problem.buffers().end());
  std::vector<Buffer*> order;
  order.reserve(buffers.size());
  for (Buffer& buffer : buffers) order.push_back(&buffer);
  std::ranges::stable_sort(order, [](const Buffer* a, const Buffer* b) {
    return a->bytes != b->bytes ? a->bytes > b->bytes : a->lower < b->lower;
  });
  for (Buffer* buffer : order) {
    for (Bytes offset = 0; !buffer->offset; offset += buffer->alignment) {
      const bool is_taken = std::ranges::any_of(buffers, [&](const Buffer& other) {
        return other.offset && collide(*buffer, offset, other, *other.offset);
      });
      if (!is_taken) buffer->offset = offset;
    }
  }
  return buffers;
}

Bytes peak_by_definition(const Problem& problem) {
  Bytes peak = 0;
  for (const Buffer& born : problem.buffers()) {
    Bytes load = 0;
    for (const Buffer& other : problem.buffers()) {
      if (other.lower <= born.lower && born.lower < other.upper) load += other.bytes;
    }
    peak = std::max(peak, load);
  }
  return peak;
}

}  // namespace

TEST_CASE("largest-first follows its rule") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Problem problem = random_problem(seed, 1 + (seed % 40));
    const Outcome outcome = pack(problem, {.strategy = "largest-first"});
    const Plan plan = plan_of(outcome);
    const std::vector<Buffer> expected = largest_first_by_definition(problem);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      REQUIRE(plan.graphs()[0].tensors[i].offset == expected[i].offset);
    }
    CHECK(outcome.peak.bytes == peak_by_definition(problem));
  }
}

TEST_CASE("auto is safe, repeats exactly, and never loses to largest-first") {
  for (std::uint64_t seed = 0; seed < seed_count(60); ++seed) {
    CAPTURE(seed);
    const Problem problem = random_problem(seed, 1 + (seed % 30));
    const Plan plan = plan_of(pack(problem));
    CHECK(plan.arena_bytes() <= pack(problem, {.strategy = "largest-first"}).best_arena);

    const Plan again = plan_of(pack(problem));
    const std::vector<Placement>& placed = plan.graphs()[0].tensors;
    CHECK(std::ranges::equal(placed, again.graphs()[0].tensors, {}, &Placement::offset,
                             &Placement::offset));
    for (std::size_t a = 0; a < placed.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        REQUIRE_FALSE(collide(problem.buffers()[a], placed[a].offset, problem.buffers()[b],
                              placed[b].offset));
      }
    }
  }
}

TEST_CASE("the span tree agrees with a scan") {
  Random random(1);
  const auto random_span = [&] {
    const auto first = static_cast<std::uint32_t>(random.below(100));
    return Span{first, first + 1 + static_cast<std::uint32_t>(random.below(60))};
  };
  std::vector<Item> items(500);
  for (Item& item : items) item.span = random_span();
  std::ranges::stable_sort(items, {}, [](const Item& item) { return item.span.first; });
  std::vector<std::uint32_t> ranks(items.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  SpanTree tree(items);
  tree.reset(ranks);

  for (int round = 0; round < 1000; ++round) {
    const Span span = random_span();
    std::uint32_t best = SpanTree::no_rank;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const bool is_inside = items[i].span.first >= span.first && items[i].span.end <= span.end;
      if (is_inside) best = std::min(best, ranks[i]);
    }
    REQUIRE(tree.best_inside(span) == best);
    if (best == SpanTree::no_rank) continue;
    tree.set_rank(best, SpanTree::no_rank);
    ranks[best] = SpanTree::no_rank;
  }
}

TEST_CASE("the index of pins agrees with a scan") {
  Random random(2);
  const auto random_buffer = [&] {
    const auto lower = static_cast<Time>(random.below(200));
    return Buffer{.lower = lower,
                  .upper = lower + 1 + static_cast<Time>(random.below(9)),
                  .bytes = 1 + random.below(Bytes{1} << random.below(7)),
                  .offset = 4 * random.below(50)};
  };
  std::vector<Buffer> pins(500);
  PinIndex index(pins);
  for (std::uint32_t count = 0; count < pins.size();) {
    const Buffer next = random_buffer();
    const Bytes offset = next.offset.value_or(0);
    const bool collides = std::ranges::any_of(pins, [&](const Buffer& pin) {
      return collide(pin, pin.offset.value_or(0), next, offset);
    });
    REQUIRE(index.collides({next.lower, next.upper, offset, offset + next.bytes}, count, count) ==
            collides);
    if (collides) continue;
    pins[count] = next;
    index.add(count++);
  }
}

TEST_CASE("the holes that alignment leaves are filled, with no search") {
  std::vector<Buffer> buffers;
  for (int i = 0; i < 8; ++i) {
    buffers.push_back(
        {.name = "aligned" + std::to_string(i), .upper = 1, .bytes = 1, .alignment = 64});
    buffers.push_back({.name = "loose" + std::to_string(i), .upper = 1, .bytes = 60});
  }
  CHECK(pack(Problem(buffers), {.effort = 0}).best_arena <= 8 * 64);
}

TEST_CASE("a capacity that a strategy misses is not called impossible") {
  const Problem problem({{"a", 0, 1, 5}, {"b", 0, 2, 3}, {"c", 1, 3, 3}, {"d", 2, 3, 5}});
  const Outcome outcome = pack(problem, {.strategy = "largest-first", .capacity = 8});
  CHECK(outcome.fit == Fit::not_found);
  CHECK(outcome.best_arena == 11);
  CHECK(pack(problem, {.capacity = 8}).fit == Fit::found);
}

TEST_CASE("sizes near the limit are planned or refused, never wrapped") {
  const Bytes huge = max_bytes / 4;
  CHECK(pack(Problem({{"a", 0, 1, huge}, {"b", 0, 1, huge}})).best_arena == 2 * huge);
  check_mentions(error_of([] { Problem({{"a", 0, 1, max_bytes}, {"b", 0, 1, 1}}); }),
                 {"'b'", "limit"});
}

}  // namespace memplan::testing::pack_test
