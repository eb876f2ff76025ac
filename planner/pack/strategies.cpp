#include "pack/strategies.hpp"

#include <fmt/core.h>

#include <array>

#include "base/messages.hpp"
#include "pack/baselines/baselines.hpp"
#include "pack/boxes/box_strategies.hpp"
#include "pack/first_fit.hpp"
#include "pack/portfolio.hpp"
#include "pack/streams/concurrent.hpp"

namespace memplan {
namespace {

/// Adapts a rule that does no search.
template <Packing (*rule)(const Instance&)>
StrategyResult one_pass(const Instance& instance, const SearchOptions& /*options*/) {
  return {rule(instance), instance.lower_bound};
}

/// A framework's allocator, which reserves more than it uses. It would round a body's reserve up a
/// second time as a workspace, so a plain rule packs the bodies.
constexpr Strategy allocator(std::string_view name, decltype(Strategy::pack) pack) {
  return {.name = name, .pack = pack, .buckets = Buckets::in_order, .for_bodies = "first-fit"};
}

constexpr auto strategies = std::to_array<Strategy>({
    {.name = "auto",
     .pack = pack_auto,
     .pack_streams = pack_streams_auto,
     .pack_boxes = pack_boxes_auto},
    {.name = "exact",
     .pack = pack_exact,
     .pack_streams = pack_streams_auto,
     .pack_boxes = pack_boxes_auto},
    {.name = "largest-first",
     .pack = one_pass<pack_largest_first>,
     .pack_streams = pack_streams_largest_first,
     .pack_boxes = pack_boxes_largest_first},
    {"best-fit-by-size", pack_best_fit_by_size},
    {"greedy-by-breadth", pack_by_breadth},
    {"first-fit", pack_first_fit},
    {"best-fit", pack_best_fit},
    allocator("mxnet", pack_mxnet),
    allocator("mxnet-graph-order", pack_mxnet_graph_order),
    allocator("mxnet-search", pack_mxnet_search),
    allocator("pytorch", pack_pytorch),
    allocator("naive-pool", pack_naive_pool),
    allocator("round-pool", pack_round_pool),
    {"no-reuse", pack_no_reuse, pack_streams_no_reuse, Buckets::in_order},
});

}  // namespace

std::span<const Strategy> all_strategies() { return strategies; }

const Strategy& find_strategy(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Strategy& strategy : strategies) {
    if (strategy.name == name) return strategy;
    names.push_back(strategy.name);
  }
  fail_at({}, fmt::format("unknown strategy {}; {}", quote(name), suggestion(name, names)),
          Code::bad_option);
}

}  // namespace memplan
