
#include <utility>

#include "pack/random.hpp"
#include "pack/rankings.hpp"
#include "pack/search/lane.hpp"
#include "pack/skyline.hpp"

namespace memplan {
namespace {

constexpr std::uint64_t steps_per_placement = 250;

class FeedbackLane final : public Lane {
 public:
  FeedbackLane(const Instance& instance, std::uint64_t seed) : instance_(instance), random_(seed) {}

  LaneResult run(const Standing& standing, std::uint64_t steps) override {
    // A pass over a large instance is saved up for, over several rounds.
    allowed_steps_ += steps;
    const std::uint64_t pass_steps = steps_per_placement * (instance_.items.size() + 1);
    const auto spent = [&] {
      return (passes_ * pass_steps) + (skyline_ ? skyline_->steps_on_pins() : 0);
    };
    LaneResult result{.steps = steps};
    Bytes best = standing.best.arena;
    while (spent() + pass_steps <= allowed_steps_ && best > standing.goal) {
      Packing packing = next_pass(standing.goal);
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
    Packing packing = skyline_->pack(orders_[turn]);
    promote_high_items(orders_[turn], instance_, packing, goal, random_);
    return packing;
  }

  const Instance& instance_;
  Random random_;
  std::optional<SkylinePacker> skyline_;
  std::vector<std::vector<std::uint32_t>> orders_;
  std::size_t passes_ = 0;
  std::uint64_t allowed_steps_ = 0;
};

}  // namespace

std::unique_ptr<Lane> make_feedback_lane(const Instance& instance, std::uint64_t seed) {
  return std::make_unique<FeedbackLane>(instance, seed);
}

}  // namespace memplan
