// Runs the graph on a shadow of the arena and asks of every read whether it sees the write that it
// should. It derives no lifetimes, so it cannot share a mistake with the analysis that does.

#include "verify/simulate_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"
#include "verify/order_check.hpp"
#include "verify/placements.hpp"
#include "verify/races.hpp"
#include "verify/shadow_memory.hpp"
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
      demands.push_back({.name = tensor.name, .bytes = tensor.bytes, .pin = tensor.offset});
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
                                base.begin + tensor.view_offset, values_[i].begin));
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
    for (const std::size_t value : present) expect(value, [] { return "is live at the start"; });
  }

  void run_operator(std::size_t index) {
    const Operator& op = graph_.operators()[index];
    if (races_) races_->start(static_cast<std::uint32_t>(index));
    const auto why = [&] { return fmt::format("operator {} needs", quote(op.name)); };
    for (const TensorId id : op.inputs) expect(index_of(id), why);

    for (const TensorId id : op.outputs) write(index_of(id), &op);
    write(workspace_of(index), &op);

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

  /// How many of each input's first bytes an output takes with permission.
  [[nodiscard]] std::unordered_map<TensorId, Bytes> bytes_given_up(const Operator& op) const {
    std::unordered_map<TensorId, Bytes> given_up;
    if (aliasing_ != Aliasing::all) return given_up;
    // An output excuses one name, so reading the same bytes under another is still caught.
    std::unordered_set<TensorId> placed;
    for (const InPlace& pair : op.in_place) {
      const Value& output = values_[index_of(pair.output)];
      const Value& input = values_[index_of(pair.input)];
      const bool is_written = output.root == index_of(pair.output) && output.begin < output.end;
      const bool fits = output.begin == input.begin && (output.end <= input.end || is_tied(pair));
      if (is_written && fits && placed.insert(pair.output).second) {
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
    for (const TensorId id : graph_.outputs()) expect(index_of(id), [] { return "is an output"; });
    if (options_.input_policy.value_or(plan_.input_policy()) == InputPolicy::keep) {
      std::unordered_set<std::string_view> replaced;
      for (const Tie& tie : graph_.ties()) replaced.insert(tie.input);
      for (const TensorId id : graph_.inputs()) {
        if (replaced.contains(graph_[id].name)) continue;
        expect(index_of(id), [] { return "is an input that must be kept"; });
      }
    }
    for (std::size_t i = 0; i < roots_.size(); ++i) {
      if (graph_.tensors()[i].kind == TensorKind::state) expect(i, [] { return "is state"; });
    }
  }

  void write(std::size_t index, const Operator* writer) {
    Value& value = values_[index];
    if (value.root != index) return;
    value.writer = writer;
    if (races_ && writer != nullptr) check_for_races(*races_, value, *writer);
    memory_.write(value.begin, value.end, index);
  }

  /// Reports a value whose bytes, after the first `skipped`, are no longer its own.
  template <class Reason>
  void expect(std::size_t index, Reason why, Bytes skipped = 0) {
    Value& value = values_[index];
    if (value.is_reported) return;
    const auto foreign = memory_.first_foreign(value.begin + skipped, value.end, value.root);
    if (!foreign) return;
    value.is_reported = true;
    const Value& culprit = values_.at(foreign->owner);
    const std::string writer = culprit.writer == nullptr
                                   ? "the caller"
                                   : fmt::format("operator {}", quote(culprit.writer->name));
    findings_.add(Code::overlap, {std::string(culprit.name), std::string(value.name)},
                  fmt::format("{} writes {} at byte {}, over {}, which {}", writer,
                              quote(culprit.name), foreign->address, quote(value.name), why()));
  }

  const Graph& graph_;
  const Plan& plan_;
  const VerifyOptions& options_;
  Aliasing aliasing_;
  Findings& findings_;
  std::vector<std::size_t> roots_;
  std::deque<std::string> workspace_names_;
  std::vector<Value> values_;
  ShadowMemory memory_;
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
