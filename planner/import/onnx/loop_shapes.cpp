#include "import/onnx/loop_shapes.hpp"

#include <algorithm>

#include "import/shapes/bounds.hpp"

namespace memplan::onnx {
namespace {

using shapes::Call;
using shapes::Dtype;
using shapes::require;
using shapes::Shape;
using shapes::Value;

/// The same type and shape, with elements that change from one iteration to the next.
Value changing(const Value& value) { return either(value, value); }

bool is_true(const Value& value) {
  const shapes::Cells* cells = value.needed_cells();
  return cells != nullptr && cells->size() == 1 && cells->front() != 0;
}

/// `count` copies of a value along a new axis.
Value stacked(const Value& value, std::optional<SymInt> count, SymInt axis) {
  Value result = changing(value);
  if (!count || !result.shape) {
    result.shape.reset();
    result.is_bound = false;
    return result;
  }
  const std::size_t index = shapes::axis_index(axis, result.shape->size() + 1);
  result.shape->insert(result.shape->begin() + static_cast<std::ptrdiff_t>(index), *count);
  static_cast<void>(shapes::element_count(*result.shape));
  return result;
}

/// One step of a value along an axis, whose extent goes to `count`.
Value sliced(const Value& value, SymInt axis, std::optional<SymInt>& count) {
  Value result = changing(value);
  if (!result.shape) return result;
  const std::size_t index = shapes::axis_index(axis, result.shape->size());
  count = (*result.shape)[index];
  result.shape->erase(result.shape->begin() + static_cast<std::ptrdiff_t>(index));
  return result;
}

/// Runs the body until the `count` arguments from `first_argument` on agree with the outputs from
/// `first_output` on. Each round that disagrees makes an argument dynamic, so this ends.
std::vector<Value> settle(const BodyRunner& run_body, std::vector<Value>& arguments,
                          std::size_t first_argument, std::size_t first_output, std::size_t count) {
  for (;;) {
    std::vector<Value> outputs = run_body(arguments);
    require(outputs.size() >= first_output + count, "its body has too few outputs");
    bool is_settled = true;
    for (std::size_t i = 0; i < count; ++i) {
      Value& argument = arguments[first_argument + i];
      const Value merged = either(argument, outputs[first_output + i]);
      is_settled =
          is_settled && merged.shape == argument.shape && merged.is_bound == argument.is_bound;
      argument = merged;
    }
    if (is_settled) return outputs;
  }
}

std::vector<Value> loop_outputs(const Call& call, const BodyRunner& run_body) {
  require(call.input_count() >= 2, "it needs a trip count and a condition, even if they are empty");
  const Value iteration{.dtype = Dtype::i64, .shape = Shape(), .depends_on_data = true};
  // The body only runs while the condition holds.
  Value condition{.dtype = Dtype::boolean,
                  .shape = call.has_input(1) ? call.input(1).shape.value_or(Shape()) : Shape(),
                  .depends_on_data = true};
  if (condition.shape && shapes::element_count(*condition.shape) == 1) {
    condition.cells = std::make_shared<shapes::Cells>(1, 1);
  }
  // The carried values follow these two, and among the body's results they follow its condition.
  std::vector<Value> arguments{iteration, condition};
  constexpr std::size_t first_argument = 2;
  constexpr std::size_t first_result = 1;
  for (std::size_t i = first_argument; i < call.input_count(); ++i) {
    arguments.push_back(changing(call.input(i)));
  }
  const std::size_t carried = call.input_count() - first_argument;
  const std::vector<Value> results =
      settle(run_body, arguments, first_argument, first_result, carried);

  // ONNX Runtime heeds the body's condition even when the loop has none of its own.
  std::optional<SymInt> trips;
  const bool never_breaks =
      (!call.has_input(1) || is_true(call.input(1))) && is_true(results.front());
  if (never_breaks && call.has_input(0) && call.input(0).needed_cells() != nullptr) {
    trips = std::max<SymInt>(call.scalar_int(0), 0);
  }
  std::vector<Value> outputs(arguments.begin() + first_argument, arguments.end());
  for (const Value& result : std::span(results).subspan(first_result + carried)) {
    outputs.push_back(stacked(result, trips, 0));
  }
  return outputs;
}

std::vector<Value> scan_outputs(const Call& call, const BodyRunner& run_body) {
  // Opset 8 takes the sequences' lengths first, and gives every tensor a batch axis.
  const bool is_batched = call.opset() < 9;
  std::optional<SymInt> batch;
  std::vector<Value> arguments;
  for (std::size_t i = is_batched ? 1 : 0; i < call.input_count(); ++i) {
    arguments.push_back(is_batched ? sliced(call.input(i), 0, batch) : changing(call.input(i)));
  }
  const std::int64_t scanned = call.int_attribute("num_scan_inputs");
  require(scanned >= 1 && scanned <= std::ssize(arguments), "'num_scan_inputs' is out of range");
  const std::size_t carried = arguments.size() - static_cast<std::size_t>(scanned);

  shapes::Ints input_axes = call.ints_attribute("scan_input_axes", shapes::Ints());
  input_axes.resize(static_cast<std::size_t>(scanned));
  std::optional<SymInt> length;
  for (std::size_t i = carried; i < arguments.size(); ++i) {
    arguments[i] = sliced(arguments[i], input_axes[i - carried], length);
  }

  std::vector<Value> outputs = settle(run_body, arguments, 0, 0, carried);
  shapes::Ints output_axes = call.ints_attribute("scan_output_axes", shapes::Ints());
  output_axes.resize(outputs.size() - carried);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = i < carried ? arguments[i] : stacked(outputs[i], length, output_axes[i - carried]);
    if (is_batched) outputs[i] = stacked(outputs[i], batch, 0);
    // The number of steps may be only a bound.
    const bool is_stacked = i >= carried || is_batched;
    if (is_stacked && outputs[i].shape && shapes::reads_bound(call)) outputs[i].is_bound = true;
  }
  return outputs;
}

std::vector<Value> sequence_map_outputs(const Call& call, const BodyRunner& run_body) {
  std::vector<Value> arguments;
  arguments.reserve(call.input_count());
  for (std::size_t i = 0; i < call.input_count(); ++i) arguments.push_back(changing(call.input(i)));
  return std::vector<Value>(run_body(arguments).size(), {.depends_on_data = true});
}

}  // namespace

std::vector<Value> repetition_outputs(const Call& call, const BodyRunner& run_body) {
  if (call.type() == "Loop") return loop_outputs(call, run_body);
  return call.type() == "Scan" ? scan_outputs(call, run_body)
                               : sequence_map_outputs(call, run_body);
}

Value either(const Value& a, const Value& b) {
  Value result{.depends_on_data = true, .fault = a.fault ? a.fault : b.fault};
  if (a.dtype == b.dtype) result.dtype = a.dtype;
  const bool are_extents_known = !a.bounds_only_size() && !b.bounds_only_size();
  if (a.dtype == b.dtype && a.shape && a.shape == b.shape && are_extents_known) {
    result.shape = a.shape;
    result.is_bound = a.is_bound || b.is_bound;
  }
  return result;
}

}  // namespace memplan::onnx
