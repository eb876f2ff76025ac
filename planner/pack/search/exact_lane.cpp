#include "pack/search/lane.hpp"
#include "pack/search/valley_search.hpp"

namespace memplan {
namespace {

/// With a capacity, lanes at least this bold go straight for it. The others still lower the best
/// arena.
constexpr double least_fraction_to_go_straight = 0.1;

class ExactLane final : public Lane {
 public:
  /// Without a step fraction it aims at the bound.
  ExactLane(const Puzzle& puzzle, std::uint64_t seed, std::optional<double> step_fraction)
      : search_(puzzle, seed, step_fraction ? Preference::snug : Preference::widest),
        step_fraction_(step_fraction) {}

  LaneResult run(const RoundStart& start, std::uint64_t steps) override {
    const Bytes aim = choose_aim(start);
    const std::uint64_t steps_before = search_.steps();
    const Answer answer = search_.search(aim, steps);
    LaneResult result{.steps = search_.steps() - steps_before};
    if (answer == Answer::found) result.packing = search_.packing();
    if (answer == Answer::refuted) result.refuted = aim;
    return result;
  }

 private:
  [[nodiscard]] Bytes choose_aim(const RoundStart& start) const {
    if (!step_fraction_) return start.bound;
    const bool goes_straight =
        start.goal > start.bound && *step_fraction_ >= least_fraction_to_go_straight;
    return start.toward_goal(goes_straight ? 1 : *step_fraction_);
  }

  ValleySearch search_;
  std::optional<double> step_fraction_;
};

}  // namespace

std::unique_ptr<Lane> make_bound_lane(const Puzzle& puzzle, std::uint64_t seed) {
  return std::make_unique<ExactLane>(puzzle, seed, std::nullopt);
}

std::unique_ptr<Lane> make_descent_lane(const Puzzle& puzzle, std::uint64_t seed,
                                        double step_fraction) {
  return std::make_unique<ExactLane>(puzzle, seed, step_fraction);
}

}  // namespace memplan
