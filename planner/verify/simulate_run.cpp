// Runs the graph on a shadow of the arena and asks of every read whether it sees the write that it
// should. It derives no lifetimes, so it cannot share a mistake with the analysis that does.

#include "verify/simulate_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/arithmetic.hpp"
#include "base/diagnostics.hpp"
#include "base/messages.hpp"
#include "model/addresses.hpp"
#include "model/graph_data.hpp"
#include "model/shadow_memory.hpp"
#include "verify/order_check.hpp"
#include "verify/placements.hpp"
#include "verify/races.hpp"
#include "verify/view_roots.hpp"

namespace memplan {
namespace {

/// A tensor or a workspace. An external tensor has no bytes here.
struct Value {
  std::string_view name;
  Bytes begin = 0;
  Bytes end = 0;
  /// The value whose write fills these bytes.
  std::size_t root = 0;
  const Operator* writer = nullptr;
  bool is_reported = false;
};

class GraphVerifier {
 public:
  GraphVerifier(const Graph& graph, const Plan& plan, const VerifyOptions& options,
                Findings& findings)
      : graph_(graph),
        plan_(plan),
        options_(options),
        aliasing_(options.aliasing.value_or(plan.aliasing())),
        may_share_(may_slice_and_overlap(graph, aliasing_)),
        findings_(findings) {}

  void check(std::string_view fingerprint) {
    find_roots([](std::size_t /*view*/, std::size_t /*base*/) { return true; });
    if (!locate_values(fingerprint) || !check_views()) return;
    const std::vector<std::uint32_t> order =
        operators_in_order(graph_, plan_.graphs().front().order);
    if (!check_order(graph_, roots_, order, findings_)) return;
    watch_for_races();
    start_run();
    for (const std::uint32_t index : order) run_operator(index);
    finish_run();
    if (races_ && !findings_.is_clean() && has_slices_or_overlaps(graph_)) {
      send_note(options_, {graph_.source()},
                "its slices and overlaps do not count, as it runs on several streams");
    }
  }

 private:
  template <class Predicate>
  void find_roots(Predicate is_view_of) {
    std::vector<std::size_t> bases;
    for (const Tensor& tensor : graph_.tensors()) {
      const std::size_t own = bases.size();
      const std::size_t base = tensor.view_of ? index_of(*tensor.view_of) : own;
      bases.push_back(is_view_of(own, base) ? base : own);
    }
    roots_ = follow_to_roots(std::move(bases));
  }

  [[nodiscard]] bool in_arena(std::size_t tensor) const {
    return graph_.tensors()[roots_[tensor]].kind != TensorKind::external;
  }

  /// Workspaces follow the tensors in `values_`.
  [[nodiscard]] std::size_t workspace_of(std::size_t op) const { return roots_.size() + op; }

  bool locate_values(std::string_view fingerprint) {
    std::vector<Demand> demands;
    std::vector<std::size_t> demanded;
    demands.reserve(roots_.size());
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      if (!in_arena(i)) continue;
      const Tensor& tensor = graph_.tensors()[i];
      demands.push_back({.name = tensor.name,
                         .bytes = tensor.bytes,
                         .pin = tensor.offset,
                         .memories = tensor.memories});
      if (!tensor.view_of || tensor.is_view_optional) demands.back().alignment = tensor.alignment;
      demanded.push_back(i);
    }
    for (std::size_t i = 0; i < graph_.operators().size(); ++i) {
      const Operator& op = graph_.operators()[i];
      if (op.workspace == 0) continue;
      demands.push_back({workspace_names_.emplace_back(workspace_name(op)), op.workspace, 1});
      demanded.push_back(workspace_of(i));
    }

    const auto offsets = check_placements(demands, fingerprint, plan_, options_, findings_);
    if (!offsets) return false;
    values_.resize(workspace_of(graph_.operators().size()));
    for (std::size_t i = 0; i < demands.size(); ++i) {
      const std::size_t value = demanded[i];
      const Bytes begin = (*offsets)[i];
      values_[value] = {demands[i].name, begin, begin + demands[i].bytes, value};
    }
    // The operator of an optional view copies, unless the plan lays its output on its input.
    find_roots([&](std::size_t view, std::size_t base) {
      const Tensor& tensor = graph_.tensors()[view];
      return !tensor.is_view_optional ||
             (aliasing_ != Aliasing::none &&
              values_[view].begin == values_[base].begin + tensor.view_offset);
    });
    for (std::size_t i = 0; i < roots_.size(); ++i) values_[i].root = roots_[i];
    return true;
  }

  bool check_views() {
    bool is_sound = true;
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      const Tensor& tensor = graph_.tensors()[i];
      if (!tensor.view_of || !in_arena(i) || tensor.is_view_optional) continue;
      const Value& base = values_[index_of(*tensor.view_of)];
      if (values_[i].begin == base.begin + tensor.view_offset) continue;
      findings_.add(Code::wrong_offset, {tensor.name, std::string(base.name)},
                    fmt::format("{} is a view of {} and belongs at {}, but the plan puts it at {}",
                                quote(tensor.name), quote(base.name),
                                address_text(plan_, base.begin + tensor.view_offset),
                                address_text(plan_, values_[i].begin)));
      is_sound = false;
    }
    return is_sound;
  }

  void watch_for_races() {
    const auto on_another_stream = [&](const Operator& op) {
      return op.stream != graph_.operators().front().stream;
    };
    if (std::ranges::none_of(graph_.operators(), on_another_stream)) return;
    races_.emplace(graph_, roots_, plan_, findings_);
    names_of_root_.resize(values_.size());
    for (std::size_t i = 0; i < values_.size(); ++i) names_of_root_[values_[i].root].push_back(i);
  }

  void check_for_races(const RaceDetector& races, const Value& value, const Operator& writer) {
    memory_.for_each_owner(value.begin, value.end, [&](Bytes begin, Bytes end, std::size_t owner) {
      if (!races.has_unfinished_user(owner)) return;
      for (const std::size_t name : names_of_root_[owner]) {
        const Value& old = values_[name];
        if (std::max(old.begin, begin) >= std::min(old.end, end)) continue;
        const Operator* user = races.unfinished_user(name);
        if (user == nullptr) continue;
        findings_.add(
            Code::race, {std::string(value.name), std::string(old.name)},
            fmt::format(
                "operator {} writes {} over {}, which operator {} on stream {} may still be using",
                quote(writer.name), quote(value.name), quote(old.name), quote(user->name),
                user->stream));
      }
    });
  }

  void start_run() {
    std::vector<std::size_t> present;
    for (const TensorId id : graph_.inputs()) present.push_back(index_of(id));
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      if (graph_.tensors()[i].kind == TensorKind::state) present.push_back(i);
    }
    for (const std::size_t value : present) write(value, nullptr);
    for (const std::size_t value : present)
      expect(value, [](const Operator*) { return "is live at the start"; });
  }

  void run_operator(std::size_t index) {
    const Operator& op = graph_.operators()[index];
    if (races_) races_->start(static_cast<std::uint32_t>(index));
    const auto why = [&](const Operator* writer) {
      return writer == &op ? std::string("the same operator needs")
                           : fmt::format("operator {} needs", quote(op.name));
    };
    for (const TensorId id : op.inputs) expect(index_of(id), why);

    if (may_share_) {
      for (const Slice& slice : op.slices) share_if_in_place(slice, op);
      for (const Overlap& overlap : op.overlaps) check_lead(overlap, op);
    }
    for (const TensorId id : op.outputs) write(index_of(id), &op);
    write(workspace_of(index), &op);
    if (!contents_.empty()) {
      for (const TensorId id : op.updates) expect(index_of(id), why);
      for (const TensorId id : op.updates) update(index_of(id), op);
    }

    // All that an operator touches is live while it runs, but for what it may overwrite.
    const auto given_up = bytes_given_up(op);
    for (const TensorId id : op.inputs) {
      const auto head = given_up.find(id);
      expect(index_of(id), why, head == given_up.end() ? 0 : head->second);
    }
    for (const TensorId id : op.updates) expect(index_of(id), why);
    for (const TensorId id : op.outputs) expect(index_of(id), why);
    if (races_) races_->finish();
  }

  ShadowMemory& content_of(std::size_t root) {
    const auto [content, is_new] = contents_.try_emplace(root);
    if (is_new) content->second.write(values_[root].begin, values_[root].end, root);
    return content->second;
  }

  /// Where a part lies in its whole, the output is to hold what the input does, and is not written.
  void share_if_in_place(const Slice& slice, const Operator& op) {
    const Value& whole = values_[index_of(slice.whole)];
    const Value& part = values_[index_of(slice.part)];
    if (!in_arena(index_of(slice.whole)) || part.begin == part.end ||
        part.begin != whole.begin + slice.offset)
      return;
    const bool is_join = std::ranges::find(op.outputs, slice.whole) != op.outputs.end();
    const std::size_t output = index_of(is_join ? slice.whole : slice.part);
    if (roots_[output] != output) return;
    ShadowMemory& made = content_of(output);
    content_of(is_join ? part.root : whole.root)
        .for_each_owner(part.begin, part.end, [&](Bytes begin, Bytes end, std::size_t owner) {
          made.write(begin, end, owner);
        });
  }

  /// Bytes that are shared get a new owner, so that the others who hold them miss the old one.
  void update(std::size_t index, const Operator& op) {
    const Value updated = values_[index];
    const auto content = contents_.find(updated.root);
    if (content == contents_.end()) return;
    memory_.write(updated.begin, updated.end, values_.size());
    content->second.write(updated.begin, updated.end, values_.size());
    values_.push_back({.name = updated.name, .writer = &op});
  }

  /// Whether the output is written, and some of it over the input.
  [[nodiscard]] bool is_written_over(const Overlap& overlap) const {
    const Value& output = values_[index_of(overlap.output)];
    const Value& input = values_[index_of(overlap.input)];
    return output.root == index_of(overlap.output) &&
           std::max(output.begin, input.begin) < std::min(output.end, input.end);
  }

  [[nodiscard]] bool keeps_lead(const Overlap& overlap) const {
    return values_[index_of(overlap.output)].begin + overlap.lead <=
           values_[index_of(overlap.input)].begin;
  }

  /// The run would show this too, but not that the lead is at fault.
  void check_lead(const Overlap& overlap, const Operator& op) {
    const Value& output = values_[index_of(overlap.output)];
    Value& input = values_[index_of(overlap.input)];
    // At the same offset it may be in place, and with slices it may be a part.
    if (!is_written_over(overlap) || keeps_lead(overlap) || output.begin >= input.begin ||
        !op.slices.empty())
      return;
    input.is_reported = true;
    findings_.add(
        Code::overlap, {std::string(output.name), std::string(input.name)},
        fmt::format(
            "operator {} writes {} over {} from only {} bytes below it, but needs a lead of {}",
            quote(op.name), quote(output.name), quote(input.name), input.begin - output.begin,
            overlap.lead));
  }

  /// How many of each input's first bytes an output takes with permission.
  [[nodiscard]] std::unordered_map<TensorId, Bytes> bytes_given_up(const Operator& op) const {
    std::unordered_map<TensorId, Bytes> given_up;
    for (const Overlap& overlap : op.overlaps) {
      if (!may_share_ || !is_written_over(overlap) || !keeps_lead(overlap)) continue;
      given_up[overlap.input] =
          values_[index_of(overlap.output)].end - values_[index_of(overlap.input)].begin;
    }
    if (aliasing_ != Aliasing::all) return given_up;
    // An output excuses one name of a storage, so reading it under another is still caught.
    std::set<std::pair<TensorId, std::size_t>> placed;
    for (const InPlace& pair : op.in_place) {
      const Value& output = values_[index_of(pair.output)];
      const Value& input = values_[index_of(pair.input)];
      const bool is_written = output.root == index_of(pair.output) && output.begin < output.end;
      const bool fits = output.begin == input.begin && (output.end <= input.end || is_tied(pair));
      if (is_written && fits && placed.emplace(pair.output, input.root).second) {
        given_up[pair.input] = std::min(output.end, input.end) - output.begin;
      }
    }
    return given_up;
  }

  [[nodiscard]] bool is_tied(InPlace pair) const {
    return std::ranges::any_of(graph_.ties(), [&](const Tie& tie) {
      return tie.output == pair.output && tie.input == graph_[pair.input].name;
    });
  }

  void finish_run() {
    for (const TensorId id : graph_.outputs())
      expect(index_of(id), [](const Operator*) { return "is an output"; });
    if (options_.input_policy.value_or(plan_.input_policy()) == InputPolicy::keep) {
      std::unordered_set<std::string_view> replaced;
      for (const Tie& tie : graph_.ties()) replaced.insert(tie.input);
      for (const TensorId id : graph_.inputs()) {
        if (replaced.contains(graph_[id].name)) continue;
        expect(index_of(id), [](const Operator*) { return "is an input that must be kept"; });
      }
    }
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      if (graph_.tensors()[i].kind == TensorKind::state)
        expect(i, [](const Operator*) { return "is state"; });
    }
  }

  void write(std::size_t index, const Operator* writer) {
    Value& value = values_[index];
    if (value.root != index) return;
    value.writer = writer;
    if (races_ && writer != nullptr) check_for_races(*races_, value, *writer);
    for_each_write_in(value, 0, [&](Bytes begin, Bytes end, std::size_t owner) {
      if (owner == index) memory_.write(begin, end, index);
    });
  }

  /// Calls `visit(begin, end, owner)` for the writes that a value should show, after its first
  /// `skipped` bytes.
  template <class Visitor>
  void for_each_write_in(const Value& value, Bytes skipped, Visitor visit) const {
    const auto content = contents_.empty() ? contents_.end() : contents_.find(value.root);
    if (content == contents_.end()) {
      visit(value.begin + skipped, value.end, value.root);
    } else {
      content->second.for_each_owner(value.begin + skipped, value.end, visit);
    }
  }

  /// Reports a value whose bytes, after the first `skipped`, are no longer its own. `why` is given
  /// the operator that overwrote them, and says why the value is still needed.
  template <class Reason>
  void expect(std::size_t index, Reason why, Bytes skipped = 0) {
    Value& value = values_[index];
    if (value.is_reported) return;
    std::optional<ShadowMemory::Foreign> foreign;
    for_each_write_in(value, skipped, [&](Bytes begin, Bytes end, std::size_t owner) {
      if (!foreign) foreign = memory_.first_foreign(begin, end, owner);
    });
    if (!foreign) return;
    value.is_reported = true;
    const Value& culprit = values_.at(foreign->owner);
    const std::string writer = culprit.writer == nullptr
                                   ? "the caller"
                                   : fmt::format("operator {}", quote(culprit.writer->name));
    findings_.add(
        Code::overlap, {std::string(culprit.name), std::string(value.name)},
        fmt::format("{} writes {} at byte {}, over {}, which {}", writer, quote(culprit.name),
                    address_text(plan_, foreign->address), quote(value.name), why(culprit.writer)));
  }

  const Graph& graph_;
  const Plan& plan_;
  const VerifyOptions& options_;
  Aliasing aliasing_;
  /// By slices and overlaps.
  bool may_share_;
  Findings& findings_;
  std::vector<std::size_t> roots_;
  std::deque<std::string> workspace_names_;
  std::vector<Value> values_;
  ShadowMemory memory_;
  /// For each root that a slice shares with another: whose write each of its bytes should show.
  std::unordered_map<std::size_t, ShadowMemory> contents_;
  /// For a graph on several streams.
  std::optional<RaceDetector> races_;
  std::vector<std::vector<std::size_t>> names_of_root_;
};

}  // namespace

void simulate_run(const Graph& graph, std::string_view fingerprint, const Plan& plan,
                  const VerifyOptions& options, Findings& findings) {
  GraphVerifier(graph, plan, options, findings).check(fingerprint);
}

}  // namespace memplan
