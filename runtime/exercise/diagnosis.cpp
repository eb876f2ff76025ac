#include "exercise/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/messages.hpp"
#include "model/addresses.hpp"

namespace memplan {
namespace {

std::string when(const PlannedGraph& graph, const Action& action) {
  switch (action.moment) {
    case Moment::start:
      return "at the start of the run";
    case Moment::step:
      return fmt::format("in operator {}", quote(graph.steps[action.time].name));
    case Moment::end:
      return "at the end of the run";
    case Moment::time:
      break;
  }
  return fmt::format("at time {}", action.time);
}

/// "tensor 'v' (a view of 'h')".
std::string describe(const PlannedGraph& graph, const Script& script, std::uint32_t tensor) {
  const std::string name = quote(graph.tensors[tensor].name);
  const std::uint32_t storage = script.storage[tensor];
  if (const auto other = script.other_graphs.find(tensor); other != script.other_graphs.end()) {
    return fmt::format("tensor {} (state of {})", name, other->second);
  }
  if (graph.tensors[tensor].alias != AliasKind::view) return fmt::format("tensor {}", name);
  return fmt::format("tensor {} (a view of {})", name, quote(graph.tensors[storage].name));
}

[[noreturn]] void fail_in(const PlannedGraph& graph, std::string_view fault) {
  const std::string place = graph.name.empty() ? "" : describe_graph(graph) + ": ";
  throw Error(fmt::format("{}{}; the plan is not safe, so plan again", place, fault),
              ErrorKind::wrong_plan);
}

bool covers(const Placement& tensor, Bytes offset) {
  return tensor.offset <= offset && offset < tensor.offset + tensor.bytes;
}

const Action* latest_write(const Script& script, pattern::Damage damage) {
  for (std::size_t later = damage.check; later > 0; --later) {
    const Action& action = script.actions[later - 1];
    if (action.access == Access::write && action.begin <= damage.offset &&
        damage.offset < action.end) {
      return &action;
    }
  }
  return nullptr;
}

/// Calls `use(tensor, count)` for what a half step reads or updates, with the number of times that
/// an update of its storage has begun or ended before.
template <class Use>
void count_updates(const Step& step, const Script& script, std::vector<std::size_t>& counts,
                   Use use) {
  for (const std::uint32_t tensor : step.inputs) use(tensor, counts[script.storage[tensor]]);
  for (const std::uint32_t tensor : step.updates) use(tensor, counts[script.storage[tensor]]++);
}

}  // namespace

std::string describe_graph(const PlannedGraph& graph) {
  std::string text = "graph " + quote(graph.name);
  std::string_view separator = " at ";
  for (const auto& [name, value] : graph.dims) {
    text += fmt::format("{}{}={}", separator, printable(name), value);
    separator = ", ";
  }
  return text;
}

void require_something_to_run(const PlannedGraph& graph, const Script& script) {
  const bool takes_room =
      std::ranges::any_of(graph.tensors, [](const Placement& tensor) { return tensor.bytes > 0; });
  if (script.actions.empty() && takes_room && !graph.order.empty()) {
    throw Error(
        "the plan gives neither steps nor lifetimes, so there is nothing to run; check it with "
        "'memplan verify'");
  }
}

void require_permitted_aliases(const PlannedGraph& graph, Aliasing aliasing) {
  const auto tensor = std::ranges::find(graph.tensors, AliasKind::in_place, &Placement::alias);
  if (aliasing != Aliasing::all && tensor != graph.tensors.end()) {
    fail_in(graph, fmt::format("tensor {} is written in place, which the plan's options forbid",
                               quote(tensor->name)));
  }
}

void require_writes_before_checks(const PlannedGraph& graph, const Script& script) {
  std::vector<bool> written(graph.tensors.size());
  for (const Action& action : script.actions) {
    if (action.access == Access::write) {
      written[action.source] = true;
      continue;
    }
    const Placement& tensor = graph.tensors[action.tensor];
    const std::uint32_t storage = script.storage[action.tensor];
    const Placement& owner = graph.tensors[storage];
    if (!covers(owner, tensor.offset) || !covers(owner, tensor.offset + tensor.bytes - 1)) {
      fail_in(graph, fmt::format("{} lies outside the tensor that it views",
                                 describe(graph, script, action.tensor)));
    }
    if (!written[script.storage[action.source]]) {
      fail_in(graph, fmt::format("{} is needed {} before anything has written it",
                                 describe(graph, script, action.tensor), when(graph, action)));
    }
  }
}

void require_waits_for_earlier_steps(const PlannedGraph& graph) {
  for (std::size_t position = 0; position < graph.steps.size(); ++position) {
    const Step& step = graph.steps[position];
    for (const std::uint32_t awaited : step.waits) {
      if (awaited < position) continue;
      fail_in(graph, fmt::format("operator {} at position {} waits for position {}, which does "
                                 "not come before it",
                                 quote(step.name), position, awaited));
    }
  }
}

void require_updates_in_order(const PlannedGraph& graph, const Script& script,
                              const Interleaving& order) {
  // For each step, the counts that it sees in the plan's order: as it begins, then as it ends.
  std::vector<std::vector<std::size_t>> expected(graph.steps.size());
  std::vector<std::size_t> counts(graph.tensors.size());
  for (std::size_t half = 0; half < order.size(); ++half) {
    count_updates(graph.steps[half / 2], script, counts,
                  [&](std::uint32_t, std::size_t count) { expected[half / 2].push_back(count); });
  }
  std::ranges::fill(counts, 0);
  for (const HalfStep half : order) {
    const Step& step = graph.steps[half.position];
    std::size_t use = half.is_end ? expected[half.position].size() / 2 : 0;
    count_updates(step, script, counts, [&](std::uint32_t tensor, std::size_t count) {
      if (count == expected[half.position][use++]) return;
      fail_in(graph, fmt::format("{} is needed in operator {}, but no wait orders that with an "
                                 "update of it on another stream",
                                 describe(graph, script, tensor), quote(step.name)));
    });
  }
}

void fail_with_race(const PlannedGraph& graph, const Script& script, pattern::Damage damage) {
  const Action& check = script.actions.at(damage.check);
  fail_in(graph,
          fmt::format("{} is still needed {}, but another stream overwrote it, at byte {} "
                      "of the arena",
                      describe(graph, script, check.tensor), when(graph, check), damage.offset));
}

void fail_with_damage(const Plan& plan, const PlannedGraph& graph, const Script& script,
                      pattern::Damage damage) {
  const Action& check = script.actions.at(damage.check);
  const std::string victim = describe(graph, script, check.tensor);
  const std::string byte =
      address_text(plan, damage.offset) + (plan.memories().empty() ? " of the arena" : "");
  const Action* const write = latest_write(script, damage);
  if (write == nullptr ||
      (write->source == script.storage[check.source] && write->version == check.version)) {
    throw Error(fmt::format("{} is damaged at byte {} {}, though nothing in the plan "
                            "overwrote it; test the device's memory",
                            victim, byte, when(graph, check)),
                ErrorKind::device);
  }
  fail_in(graph, fmt::format("{} is still needed {}, but {} overwrote it {}, at byte {}", victim,
                             when(graph, check), describe(graph, script, write->tensor),
                             when(graph, *write), byte));
}

}  // namespace memplan
