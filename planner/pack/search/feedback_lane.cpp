#include <utility>

#include "base/random.hpp"
#include "pack/rankings.hpp"
#include "pack/search/lane.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

constexpr std::uint64_t steps_per_placement = 250;

class FeedbackLane final : public Lane {
 public:
  FeedbackLane(const Instance& instance, std::uint64_t seed) : instance_(instance), random_(seed) {}

  LaneResult run(const RoundStart& start, std::uint64_t steps) override {
    credit_.earn(steps);
    const std::uint64_t pass_steps = steps_per_placement * (instance_.items.size() + 1);
    LaneResult result{.steps = steps};
    Bytes best = start.best.arena;
    while (credit_.covers(pass_steps) && best > start.goal) {
      credit_.spend(pass_steps);
      Packing packing = next_pass(start.goal);
      if (packing.arena >= best) continue;
      best = packing.arena;
      result.packing = std::move(packing);
    }
    return result;
  }

 private:
  Packing next_pass(Bytes goal) {
    if (!skyline_) skyline_.emplace(instance_);
    const std::size_t turn = passes_++ % all_rankings.size();
    if (turn == orders_.size()) orders_.push_back(rank_items(instance_, all_rankings.at(turn)));
    const std::uint64_t steps_before = skyline_->steps_on_pins();
    Packing packing = skyline_->pack(orders_[turn]);
    credit_.spend(skyline_->steps_on_pins() - steps_before);
    promote_high_items(orders_[turn], instance_, packing, goal, random_);
    return packing;
  }

  const Instance& instance_;
  Random random_;
  std::optional<SkylinePacker> skyline_;
  std::vector<std::vector<std::uint32_t>> orders_;
  std::size_t passes_ = 0;
  StepCredit credit_;
};

}  // namespace

std::unique_ptr<Lane> make_feedback_lane(const Instance& instance, std::uint64_t seed) {
  return std::make_unique<FeedbackLane>(instance, seed);
}

}  // namespace memplan
