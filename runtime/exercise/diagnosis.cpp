#include "exercise/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "model/messages.hpp"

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
  if (storage == tensor) return fmt::format("tensor {}", name);
  return fmt::format("tensor {} (a view of {})", name, quote(graph.tensors[storage].name));
}

[[noreturn]] void fail_in(const PlannedGraph& graph, std::string_view fault) {
  const std::string place = graph.name.empty() ? "" : fmt::format("graph {}: ", quote(graph.name));
  throw Error(fmt::format("{}{}; the plan is not safe, so plan again", place, fault),
              ErrorKind::wrong_plan);
}

bool covers(const Placement& tensor, Bytes offset) {
  return tensor.offset <= offset && offset < tensor.offset + tensor.bytes;
}

const Action* latest_write(const PlannedGraph& graph, const Script& script,
                           pattern::Damage damage) {
  for (std::size_t later = damage.check; later > 0; --later) {
    const Action& action = script.actions[later - 1];
    if (action.access == Access::write && covers(graph.tensors[action.tensor], damage.offset)) {
      return &action;
    }
  }
  return nullptr;
}

}  // namespace

void require_something_to_run(const PlannedGraph& graph, const Script& script) {
  const bool takes_room =
      std::ranges::any_of(graph.tensors, [](const Placement& tensor) { return tensor.bytes > 0; });
  if (script.actions.empty() && takes_room && !graph.order.empty()) {
    throw Error(
        "the plan gives neither steps nor lifetimes, so there is nothing to run; judge it with "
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
      written[action.tensor] = true;
      continue;
    }
    const Placement& tensor = graph.tensors[action.tensor];
    const std::uint32_t storage = script.storage[action.tensor];
    const Placement& owner = graph.tensors[storage];
    if (!covers(owner, tensor.offset) || !covers(owner, tensor.offset + tensor.bytes - 1)) {
      fail_in(graph, fmt::format("{} lies outside the tensor that it views",
                                 describe(graph, script, action.tensor)));
    }
    if (!written[storage]) {
      fail_in(graph, fmt::format("{} is needed {} before anything has written it",
                                 describe(graph, script, action.tensor), when(graph, action)));
    }
  }
}

void fail_with_damage(const PlannedGraph& graph, const Script& script, pattern::Damage damage) {
  const Action& check = script.actions.at(damage.check);
  const std::string victim = describe(graph, script, check.tensor);
  const Action* const write = latest_write(graph, script, damage);
  if (write == nullptr || write->tensor == script.storage[check.tensor]) {
    throw Error(fmt::format("{} is damaged at byte {} of the arena {}, though nothing in the plan "
                            "overwrote it; test the device's memory",
                            victim, damage.offset, when(graph, check)),
                ErrorKind::device);
  }
  fail_in(graph,
          fmt::format("{} is still needed {}, but {} overwrote it {}, at byte {} of the arena",
                      victim, when(graph, check), describe(graph, script, write->tensor),
                      when(graph, *write), damage.offset));
}

}  // namespace memplan
