#include "verify/races.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "verify/waits.hpp"

namespace memplan {

RaceDetector::RaceDetector(const Graph& graph, std::span<const std::size_t> roots, const Plan& plan,
                           Findings& findings)
    : graph_(graph),
      roots_(roots),
      plan_(plan),
      findings_(findings),
      position_of_operator_(graph.operators().size()),
      writers_(roots.size()),
      last_updates_(roots.size()),
      users_(roots.size() + graph.operators().size()),
      storage_users_(users_.size()) {
  for (const Operator& op : graph.operators()) {
    stream_numbers_.try_emplace(op.stream, stream_numbers_.size());
  }
  last_on_stream_.resize(stream_numbers_.size());
}

void RaceDetector::start(std::uint32_t index) {
  const Operator& op = graph_.operators()[index];
  const auto position = static_cast<Position>(operators_.size());
  operators_.push_back(index);
  streams_.push_back(stream_numbers_.at(op.stream));
  position_of_operator_[index] = position;
  const std::vector<Position> needed = dependencies(op);
  guaranteed_.push_back(clock_after(needed, guaranteed_));

  // Another tool's plan may leave the waits to its executor.
  if (!lists_waits(plan_)) return;
  listed_.push_back(clock_after(waits_at(plan_, position), listed_));
  for (const Position other : needed) {
    if (listed_.back()[streams_[other]] > other) continue;
    findings_.add(
        Code::missing_wait, {},
        fmt::format(
            "operator {} must wait for {} on another stream, but the plan lists no such wait",
            quote(op.name), quote(graph_.operators()[operators_[other]].name)));
  }
}

const Operator* RaceDetector::unfinished_user(std::size_t value) const {
  const std::optional<Position> user = first_unfinished(users_[value]);
  return user ? &graph_.operators()[operators_[*user]] : nullptr;
}

bool RaceDetector::has_unfinished_user(std::size_t root) const {
  return first_unfinished(storage_users_[root]).has_value();
}

void RaceDetector::finish() {
  const auto position = static_cast<Position>(operators_.size() - 1);
  const Operator& op = graph_.operators()[operators_.back()];
  for (const auto* used : {&op.inputs, &op.outputs, &op.updates}) {
    for (const TensorId id : *used) {
      add_user(users_[index_of(id)]);
      add_user(storage_users_[roots_[index_of(id)]]);
    }
  }
  const std::size_t workspace = roots_.size() + operators_.back();
  users_[workspace] = storage_users_[workspace] = {position};
  for (const TensorId id : op.outputs) writers_[index_of(id)] = position;
  for (const TensorId id : op.updates) last_updates_[roots_[index_of(id)]] = position;
  if (!op.may_recompute) last_single_run_ = position;
  last_on_stream_[streams_.back()] = position;
}

std::vector<RaceDetector::Position> RaceDetector::dependencies(const Operator& op) {
  std::vector<Position> needed;
  for (const auto* used : {&op.inputs, &op.updates}) {
    for (const TensorId id : *used) {
      const std::size_t root = roots_[index_of(id)];
      for (const auto& other : {writers_[index_of(id)], writers_[root], last_updates_[root]}) {
        if (other) needed.push_back(*other);
      }
    }
  }
  for (const TensorId id : op.updates) {
    std::ranges::copy(storage_users_[roots_[index_of(id)]], std::back_inserter(needed));
  }
  for (const OperatorId id : op.after) needed.push_back(position_of_operator_[index_of(id)]);
  if (!op.may_recompute && last_single_run_) needed.push_back(*last_single_run_);
  return needed;
}

RaceDetector::Clock RaceDetector::clock_after(std::span<const Position> waits,
                                              const std::vector<Clock>& clocks) const {
  Clock clock(stream_numbers_.size());
  const auto wait_for = [&](Position other) {
    if (other >= clocks.size()) return;  // A wait for what comes later cannot help.
    for (std::size_t stream = 0; stream < clock.size(); ++stream) {
      clock[stream] = std::max(clock[stream], clocks[other][stream]);
    }
    clock[streams_[other]] = std::max(clock[streams_[other]], other + 1);
  };
  if (const auto previous = last_on_stream_[streams_.back()]) wait_for(*previous);
  std::ranges::for_each(waits, wait_for);
  return clock;
}

std::optional<RaceDetector::Position> RaceDetector::first_unfinished(const Users& users) const {
  for (const Position user : users) {
    if (guaranteed_.back()[streams_[user]] <= user) return user;
  }
  return std::nullopt;
}

void RaceDetector::add_user(Users& users) const {
  std::erase_if(users, [&](Position user) { return streams_[user] == streams_.back(); });
  users.push_back(static_cast<Position>(operators_.size() - 1));
}

}  // namespace memplan
