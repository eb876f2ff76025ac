#include "import/graph_file/reader.hpp"

#include <fmt/core.h>

#include <array>

#include "base/document_node.hpp"
#include "base/dtype.hpp"
#include "base/files.hpp"
#include "base/name_index.hpp"
#include "base/numbers.hpp"
#include "import/dim_binder.hpp"
#include "import/in_place_ops.hpp"
#include "import/shape_overrides.hpp"
#include "import/tie_patterns.hpp"
#include "model/spellings.hpp"
#include "symbolic/domain.hpp"

namespace memplan {
namespace {

constexpr std::uint64_t graph_format_version = 1;

constexpr auto graph_keys = std::to_array<std::string_view>(
    {"name", "version", "dims", "inputs", "outputs", "tensors", "ops", "ties", "cost_basis"});
constexpr auto tensor_keys = std::to_array<std::string_view>(
    {"bytes", "shape", "dtype", "kind", "align", "offset", "view_of", "view_offset", "memory"});
constexpr auto operator_keys = std::to_array<std::string_view>(
    {"name", "type", "in", "out", "updates", "inplace", "after", "workspace", "stream", "cost",
     "recompute", "slices", "overlap", "module"});

/// Turns the names of tensors, or of operators, into ids.
template <class Id>
class Directory {
 public:
  Directory(std::vector<std::string_view> names, std::string_view noun, std::string_view section)
      : names_(std::move(names)), index_(names_.size()), noun_(noun), section_(section) {
    for (std::size_t i = 0; i < names_.size(); ++i) index_.add(names_[i], i);
  }

  [[nodiscard]] Id id_of(std::string_view name, const Node& place) const {
    if (const auto found = index_.find(name)) return id_at<Id>(*found);
    const auto match = nearest(name, names_);
    place.fail(fmt::format("there is no {} {}; {}declare it under '{}'", noun_, quote(name),
                           match ? fmt::format("write {}, or ", quote(*match)) : "", section_));
  }

  [[nodiscard]] Id id_of(const Node& name) const { return id_of(name.text(), name); }

  [[nodiscard]] std::vector<Id> ids_of(const std::vector<Node>& names) const {
    std::vector<Id> ids;
    ids.reserve(names.size());
    for (const Node& name : names) ids.push_back(id_of(name));
    return ids;
  }

 private:
  std::vector<std::string_view> names_;
  NameIndex index_;
  std::string_view noun_;
  std::string_view section_;
};

SymInt dense_size(const Node& node, const shapes::Shape& extents, std::string_view dtype) {
  try {
    return shapes::dense_size(extents, find_dtype(dtype).bits);
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

std::string_view dtype_of(const Record& record) {
  return record.has_key("dtype") ? record["dtype"].text() : "f32";
}

SymInt overridden_size(const Node& node, const shapes::Shape& extents, std::string_view dtype) {
  if (!dtype.empty()) return dense_size(node, extents, dtype);
  if (node.kind() == NodeKind::scalar || Record(node).has_key("bytes")) {
    node.fail(fmt::format("it has no type for {} to use; give one after the shape, as in 2x3:f16",
                          mention(OptionId::shapes)));
  }
  return dense_size(node, extents, dtype_of(Record(node)));
}

SymInt read_extent(const Node& node, std::string_view tensor, DimBinder& dims) {
  if (is_number_like(node.text())) return node.count();
  const std::optional<SymInt> extent = dims.extent_of(node.text(), tensor, node.line());
  if (extent && *extent >= 0) return *extent;
  node.fail(fmt::format("{} is not a whole number that is 0 or more; correct it, or its dimensions",
                        quote(node.text())));
}

/// It fills in `written` if the file gives a shape.
SymInt read_size(std::string_view name, const Node& node, DimBinder& dims,
                 ShapeOverrides& overrides, TensorShape& written) {
  if (const TensorShape* given = overrides.find(name)) {
    return overridden_size(node, overrides.extents_of(name, *given), given->dtype);
  }
  if (node.kind() == NodeKind::scalar) return node.bytes();
  const Record record(node);
  const auto shape = record.find("shape");
  if (!shape) {
    if (!record.find("bytes")) node.fail("it has no size; give it 'bytes' or 'shape'");
    if (record.find("dtype")) node.fail("'dtype' needs a 'shape'; 'bytes' is the whole size");
    return record["bytes"].bytes();
  }
  if (record.find("bytes")) node.fail("it has both 'bytes' and 'shape'; keep one");
  if (shape->kind() != NodeKind::list) shape->fail("expected a list such as [batch, 3, 224, 224]");

  shapes::Shape extents;
  for (const Node& extent : shape->items()) {
    if (!is_number_like(extent.text())) written.named_extents[extents.size()] = extent.text();
    extents.push_back(read_extent(extent, name, dims));
  }
  const SymInt size = dense_size(node, extents, dtype_of(record));
  written.extents = shapes::hints_of(extents);
  written.dtype = find_dtype(dtype_of(record)).name;
  return size;
}

/// All but its size.
Tensor read_tensor(std::string_view name, const Node& node, const Directory<TensorId>& tensors) {
  Tensor tensor{.name = std::string(name), .line = node.line()};
  if (node.kind() == NodeKind::scalar) return tensor;
  if (node.kind() == NodeKind::list) node.fail("expected bytes or a map; write {shape: [...]}");
  const Record record(node);
  record.allow_only(tensor_keys);
  if (const auto kind = record.find("kind")) tensor.kind = kind->choice<TensorKind>();
  if (const auto alignment = record.find("align")) tensor.alignment = alignment->bytes();
  if (const auto offset = record.find("offset")) tensor.offset = offset->bytes();
  if (const auto base = record.find("view_of")) tensor.view_of = tensors.id_of(*base);
  if (tensor.view_of && record.find("align")) {
    node.fail("a view takes no 'align'; put it on its base");
  }
  if (const auto offset = record.find("view_offset")) tensor.view_offset = offset->bytes();
  for (const Node& memory : record.items("memory")) tensor.memories.emplace_back(memory.text());
  return tensor;
}

Operator read_operator(std::string_view name, const Node& item, const Directory<TensorId>& tensors,
                       const Directory<OperatorId>& operators) {
  const Record record(item.owned_by({"operator", name}));
  record.allow_only(operator_keys);
  Operator op{.name = std::string(name),
              .type = record.text("type"),
              .inputs = tensors.ids_of(record.items("in")),
              .outputs = tensors.ids_of(record.items("out")),
              .updates = tensors.ids_of(record.items("updates")),
              .after = operators.ids_of(record.items("after")),
              .line = item.line()};
  for (const Node& permission : record.members("inplace")) {
    const TensorId output = tensors.id_of(permission.key(), permission);
    for (const TensorId input : tensors.ids_of(permission.items())) {
      op.in_place.push_back({output, input});
    }
  }
  for (const Node& whole : record.members("slices")) {
    for (const Node& part : whole.members()) {
      op.slices.push_back(
          {tensors.id_of(whole.key(), whole), tensors.id_of(part.key(), part), part.bytes()});
    }
  }
  for (const Node& output : record.members("overlap")) {
    for (const Node& input : output.members()) {
      op.overlaps.push_back(
          {tensors.id_of(output.key(), output), tensors.id_of(input.key(), input), input.bytes()});
    }
  }
  if (const auto workspace = record.find("workspace")) op.workspace = workspace->bytes();
  if (const auto stream = record.find("stream")) op.stream = stream->small_count();
  if (const auto module = record.find("module")) op.module = module->text();
  if (const auto cost = record.find("cost")) op.cost = cost->amount();
  if (const auto recompute = record.find("recompute")) op.may_recompute = recompute->truth();
  return op;
}

std::string_view operator_name(const Node& item) {
  const Record record(item);
  // A misspelt key explains more than the missing name does.
  if (!record.has_key("name")) record.allow_only(operator_keys);
  return record["name"].text();
}

/// Such an output may outgrow the input that it is written over.
bool is_tied(InPlace pair, const LoadOptions& options, const detail::GraphData& graph) {
  const std::string& input = graph.tensors[index_of(pair.input)].name;
  const auto is_this = [&](const Tie& tie) {
    return tie.output == pair.output && tie.input == input;
  };
  return std::ranges::any_of(graph.ties, is_this) ||
         is_tied_by(options.ties, graph.tensors[index_of(pair.output)].name, input);
}

/// The graph's rules see each size at one point. Comparing the sizes here makes that point stand
/// for its whole region, so a view that passes the end of its base anywhere is found.
void compare_sizes(std::span<const SymInt> sizes, const LoadOptions& options,
                   detail::GraphData& graph) {
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Tensor& tensor = graph.tensors[i];
    if (!tensor.view_of) continue;
    static_cast<void>(sizes[i] <= sizes[index_of(*tensor.view_of)] - tensor.view_offset);
  }
  for (Operator& op : graph.operators) {
    for (const auto& [whole, part, offset] : op.slices) {
      static_cast<void>(sizes[index_of(part)] <= sizes[index_of(whole)] - offset);
      // Nor may it reach the next part of the same whole.
      for (const Slice& other : op.slices) {
        if (other.whole == whole && other.offset >= offset)
          static_cast<void>(sizes[index_of(part)] <= other.offset - offset);
      }
    }
    std::erase_if(op.in_place, [&](InPlace pair) {
      return !is_tied(pair, options, graph) &&
             sizes[index_of(pair.output)] > sizes[index_of(pair.input)];
    });
  }
}

void drop_model_options(std::string_view source, Binding& binding) {
  const auto drop = [&](OptionId option, std::string_view key) {
    binding.drop(
        option, {}, {source},
        fmt::format("{} is for a model; a graph file gives its operators the key '{}', so drop it, "
                    "or give it when you convert the model",
                    mention(option), key));
  };
  if (binding.options.slices) drop(OptionId::slices, "slices");
  if (!binding.options.overlap_ops.empty()) drop(OptionId::overlap_ops, "overlap");
}

void check_top_level(const Node& root, const Record& record) {
  if (record.has_key("format")) root.fail("this is a plan, not a graph; give the graph's file");
  if (const auto version = record.find("version")) {
    if (version->count() != graph_format_version) {
      version->fail(fmt::format("this release reads graphs of version {}, not {}; upgrade memplan",
                                graph_format_version, version->count()));
    }
  }
  record.allow_only(graph_keys);
}

}  // namespace

detail::GraphData read_graph_file(const Document& document, Binding& binding) {
  const LoadOptions& options = binding.options;
  const Node root(document);
  if (root.kind() != NodeKind::map) {
    root.fail("this is not a graph, which is a map with the keys 'tensors' and 'ops'");
  }
  const Record record(root);
  check_top_level(root, record);
  drop_model_options(document.source(), binding);

  SymDims defaults = symbolic::as_symbolic(binding.planned_dims);
  for (const Node& dim : record.members("dims")) defaults.emplace(dim.key(), dim.count());
  DimBinder dims(document.source(), std::move(defaults), binding);

  const std::vector<Node> tensor_nodes = record["tensors"].members();
  std::vector<std::string_view> tensor_names;
  tensor_names.reserve(tensor_nodes.size());
  for (const Node& node : tensor_nodes) tensor_names.push_back(node.key());
  const Directory<TensorId> tensors(std::move(tensor_names), "tensor", "tensors");

  const std::vector<Node> operator_nodes = record["ops"].items();
  std::vector<std::string_view> operator_names;
  operator_names.reserve(operator_nodes.size());
  for (const Node& node : operator_nodes) operator_names.push_back(operator_name(node));
  const Directory<OperatorId> operators(operator_names, "operator", "ops");

  detail::GraphData graph{
      .name = record.find("name") ? record.text("name") : bare_name(document.source()),
      .source = document.source()};
  ShapeOverrides overrides(document.source(), binding);
  std::vector<SymInt> sizes;
  for (const Node& member : tensor_nodes) {
    const Node node = member.owned_by({"tensor", member.key()});
    graph.tensors.push_back(read_tensor(member.key(), node, tensors));
    TensorShape shape;
    sizes.push_back(read_size(member.key(), node, dims, overrides, shape));
    // A file that gives only bytes pays nothing for shapes.
    if (!shape.dtype.empty()) {
      graph.origin.shapes.resize(tensor_nodes.size());
      graph.origin.shapes[graph.tensors.size() - 1] = std::move(shape);
    }
    graph.tensors.back().bytes = static_cast<Bytes>(sizes.back().hint());
    graph.set_size(formula_text(sizes.back()));
  }
  for (std::size_t i = 0; i < operator_nodes.size(); ++i) {
    graph.operators.push_back(
        read_operator(operator_names[i], operator_nodes[i], tensors, operators));
  }
  if (options.in_place_ops && !names_type(*options.in_place_ops, default_types)) {
    for (Operator& op : graph.operators) {
      if (!names_type(*options.in_place_ops, op.type)) op.in_place.clear();
    }
  }
  graph.inputs = tensors.ids_of(record.items("inputs"));
  graph.outputs = tensors.ids_of(record.items("outputs"));
  for (const Node& tie : record.members("ties")) {
    graph.ties.push_back({tensors.id_of(tie.key(), tie), std::string(tie.text())});
  }
  if (const auto basis = record.find("cost_basis")) graph.cost_basis = basis->choice<CostBasis>();
  overrides.finish(binding);
  graph.dims = constant_dims(dims.finish(binding));
  if (!graph.sizes.empty()) compare_sizes(sizes, options, graph);
  return graph;
}

}  // namespace memplan
