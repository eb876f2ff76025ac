#include "verify/claims.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "base/messages.hpp"
#include "model/graph_data.hpp"
#include "model/spellings.hpp"
#include "verify/order_check.hpp"
#include "verify/own_lifetimes.hpp"
#include "verify/view_roots.hpp"
#include "verify/waits.hpp"

namespace memplan {
namespace {

/// An index into the plan's tensors.
using Index = std::uint32_t;
constexpr Index nowhere = std::numeric_limits<Index>::max();

/// What the graph and the offsets make of one of the plan's tensors.
struct Truth {
  /// A tensor that the graph does not know is a body's.
  Role role = Role::inner;
  Index view_of = nowhere;
  /// The first other way in which it shares bytes.
  Alias shared = {};
};

class ClaimChecker {
 public:
  ClaimChecker(const Graph& graph, const Plan& plan, Aliasing aliasing, Findings& findings)
      : graph_(graph),
        plan_(plan),
        planned_(plan.graphs().front()),
        aliasing_(aliasing),
        findings_(findings),
        is_complete_(!planned_.steps.empty()),
        truths_(planned_.tensors.size()) {}

  void check() {
    find_tensors();
    find_roles();
    find_views();
    if (aliasing_ == Aliasing::all) find_overwrites();
    if (may_slice_and_overlap(graph_, aliasing_)) find_slices_and_overlaps();
    for (Index tensor = 0; tensor < truths_.size(); ++tensor) {
      check_role(tensor);
      // Nothing is written to an empty tensor, whatever it shares.
      if (planned_.tensors[tensor].bytes > 0) check_alias(tensor);
    }
    for (const Alias& other : planned_.other_aliases) check_other_alias(other);
    check_steps();
  }

 private:
  [[nodiscard]] Index index_named(std::string_view name) const {
    const std::optional<PlacementId> id = plan_.find(name);
    return id ? static_cast<Index>(*id) : nowhere;
  }

  /// Our own plans keep the graph's order, and hashing a million names is slow.
  void find_tensors() {
    const std::vector<std::size_t> storages = find_storages(graph_.tensors());
    for (std::size_t i = 0; i < storages.size(); ++i) {
      const bool is_external = graph_.tensors()[storages[i]].kind == TensorKind::external;
      index_of_tensor_.push_back(is_external ? nowhere : take_next(graph_.tensors()[i].name));
    }
    index_of_workspace_.resize(graph_.operators().size(), nowhere);
    for (const std::uint32_t index : operators_in_order(graph_, planned_.order)) {
      const Operator& op = graph_.operators()[index];
      if (op.workspace > 0) index_of_workspace_[index] = take_next(workspace_name(op));
    }
  }

  Index take_next(std::string_view name) {
    const bool is_next = next_ < truths_.size() && planned_.tensors[next_].name == name;
    return is_next ? next_++ : index_named(name);
  }

  [[nodiscard]] Index placed(TensorId id) const { return index_of_tensor_[index_of(id)]; }
  [[nodiscard]] Bytes offset_of(Index tensor) const { return planned_.tensors[tensor].offset; }
  [[nodiscard]] std::string name_of(Index tensor) const {
    return quote(planned_.tensors[tensor].name);
  }

  void find_roles() {
    const auto assign = [&](Index tensor, Role role) {
      if (tensor != nowhere) truths_[tensor].role = role;
    };
    for (const Index tensor : index_of_tensor_) assign(tensor, Role::intermediate);
    for (const Index tensor : index_of_workspace_) assign(tensor, Role::workspace);
    for (const TensorId id : graph_.outputs()) assign(placed(id), Role::output);
    const std::set<TensorId> outputs(graph_.outputs().begin(), graph_.outputs().end());
    for (const TensorId id : graph_.inputs()) {
      assign(placed(id), outputs.contains(id) ? Role::input_output : Role::input);
    }
    for (std::size_t i = 0; i < index_of_tensor_.size(); ++i) {
      if (graph_.tensors()[i].kind == TensorKind::state) assign(index_of_tensor_[i], Role::state);
    }
  }

  void find_views() {
    for (std::size_t i = 0; i < index_of_tensor_.size(); ++i) {
      const Tensor& tensor = graph_.tensors()[i];
      const std::optional<TensorId> base = tensor.view_of;
      const Index view = index_of_tensor_[i];
      if (!base || view == nowhere) continue;
      const bool is_copy = tensor.is_view_optional &&
                           (aliasing_ == Aliasing::none ||
                            offset_of(view) != offset_of(placed(*base)) + tensor.view_offset);
      if (!is_copy) truths_[view].view_of = placed(*base);
    }
    std::vector<std::size_t> bases;
    bases.reserve(truths_.size());
    for (const Truth& truth : truths_) {
      bases.push_back(truth.view_of == nowhere ? bases.size() : truth.view_of);
    }
    roots_ = follow_to_roots(std::move(bases));
  }

  void find_overwrites() {
    for (const Operator& op : graph_.operators()) {
      for (const InPlace& pair : op.in_place) {
        const Index output = placed(pair.output);
        const Index input = placed(pair.input);
        if (output == nowhere || input == nowhere || planned_.tensors[input].bytes == 0) continue;
        if (offset_of(output) == offset_of(input))
          allow({output, AliasKind::in_place, input}, true);
      }
    }
  }

  void find_slices_and_overlaps() {
    for (const Operator& op : graph_.operators()) {
      for (const Slice& slice : op.slices) {
        const Index whole = placed(slice.whole);
        const Index part = placed(slice.part);
        if (whole == nowhere || part == nowhere ||
            offset_of(part) != offset_of(whole) + slice.offset)
          continue;
        // A join that appends in place has said as much of its first part.
        const Placement& joined = planned_.tensors[whole];
        const bool appends = joined.alias == AliasKind::in_place && joined.alias_of == part;
        allow({part, AliasKind::slice, whole}, roots_[part] != roots_[whole] && !appends);
      }
      for (const Overlap& overlap : op.overlaps) {
        const Index output = placed(overlap.output);
        const Index input = placed(overlap.input);
        if (output == nowhere || input == nowhere ||
            offset_of(output) + overlap.lead > offset_of(input))
          continue;
        // At some points of their ranges the two may be too small to meet.
        const bool do_meet =
            offset_of(input) < offset_of(output) + planned_.tensors[output].bytes &&
            planned_.tensors[input].bytes > 0;
        allow({output, AliasKind::overlap, input, overlap.lead}, do_meet);
      }
    }
  }

  void allow(const Alias& alias, bool shares_bytes) {
    allowed_.emplace(alias.tensor, alias.kind, alias.of, alias.lead);
    if (shares_bytes && truths_[alias.tensor].shared.kind == AliasKind::none)
      truths_[alias.tensor].shared = alias;
  }

  void check_other_alias(const Alias& claim) {
    if (allowed_.contains({claim.tensor, claim.kind, claim.of, claim.lead}) ||
        planned_.tensors[claim.tensor].bytes == 0)
      return;
    findings_.add(
        Code::false_claim, {planned_.tensors[claim.tensor].name},
        fmt::format(
            "the plan says that {} also {}, but the graph and the offsets do not agree with that",
            name_of(claim.tensor), describe(claim)));
  }

  void check_role(Index tensor) {
    const Role claimed = planned_.tensors[tensor].role;
    if (claimed == truths_[tensor].role || (claimed == Role::intermediate && !is_complete_)) return;
    findings_.add(Code::false_claim, {planned_.tensors[tensor].name},
                  fmt::format("{} has the role '{}', but the plan says '{}'", name_of(tensor),
                              spelling(truths_[tensor].role), spelling(claimed)));
  }

  void check_alias(Index tensor) {
    const Placement& claim = planned_.tensors[tensor];
    if (claim.alias == AliasKind::none && !is_complete_) return;
    const Truth& truth = truths_[tensor];
    const auto expect = [&](bool holds, const auto& describe_truth) {
      if (holds) return;
      findings_.add(
          Code::false_claim, {claim.name},
          fmt::format("{} {}, but the plan says that it {}", name_of(tensor), describe_truth(),
                      describe({tensor, claim.alias, claim.alias_of, claim.lead})));
    };

    const bool claims_view = claim.alias == AliasKind::view;
    if (truth.role == Role::inner) {
      expect(claims_view && lies_in(claim, planned_.tensors[claim.alias_of]),
             [] { return "is a view of the block that holds its body"; });
    } else if (truth.view_of != nowhere) {
      expect(claims_view && roots_[claim.alias_of] == roots_[tensor],
             [&] { return describe({tensor, AliasKind::view, truth.view_of}); });
    } else {
      // At some points of its ranges, a cache is appended to while it is still empty.
      const bool is_over_nothing =
          claim.alias == AliasKind::in_place && planned_.tensors[claim.alias_of].bytes == 0;
      const bool is_alone = truth.shared.kind == AliasKind::none &&
                            (claim.alias == AliasKind::none || is_over_nothing);
      expect(is_alone || allowed_.contains({tensor, claim.alias, claim.alias_of, claim.lead}),
             [&] { return describe(truth.shared); });
    }
  }

  static bool lies_in(const Placement& part, const Placement& whole) {
    return whole.offset <= part.offset && part.offset + part.bytes <= whole.offset + whole.bytes;
  }

  [[nodiscard]] std::string describe(const Alias& alias) const {
    if (alias.kind == AliasKind::none) return "has bytes of its own";
    const std::string lead =
        alias.kind == AliasKind::overlap ? fmt::format(" with a lead of {}", alias.lead) : "";
    return fmt::format("is {} {}{}", words_for(alias.kind), name_of(alias.of), lead);
  }

  void check_steps() {
    const auto operators = operator_at_each_position(graph_, planned_.order);
    for (std::size_t position = 0; position < planned_.steps.size(); ++position) {
      const Step& step = planned_.steps[position];
      if (const std::optional<std::uint32_t> op = operators[position]) {
        check_step(step, graph_.operators()[*op], index_of_workspace_[*op]);
      } else {
        // A node that only makes constants touches nothing in the arena.
        check_step(step, {.name = step.name, .type = step.type}, nowhere);
      }
    }
  }

  void check_step(const Step& step, const Operator& op, Index workspace) {
    const auto expect = [&](bool holds, std::string_view key) {
      if (holds) return;
      findings_.add(Code::false_claim, {},
                    fmt::format("the step for operator {} disagrees with the graph in its '{}'",
                                quote(op.name), key));
    };
    expect(step.name.empty() || step.name == op.name, "name");
    expect(step.type.empty() || step.type == op.type, "type");
    expect(step.stream == op.stream, "stream");
    expect(lists(step.inputs, op.inputs), "in");
    expect(lists(step.outputs, op.outputs, workspace), "out");
    expect(lists(step.updates, op.updates), "updates");
  }

  /// Whether `listed` is those of `ids` that are in the arena, and then `last`, if there is one.
  [[nodiscard]] bool lists(std::span<const Index> listed, std::span<const TensorId> ids,
                           Index last = nowhere) const {
    auto next = listed.begin();
    const auto comes_next = [&](Index tensor) {
      if (tensor == nowhere) return true;
      if (next == listed.end()) return false;
      return *next++ == tensor;
    };
    return std::ranges::all_of(ids, [&](TensorId id) { return comes_next(placed(id)); }) &&
           comes_next(last) && next == listed.end();
  }

  const Graph& graph_;
  const Plan& plan_;
  const PlannedGraph& planned_;
  Aliasing aliasing_;
  Findings& findings_;
  bool is_complete_;

  Index next_ = 0;
  std::vector<Index> index_of_tensor_;
  /// By operator.
  std::vector<Index> index_of_workspace_;
  // For each of the plan's tensors.
  std::vector<Truth> truths_;
  std::vector<std::size_t> roots_;
  /// The aliases, but for views, that the graph permits and the offsets agree with.
  std::set<std::tuple<Index, AliasKind, Index, Bytes>> allowed_;
};

/// Waits that all lead backward in the order form no circle.
void check_waits(const Plan& plan, Findings& findings) {
  const std::vector<std::uint32_t>& order = plan.graphs().front().order;
  if (!lists_waits(plan)) return;
  for (std::size_t position = 0; position < order.size(); ++position) {
    for (const std::uint32_t other : waits_at(plan, position)) {
      if (other < position) continue;
      findings.add(Code::wrong_order, {},
                   fmt::format("operator {} waits for operator {}, which is not earlier in the "
                               "order, so the run may "
                               "never end",
                               order[position], order[other]));
    }
  }
}

/// An executor chooses its bucket by these.
void check_dims(const Graph& graph, const PlannedGraph& planned, Findings& findings) {
  for (const auto& [name, value] : planned.dims) {
    const auto bound = graph.dims().find(name);
    if (bound == graph.dims().end() || bound->second == value) continue;
    findings.add(Code::false_claim, {},
                 fmt::format("the dimension {} is {}, but the plan says {}", quote(name),
                             bound->second, value));
  }
}

void check_dynamic(const Graph& graph, const PlannedGraph& planned, Findings& findings) {
  const Origin& origin = origin_of(graph);
  const std::set<std::string_view> dynamic(origin.dynamic.begin(), origin.dynamic.end());
  const std::set<std::string_view> claimed(planned.dynamic.begin(), planned.dynamic.end());

  std::vector<std::string_view> names;
  std::ranges::set_difference(claimed, dynamic, std::back_inserter(names));
  findings.add_for_all(Code::false_claim, names,
                       "is listed as dynamic, but its size does not depend on data");
  if (planned.steps.empty()) return;
  names.clear();
  std::ranges::set_difference(dynamic, claimed, std::back_inserter(names));
  findings.add_for_all(Code::false_claim, names,
                       "has a size that depends on data, but is not listed as dynamic");
}

}  // namespace

void check_claims(const Graph& graph, const Plan& plan, Aliasing aliasing, Findings& findings) {
  if (!detail::PlanData::of(plan).stored_graph(0).steps_follow_order) {
    findings.add(Code::false_claim, {},
                 "the steps do not list the operators of the order, each once and in that order");
  }
  ClaimChecker(graph, plan, aliasing, findings).check();
  check_waits(plan, findings);
  check_dims(graph, plan.graphs().front(), findings);
  check_dynamic(graph, plan.graphs().front(), findings);
  if (plan.graphs().front().steps.empty() && findings.is_clean())
    check_own_lifetimes(plan, findings);
}

}  // namespace memplan
