// A graph with bodies is judged as several plans: one for itself, in which each body is only its
// operator's workspace, and one for each body, which must keep inside that workspace.

#include "verify/verify_graph.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "base/messages.hpp"
#include "model/fingerprint.hpp"
#include "model/graph_edits.hpp"
#include "model/import_notes.hpp"
#include "model/plan_data.hpp"
#include "verify/claims.hpp"
#include "verify/placements.hpp"
#include "verify/plan_migration.hpp"
#include "verify/range_claims.hpp"
#include "verify/simulate_run.hpp"
#include "verify/unroll_copies.hpp"
#include "verify/unroll_reruns.hpp"

namespace memplan {
namespace {

class NestedVerifier {
 public:
  NestedVerifier(const Plan& plan, const VerifyOptions& options, Findings& findings)
      : plan_(plan), whole_(plan.graphs().front()), options_(options), findings_(findings) {
    for (const Placement& tensor : whole_.tensors) {
      if (!by_name_.emplace(tensor.name, &tensor).second) {
        findings.add(Code::duplicate_tensor, {tensor.name},
                     fmt::format("{} is placed twice", quote(tensor.name)));
      }
    }
    unclaimed_ = by_name_;
  }

  /// Returns the graph with its bodies as workspaces.
  Graph check(const Graph& graph) {
    Graph flat = check_part(graph, {.fingerprint = whole_.fingerprint, .order = whole_.order},
                            options_, nullptr);
    std::vector<std::string_view> strangers;
    for (const Placement& tensor : whole_.tensors) {
      if (unclaimed_.contains(tensor.name)) strangers.push_back(tensor.name);
    }
    report_strangers(strangers, findings_);
    return flat;
  }

 private:
  [[nodiscard]] const Placement* find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  /// `block` is null for the outermost graph.
  Graph check_part(const Graph& graph, PlannedGraph part, const VerifyOptions& options,
                   const Placement* block) {
    std::vector<Bytes> sizes;
    for (const Body& body : graph.bodies()) {
      const Placement* workspace = find(workspace_name(graph[body.op]));
      sizes.push_back(workspace == nullptr ? 0 : workspace->bytes);
    }
    Graph flat = with_bodies_as_workspaces(graph, sizes);
    for (const Tensor& tensor : flat.tensors()) {
      if (tensor.kind != TensorKind::external) claim(tensor.name, block, part);
    }
    for (const Operator& op : flat.operators()) {
      if (op.workspace > 0) claim(workspace_name(op), block, part);
    }
    simulate_run(flat, fingerprint(graph), detail::PlanData::of(plan_).with_only(std::move(part)),
                 options, findings_);
    for (const Body& body : graph.bodies()) check_body(body, workspace_name(graph[body.op]));
    return flat;
  }

  void check_body(const Body& body, const std::string& block_name) {
    for (const Body::DirectOutput& direct : body.direct_outputs) {
      const Placement* outer = find(direct.outer_name);
      if (outer == nullptr) continue;
      const Placement* inner = find(direct.name);
      unclaimed_.erase(direct.name);
      if (inner == nullptr || inner->offset != outer->offset || inner->bytes != direct.bytes) {
        findings_.add(Code::wrong_offset, {direct.name, direct.outer_name},
                      fmt::format("{} is the result {}, so must have its place and size",
                                  quote(direct.name), quote(direct.outer_name)));
      }
    }
    const Placement no_block{.name = block_name};
    const Placement* block = find(block_name);
    // A body runs in its listed order, and a loop reads its inputs again after each iteration.
    PlannedGraph part;
    for (std::uint32_t op = 0; op < body.graph.operators().size(); ++op) {
      part.order.push_back(origin_of(body.graph).node_of(op));
    }
    VerifyOptions options = options_;
    options.input_policy = InputPolicy::keep;
    check_part(body.graph, std::move(part), options, block == nullptr ? &no_block : block);
  }

  void claim(const std::string& name, const Placement* block, PlannedGraph& part) {
    const Placement* tensor = find(name);
    if (tensor == nullptr) return;
    if (unclaimed_.erase(name) == 0) {
      findings_.add(Code::duplicate_tensor, {name},
                    fmt::format("{} names two tensors, in different bodies", quote(name)));
    }
    part.tensors.push_back({tensor->name, tensor->bytes, tensor->offset});
    if (block != nullptr && (tensor->offset < block->offset ||
                             tensor->offset + tensor->bytes > block->offset + block->bytes)) {
      findings_.add(Code::outside_arena, {name, block->name},
                    fmt::format("{} lies outside its block {}", quote(name), quote(block->name)));
    }
  }

  const Plan& plan_;
  const PlannedGraph& whole_;
  const VerifyOptions& options_;
  Findings& findings_;
  std::unordered_map<std::string_view, const Placement*> by_name_;
  std::unordered_map<std::string_view, const Placement*> unclaimed_;
};

/// A place is not known to be large enough for a tensor that has no size.
void check_dynamic_has_no_place(const Graph& graph, const Plan& plan, Findings& findings) {
  if (plan.graphs().size() != 1) return;
  std::vector<std::string_view> placed;
  for (const std::string& name : origin_of(graph).dynamic) {
    if (plan.find(name)) placed.push_back(name);
  }
  findings.add_for_all(
      Code::dynamic_tensors, placed,
      fmt::format("has a place, but its size depends on data, and no bound is proved "
                  "for it; give the most that it can be with {}, or plan again",
                  mention(OptionId::shapes)));
}

/// The point at which a graph of fixed sizes lies in a plan for ranges.
std::optional<Dims> point_of(const Graph& graph, const Plan& plan) {
  if (plan.graphs().size() != 1 || !graph.domain().empty()) return std::nullopt;
  const PlannedGraph& planned = plan.graphs().front();
  if (planned.domain.empty() || !covers(planned, graph.dims())) return std::nullopt;
  Dims point = graph.dims();
  std::erase_if(point, [&](const auto& dim) { return !planned.domain.binds(dim.first); });
  return point;
}

void check_run(const Graph& graph, const Plan& plan, const VerifyOptions& options,
               Findings& findings) {
  check_dynamic_has_no_place(graph, plan, findings);
  if (!findings.is_clean()) return;
  Graph flat = graph;
  if (graph.bodies().empty() || plan.graphs().size() != 1) {
    simulate_run(graph, fingerprint(graph), plan, options, findings);
  } else {
    flat = NestedVerifier(plan, options, findings).check(graph);
  }
  if (findings.is_clean()) {
    check_claims(flat, plan, options.aliasing.value_or(plan.aliasing()), findings);
    check_range_claims(graph, plan.graphs().front(), findings);
  }
  const bool runs_in_place = options.aliasing.value_or(plan.aliasing()) == Aliasing::all;
  if (runs_in_place && !findings.is_clean()) {
    if (const auto note = note_on_withheld_types(graph)) send_note(options, *note);
  }
}

/// It has no value if there is a finding.
std::optional<Unrolled> with_one_instance_to_a_name(const Graph& graph, const Plan& plan,
                                                    Findings& findings) {
  if (plan.graphs().size() == 1 && !plan.graphs().front().steps.empty()) {
    const PlannedGraph& planned = plan.graphs().front();
    if (!find_reruns(planned.order).empty()) return unroll_reruns(graph, plan, findings);
    if (!graph.ties().empty() || !planned.copies.empty())
      return unroll_copies(graph, plan, findings);
  }
  return Unrolled{graph, plan};
}

}  // namespace

std::vector<Violation> verify_one_run(const Graph& graph, const Plan& plan,
                                      const VerifyOptions& options) {
  if (const std::optional<Dims> point = point_of(graph, plan)) {
    return verify_one_run(graph, narrow_to_point(graph, plan, *point), options);
  }
  if (const std::optional<Migrated> earlier = migrate_earlier_plan(graph, plan)) {
    send_note(options, {graph.source()},
              "the plan is from an earlier release or from a converted graph, so it is judged by "
              "its tensors' names and sizes, not by its fingerprint");
    return verify_one_run(earlier->graph, earlier->plan, options);
  }

  Findings findings;
  if (const auto unrolled = with_one_instance_to_a_name(graph, plan, findings)) {
    check_run(unrolled->graph, unrolled->plan, options, findings);
  }
  return findings.take();
}

}  // namespace memplan
