// What a pool promises on every device.

#include <array>
#include <atomic>
#include <random>
#include <thread>

#include "memplan/arena.hpp"
#include "memplan/pool.hpp"
#include "support.hpp"

namespace memplan::testing {
namespace {

/// Without a reserve, nothing depends on how full the machine is.
constexpr PoolOptions no_reserve{.reserve_percent = 0};

TEST_CASE("a pool reuses the last freed block of the same rounded size") {
  Pool pool(device_under_test(), no_reserve);
  Block first = pool.allocate({.bytes = 5000}, nullptr);
  Block second = pool.allocate({.bytes = 6000}, nullptr);
  const void* const freed_last = second.data();
  first = {};
  second = {};
  CHECK(pool.statistics().bytes_cached == 16384);

  const Block smaller = pool.allocate({.bytes = 100}, nullptr);
  const Block same = pool.allocate({.bytes = 8192}, nullptr);
  CHECK(smaller.size() == 4096);
  CHECK(same.data() == freed_last);
  const PoolStatistics statistics = pool.statistics();
  CHECK(statistics.hits == 1);
  CHECK(statistics.misses == 3);
  CHECK(statistics.bytes_in_use == 12288);
  CHECK(statistics.bytes_cached == 8192);
  CHECK(statistics.peak_bytes_in_use == 16384);
}

TEST_CASE("a cached block is not reused for a stricter alignment") {
  Pool pool(device_under_test(), no_reserve);
  for (const Bytes alignment : {1, 4096, 1 << 20}) {
    const Block block = pool.allocate({.bytes = 100, .alignment = alignment}, nullptr);
    CHECK(reinterpret_cast<std::uintptr_t>(block.data()) % alignment == 0);
  }
  check_fails([&] { return pool.allocate({.bytes = 1, .alignment = 24}, nullptr); },
              ErrorKind::bad_input, {"24", "power of two"});
}

TEST_CASE("no bytes give an empty block, and the unpooled policy caches nothing") {
  Pool pool(device_under_test(), {.policy = PoolPolicy::unpooled});
  CHECK(pool.allocate({}, nullptr).data() == nullptr);
  CHECK(pool.allocate({.bytes = 100}, nullptr).size() == 100);
  CHECK(pool.statistics().bytes_cached == 0);
}

TEST_CASE("blocks that are asked for together are served largest first") {
  Pool pool(device_under_test(), no_reserve);
  const void* const cached = pool.allocate({.bytes = 409600}, nullptr).data();
  const std::array<BlockRequest, 2> requests{{{.bytes = 40960}, {.bytes = 400000}}};
  const std::vector<Block> blocks = pool.allocate_together(requests, nullptr);
  CHECK(blocks[1].data() == cached);
  CHECK(pool.statistics().bytes_in_use == 409600 + 40960);
}

TEST_CASE("a pool stays usable after an impossible request") {
  Pool pool(device_under_test(), no_reserve);
  for (const Bytes bytes : {Bytes{1} << 46, ~Bytes{0}}) {
    const std::array<BlockRequest, 2> requests{{{.bytes = 100}, {.bytes = bytes}}};
    CHECK(pool.allocate(requests[0], nullptr).data() != nullptr);
    check_fails([&] { return pool.allocate_together(requests, nullptr); }, ErrorKind::device,
                {std::to_string(bytes), "is free", "released 4.00 KiB"});
    CHECK(pool.statistics().bytes_in_use == 0);
  }
}

TEST_CASE("a block may outlive its pool") {
  const Block block = Pool(device_under_test(), no_reserve).allocate({.bytes = 1}, nullptr);
  CHECK(block.size() == 4096);
}

TEST_CASE("each worker gets its own arena of one plan, and the next reuses its memory") {
  const Plan plan(chain(100));
  Pool pool(device_under_test(), no_reserve);
  const Arena first(plan, pool, nullptr);
  const void* const second = Arena(plan, pool, nullptr).data();
  CHECK(second != first.data());
  CHECK(Arena(plan, pool, nullptr).data() == second);
  CHECK(first.device() == device_under_test());
}

TEST_CASE("an arena borrows memory that is large enough and aligned") {
  detail::PlanData data = chain(100);
  data.base_alignment = 64;
  const Plan plan(data);
  const Block block = Pool::shared(device_under_test()).allocate({.bytes = 400}, nullptr);
  const auto borrow = [&](std::size_t start, std::size_t bytes) {
    return Arena(plan, device_under_test(), {block.data() + start, bytes});
  };
  CHECK(borrow(64, 300).pointer(PlacementId{1}) == block.data() + 164);
  check_fails([&] { return borrow(64, 299); }, ErrorKind::bad_input, {"299", "300"});
  check_fails([&] { return borrow(32, 300); }, ErrorKind::bad_input, {"64", "base_alignment"});
}

TEST_CASE("eight threads on one pool never hold the same block") {
  constexpr unsigned rounds = 500;
  Pool pool(device_under_test());
  // Relaxed, since anything that ordered the threads would hide races from ThreadSanitizer.
  std::array<std::atomic<const void*>, 8> held{};
  std::atomic<int> clashes = 0;
  const auto work = [&](unsigned thread) {
    std::minstd_rand random(thread + 1);
    for (unsigned round = 0; round < rounds; ++round) {
      const Block block = pool.allocate({.bytes = 1 + random() % 20000}, nullptr);
      for (const auto& other : held) {
        if (other.load(std::memory_order_relaxed) == block.data()) ++clashes;
      }
      held.at(thread).store(block.data(), std::memory_order_relaxed);
      if (round % 100 == 0) pool.release_cache();
      static_cast<void>(Pool::shared(device_under_test()).statistics());
      held.at(thread).store(nullptr, std::memory_order_relaxed);
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(held.size());
  for (unsigned thread = 0; thread < held.size(); ++thread) threads.emplace_back(work, thread);
  threads.clear();
  CHECK(clashes == 0);
  CHECK(pool.statistics().bytes_in_use == 0);
  CHECK(pool.statistics().hits + pool.statistics().misses == held.size() * rounds);
}

TEST_CASE("a small request does not take a cached block of more than 16 times its size") {
  Pool pool(device_under_test(), no_reserve);
  static_cast<void>(pool.allocate({.bytes = Bytes{32} * 4096}, nullptr));
  const auto size_given = [&](Bytes bytes) {
    return pool.allocate_together(std::array{BlockRequest{bytes}}, nullptr).front().size();
  };
  CHECK(size_given(8) == 4096);
  CHECK(size_given(8192) == 32 * 4096);
}

}  // namespace
}  // namespace memplan::testing
