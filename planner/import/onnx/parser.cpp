// The field numbers are those of onnx.proto.

#include "import/onnx/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "import/onnx/captures.hpp"
#include "import/onnx/tensor_reader.hpp"

namespace memplan::onnx {
namespace {

std::size_t count_field(Message message, std::uint32_t number) {
  std::size_t count = 0;
  for (; message.next(number); message.skip()) ++count;
  return count;
}

std::string_view read_domain(Message& message) {
  const std::string_view domain = read_bytes(message);
  return domain == "ai.onnx" ? std::string_view() : domain;
}

void read_opset(Message message, Opsets& opsets) {
  std::string_view domain;
  std::int64_t version = 0;
  while (message.next()) {
    if (message.tag_and_type() == bytes_field(1)) {
      domain = read_domain(message);
    } else if (message.tag_and_type() == varint_field(2)) {
      version = message.get_int64();
    } else {
      message.skip();
    }
  }
  opsets[domain] = std::max(opsets[domain], version);
}

Extent read_extent(Message message) {
  Extent extent;
  while (message.next()) {
    if (message.tag_and_type() == varint_field(1)) {
      // Some exporters write -1 for an extent that is not fixed.
      if (const std::int64_t value = message.get_int64(); value >= 0) extent.value = value;
    } else if (message.tag_and_type() == bytes_field(2)) {
      extent.symbol = read_bytes(message);
    } else {
      message.skip();
    }
  }
  return extent;
}

void read_tensor_type(Message message, Declaration& declaration) {
  while (message.next()) {
    if (message.tag_and_type() == varint_field(1)) {
      declaration.dtype = shapes::dtype_numbered(message.get_int64());
    } else if (message.tag_and_type() == bytes_field(2)) {
      std::vector<Extent>& extents = declaration.shape.emplace();
      Message shape = message.get_message();
      while (shape.next(1, protozero::pbf_wire_type::length_delimited)) {
        extents.push_back(read_extent(shape.get_message()));
        check_rank(extents.size());
      }
    } else {
      message.skip();
    }
  }
}

shapes::Dtype read_type_of_values(Message map) {
  Declaration values;
  if (map.next(2, protozero::pbf_wire_type::length_delimited)) {
    Message type = map.get_message();
    if (type.next(1, protozero::pbf_wire_type::length_delimited)) {
      read_tensor_type(type.get_message(), values);
    }
  }
  return values.dtype;
}

void read_type(Message message, Declaration& declaration) {
  constexpr std::uint32_t denotation = 6;
  while (message.next()) {
    if (message.tag_and_type() == bytes_field(1)) {
      read_tensor_type(message.get_message(), declaration);
      continue;
    }
    if (message.tag() != denotation) declaration.is_tensor = false;
    if (message.tag_and_type() == bytes_field(5)) {
      declaration.dtype = read_type_of_values(message.get_message());
    } else {
      message.skip();
    }
  }
}

Declaration read_declaration(Message message) {
  Declaration declaration;
  while (message.next()) {
    if (message.tag_and_type() == bytes_field(1)) {
      declaration.name = read_bytes(message);
    } else if (message.tag_and_type() == bytes_field(2)) {
      read_type(message.get_message(), declaration);
    } else {
      message.skip();
    }
  }
  return declaration;
}

/// PyTorch's exporter lists the modules around a node and then the node, as in
/// "['', 'fc', 'fc.inner', 'linear_1']".
void read_node_metadata(Message entry, Node& node) {
  constexpr auto text = protozero::pbf_wire_type::length_delimited;
  if (!entry.next(1, text) || read_bytes(entry) != "pkg.torch.onnx.name_scopes") return;
  if (!entry.next(2, text)) return;
  const std::vector<std::string_view> scopes = words_of(read_bytes(entry), "[]', ");
  if (scopes.size() > 1) node.module = scopes[scopes.size() - 2];
}

/// Two bytes of a file can stand for a hundred times as many in memory.
struct Quota {
  std::size_t limit = 0;
  std::string_view what;
  std::size_t used = 0;

  void take_one() {
    if (++used <= limit) return;
    throw PastLimit(fmt::format("the model passes the limit of {} {}", limit, what));
  }
};

class Parser {
 public:
  Parser(const MappedFile& file, const std::filesystem::path& path)
      : tensors_(file, path.parent_path()) {}

  Model read_model(Message message) {
    Model model;
    bool has_graph = false;
    while (message.next()) {
      switch (message.tag_and_type()) {
        case bytes_field(7):
          model.graph = read_graph(message.get_message(), 0);
          has_graph = true;
          break;
        case bytes_field(8):
          read_opset(message.get_message(), model.opsets);
          break;
        case bytes_field(25):
          model.functions.push_back(read_function(message.get_message()));
          break;
        default:
          message.skip();
      }
    }
    shapes::require(has_graph, "it holds no graph");
    shapes::require(!model.opsets.empty(), "it names no opset");
    return model;
  }

 private:
  Graph read_graph(Message message, std::size_t depth) {
    if (depth > max_body_depth) {
      throw PastLimit(fmt::format("subgraphs nest deeper than the limit of {}", max_body_depth));
    }
    parts_.take_one();
    Graph graph;
    // Counting visits every weight's header, so is left out where there are many weights.
    constexpr std::size_t most_bytes_to_count = std::size_t{16} << 20U;
    if (message.length() <= most_bytes_to_count) {
      graph.nodes.reserve(std::min(count_field(message, 1), max_model_nodes));
    }
    while (message.next()) {
      if (message.tag_and_type() != bytes_field(1)) parts_.take_one();
      switch (message.tag_and_type()) {
        case bytes_field(1):
          graph.nodes.push_back(read_node(message.get_message(), depth));
          break;
        case bytes_field(5):
          graph.initializers.push_back(tensors_.read(message.get_message()));
          break;
        case bytes_field(15):
          graph.initializers.push_back(tensors_.read_sparse(message.get_message()));
          break;
        case bytes_field(11):
          graph.inputs.push_back(read_declaration(message.get_message()));
          break;
        case bytes_field(12):
          graph.outputs.push_back(read_declaration(message.get_message()));
          break;
        case bytes_field(13):
          graph.intermediates.push_back(read_declaration(message.get_message()));
          break;
        default:
          message.skip();
      }
    }
    return graph;
  }

  Node read_node(Message message, std::size_t depth) {
    constexpr std::size_t usual_input_count = 3;
    nodes_.take_one();
    Node node;
    while (message.next()) {
      switch (message.tag_and_type()) {
        case bytes_field(1):
          if (node.inputs.empty()) node.inputs.reserve(usual_input_count);
          node.inputs.push_back(read_bytes(message));
          break;
        case bytes_field(2):
          node.outputs.push_back(read_bytes(message));
          break;
        case bytes_field(3):
          node.name = read_bytes(message);
          break;
        case bytes_field(4):
          node.type = read_bytes(message);
          break;
        case bytes_field(5):
          read_attribute(message.get_message(), depth, node);
          break;
        case bytes_field(7):
          node.domain = read_domain(message);
          break;
        case bytes_field(8):
          node.overload = read_bytes(message);
          break;
        case bytes_field(9):
          read_node_metadata(message.get_message(), node);
          break;
        default:
          message.skip();
      }
    }
    find_captures(node);
    return node;
  }

  void read_attribute(Message message, std::size_t depth, Node& node) {
    parts_.take_one();
    shapes::Attribute attribute;
    std::string_view reference;
    std::vector<Graph> graphs;
    std::int64_t type = 0;
    while (message.next()) {
      switch (message.tag_and_type()) {
        case bytes_field(1):
          attribute.name = read_bytes(message);
          break;
        case bytes_field(6):
        case bytes_field(11):
          graphs.push_back(read_graph(message.get_message(), depth + 1));
          break;
        case varint_field(20):
          type = message.get_int64();
          break;
        case bytes_field(21):
          reference = read_bytes(message);
          break;
        default:
          read_attribute_value(message, attribute);
      }
    }
    // A writer that follows proto3 leaves out a single value that is zero or empty.
    if (type == 1 && attribute.reals.empty()) attribute.reals = {0};
    if (type == 2 && attribute.ints.empty()) attribute.ints = {0};
    if (type == 3 && attribute.strings.empty()) attribute.strings = {""};

    for (Graph& graph : graphs) node.subgraphs.push_back({attribute.name, std::move(graph)});
    if (reference.empty()) {
      node.attributes.push_back(std::move(attribute));
    } else {
      node.references.push_back({attribute.name, reference});
    }
  }

  void read_attribute_value(Message& message, shapes::Attribute& attribute) {
    switch (message.tag_and_type()) {
      case float_field(2):
      case float_field(7):
      case bytes_field(7):
        append_floats(message, attribute.reals);
        break;
      case varint_field(3):
      case varint_field(8):
      case bytes_field(8):
        append_ints(message, attribute.ints);
        break;
      case bytes_field(4):
      case bytes_field(9):
        attribute.strings.push_back(read_bytes(message));
        break;
      case bytes_field(5):
        attribute.tensor =
            std::make_shared<shapes::Value>(tensors_.read(message.get_message()).value);
        break;
      case bytes_field(22):
        attribute.tensor =
            std::make_shared<shapes::Value>(tensors_.read_sparse(message.get_message()).value);
        break;
      default:
        message.skip();
    }
  }

  Function read_function(Message message) {
    parts_.take_one();
    Function function;
    Node defaults;
    while (message.next()) {
      switch (message.tag_and_type()) {
        case bytes_field(1):
          function.name = read_bytes(message);
          break;
        case bytes_field(4):
          function.graph.inputs.push_back({.name = read_bytes(message)});
          break;
        case bytes_field(5):
          function.graph.outputs.push_back({.name = read_bytes(message)});
          break;
        case bytes_field(7):
          function.graph.nodes.push_back(read_node(message.get_message(), 0));
          break;
        case bytes_field(9):
          read_opset(message.get_message(), function.opsets);
          break;
        case bytes_field(10):
          function.domain = read_domain(message);
          break;
        case bytes_field(11):
          read_attribute(message.get_message(), 0, defaults);
          break;
        case bytes_field(13):
          function.overload = read_bytes(message);
          break;
        default:
          // Its `value_info` too: that describes one call at best.
          message.skip();
      }
    }
    function.default_attributes = std::move(defaults.attributes);
    function.default_graphs = std::move(defaults.subgraphs);
    return function;
  }

  TensorReader tensors_;
  Quota nodes_{max_model_nodes, "nodes"};
  Quota parts_{max_onnx_parts, "attributes, weights, declarations and subgraphs"};
};

}  // namespace

Model parse_model(const MappedFile& file, const std::filesystem::path& path) {
  std::string cause;
  try {
    return Parser(file, path).read_model(Message(file.bytes().data(), file.bytes().size()));
  } catch (const protozero::end_of_buffer_exception&) {
    cause = "it is truncated or corrupt, as a field runs past its end";
  } catch (const protozero::exception&) {
    cause = "it is corrupt, or in another format";
  } catch (const PastLimit& error) {
    fail_at({path.string()}, fmt::format("{}; export a smaller one", error.what()));
  } catch (const Error& error) {
    cause = fmt::format("{}, so it may be truncated or corrupt", error.what());
  }
  fail_at({path.string()},
          fmt::format("cannot read this as an ONNX model: {}; download or export it again", cause));
}

}  // namespace memplan::onnx
