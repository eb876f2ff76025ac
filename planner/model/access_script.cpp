#include "model/access_script.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace memplan {
namespace {

using Tensors = std::span<const Placement>;

/// Each link of a chain is followed once, so a long chain of views costs linear time.
std::vector<std::uint32_t> find_storage(Tensors tensors) {
  constexpr auto unknown = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> storage(tensors.size(), unknown);
  for (std::uint32_t start = 0; start < tensors.size(); ++start) {
    std::uint32_t known = start;
    while (storage[known] == unknown && tensors[known].alias == AliasKind::view) {
      known = tensors[known].alias_of;
    }
    if (storage[known] == unknown) storage[known] = known;
    for (std::uint32_t view = start; view != known; view = tensors[view].alias_of) {
      storage[view] = storage[known];
    }
  }
  return storage;
}

bool is_written(const Placement& tensor) {
  return tensor.bytes > 0 && tensor.alias != AliasKind::view;
}

bool is_in_place(const Placement& tensor) {
  return tensor.bytes > 0 && tensor.alias == AliasKind::in_place;
}

bool exists_at_start(const Placement& tensor) {
  return tensor.role == Role::input || tensor.role == Role::input_output ||
         tensor.role == Role::state;
}

bool survives_run(const Placement& tensor, InputPolicy inputs) {
  if (tensor.role == Role::input) return inputs == InputPolicy::keep;
  return tensor.role == Role::output || tensor.role == Role::input_output ||
         tensor.role == Role::state;
}

/// A home keeps its input through the run, unless the graph has an output for it.
std::vector<bool> find_survivors(const PlannedGraph& graph, InputPolicy inputs) {
  std::vector<bool> survivors;
  survivors.reserve(graph.tensors.size());
  for (const Placement& tensor : graph.tensors) survivors.push_back(survives_run(tensor, inputs));
  std::map<std::string_view, std::size_t> tenants;
  for (const TiedTensor& tied : graph.tied) ++tenants[tied.home];
  for (const auto& [tensor, home] : graph.tied) {
    if (graph.tensors[tensor].role == Role::input) survivors[tensor] = tenants[home] == 1;
  }
  return survivors;
}

/// Lists the actions of a graph that has operators.
class StepWalk {
 public:
  explicit StepWalk(const PlannedGraph& graph)
      : graph_(graph), tensors_(graph.tensors), checked_in_(tensors_.size(), -1) {}

  std::vector<Action> walk(InputPolicy inputs) && {
    for (std::uint32_t tensor = 0; tensor < tensors_.size(); ++tensor) {
      if (exists_at_start(tensors_[tensor])) write(tensor);
    }
    for (std::uint32_t tensor = 0; tensor < tensors_.size(); ++tensor) {
      if (exists_at_start(tensors_[tensor])) check(tensor);
    }
    moment_ = Moment::step;
    std::multimap<Time, Copy> copies;
    for (const Copy& copy : graph_.copies) copies.emplace(copy.after, copy);
    for (const Step& step : graph_.steps) {
      run(step);
      while (const auto copy = copies.extract(position_)) run(copy.mapped());
      ++position_;
    }
    moment_ = Moment::end;
    const std::vector<bool> survivors = find_survivors(graph_, inputs);
    for (std::uint32_t tensor = 0; tensor < tensors_.size(); ++tensor) {
      if (survivors[tensor]) check_once(tensor);
    }
    return std::move(actions_);
  }

 private:
  /// Everything that an operator touches is live together, so it is checked after the writes. An
  /// input that is overwritten in place is checked just before that, and after the other writes.
  void run(const Step& step) {
    for (const std::uint32_t output : step.outputs) {
      if (!is_in_place(tensors_[output])) write(output);
    }
    for (const std::uint32_t output : step.outputs) {
      if (is_in_place(tensors_[output])) check_once(tensors_[output].alias_of);
    }
    for (const std::uint32_t output : step.outputs) {
      if (is_in_place(tensors_[output])) write(output);
    }
    for (const std::uint32_t input : step.inputs) check_once(input);
    for (const std::uint32_t update : step.updates) check_once(update);
    for (const std::uint32_t output : step.outputs) check_once(output);
  }

  void run(const Copy& copy) {
    write(copy.to);
    check(copy.from);
    check(copy.to);
  }

  void write(std::uint32_t tensor) {
    if (!is_written(tensors_[tensor])) return;
    actions_.push_back({Access::write, moment_, tensor, position_});
  }

  void check(std::uint32_t tensor) {
    if (tensors_[tensor].bytes > 0) actions_.push_back({Access::check, moment_, tensor, position_});
  }

  void check_once(std::uint32_t tensor) {
    if (std::exchange(checked_in_[tensor], position_) != position_) check(tensor);
  }

  const PlannedGraph& graph_;
  Tensors tensors_;
  /// For each tensor, the position of the operator that last checked it.
  std::vector<Time> checked_in_;
  std::vector<Action> actions_;
  Moment moment_ = Moment::start;
  Time position_ = 0;
};

/// The order of what happens at one time. Plain writes come before those in place because an input
/// of the graph starts at the same time as the output that the first operator writes over it.
enum class Phase : std::uint8_t { check_ended, write, check_overwritten, write_in_place };

struct Event {
  Time time = 0;
  Phase phase = Phase::check_ended;
  std::uint32_t tensor = 0;

  friend auto operator<=>(const Event&, const Event&) = default;
};

/// A storage, and a time at which something is written over it in place.
using Handover = std::pair<std::uint32_t, Time>;

std::vector<Handover> sorted_handovers(Tensors tensors, std::span<const std::uint32_t> storage) {
  std::vector<Handover> handovers;
  for (const Placement& tensor : tensors) {
    if (is_in_place(tensor)) handovers.emplace_back(storage[tensor.alias_of], tensor.lower);
  }
  std::sort(handovers.begin(), handovers.end());
  return handovers;
}

std::vector<Event> sorted_events(Tensors tensors, std::span<const std::uint32_t> storage,
                                 InputPolicy inputs) {
  const std::vector<Handover> handovers = sorted_handovers(tensors, storage);
  std::vector<bool> has_views(tensors.size());
  for (const Placement& tensor : tensors) {
    if (tensor.alias == AliasKind::view) has_views[tensor.alias_of] = true;
  }
  std::vector<Event> events;
  events.reserve(2 * tensors.size());
  for (std::uint32_t index = 0; index < tensors.size(); ++index) {
    const Placement& tensor = tensors[index];
    if (tensor.bytes == 0 || tensor.lower >= tensor.upper) continue;
    if (is_written(tensor)) {
      const Phase phase = is_in_place(tensor) ? Phase::write_in_place : Phase::write;
      events.push_back({tensor.lower, phase, index});
    }
    // A storage and its views may be overwritten in place during their last time. That may come
    // sooner for one whose life is lengthened by views of its other bytes.
    const Time earliest = has_views[index] ? tensor.lower : tensor.upper - 1;
    const auto handover =
        std::lower_bound(handovers.begin(), handovers.end(), Handover{storage[index], earliest});
    const bool is_handed_over = !survives_run(tensor, inputs) && handover != handovers.end() &&
                                *handover < Handover{storage[index], tensor.upper};
    events.push_back(is_handed_over ? Event{handover->second, Phase::check_overwritten, index}
                                    : Event{tensor.upper, Phase::check_ended, index});
  }
  std::sort(events.begin(), events.end());
  return events;
}

void walk_times(Tensors tensors, InputPolicy inputs, Script& script) {
  const std::vector<Event> events = sorted_events(tensors, script.storage, inputs);
  script.actions.reserve(events.size());
  Time last_write = 0;
  for (const Event& event : events) {
    const bool writes = event.phase == Phase::write || event.phase == Phase::write_in_place;
    const Access access = writes ? Access::write : Access::check;
    script.actions.push_back({access, Moment::time, event.tensor, event.time});
    if (writes && (script.steps == 0 || event.time != last_write)) {
      last_write = event.time;
      ++script.steps;
    }
  }
}

}  // namespace

Script make_script(const PlannedGraph& graph, InputPolicy inputs) {
  Script script{.storage = find_storage(graph.tensors), .steps = graph.steps.size()};
  const bool has_only_inputs =
      graph.order.empty() && std::ranges::any_of(graph.tensors, exists_at_start) &&
      std::ranges::all_of(graph.tensors, [](const Placement& tensor) { return tensor.upper == 0; });
  if (graph.steps.empty() && !has_only_inputs) {
    walk_times(graph.tensors, inputs, script);
  } else {
    script.actions = StepWalk(graph).walk(inputs);
  }
  return script;
}

}  // namespace memplan
