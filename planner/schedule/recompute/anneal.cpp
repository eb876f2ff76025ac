// The energy of a sequence is its cost, plus a price for each byte by which its load passes a
// level. The price is steered so that a small share of the sequences meet the goal, which keeps the
// search at the edge of what is allowed. Annealing a sequence with free slots is the idea of FastSA
// (Imanishi et al., NeurIPS 2023).

#include "schedule/recompute/anneal.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "schedule/recompute/moves.hpp"
#include "schedule/recompute/starts.hpp"

namespace memplan::recompute {
namespace {

/// In the mean cost of a task.
constexpr double last_temperature = 0.003;
/// The temperature and the price change once in an epoch.
constexpr std::uint64_t epoch_count = 200;
constexpr std::uint64_t polishing_epochs = 100;
constexpr double wanted_share_meeting = 0.1;
/// The most that the price's logarithm changes in one epoch.
constexpr double price_step = 0.1;
constexpr std::uint64_t moves_between_questions = 4096;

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
        best_(std::move(start)),
        best_rank_(rank()),
        price_(first_price()) {}

  Annealed run() && {
    const double mean_cost = 100 / static_cast<double>(program_.tasks.size());
    const double first = rough_log2(options_.temperature);
    const double fall = (first - rough_log2(last_temperature)) / epoch_count;
    for (std::uint64_t epoch = 0; epoch < epoch_count && !is_stopped_; ++epoch) {
      run_epoch(mean_cost * rough_exp2(first - (fall * static_cast<double>(epoch))));
    }
    spread_runs();
    timeline_ = Timeline(program_, best_);
    is_polishing_ = true;
    for (std::uint64_t epoch = 0; epoch < polishing_epochs && !is_stopped_; ++epoch) run_epoch(0);
    return {timeline_.sequence(), peak(), timeline_.extra_cost()};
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

  /// A start that has reruns would lose them to a price far below what they paid.
  [[nodiscard]] double first_price() const {
    const std::int64_t without = Timeline(program_, plain_sequence(program_)).load().peak();
    const double low = 10 / static_cast<double>(std::max<std::int64_t>(without, 1));
    if (peak() >= without) return low;
    return std::max(low, 3 * timeline_.extra_cost() / static_cast<double>(without - peak()));
  }

  /// The mean excess is there so that a second peak is not hidden by the first.
  [[nodiscard]] double energy() const {
    const auto excess = static_cast<double>(std::max<std::int64_t>(peak() - level_, 0));
    const double bytes = excess + timeline_.load().mean_excess(level_) +
                         (options_.weight_of_mean_load * timeline_.mean_load());
    return timeline_.extra_cost() + (price_ * bytes);
  }

  void run_epoch(double temperature) {
    // With no load to meet, there must always be something to gain.
    level_ = options_.goal.load.value_or(peak() - (peak() / 32));
    energy_ = energy();
    const std::uint64_t count = 1 + (options_.moves / epoch_count);
    std::uint64_t meeting = 0;
    for (std::uint64_t move = 0; move < count && !is_stopped_; ++move) {
      try_move(temperature);
      meeting += rank().first == 0 ? 1 : 0;
      ++moves_made_;
      if (moves_made_ % (64 + (4 * program_.tasks.size())) == 0) spread_runs();
      if (moves_made_ % moves_between_questions == 0)
        is_stopped_ = !options_.may_go_on(timeline_.extra_cost());
    }
    const double share = static_cast<double>(meeting) / static_cast<double>(count);
    const double rise = price_step * std::max(1 - (share / wanted_share_meeting), -1.0);
    price_ *= rough_exp2(options_.goal.load ? rise : -rise);
  }

  /// Reruns crowd together, until there is no free slot between them.
  void spread_runs() {
    if (std::optional<Sequence> marked = timeline_.marked_sequence()) best_ = *std::move(marked);
    timeline_ = Timeline(program_, timeline_.sequence());
    energy_ = energy();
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

  /// Polishing takes only what is no worse. It gathers slack that costs nothing, which may come to
  /// be enough to do without a rerun.
  [[nodiscard]] bool accepts_move(double temperature) {
    const auto before = std::tuple(rank(), peak(), energy_);
    const double allowed = energy_ - (temperature * rough_log2(1 - random_.fraction()));
    // One move takes little off the mean load, so many can be refused by their cost alone.
    const double least_for_load =
        0.9 * price_ * options_.weight_of_mean_load * timeline_.mean_load();
    if (!make_move() || timeline_.extra_cost() + least_for_load > allowed) return false;
    timeline_.settle();
    return is_polishing_ ? std::tuple(rank(), peak(), energy()) <= before : energy() <= allowed;
  }

  void try_move(double temperature) {
    if (!accepts_move(temperature)) {
      timeline_.undo();
      return;
    }
    timeline_.keep();
    energy_ = energy();
    if (rank() >= best_rank_) return;
    best_rank_ = rank();
    timeline_.mark();
  }

  const Program& program_;
  const Annealing& options_;
  Random random_;
  Timeline timeline_;
  Moves moves_;
  /// Unless the timeline has marked a better one.
  Sequence best_;
  Rank best_rank_;
  double price_;
  std::int64_t level_ = 0;
  double energy_ = 0;
  std::uint64_t moves_made_ = 0;
  bool is_polishing_ = false;
  bool is_stopped_ = false;
};

}  // namespace

Annealed anneal(const Program& program, Sequence start, const Annealing& options) {
  if (program.tasks.empty()) return {};
  return Annealer(program, std::move(start), options).run();
}

}  // namespace memplan::recompute
