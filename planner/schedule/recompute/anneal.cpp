// The energy of a sequence is its cost, plus a price for each byte by which its load passes a
// level. The price is steered so that about half of the sequences meet the goal, which keeps the
// search at the edge of what is allowed. Annealing a sequence with free slots is the idea of FastSA
// (Imanishi et al., NeurIPS 2023).

#include "schedule/recompute/anneal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "schedule/recompute/moves.hpp"

namespace memplan::recompute {
namespace {

double knob(const char* n, double d) {
  const char* v = std::getenv(n);
  return v ? std::atof(v) : d;
}

// Temperatures are in the mean cost of a task.
const double first_temperature = knob("T0", 0.3);
const double refining_temperature = knob("TR", 0.05);
const double last_temperature = knob("T1", 0.003);

/// A second peak is not hidden by the first.
const double weight_of_mean_excess = knob("WE", 2);
/// Without this, runs drift apart until memory is full everywhere, and then nothing packs.
const double weight_of_mean_load = knob("WL", 0.02);
const double price_step = knob("PS", 0.1);

constexpr std::uint64_t epoch_count = 400;
constexpr std::uint64_t polishing_epochs = 20;

/// `std::log` differs between libraries in its last digit, and a plan must not.
double rough_log2(double positive) {
  int exponent = 0;
  const double fraction = std::frexp(positive, &exponent);
  return exponent - 2 + (2 * fraction);
}

/// Its inverse.
double rough_exp2(double power) {
  const double whole = std::floor(power);
  return std::ldexp(1 + power - whole, static_cast<int>(whole));
}

class Annealer {
 public:
  Annealer(const Program& program, Sequence start, const Annealing& options)
      : program_(program),
        options_(options),
        random_(options.seed),
        timeline_(program, start),
        moves_(program, timeline_, random_),
        best_{std::move(start), peak()},
        best_rank_(rank()),
        price_(10 / static_cast<double>(std::max<std::int64_t>(peak(), 1))) {}

  Annealed run() && {
    const double mean_cost = 100 / static_cast<double>(program_.tasks.size());
    const double first =
        rough_log2(options_.is_refinement ? refining_temperature : first_temperature);
    for (std::uint64_t epoch = 0; epoch < epoch_count && !is_stopped_; ++epoch) {
      const double progress = static_cast<double>(epoch) / epoch_count;
      run_epoch(mean_cost *
                rough_exp2(first + (progress * (rough_log2(last_temperature) - first))));
      if (std::getenv("TRACE") && epoch % 20 == 0)
        std::fprintf(stderr, "e%lu cost %.3f load %.4f best %.3f/%ld price %.3g runs %zu\n", epoch,
                     timeline_.extra_cost(), double(peak()) / double(level_), best_rank_.second,
                     long(best_rank_.first), price_ * double(peak()), timeline_.sequence().size());
    }
    timeline_ = Timeline(program_, best_.sequence);
    is_polishing_ = true;
    for (std::uint64_t epoch = 0; epoch < polishing_epochs && !is_stopped_; ++epoch) run_epoch(0);
    return {timeline_.sequence(), peak()};
  }

 private:
  /// What misses the goal, and then what is to be least.
  using Rank = std::pair<double, double>;

  [[nodiscard]] std::int64_t peak() const { return timeline_.load().peak(); }

  [[nodiscard]] Rank rank() const {
    const auto [load, extra_cost] = options_.goal;
    if (load) return {std::max<std::int64_t>(peak() - *load, 0), timeline_.extra_cost()};
    return {std::max(timeline_.extra_cost() - extra_cost, 0.0), peak()};
  }

  [[nodiscard]] double energy() const {
    const auto excess = static_cast<double>(std::max<std::int64_t>(peak() - level_, 0));
    return timeline_.extra_cost() +
           (price_ * (excess + (weight_of_mean_excess * timeline_.load().mean_excess(level_)) +
                      (weight_of_mean_load * timeline_.mean_load())));
  }

  void run_epoch(double temperature) {
    constexpr std::uint64_t between_questions = 4096;
    // With no load to meet, there must always be something to gain.
    level_ = options_.goal.load.value_or(peak() - (peak() / 32));
    energy_ = energy();
    const std::uint64_t count = 1 + (options_.moves / epoch_count);
    std::uint64_t meeting = 0;
    for (std::uint64_t move = 0; move < count && !is_stopped_; ++move) {
      try_move(temperature);
      meeting += rank().first == 0 ? 1 : 0;
      if (move % between_questions == 0) is_stopped_ = !options_.may_go_on(timeline_.extra_cost());
    }
    steer_price(static_cast<double>(meeting) / static_cast<double>(count));
    if (std::optional<Sequence> marked = timeline_.marked_sequence())
      best_.sequence = *std::move(marked);
    // This spreads the runs evenly again.
    timeline_ = Timeline(program_, timeline_.sequence());
  }

  void steer_price(double share_meeting) {
    const double rise = price_step * (1 - (2 * share_meeting));
    price_ *= rough_exp2(options_.goal.load ? rise : -rise);
  }

  [[nodiscard]] bool drop_store() {
    const auto start = static_cast<std::uint32_t>(random_.below(LoadTree::stretch_count));
    return moves_.drop_store_at(timeline_.load().slot_reaching(std::min(level_, peak()), start));
  }

  [[nodiscard]] bool make_move() {
    const std::uint64_t kind = random_.below(8);
    if (kind < 3) return moves_.shift_run();
    if (kind < 5) return drop_store();
    if (!moves_.remove_rerun()) return false;
    if (kind == 5) return true;
    timeline_.settle();
    return drop_store();
  }

  void try_move(double temperature) {
    const Rank before = rank();
    const double least_for_load = price_ * weight_of_mean_load * timeline_.mean_load() * 0.9;
    const double allowed = energy_ - (temperature * rough_log2(1 - random_.fraction()));
    if (!make_move() || timeline_.extra_cost() + least_for_load > allowed) {
      timeline_.undo();
      return;
    }
    timeline_.settle();
    const double after = energy();
    if (is_polishing_ ? rank() > before || (rank() == before && after > energy_)
                      : after > allowed) {
      timeline_.undo();
      return;
    }
    timeline_.keep();
    energy_ = after;
    if (rank() >= best_rank_) return;
    best_rank_ = rank();
    timeline_.mark();
  }

  const Program& program_;
  const Annealing& options_;
  Random random_;
  Timeline timeline_;
  Moves moves_;
  Annealed best_;
  Rank best_rank_;
  double price_;
  std::int64_t level_ = 0;
  double energy_ = 0;
  /// Then no move may make the sequence worse.
  bool is_polishing_ = false;
  bool is_stopped_ = false;
};

}  // namespace

Annealed anneal(const Program& program, Sequence start, const Annealing& options) {
  if (program.tasks.empty()) return {};
  return Annealer(program, std::move(start), options).run();
}

}  // namespace memplan::recompute
