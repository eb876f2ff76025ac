#include "pack/packer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/messages.hpp"
#include "model/problem_data.hpp"
#include "pack/streams/stream_conflicts.hpp"

namespace memplan {

Packer::Packer(const Problem& problem, Bytes alignment)
    : problem_(problem),
      floor_(detail::ProblemData::of(problem).floor),
      instance_(make_instance(problem, alignment)),
      pin_collision_(find_pin_collision(problem, instance_.pins)) {
  if (!detail::ProblemData::of(problem).boxes.empty()) {
    pin_collision_ = boxes_.emplace(problem, instance_).find_pin_collision();
  }
  const std::optional<StreamLifetimes>& streams = detail::ProblemData::of(problem).streams;
  if (streams && !pin_collision_ && instance_.pins.size() > 1) {
    pin_collision_ = StreamConflicts(instance_, *streams).find_pin_collision(problem);
  }
}

ProblemBound Packer::bound() const { return {floor_ + least_arena(), floor_ + peak_load()}; }

Peak Packer::peak() const {
  return {.bytes = floor_ + peak_load(),
          .time = boxes_ ? boxes_->peak_time() : instance_.peak_time};
}

Solution Packer::pack(const Strategy& strategy, SearchOptions search) const {
  if (pin_collision_) throw Error(*pin_collision_);
  const auto above_floor = [&](Bytes bytes) { return bytes - std::min(bytes, floor_); };
  if (search.capacity) search.capacity = above_floor(*search.capacity);
  search.good_enough = above_floor(search.good_enough);

  Solution solution{.bound = bound(), .base_alignment = instance_.alignment};
  if (search.rules_out(least_arena())) return solution;
  StrategyResult result = run(strategy, search);
  solution.bound = {floor_ + result.lower_bound,
                    floor_ + std::max(peak_load(), result.live_together)};
  solution.steps = result.steps;
  if (search.rules_out(result.lower_bound)) return solution;

  solution.arena = floor_ + result.packing.arena;
  solution.reserved = std::move(result.reserved);
  solution.offsets.reserve(problem_.buffers().size());
  for (const Buffer& buffer : problem_.buffers()) {
    solution.offsets.push_back(floor_ + buffer.offset.value_or(0));
    solution.base_alignment =
        std::max(solution.base_alignment, Bytes{1} << std::countr_zero(buffer.alignment));
  }
  for (std::size_t i = 0; i < instance_.items.size(); ++i) {
    solution.offsets[instance_.items[i].buffer] = floor_ + result.packing.offsets[i];
  }
  return solution;
}

StrategyResult Packer::run_on_boxes(const Strategy& strategy, const BoxInstance& boxes,
                                    const SearchOptions& search) const {
  if (strategy.pack_boxes != nullptr) return strategy.pack_boxes(boxes, search);
  if (!boxes.packs_as_rectangles()) {
    fail_at({problem_.source()},
            fmt::format("the strategy {} gives each buffer all of its bytes for its whole "
                        "lifetime, and two pins then collide; use auto or largest-first",
                        quote(strategy.name)),
            Code::strategy_limit);
  }
  StrategyResult result = strategy.pack(instance_, search);
  result.lower_bound = boxes.lower_bound();
  return result;
}

StrategyResult Packer::run(const Strategy& strategy, const SearchOptions& search) const {
  const std::optional<StreamLifetimes>& streams = detail::ProblemData::of(problem_).streams;
  if (boxes_) return run_on_boxes(strategy, *boxes_, search);
  if (!streams) return strategy.pack(instance_, search);
  if (strategy.pack_streams == nullptr) {
    fail_at({problem_.source()},
            fmt::format("the strategy {} plans only one stream; use auto or largest-first",
                        quote(strategy.name)),
            Code::strategy_limit);
  }
  return strategy.pack_streams(StreamConflicts(instance_, *streams), search);
}

}  // namespace memplan
