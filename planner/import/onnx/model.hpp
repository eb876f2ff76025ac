#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "import/shapes/call.hpp"

// The parts of an ONNX file that decide sizes. Names point into the file's bytes.
namespace memplan::onnx {

/// A number, a symbol, or neither.
struct Extent {
  std::optional<std::int64_t> value;
  std::string_view symbol;
};

/// What the file records about a tensor.
struct Declaration {
  std::string_view name;
  /// False for a sequence, map or optional.
  bool is_tensor = true;
  /// Of a map, that of its values.
  shapes::Dtype dtype = shapes::Dtype::undefined;
  std::optional<std::vector<Extent>> shape;
};

struct Initializer {
  /// A copy, so that reading it does not map the weights around it again.
  std::string name;
  shapes::Value value;
};

struct Function;
struct Subgraph;

/// In a function: an attribute that takes its value from the caller's attribute `source`.
struct AttributeReference {
  std::string_view name;
  std::string_view source;
};

struct Node {
  std::string_view name;
  std::string_view type;
  /// Empty for the standard one.
  std::string_view domain;
  std::string_view overload;
  /// The path of the PyTorch module that it came from, if its exporter says.
  std::string_view module;
  /// An omitted input or output is empty.
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::vector<shapes::Attribute> attributes;
  std::vector<AttributeReference> references;
  std::vector<Subgraph> subgraphs;
  /// Those of all its subgraphs.
  std::vector<std::string_view> captures;
  /// The function that it calls, if that had to be copied to take this node's attributes.
  std::shared_ptr<const Function> own_function;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Initializer> initializers;
  std::vector<Declaration> inputs;
  std::vector<Declaration> outputs;
  std::vector<Declaration> intermediates;
  /// The names that a subgraph reads but does not define, each once.
  std::vector<std::string_view> captures;
};

struct Subgraph {
  std::string_view attribute;
  Graph graph;
};

/// The version of each domain.
using Opsets = std::map<std::string_view, std::int64_t>;

struct Function {
  std::string_view name;
  std::string_view domain;
  std::string_view overload;
  std::vector<shapes::Attribute> default_attributes;
  std::vector<Subgraph> default_graphs;
  Opsets opsets;
  Graph graph;
};

struct Model {
  Opsets opsets;
  Graph graph;
  std::vector<Function> functions;
};

/// By domain, name and overload.
using Functions =
    std::map<std::tuple<std::string_view, std::string_view, std::string_view>, const Function*>;

/// The function that a node calls, or null.
inline const Function* find_function(const Functions& functions, const Node& node) {
  if (node.own_function) return node.own_function.get();
  const auto found = functions.find({node.domain, node.type, node.overload});
  return found == functions.end() ? nullptr : found->second;
}

}  // namespace memplan::onnx
