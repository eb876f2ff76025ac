#include "import/tflite/bodies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "import/tflite/builtins.hpp"
#include "import/tflite/slots.hpp"
#include "import/tflite/tensor_lists.hpp"

namespace memplan::tflite {
namespace {

using shapes::Value;

/// An operator that has subgraphs.
struct Site {
  Walker& outer;
  const Operator& op;
  const ModelNode& node;

  void require(bool condition, std::string_view problem) const {
    if (!condition) throw Damage(fmt::format("operator {} {}", quote(node.name), problem));
  }

  /// Where an operator has several subgraphs, the `label` keeps their names apart.
  [[nodiscard]] std::unique_ptr<Walker> enter(std::int32_t subgraph, std::string_view label) const {
    require(op.options.exists(), "does not name its subgraphs");
    const std::string prefix = fmt::format("{}/{}{}", node.name, label, label.empty() ? "" : "/");
    return std::make_unique<Walker>(outer, subgraph, prefix);
  }
};

/// The subgraph reads the operator's inputs where they are, all but the first `skipped`.
Branch call(const Site& site, std::int32_t subgraph, std::string_view label, std::size_t skipped) {
  Branch branch{site.enter(subgraph, label)};
  branch.runs_once = true;
  const Subgraph& called = branch.walker->subgraph();
  site.require(called.inputs.size() + skipped == site.node.inputs.size() &&
                   called.outputs.size() == site.op.outputs.size(),
               "and its subgraph differ in their number of inputs or outputs");
  for (std::size_t i = 0; i < called.inputs.size(); ++i) {
    branch.walker->define_outer(called.inputs[i], site.node.inputs[i + skipped]);
  }
  branch.results = branch.walker->walk();
  return branch;
}

/// A small function that the operator applies to single elements, which it copies in.
Branch apply(const Site& site, std::int32_t subgraph, std::string_view label) {
  Branch branch{site.enter(subgraph, label)};
  for (const std::int32_t input : branch.walker->subgraph().inputs) {
    branch.walker->define_input(input, branch.walker->recorded_value(input));
  }
  branch.walker->walk();
  return branch;
}

Value without_elements(Value value) {
  value.cells = nullptr;
  value.postponed = {};
  value.fault = nullptr;
  value.depends_on_data = true;
  return value;
}

/// Keeps only what also holds of `other`, elements aside. Says whether that changed the value.
bool widen(Value& value, const Value& other) {
  const Value before = value;
  const bool has_list_changed = widen_list(value, other);
  const bool has_same_rank = value.known_rank() == other.known_rank();
  if (value.shape != other.shape || !has_same_rank) {
    value.rank = has_same_rank ? value.known_rank() : std::nullopt;
    value.shape.reset();
  }
  value.is_bound = value.shape && (value.is_bound || other.is_bound);
  return has_list_changed || value.shape != before.shape || value.is_bound != before.is_bound;
}

/// The values that a loop carries from round to round.
class Loop {
 public:
  explicit Loop(const Site& site) : site_(site) {
    const std::unique_ptr<Walker> walker = enter_body();
    const Subgraph& body = walker->subgraph();
    const std::size_t count = site.node.inputs.size();
    site.require(body.inputs.size() == count && body.outputs.size() == count &&
                     site.op.outputs.size() == count,
                 "and its body differ in their number of inputs or outputs");
    for (std::size_t i = 0; i < count; ++i) {
      const Value& first = site.outer.builder()[site.node.inputs[i]].value;
      is_unchanged_.push_back(body.inputs[i] == body.outputs[i]);
      carried_.push_back(is_unchanged_.back() ? first : without_elements(first));
    }
  }

  /// A value whose shape changes in a round depends on the number of rounds. That may change
  /// others, so the body is walked until none does.
  Branch walk_body() {
    while (true) {
      Branch body{enter_body()};
      const std::vector<Value> next = walk(*body.walker);
      bool is_settled = true;
      for (std::size_t i = 0; i < carried_.size(); ++i) {
        if (widen(carried_[i], next[i])) is_settled = false;
      }
      body.results = carried_;
      if (is_settled) return body;
    }
  }

  Branch walk_condition() {
    Branch condition{site_.enter(site_.op.options.int32(while_slot::cond_subgraph_index), "cond")};
    site_.require(condition.walker->subgraph().inputs.size() == carried_.size(),
                  "and its condition differ in their number of inputs");
    walk(*condition.walker);
    return condition;
  }

 private:
  [[nodiscard]] std::unique_ptr<Walker> enter_body() const {
    return site_.enter(site_.op.options.int32(while_slot::body_subgraph_index), "body");
  }

  std::vector<Value> walk(Walker& walker) const {
    for (std::size_t i = 0; i < carried_.size(); ++i) {
      const std::int32_t input = walker.subgraph().inputs[i];
      if (is_unchanged_[i]) {
        walker.define_outer(input, site_.node.inputs[i]);
      } else {
        walker.define_input(input, carried_[i]);
      }
    }
    return walker.walk();
  }

  const Site& site_;
  std::vector<Value> carried_;
  /// These are read where they are. The operator copies the others into its workspace.
  std::vector<bool> is_unchanged_;
};

/// The slot of the option that names the function which an operator applies.
constexpr auto function_slots = std::to_array<std::pair<std::string_view, Table::Slot>>({
    {"STABLEHLO_REDUCE", stablehlo_reduce_slot::body_subgraph_index},
    {"STABLEHLO_SORT", stablehlo_sort_slot::comparator_subgraph_index},
    {"STABLEHLO_REDUCE_WINDOW", stablehlo_reduce_window_slot::body_subgraph_index},
    {"STABLEHLO_SCATTER", stablehlo_scatter_slot::update_computation_subgraph_index},
});

}  // namespace

std::vector<Branch> walk_bodies(Walker& outer, const Operator& op, const ModelNode& node) {
  const Site site{outer, op, node};
  std::vector<Branch> branches;
  if (op.builtin == "IF") {
    branches.push_back(call(site, op.options.int32(if_slot::then_subgraph_index), "then", 1));
    branches.push_back(call(site, op.options.int32(if_slot::else_subgraph_index), "else", 1));
  } else if (op.builtin == "STABLEHLO_CASE") {
    for (const std::int32_t subgraph :
         op.options.ints(stablehlo_case_slot::branch_subgraph_indices)) {
      branches.push_back(call(site, subgraph, fmt::format("case{}", branches.size()), 1));
    }
    site.require(!branches.empty(), "has no branch");
  } else if (is_one_of(op, "WHILE STABLEHLO_WHILE")) {
    Loop loop(site);
    branches.push_back(loop.walk_body());
    branches.push_back(loop.walk_condition());
  } else if (op.builtin == "CALL") {
    branches.push_back(call(site, op.options.int32(call_slot::subgraph), "", 0));
  } else if (op.builtin == "CALL_ONCE") {
    branches.push_back(call(site, op.options.int32(call_once_slot::init_subgraph_index), "", 0));
  } else if (op.builtin == "STABLEHLO_COMPOSITE") {
    const Table::Slot slot = stablehlo_composite_slot::decomposition_subgraph_index;
    branches.push_back(call(site, op.options.int32(slot), "", 0));
  } else if (op.builtin == "STABLEHLO_CUSTOM_CALL") {
    for (const std::int32_t subgraph :
         op.options.ints(stablehlo_custom_call_slot::called_computations)) {
      branches.push_back(apply(site, subgraph, fmt::format("call{}", branches.size())));
    }
  }
  for (const auto& [builtin, slot] : function_slots) {
    if (op.builtin == builtin) branches.push_back(apply(site, op.options.int32(slot), ""));
  }
  return branches;
}

bool makes_results(const Operator& op) {
  return is_one_of(op, "IF STABLEHLO_CASE WHILE STABLEHLO_WHILE CALL STABLEHLO_COMPOSITE");
}

Value common_result(const std::vector<Branch>& branches, std::size_t output, shapes::Dtype dtype) {
  std::optional<Value> common;
  for (const Branch& branch : branches) {
    if (!branch.results) continue;
    const Value& result = (*branch.results)[output];
    if (result.dtype != dtype) return {.dtype = dtype, .depends_on_data = true};
    common = common ? without_elements(*common) : result;
    widen(*common, result);
  }
  return common.value_or(Value{.dtype = dtype});
}

void finish_bodies(std::vector<Branch>& branches, const std::vector<std::string>& direct_names,
                   ModelNode& node) {
  for (Branch& branch : branches) {
    GraphAssembler& builder = branch.walker->builder();
    node.is_stateful = node.is_stateful || builder.has_stateful_node();
    std::ranges::copy(branch.walker->outer_updates(), std::back_inserter(node.updates));
    node.bodies.push_back(branch.runs_once ? builder.finish_body(direct_names)
                                           : builder.finish_body());
  }
}

}  // namespace memplan::tflite
