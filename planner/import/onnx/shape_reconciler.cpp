#include "import/onnx/shape_reconciler.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "import/onnx/declarations.hpp"
#include "import/onnx/node_inference.hpp"
#include "import/onnx/opsets.hpp"

namespace memplan::onnx {
namespace {

using shapes::Dtype;
using shapes::Value;

ShapeOverrides::Operands operands_of(const Site& site) {
  ShapeOverrides::Operands operands;
  for (std::size_t i = 0; i < site.node.inputs.size(); ++i) {
    const Value* input = site.walker.operand(i);
    if (input == nullptr) continue;
    if (i == 0) operands.first_dtype = input->dtype;
    operands.vary_in_size = operands.vary_in_size || input->varies_in_size();
  }
  return operands;
}

/// Some exporters record a scalar where they know no shape.
std::optional<std::size_t> recorded_rank(const Declaration* record) {
  if (record == nullptr || !record->shape || record->shape->empty()) return std::nullopt;
  return record->shape->size();
}

/// The rank that is recorded for such a node is only that of the exporter's example.
bool drops_any_axis(const Node& node) {
  return node.type == "Squeeze" && node.inputs.size() == 1 && node.attributes.empty();
}

}  // namespace

void ShapeReconciler::settle(const Site& site, NodeResult& result) {
  for (std::size_t i = 0; i < site.node.outputs.size(); ++i) {
    if (!site.node.outputs[i].empty()) settle_output(site, result, i);
  }
}

void ShapeReconciler::settle_output(const Site& site, NodeResult& result, std::size_t output) {
  const std::string_view name = site.node.outputs[output];
  Value& value = result.outputs[output];
  if (value.fault || value.dtype == Dtype::undefined) {
    const Declaration* record = record_of(name);
    if (record != nullptr && record->is_tensor) value.dtype = record->dtype;
  }
  if (result.failure == Failure::unknown_type) {
    if (std::optional<Value> recorded = whole_record(name)) {
      value = *std::move(recorded);
      context_.types_sized_by_record.insert(site.node.type);
    }
  }

  const bool is_given = !context_.options.shapes.empty() &&
                        context_.overrides.find(site.walker.qualified(name)) != nullptr;
  if (!value.known_rank() && !drops_any_axis(site.node)) {
    value.rank = recorded_rank(record_of(name));
  }
  if (is_given) {
    const Value proved = value;
    context_.overrides.apply_to_result(site.walker.qualified(name), value, operands_of(site));
    context_.bounds->name_extents(value, proved);
    // The user knows that it runs.
    if (result.failure == Failure::cannot_run) result.failure = Failure::unsized;
  } else if (value.fault && result.failure != Failure::none) {
    const std::string extents = open_extents(recorded_rank(record_of(name)));
    value.fault = std::make_shared<const std::string>(
        fault_of(result, shape_option(site.walker.qualified(name), extents)));
  } else if (result.failure == Failure::none &&
             is_later_than_rules(site.node, *site.walker.frame().opsets)) {
    check_later_opset(site, name, value);
  }
  if (value.is_bound) context_.bounds->name_extents(value);
  if (site.node.domain == ml_domain && result.failure != Failure::unknown_type) {
    result.is_revised = result.is_revised || was_sized_otherwise(site, name, value);
  }
}

std::optional<Value> ShapeReconciler::whole_record(std::string_view name) {
  const Declaration* record = record_of(name);
  if (record == nullptr) return std::nullopt;
  Value value{.dtype = record->dtype,
              .shape = declared_shape(*record, context_.dims),
              .depends_on_data = true};
  if (record->is_tensor && (!value.shape || value.dtype == Dtype::undefined)) return std::nullopt;
  return value;
}

/// An operator may have changed since its rule was written. Only the file can tell.
void ShapeReconciler::check_later_opset(const Site& site, std::string_view name,
                                        const Value& value) {
  const std::string_view domain = site.node.domain;
  const std::string opset =
      fmt::format("{}{}opset {}, which is later than the {} that this release knows", domain,
                  domain.empty() ? "" : " ", opset_of(site.node, *site.walker.frame().opsets),
                  latest_opset(domain).value_or(1));
  Agreement& agreement = context_.later_opsets[opset];
  if (!value.shape || value.is_bound) return;
  ++agreement.sized_by_rule;
  const Declaration* record = record_of(name);
  if (record == nullptr) return;
  if (!contradicts(*record, value, context_.dims)) {
    if (states_an_extent(*record, context_.dims)) ++agreement.also_recorded;
    return;
  }
  const std::string tensor = site.walker.qualified(name);
  fail_at({context_.source},
          fmt::format("the model uses {}, and records {} as {} {} where the rule for {} gives {} "
                      "{}; upgrade memplan, export at an older opset, or give {}",
                      opset, quote(tensor), shapes::name_of(record->dtype),
                      extents_text(*record, context_.dims), printable(site.node.type),
                      shapes::name_of(value.dtype), shapes::to_text(*value.shape),
                      shape_option(tensor, open_extents(recorded_rank(record)) + ":TYPE")));
}

/// The first release had no rules for `ai.onnx.ml`, so went by a given shape or a whole record.
bool ShapeReconciler::was_sized_otherwise(const Site& site, std::string_view name,
                                          const Value& value) {
  const TensorShape* given = context_.overrides.find(site.walker.qualified(name));
  if (given == nullptr) {
    const std::optional<Value> recorded = whole_record(name);
    return recorded && (recorded->shape != value.shape || recorded->dtype != value.dtype);
  }
  const Declaration* record = record_of(name);
  const bool is_typed = record != nullptr && record->dtype != Dtype::undefined;
  return given->dtype.empty() &&
         value.dtype != (is_typed ? record->dtype : operands_of(site).first_dtype);
}

std::string ShapeReconciler::fault_of(const NodeResult& result, const std::string& flag) {
  if (result.failure != Failure::unknown_type) {
    return fmt::format(
        "{}; check the dimensions and shapes that were given, or give its output's with {}",
        result.problem, flag);
  }
  if (!unknown_types_) unknown_types_ = remark_on_unknown_types(context_, graph_);
  return fmt::format("{}, and the file records no whole shape for its output; give it with {}{}",
                     result.problem, flag, *unknown_types_);
}

const Declaration* ShapeReconciler::record_of(std::string_view name) {
  if (records_.empty()) {
    for (const auto* list : {&graph_.intermediates, &graph_.outputs}) {
      for (const Declaration& each : *list) {
        const Declaration*& known = records_[each.name];
        if (known == nullptr || !known->shape) known = &each;
      }
    }
  }
  const auto found = records_.find(name);
  return found == records_.end() ? nullptr : found->second;
}

}  // namespace memplan::onnx
