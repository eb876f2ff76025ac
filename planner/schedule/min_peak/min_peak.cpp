// List scheduling makes several orders, and local search improves the given one and the best of
// those. Both work on a `Workload`, which overlooks pins and some in-place reuse, so the caller's
// measure judges what they find, and on a tiny graph judges every order.

#include "schedule/min_peak/min_peak.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "schedule/min_peak/exact_search.hpp"
#include "schedule/min_peak/improve.hpp"
#include "schedule/min_peak/list_scheduling.hpp"
#include "schedule/min_peak/progress.hpp"

namespace memplan {
namespace {

using namespace ordering;

// Local search starts from the given order and from the best few list schedules.
constexpr std::size_t most_starts = 4;
constexpr std::uint64_t work_per_start = 3'000'000;
constexpr std::uint64_t work_per_size = 40;

constexpr std::size_t most_tiny_tasks = 24;
constexpr std::uint64_t work_on_all_orders = 1'000'000;
/// The orders are all held at once, so effort cannot raise their number without end.
constexpr double most_effort_on_all_orders = 16;

/// Keeps the first order that it is shown with the least peak.
class Judge {
 public:
  Judge(const Order& given, const OrderSearch& search)
      : search_(search),
        best_(given),
        least_peak_(allows(given) ? search.peak_load(given) : max_bytes) {}

  void consider(const Order& order) {
    if (order == best_) return;
    const Bytes peak = search_.peak_load(order);
    if (peak >= least_peak_ || !allows(order)) return;
    best_ = order;
    least_peak_ = peak;
  }

  [[nodiscard]] const Order& best() const { return best_; }

 private:
  [[nodiscard]] bool allows(const Order& order) const {
    return !search_.is_allowed || search_.is_allowed(order);
  }

  const OrderSearch& search_;
  Order best_;
  Bytes least_peak_;
};

bool is_stopped(const OrderSearch& search) { return search.may_go_on && !search.may_go_on(); }

/// Distinct orders other than the given one, the lowest peak first. Among equals, those that
/// stay closer to the given order come first.
std::vector<Order> list_schedules(const Workload& workload, const Order& given,
                                  const OrderSearch& search) {
  std::vector<Order> orders;
  const auto add = [&](const Order& order) {
    if (order != given && std::ranges::count(orders, order) == 0) orders.push_back(order);
  };
  const ListScheduler scheduler(workload);
  for (const Rule rule : {Rule::free_first, Rule::depth_first, Rule::least_growth}) {
    const Order forward = scheduler.forward(rule, given);
    add(forward);
    add(scheduler.backward(Rule::free_first, forward));
    const Order backward = scheduler.backward(rule, given);
    add(backward);
    add(scheduler.forward(Rule::free_first, backward));
    if (is_stopped(search)) break;
  }

  std::vector<std::pair<std::int64_t, std::size_t>> ranking;
  ranking.reserve(orders.size());
  for (const Order& order : orders) {
    ranking.emplace_back(peak_of(workload, order).load, ranking.size());
  }
  std::ranges::sort(ranking);
  std::vector<Order> ranked;
  ranked.reserve(orders.size());
  for (const auto& [peak, index] : ranking) ranked.push_back(std::move(orders[index]));
  return ranked;
}

}  // namespace

Order min_peak_order(const Graph& graph, const Order& given, const Assumptions& assumed,
                     const OrderSearch& search) {
  if (given.size() < 2) return given;
  const Workload workload = make_workload(graph, assumed);
  Judge judge(given, search);

  std::vector<Order> starts = list_schedules(workload, given, search);
  starts.resize(std::min(starts.size(), most_starts));
  starts.insert(starts.begin(), given);

  const std::uint64_t size = size_of(workload);
  const WorkBudget for_each_start(
      scaled_work(work_per_start + (work_per_size * size), search.effort), search.may_go_on);
  for (const Order& start : starts) {
    judge.consider(start);
    if (for_each_start.is_spent() || is_stopped(search)) continue;
    const Order improved = improve(workload, start, for_each_start);
    if (improved != start) judge.consider(improved);
  }

  const bool may_have_missed_one = assumed.aliasing == Aliasing::all || search.is_allowed;
  if (given.size() <= most_tiny_tasks && may_have_missed_one) {
    const std::uint64_t work =
        scaled_work(work_on_all_orders, std::min(search.effort, most_effort_on_all_orders));
    const std::uint64_t most_orders = work / (size + graph.tensors().size());
    for (const Order& order : all_orders(workload, most_orders)) judge.consider(order);
  }
  return judge.best();
}

}  // namespace memplan
