// A graph as a Protocol Buffers message. A field's number is its place in its type's list below,
// so those lists may only grow, and only at their ends.

#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <tuple>

#include "memplan/convert.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

constexpr std::string_view graph_magic = "memplan graph 1\n";
constexpr int deepest_message = 512;

auto fields(Tensor& of) {
  return std::tie(of.name, of.bytes, of.kind, of.alignment, of.offset, of.view_of, of.view_offset,
                  of.line, of.is_view_optional, of.memories);
}
auto fields(InPlace& of) { return std::tie(of.output, of.input); }
auto fields(Slice& of) { return std::tie(of.whole, of.part, of.offset); }
auto fields(Overlap& of) { return std::tie(of.output, of.input, of.lead); }
auto fields(Operator& of) {
  return std::tie(of.name, of.type, of.inputs, of.outputs, of.updates, of.in_place, of.after,
                  of.workspace, of.stream, of.line, of.cost, of.may_recompute, of.slices,
                  of.overlaps, of.module);
}
auto fields(Body::DirectOutput& of) { return std::tie(of.name, of.bytes, of.outer_name); }
auto fields(Tie& of) { return std::tie(of.output, of.input); }
auto fields(Body& of) { return std::tie(of.op, of.graph, of.direct_outputs); }
auto fields(TensorShape& of) { return std::tie(of.extents, of.dtype, of.named_extents); }
auto fields(DimRange& of) { return std::tie(of.least, of.most); }
auto fields(DimDomain& of) { return std::tie(of.ranges, of.derived, of.where); }
auto fields(PlanningDefaults& of) { return std::tie(of.alignment, of.aliasing, of.input_policy); }
auto fields(LoadRecord& of) {
  return std::tie(of.shapes, of.external, of.in_place_ops, of.signature, of.ties, of.dynamic,
                  of.slices, of.overlap_ops, of.overlap_by);
}
auto fields(Origin& of) {
  return std::tie(of.node_count, of.node_indices, of.shapes, of.dynamic, of.is_revised,
                  of.withheld_types, of.roots, of.bounded, of.unrepeatable);
}
auto fields(detail::GraphData& of) {
  return std::tie(of.name, of.source, of.dims, of.tensors, of.operators, of.inputs, of.outputs,
                  of.bodies, of.state_owner, of.defaults, of.loaded_with, of.origin, of.domain,
                  of.sizes, of.ties, of.cost_basis);
}
template <class Key, class Value>
auto fields(std::pair<Key, Value>& of) {
  return std::tie(of.first, of.second);
}

template <class Value>
concept Number = std::is_integral_v<Value> || std::is_enum_v<Value>;
template <class Value>
concept Optional = requires(Value value) { value.has_value(); };

/// Each field takes the next number. An optional is a message of its own, to tell an empty list
/// from none.
template <class Value>
void put_field(protozero::pbf_writer& out, std::uint32_t number, const Value& value);

template <class Fields>
std::string message_bytes(const Fields& all) {
  std::string bytes;
  protozero::pbf_writer out(bytes);
  std::uint32_t number = 0;
  std::apply([&](const auto&... field) { (put_field(out, ++number, field), ...); }, all);
  return bytes;
}

template <class Value>
void put_field(protozero::pbf_writer& out, std::uint32_t number, const Value& value) {
  if constexpr (Number<Value>) {
    out.add_uint64(number, static_cast<std::uint64_t>(value));
  } else if constexpr (std::same_as<Value, double>) {
    out.add_double(number, value);
  } else if constexpr (std::same_as<Value, std::string>) {
    out.add_bytes(number, value);
  } else if constexpr (std::same_as<Value, Graph>) {
    put_field(out, number, detail::GraphData::of(value));
  } else if constexpr (Optional<Value>) {
    if (value) out.add_message(number, message_bytes(std::tie(*value)));
  } else if constexpr (std::ranges::range<Value>) {
    for (const auto& item : value) put_field(out, number, item);
  } else {
    // The lists serve reading too, so they take what they will not change here.
    out.add_message(number, message_bytes(fields(const_cast<Value&>(value))));
  }
}

[[noreturn]] void fail_damaged_graph() {
  throw Error("these are not the bytes of a serialized graph; serialize it again");
}

/// The rest of the library indexes by these without looking.
void check_origin(const detail::GraphData& graph) {
  const Origin& origin = graph.origin;
  const auto is_node = [&](std::uint32_t index) { return index < origin.node_count; };
  const auto is_operator = [&](OperatorId id) {
    return static_cast<std::size_t>(id) < graph.operators.size();
  };
  const bool is_whole =
      origin.node_indices.size() == (origin.node_count == 0 ? 0 : graph.operators.size()) &&
      (origin.shapes.empty() || origin.shapes.size() == graph.tensors.size()) &&
      graph.sizes.size() <= graph.tensors.size() &&
      std::ranges::all_of(origin.node_indices, is_node) &&
      std::ranges::all_of(origin.unrepeatable, is_operator) &&
      std::ranges::all_of(graph.bodies, is_operator, &Body::op);
  if (!is_whole) fail_damaged_graph();
}

template <Number Value>
constexpr Value greatest_value = static_cast<Value>(~std::uint64_t{0});
template <>
constexpr auto greatest_value<TensorKind> = TensorKind::external;
template <>
constexpr auto greatest_value<Aliasing> = Aliasing::none;
template <>
constexpr auto greatest_value<InputPolicy> = InputPolicy::reuse;
template <>
constexpr auto greatest_value<DynamicPolicy> = DynamicPolicy::refuse;
template <>
constexpr auto greatest_value<OverlapUnit> = OverlapUnit::pixel;
template <>
constexpr auto greatest_value<CostBasis> = CostBasis::operations;

template <class Value>
void take_field(protozero::pbf_reader& in, Value& value, int depth);

template <class Fields>
void take_message(protozero::pbf_reader in, const Fields& all, int depth) {
  if (depth > deepest_message) fail_damaged_graph();
  while (in.next()) {
    if (in.tag() > std::tuple_size_v<Fields>) {
      throw Error("this graph was serialized by a later release; upgrade memplan");
    }
    const std::uint32_t wanted = in.tag();
    std::uint32_t number = 0;
    std::apply(
        [&](auto&... field) {
          ((++number == wanted ? take_field(in, field, depth + 1) : void()), ...);
        },
        all);
  }
}

template <class Item>
Item blank() {
  if constexpr (std::same_as<Item, Body>) {
    return {.graph = GraphBuilder().build()};
  } else {
    return {};
  }
}

template <class Value>
void take_field(protozero::pbf_reader& in, Value& value, int depth) {
  const auto require = [&](protozero::pbf_wire_type type) {
    if (in.wire_type() != type) fail_damaged_graph();
  };
  if constexpr (Number<Value>) {
    require(protozero::pbf_wire_type::varint);
    const std::uint64_t number = in.get_uint64();
    if (number > static_cast<std::uint64_t>(greatest_value<Value>)) fail_damaged_graph();
    value = static_cast<Value>(number);
  } else if constexpr (std::same_as<Value, double>) {
    require(protozero::pbf_wire_type::fixed64);
    value = in.get_double();
  } else if constexpr (requires { typename Value::mapped_type; }) {
    std::pair<typename Value::key_type, typename Value::mapped_type> entry;
    take_field(in, entry, depth);
    value.insert(std::move(entry));
  } else if constexpr (std::ranges::range<Value> && !std::same_as<Value, std::string>) {
    auto item = blank<typename Value::value_type>();
    take_field(in, item, depth);
    value.insert(value.end(), std::move(item));
  } else {
    require(protozero::pbf_wire_type::length_delimited);
    if constexpr (std::same_as<Value, std::string>) {
      value = in.get_bytes();
    } else if constexpr (std::same_as<Value, Graph>) {
      detail::GraphData data;
      take_message(in.get_message(), fields(data), depth);
      check_origin(data);
      value = std::move(data).into_graph();
    } else if constexpr (Optional<Value>) {
      take_message(in.get_message(), std::tie(value.emplace()), depth);
    } else {
      take_message(in.get_message(), fields(value), depth);
    }
  }
}

}  // namespace

std::string serialize_graph(const Graph& graph) {
  return std::string(graph_magic) + message_bytes(std::tie(graph));
}

Graph deserialize_graph(std::string_view bytes) {
  if (!bytes.starts_with(graph_magic) || bytes == graph_magic) fail_damaged_graph();
  bytes.remove_prefix(graph_magic.size());
  Graph graph = GraphBuilder().build();
  try {
    take_message({bytes.data(), bytes.size()}, std::tie(graph), 0);
  } catch (const protozero::exception&) {
    fail_damaged_graph();
  }
  return graph;
}

}  // namespace memplan
