#include "import/tflite/tensor_lists.hpp"

#include <algorithm>

namespace memplan::tflite {
namespace {

using namespace std::string_view_literals;
using shapes::Shape;
using shapes::Value;

/// What holds of a list in every run.
struct List {
  SymInt length = open_extent;
  /// Until something is stored, `item` says nothing.
  bool has_items = false;
  /// Empty unless all that may have been stored have this shape.
  std::optional<Shape> item;

  bool operator==(const List&) const = default;

  void store(const std::optional<Shape>& shape) {
    item = !has_items || item == shape ? shape : std::nullopt;
    has_items = true;
  }
};

// A `Value` carries a list as its members: one with the length for its shape, then any item.

std::optional<List> list_in(const Value* value) {
  if (value == nullptr || !value->members) return std::nullopt;
  const std::vector<Value>& members = *value->members;
  List list{.length = members.front().shape.value_or(Shape{open_extent}).front()};
  if (members.size() > 1) list.store(members.back().shape);
  return list;
}

void set_list(Value& value, const std::optional<List>& list) {
  value.members = nullptr;
  if (!list) return;
  std::vector<Value> members{{.shape = Shape{list->length}}};
  if (list->has_items) members.push_back({.shape = list->item});
  value.members = std::make_shared<const std::vector<Value>>(std::move(members));
}

std::optional<Shape> exact_shape(const Value* value) {
  return value == nullptr || value->is_bound ? std::nullopt : value->shape;
}

/// An `element_shape` input, if it leaves nothing open. Items that were never stored are zeros of
/// that shape.
std::optional<Shape> declared_item(const Value* input) {
  if (input == nullptr || !input->cells) return std::nullopt;
  const bool is_open = std::ranges::any_of(*input->cells, [](auto extent) { return extent < 0; });
  return is_open ? std::nullopt : std::optional(*input->cells);
}

/// The options hold TensorFlow's own record of the node. Older ones lack this attribute.
bool may_lengthen(const Operator& set_item) {
  constexpr auto attribute = "resize_if_index_out_of_bounds"sv;
  constexpr auto encoded_false = "\x12\x02\x28\x00"sv;
  constexpr std::size_t longest_options = 16384;
  const std::string_view options = set_item.custom_options;
  if (options.size() > longest_options) return true;
  const std::size_t at = options.find(attribute);
  return at != std::string_view::npos &&
         !options.substr(at + attribute.size()).starts_with(encoded_false);
}

List reserved(const Operands& in) {
  List list;
  const Value* length = in.find(1);
  if (length != nullptr && length->cells && length->cells->size() == 1) {
    list.length = std::max<SymInt>(length->cells->front(), open_extent);
  }
  if (const auto item = declared_item(in.find(0))) list.store(item);
  return list;
}

std::optional<List> unstacked(const Operands& in) {
  const std::optional<Shape> whole = exact_shape(in.find(0));
  if (!whole || whole->empty()) return std::nullopt;
  return List{whole->front(), true, Shape(whole->begin() + 1, whole->end())};
}

std::optional<List> with_item_set(const Operands& in) {
  std::optional<List> list = list_in(in.find(0));
  if (!list) return std::nullopt;
  list->store(exact_shape(in.find(2)));
  if (may_lengthen(in.op)) list->length = open_extent;
  return list;
}

}  // namespace

void follow_list(const Operands& in, Value& output) {
  if (!in.op.builtin.empty()) return;
  if (in.op.custom_name == "FlexTensorListReserve") set_list(output, reserved(in));
  if (in.op.custom_name == "FlexTensorListFromTensor") set_list(output, unstacked(in));
  if (in.op.custom_name == "FlexTensorListSetItem") set_list(output, with_item_set(in));
}

bool takes_from_list(const Operator& op) {
  return op.builtin.empty() &&
         (op.custom_name == "FlexTensorListStack" || op.custom_name == "FlexTensorListGetItem");
}

Shape shape_from_list(const Operands& in) {
  const std::optional<List> list = list_in(in.find(0));
  if (!list) throw Unknown();
  const bool takes_all = in.op.custom_name == "FlexTensorListStack";
  std::optional<Shape> shape =
      list->has_items ? list->item : declared_item(in.find(takes_all ? 1 : 2));
  if (!shape) throw Unknown();
  if (takes_all) shape->insert(shape->begin(), list->length);
  return *shape;
}

bool widen_list(Value& carried, const Value& next) {
  const std::optional<List> before = list_in(&carried);
  if (!before) return false;
  std::optional<List> after = list_in(&next);
  if (after && after->length != before->length) after->length = open_extent;
  if (after && before->has_items) after->store(before->item);
  set_list(carried, after);
  return after != before;
}

}  // namespace memplan::tflite
