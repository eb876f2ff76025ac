#include "import/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "import/in_place_ops.hpp"
#include "import/leads.hpp"

namespace memplan {
namespace {

using AccessKind = shapes::AccessPattern::Kind;

// clang-format off
constexpr auto access_kinds = std::to_array<std::pair<std::string_view, AccessKind>>({
    // ONNX, and then MXNet where it differs.
    {"Concat", AccessKind::join}, {"Split", AccessKind::split},
    {"Gemm", AccessKind::product}, {"MatMul", AccessKind::product},
    {"MatMulInteger", AccessKind::product}, {"MatMulNBits", AccessKind::product},
    {"QLinearMatMul", AccessKind::product},
    {"DequantizeLinear", AccessKind::elementwise}, {"QuantizeLinear", AccessKind::elementwise},
    {"concat", AccessKind::join}, {"_npi_concatenate", AccessKind::join},
    {"SliceChannel", AccessKind::split}, {"split", AccessKind::split},
    {"_npx_slice_channel", AccessKind::split},
    {"FullyConnected", AccessKind::dense}, {"_npx_fully_connected", AccessKind::dense},
    {"dot", AccessKind::product}, {"batch_dot", AccessKind::product},
    {"_npx_batch_dot", AccessKind::product},
    // TFLite.
    {"CONCATENATION", AccessKind::join}, {"SPLIT", AccessKind::split},
    {"SPLIT_V", AccessKind::split}, {"SLICE", AccessKind::slice},
    {"STRIDED_SLICE", AccessKind::slice},
    {"CONV_2D", AccessKind::window}, {"DEPTHWISE_CONV_2D", AccessKind::window},
    {"AVERAGE_POOL_2D", AccessKind::window}, {"L2_POOL_2D", AccessKind::window},
    {"MAX_POOL_2D", AccessKind::window},
    {"FULLY_CONNECTED", AccessKind::dense}, {"BATCH_MATMUL", AccessKind::product},
    {"DEQUANTIZE", AccessKind::elementwise}, {"QUANTIZE", AccessKind::elementwise},
    {"RSQRT", AccessKind::elementwise}, {"SQUARE", AccessKind::elementwise},
    {"SQUARED_DIFFERENCE", AccessKind::elementwise}});
// clang-format on

bool has_exact_size(const SizedOperand& operand) {
  return operand.value->has_size() && !operand.value->is_bound;
}

/// Whether the parts fill the whole along an axis before which every extent is 1.
bool are_contiguous_parts(const shapes::Value& whole, std::span<const SizedOperand> parts) {
  const shapes::Shape& shape = whole.shape.value_or(shapes::Shape());
  const auto is_one = [](SymInt extent) { return are_always_equal(extent, 1); };
  const auto axis = std::ranges::find_if_not(shape, is_one) - shape.begin();
  return std::ranges::all_of(parts, [&](const SizedOperand& part) {
    const std::optional<shapes::Shape>& own = part.value->shape;
    if (!has_exact_size(part) || !own || part.value->dtype != whole.dtype ||
        own->size() != shape.size())
      return false;
    const auto after = std::min(axis + 1, std::ssize(shape));
    return std::all_of(own->begin(), own->begin() + axis, is_one) &&
           std::equal(own->begin() + after, own->end(), shape.begin() + after, are_always_equal);
  });
}

SymInt elements_of(const SizedOperand& operand) {
  return shapes::element_count(operand.value->shape.value_or(shapes::Shape()));
}

/// A plan has one offset for all the points of its ranges, and no part can start or end in a byte.
void add_slice(const SizedOperand& whole, const SizedOperand& part, SymInt first_element,
               Operator& op) {
  const unsigned bits = shapes::bits_of(whole.value->dtype);
  const auto is_known = [&](const Slice& slice) {
    return slice.whole == whole.tensor && slice.part == part.tensor;
  };
  if (!whole.tensor || !part.tensor || bits % 8 != 0 || !first_element.is_constant() ||
      std::ranges::any_of(op.slices, is_known))
    return;
  if (first_element + elements_of(part) > elements_of(whole)) return;
  op.slices.push_back({*whole.tensor, *part.tensor, first_element.as_index() * (bits / 8)});
}

void add_parts(const SizedOperand& whole, std::span<const SizedOperand> parts, Operator& op) {
  if (!has_exact_size(whole) || !are_contiguous_parts(*whole.value, parts)) return;
  SymInt first_element = 0;
  for (const SizedOperand& part : parts) {
    add_slice(whole, part, first_element, op);
    first_element += elements_of(part);
  }
}

void add_slices(const KernelUse& use, Operator& op) {
  const SizedOperand& input = use.inputs.front();
  const SizedOperand& output = use.outputs.front();
  if (use.pattern.kind == AccessKind::join) add_parts(output, use.inputs, op);
  if (use.pattern.kind == AccessKind::split) add_parts(input, use.outputs, op);
  if (use.pattern.kind == AccessKind::slice && has_exact_size(input) && has_exact_size(output)) {
    add_slice(input, output, use.pattern.first_element, op);
  }
}

void add_overlaps(const KernelUse& use, OverlapUnit unit, Operator& op) {
  const SizedOperand& output = use.outputs.front();
  if (!output.tensor || !has_exact_size(output)) return;
  const bool is_elementwise = use.pattern.kind == AccessKind::elementwise;
  for (const SizedOperand& input :
       std::span(use.inputs).first(is_elementwise ? use.inputs.size() : 1)) {
    if (!input.tensor || !has_exact_size(input) || op.overlaps.size() == max_overlaps) continue;
    // Any other kernel may need all of it in its second role.
    const bool is_read_twice = !is_elementwise && std::ranges::count(op.inputs, *input.tensor) > 1;
    if (is_read_twice || std::ranges::count(op.overlaps, *input.tensor, &Overlap::input) > 0)
      continue;
    if (const auto lead =
            lead_over(*input.value, *output.value, use.pattern, unit, use.has_channels_last)) {
      op.overlaps.push_back({*output.tensor, *input.tensor, *lead});
    }
  }
}

}  // namespace

bool may_write_in_order(AccessKind kind) {
  return kind == AccessKind::elementwise || kind == AccessKind::product ||
         kind == AccessKind::dense || kind == AccessKind::window;
}

AccessKind access_kind_of(std::string_view type, std::string_view onnx_type) {
  for (const auto& [name, kind] : access_kinds) {
    if (name == type) return kind;
  }
  const bool is_elementwise = overwrites_of(type, onnx_type, std::nullopt) == Overwrites::any_input;
  return is_elementwise ? AccessKind::elementwise : AccessKind::other;
}

void add_slices_and_overlaps(const KernelUse& use, const LoadOptions& options,
                             std::string_view source, Operator& op) {
  const bool overlaps =
      names_type(options.overlap_ops, op.type) ||
      (!use.pattern.subtype.empty() && names_type(options.overlap_ops, use.pattern.subtype));
  if (overlaps && !may_write_in_order(use.pattern.kind)) {
    const std::string problem = fmt::format(
        "{} names {}, but memplan cannot work out how far that operator's output may overlap its "
        "input in this layout; leave it out, or convert the model to a graph file and give the "
        "operator an 'overlap' there",
        mention(OptionId::overlap_ops), quote(op.type));
    fail_at({source}, problem, Code::bad_option);
  }
  if (!use.pattern.holds || use.inputs.empty() || use.outputs.empty()) return;
  if (options.slices) add_slices(use, op);
  if (overlaps) add_overlaps(use, options.overlap_by, op);
}

void note_unknown_overlap_types(std::span<const Operator> operators, const LoadOptions& options,
                                std::string_view source) {
  if (options.overlap_ops.empty()) return;
  std::vector<std::string> known{std::string(pointwise_convolutions),
                                 std::string(plain_convolutions)};
  for (const auto& [name, kind] : access_kinds) {
    if (may_write_in_order(kind)) known.emplace_back(name);
  }
  std::set<std::string_view> in_model;
  for (const Operator& op : operators) in_model.insert(op.type);
  known.insert(known.end(), in_model.begin(), in_model.end());
  for (const std::string& type : options.overlap_ops) {
    if (names_type(known, type)) continue;
    const std::vector<std::string_view> types(in_model.begin(), in_model.end());
    const std::string note =
        fmt::format("no operator has the type {} that {} names; the model's types are {}",
                    quote(type), mention(OptionId::overlap_ops), listed(types));
    send_note(options, diagnose({source}, note, Code::unused_option));
  }
}

}  // namespace memplan
