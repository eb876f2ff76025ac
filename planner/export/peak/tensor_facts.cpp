#include "export/peak/tensor_facts.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <set>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"

namespace memplan {
namespace {

bool has_word(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

bool is_softmax(const Operator& op) {
  // Few types have this letter, and every operator is asked.
  if (op.type.find('x') == std::string::npos && !op.type.ends_with('X')) return false;
  const std::string type = lower_case(op.type);
  return has_word(type, {"softmax"}) && !has_word(type, {"log"});
}

/// For an input or an output, by the names that exporters use.
bool is_cache(std::string_view name) {
  const std::string_view word = name.substr(0, name.find_first_of("._/0123456789"));
  return word == "past" || word == "present";
}

bool is_matrix_product(const Operator& op) {
  return has_word(lower_case(op.type), {"matmul", "bmm", "batch_dot", "einsum"});
}

/// Exporters put a module's path before the names of its operators, or of its tensors. TFLite
/// numbers a tensor, and lists all that it has fused into one.
std::string path_in(std::string_view name) {
  name = name.substr(0, name.find(';'));
  const std::size_t start = name.find_first_not_of("0123456789:/");
  const std::size_t end = name.rfind('/');
  return end != std::string_view::npos && start < end ? std::string(name.substr(start, end - start))
                                                      : "";
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

class FactFinder {
 public:
  explicit FactFinder(const detail::GraphData& graph)
      : graph_(graph), writers_(graph.tensors.size()) {
    for (const Operator& op : graph.operators) {
      for (const TensorId id : op.outputs) writers_[index_of(id)] = &op;
    }
    for (const TensorId id : graph.outputs) purposes_[index_of(id)] = Purpose::output;
    for (const TensorId id : graph.inputs) purposes_[index_of(id)] = Purpose::input;
    for (const Operator& op : graph.operators) {
      if (!is_softmax(op) || op.inputs.empty()) continue;
      if (const Operator* product = product_behind(index_of(op.inputs.front())))
        score_makers_.insert(product);
    }
  }

  [[nodiscard]] TensorFacts facts_of(std::size_t tensor) const {
    TensorFacts facts{.purpose = purpose_of(tensor), .shape = shape_of(tensor)};
    if (const TensorShape* shape = known_shape(tensor)) facts.dtype = shape->dtype;
    if (const Operator* writer = writers_[tensor]) {
      facts.producer = writer->type;
      facts.module = writer->module.empty() ? path_in(writer->name) : writer->module;
      if (facts.module.empty()) facts.module = path_in(graph_.tensors[tensor].name);
    }
    return facts;
  }

  /// It ends up with the output, which a cache has grown to.
  [[nodiscard]] TensorFacts facts_of_home(const Tie& tie) const {
    const TensorFacts output = facts_of(index_of(tie.output));
    return {.purpose = is_cache(tie.input) ? Purpose::cache : Purpose::state,
            .shape = output.shape,
            .dtype = output.dtype};
  }

 private:
  [[nodiscard]] const TensorShape* known_shape(std::size_t tensor) const {
    const std::vector<TensorShape>& shapes = graph_.origin.shapes;
    return tensor < shapes.size() && !shapes[tensor].dtype.empty() ? &shapes[tensor] : nullptr;
  }

  [[nodiscard]] bool has_same_extent(std::size_t a, std::size_t b) const {
    const TensorShape* first = known_shape(a);
    const TensorShape* second = known_shape(b);
    const bool have_shapes = first != nullptr && second != nullptr;
    return graph_.tensors[a].bytes == graph_.tensors[b].bytes ||
           (have_shapes && first->extents == second->extents);
  }

  /// The product of two activations that a tensor comes from by steps that keep its extent, such
  /// as a scale, a mask and a softmax. Null if there is none nearby.
  [[nodiscard]] const Operator* product_behind(std::size_t tensor) const {
    constexpr int most_steps = 12;
    const auto varies = [&](TensorId id) {
      return graph_.tensors[index_of(id)].kind != TensorKind::external;
    };
    for (int step = 0; step < most_steps && writers_[tensor] != nullptr; ++step) {
      const Operator& op = *writers_[tensor];
      if (is_matrix_product(op))
        return std::ranges::count_if(op.inputs, varies) > 1 ? &op : nullptr;
      const auto source = std::ranges::find_if(
          op.inputs, [&](TensorId id) { return has_same_extent(index_of(id), tensor); });
      if (source == op.inputs.end()) break;
      tensor = index_of(*source);
    }
    return nullptr;
  }

  [[nodiscard]] Purpose purpose_of(std::size_t index) const {
    const Tensor& tensor = graph_.tensors[index];
    if (const auto known = purposes_.find(index); known != purposes_.end()) {
      return is_cache(tensor.name) ? Purpose::cache : known->second;
    }
    if (tensor.kind == TensorKind::state) return Purpose::state;
    const bool is_scores = !score_makers_.empty() && score_makers_.contains(product_behind(index));
    return is_scores ? Purpose::attention_scores : Purpose::other;
  }

  [[nodiscard]] std::string shape_of(std::size_t tensor) const {
    const TensorShape* shape = known_shape(tensor);
    if (shape == nullptr) {
      const bool varies = tensor < graph_.sizes.size() && !graph_.sizes[tensor].empty();
      return varies ? '(' + graph_.sizes[tensor] + ") bytes" : "";
    }
    std::vector<std::string> extents;
    extents.reserve(shape->extents.size());
    for (const std::uint64_t extent : shape->extents) extents.push_back(std::to_string(extent));
    for (const auto& [axis, text] : shape->named_extents) {
      const std::string name = name_for(text);
      extents.at(axis) = name.find_first_of("+-/") != std::string::npos ? '(' + name + ')' : name;
    }
    return extents.empty() ? "scalar" : join(extents, " × ");
  }

  /// The derived dimension that the user wrote as this expression, or else the expression.
  [[nodiscard]] std::string name_for(const std::string& expression) const {
    for (const auto& [name, written] : graph_.domain.derived) {
      if (without_spaces(written) == without_spaces(expression)) return name;
    }
    return expression;
  }

  const detail::GraphData& graph_;
  std::vector<const Operator*> writers_;
  std::map<std::size_t, Purpose> purposes_;
  /// The products whose results go through a softmax.
  std::set<const Operator*> score_makers_;
};

}  // namespace

std::string_view words_for(Purpose purpose) {
  constexpr std::array words{"", "input", "output", "state", "cache", "attention scores"};
  return words.at(index_of(purpose));
}

std::vector<TensorFacts> facts_about(std::span<const std::string_view> names,
                                     const detail::GraphData& graph) {
  NameIndex wanted(names.size());
  // A peak has few of a graph's tensors, and the length of a name rules most others out.
  std::bitset<64> lengths;
  for (std::size_t i = 0; i < names.size(); ++i) {
    wanted.add(names[i], i);
    lengths.set(names[i].size() % lengths.size());
  }
  const FactFinder finder(graph);
  std::vector<TensorFacts> facts(names.size());
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    const std::string& name = graph.tensors[i].name;
    if (!lengths[name.size() % lengths.size()]) continue;
    if (const auto at = wanted.find(name)) facts[*at] = finder.facts_of(i);
  }
  for (const Tie& tie : graph.ties) {
    if (const auto at = wanted.find(home_name(tie.input))) facts[*at] = finder.facts_of_home(tie);
  }
  // The instances of a tensor have one name.
  for (std::size_t i = 0; i < names.size(); ++i)
    facts[i] = facts[wanted.find(names[i]).value_or(i)];
  return facts;
}

detail::GraphData graph_behind(const PlannedGraph& planned) {
  detail::GraphData graph{.sizes = planned.sizes};
  for (const Placement& tensor : planned.tensors) {
    const auto id = id_at<TensorId>(graph.tensors.size());
    const bool is_state = tensor.role == Role::state;
    graph.tensors.push_back(
        {tensor.name, tensor.bytes, is_state ? TensorKind::state : TensorKind::transient});
    if (tensor.role == Role::output) graph.outputs.push_back(id);
    if (tensor.role == Role::input || tensor.role == Role::input_output) graph.inputs.push_back(id);
  }
  for (const Step& step : planned.steps) {
    Operator& op = graph.operators.emplace_back(Operator{.name = step.name, .type = step.type});
    for (const std::uint32_t input : step.inputs) op.inputs.push_back(TensorId{input});
    for (const std::uint32_t output : step.outputs) op.outputs.push_back(TensorId{output});
  }
  return graph;
}

}  // namespace memplan
