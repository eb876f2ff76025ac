#include "model/step_walk.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "model/plan_data.hpp"
#include "model/shadow_memory.hpp"

namespace memplan {
namespace {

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

class StepWalk {
 public:
  StepWalk(const PlannedGraph& graph, std::span<const std::uint32_t> storage)
      : graph_(graph),
        tensors_(graph.tensors),
        storage_(storage),
        checked_in_(tensors_.size(), -1) {
    if (!has_slices_or_overlaps(graph)) return;
    for (const Alias& alias : all_aliases(graph)) {
      if (alias.kind == AliasKind::overlap) overlaps_.emplace(alias.tensor, alias);
      if (alias.kind == AliasKind::in_place) overwritten_.emplace(alias.tensor, alias.of);
      if (alias.kind == AliasKind::slice) wholes_.emplace(alias.tensor, alias.of);
    }
  }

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
  /// The last two fields of an `Action`.
  struct Value {
    std::uint32_t source = 0;
    std::uint32_t version = 0;
  };

  /// Everything that an operator touches is live together, so it is checked after the writes. An
  /// input that is overwritten is checked just before that, and after the other writes.
  void run(const Step& step) {
    if (!wholes_.empty()) share_slices(step);
    const auto overwrites = [&](std::uint32_t output) {
      return is_in_place(tensors_[output]) || overlaps_.contains(output);
    };
    for (const std::uint32_t output : step.outputs) {
      if (!overwrites(output)) write(output);
    }
    for (const std::uint32_t output : step.outputs) {
      if (is_in_place(tensors_[output])) check_once(tensors_[output].alias_of);
      const auto [first, last] = overwritten_.equal_range(output);
      for (auto each = first; each != last; ++each) check_once(each->second);
    }
    if (!overlaps_.empty()) write_leads(step);
    for (const std::uint32_t output : step.outputs) {
      if (overwrites(output)) write(output);
    }
    for (const std::uint32_t updated : step.updates) update(updated);
    for (const std::uint32_t input : step.inputs) check_once(input);
    for (const std::uint32_t updated : step.updates) check_once(updated);
    for (const std::uint32_t output : step.outputs) check_once(output);
  }

  void run(const Copy& copy) {
    write(copy.to);
    check(copy.from);
    check(copy.to);
  }

  /// A kernel that writes in order may still need all of its input when it has written its lead,
  /// and then a byte less for each byte more. So what holds one byte later holds to the end.
  void write_leads(const Step& step) {
    std::vector<Alias> overlaps;
    for (const std::uint32_t output : step.outputs) {
      const auto [first, last] = overlaps_.equal_range(output);
      for (auto each = first; each != last; ++each) overlaps.push_back(each->second);
    }
    for (const Alias& overlap : overlaps) check_once(overlap.of);
    for (const Alias& overlap : overlaps) {
      const Placement& output = tensors_[overlap.tensor];
      const Placement& input = tensors_[overlap.of];
      // An earlier lead may have reached this input, as its own lead allowed.
      if (&overlap != overlaps.data()) add(Access::write, overlap.of, 0, input.bytes);
      const Bytes written = std::max<Bytes>(overlap.lead, 1);
      write(overlap.tensor, std::min(written, output.bytes));
      add(Access::check, overlap.of, written - overlap.lead, input.bytes);
    }
  }

  /// The output of a slice holds the input's value there, and does not write it.
  void share_slices(const Step& step) {
    const std::set<std::uint32_t> inputs(step.inputs.begin(), step.inputs.end());
    const std::set<std::uint32_t> outputs(step.outputs.begin(), step.outputs.end());
    const auto share = [&](const std::set<std::uint32_t>& parts,
                           const std::set<std::uint32_t>& wholes) {
      for (const std::uint32_t part : parts) {
        const auto [first, last] = wholes_.equal_range(part);
        for (auto each = first; each != last; ++each) {
          if (wholes.contains(each->second)) share_part(part, each->second, &parts == &inputs);
        }
      }
    };
    share(inputs, outputs);
    share(outputs, inputs);
  }

  void share_part(std::uint32_t part, std::uint32_t whole, bool is_join) {
    const Bytes begin = std::max(tensors_[part].offset, tensors_[whole].offset);
    const Bytes end = std::min(tensors_[part].offset + tensors_[part].bytes,
                               tensors_[whole].offset + tensors_[whole].bytes);
    const std::uint32_t output = storage_[is_join ? whole : part];
    const std::uint32_t input = storage_[is_join ? part : whole];
    if (output == input) return;
    ShadowMemory& made = content_of(output);
    content_of(input).for_each_owner(
        begin, end, [&](Bytes from, Bytes to, std::size_t value) { made.write(from, to, value); });
  }

  ShadowMemory& content_of(std::uint32_t storage) {
    const auto [content, is_new] = contents_.try_emplace(storage);
    if (is_new) set_value(content->second, storage, {storage, 0});
    return content->second;
  }

  void set_value(ShadowMemory& content, std::uint32_t tensor, Value value) {
    content.write(tensors_[tensor].offset, tensors_[tensor].offset + tensors_[tensor].bytes,
                  values_.size());
    values_.push_back(value);
  }

  /// It shows only where a slice shares the bytes. State keeps its value, for the next run.
  void update(std::uint32_t tensor) {
    const auto content = contents_.find(storage_[tensor]);
    if (content == contents_.end() || tensors_[storage_[tensor]].role == Role::state) return;
    check(tensor);
    set_value(content->second, tensor,
              {storage_[tensor], static_cast<std::uint32_t>(values_.size())});
    add(Access::write, tensor, 0, tensors_[tensor].bytes);
  }

  /// For the bytes [begin, end) of the tensor: an action for each value that they hold.
  void add(Access access, std::uint32_t tensor, Bytes begin, Bytes end) {
    if (begin >= end) return;
    const Bytes offset = tensors_[tensor].offset;
    const auto content = contents_.find(storage_[tensor]);
    if (content == contents_.end()) {
      actions_.push_back(
          {access, moment_, tensor, position_, offset + begin, offset + end, tensor});
      return;
    }
    content->second.for_each_owner(
        offset + begin, offset + end, [&](Bytes from, Bytes to, std::size_t value) {
          actions_.push_back({access, moment_, tensor, position_, from, to, values_[value].source,
                              values_[value].version});
        });
  }

  /// Writes those of its first bytes that are its own.
  void write(std::uint32_t tensor, Bytes bytes) {
    if (!is_written(tensors_[tensor])) return;
    const auto first = std::ssize(actions_);
    add(Access::write, tensor, 0, bytes);
    const auto is_shared = [&](const Action& action) { return action.source != tensor; };
    actions_.erase(std::remove_if(actions_.begin() + first, actions_.end(), is_shared),
                   actions_.end());
  }

  void write(std::uint32_t tensor) { write(tensor, tensors_[tensor].bytes); }
  void check(std::uint32_t tensor) { add(Access::check, tensor, 0, tensors_[tensor].bytes); }

  void check_once(std::uint32_t tensor) {
    if (std::exchange(checked_in_[tensor], position_) != position_) check(tensor);
  }

  const PlannedGraph& graph_;
  std::span<const Placement> tensors_;
  std::span<const std::uint32_t> storage_;
  /// By output.
  std::multimap<std::uint32_t, Alias> overlaps_;
  /// By output. Where a part lies in its whole, one output may be written in place over both.
  std::multimap<std::uint32_t, std::uint32_t> overwritten_;
  /// By part.
  std::multimap<std::uint32_t, std::uint32_t> wholes_;
  /// For each storage that a slice shares: which of `values_` each of its bytes should hold.
  std::map<std::uint32_t, ShadowMemory> contents_;
  std::vector<Value> values_;
  /// For each tensor, the position of the operator that last checked it.
  std::vector<Time> checked_in_;
  std::vector<Action> actions_;
  Moment moment_ = Moment::start;
  Time position_ = 0;
};

}  // namespace

std::vector<Action> walk_steps(const PlannedGraph& graph, std::span<const std::uint32_t> storage,
                               InputPolicy inputs) {
  return StepWalk(graph, storage).walk(inputs);
}

}  // namespace memplan
