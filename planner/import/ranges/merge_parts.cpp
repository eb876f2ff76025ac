#include "import/ranges/merge_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"

namespace memplan {
namespace {

using detail::GraphData;

/// A graph or a body, as one region has it.
struct Part {
  const GraphData* graph = nullptr;
  std::size_t region = 0;
  std::span<const Body::DirectOutput> direct_outputs = {};
  /// For each tensor of the merged graph, its index here.
  std::vector<std::size_t> tensors = {};

  [[nodiscard]] TensorId id_of(TensorId merged) const {
    return id_at<TensorId>(tensors[index_of(merged)]);
  }
};

void add_new_names(const std::vector<std::string>& names, std::vector<std::string>& all) {
  if (names == all) return;
  const std::set<std::string> known(all.begin(), all.end());
  std::ranges::copy_if(names, std::back_inserter(all),
                       [&](const std::string& name) { return !known.contains(name); });
}

class GraphMerger {
 public:
  /// The part with the fewest tensors has the most that are dynamic, so it gives the structure.
  GraphMerger(std::vector<Part> parts, Partition& partition)
      : parts_(std::move(parts)),
        partition_(partition),
        model_(*std::ranges::min_element(
            parts_, {}, [](const Part& part) { return part.graph->tensors.size(); })),
        graph_(*model_.graph),
        direct_outputs_(model_.direct_outputs.begin(), model_.direct_outputs.end()) {
    for (Part& part : parts_) match(part);
    graph_.sizes.assign(graph_.tensors.size(), {});
    for (const Part& part : parts_) {
      keep_common_aliases(part);
      add_origin(part.graph->origin);
    }
    for (std::size_t tensor = 0; tensor < graph_.tensors.size(); ++tensor) merge_size(tensor);
    for (Operator& op : graph_.operators) drop_joins_of_varying_parts(op);
    merge_bodies();
    // No release has planned these ranges otherwise.
    graph_.origin.is_revised = false;
  }

  GraphData take_graph() { return std::move(graph_); }
  Body take_body(OperatorId op) {
    return {op, std::move(graph_).into_graph(), std::move(direct_outputs_)};
  }

 private:
  [[noreturn]] void fail(const Part& part, std::string_view difference) const {
    fail_at(
        {graph_.source},
        fmt::format("no single plan holds at both {} and {}, since {}; plan them as buckets, with "
                    "a list of ranges for {}",
                    partition_.point_in(model_.region), partition_.point_in(part.region),
                    difference, mention(OptionId::dims)),
        Code::unproved_range);
  }

  void match(Part& part) const {
    const GraphData& own = *part.graph;
    if (!std::ranges::equal(own.operators, graph_.operators, {}, &Operator::name,
                            &Operator::name)) {
      fail(part, "different operators are constant at each");
    }
    part.tensors.resize(graph_.tensors.size());
    std::iota(part.tensors.begin(), part.tensors.end(), 0);
    if (std::ranges::equal(own.tensors, graph_.tensors, {}, &Tensor::name, &Tensor::name)) return;

    NameIndex names(own.tensors.size());
    for (std::size_t i = 0; i < own.tensors.size(); ++i) names.add(own.tensors[i].name, i);
    for (std::size_t i = 0; i < part.tensors.size(); ++i) {
      const std::string& name = graph_.tensors[i].name;
      const auto found = names.find(name);
      if (!found)
        fail(part, fmt::format("the size of {} depends on data at only one of them", quote(name)));
      part.tensors[i] = *found;
    }
  }

  [[nodiscard]] const symbolic::Formula& size_in(const Part& part, std::size_t merged) const {
    const std::size_t index = part.tensors[merged];
    const Tensor& tensor = part.graph->tensors[index];
    if (index < part.graph->sizes.size() && !part.graph->sizes[index].empty()) {
      return partition_.formula_of(part.graph->sizes[index]);
    }
    const auto direct =
        std::ranges::find(part.direct_outputs, tensor.name, &Body::DirectOutput::name);
    return partition_.formula_of(direct == part.direct_outputs.end() ? tensor.bytes
                                                                     : direct->bytes);
  }

  void merge_size(std::size_t index) {
    // Where a body does not run, its tensors are empty.
    Partition::Piecewise pieces(partition_.regions().size(), &partition_.formula_of(0));
    for (const Part& part : parts_) pieces[part.region] = &size_in(part, index);

    Tensor& tensor = graph_.tensors[index];
    const auto direct = std::ranges::find(direct_outputs_, tensor.name, &Body::DirectOutput::name);
    try {
      const auto& [greatest, expression] = partition_.size_of(pieces);
      (direct == direct_outputs_.end() ? tensor.bytes : direct->bytes) = greatest;
      graph_.sizes[index] = expression;
    } catch (const symbolic::Unprovable& limit) {
      throw symbolic::Unprovable{fmt::format("for {}, {}", quote(tensor.name), limit.why)};
    }
    if (!graph_.origin.shapes.empty()) graph_.origin.shapes[index] = common_shape(index);
    // No expression in the dimensions gives such a size.
    if (graph_.origin.bounded.contains(tensor.name)) graph_.sizes[index].clear();
  }

  /// A shape, with expressions for its extents, that holds in every region. It is empty if none
  /// does.
  [[nodiscard]] TensorShape common_shape(std::size_t index) const {
    TensorShape shape = graph_.origin.shapes[index];
    if (parts_.size() < partition_.regions().size() || shape.dtype.empty()) return {};
    if (graph_.sizes[index].empty()) return shape;
    if (graph_.origin.bounded.contains(graph_.tensors[index].name)) return {};
    std::vector<const TensorShape*> own_shapes;
    for (const Part& part : parts_) {
      const TensorShape& own = part.graph->origin.shapes[part.tensors[index]];
      if (own.extents.size() != shape.extents.size()) return {};
      own_shapes.push_back(&own);
    }
    for (std::size_t axis = 0; axis < shape.extents.size(); ++axis) {
      if (!merge_extent(own_shapes, axis, shape)) return {};
    }
    return shape.named_extents.empty() ? TensorShape() : shape;
  }

  /// Says whether one expression gives that extent of all the shapes, which are by region.
  bool merge_extent(std::span<const TensorShape* const> shapes, std::size_t axis,
                    TensorShape& merged) const {
    const auto text_in = [axis](const TensorShape* shape) {
      const auto named = shape->named_extents.find(axis);
      return named != shape->named_extents.end() ? named->second
                                                 : std::to_string(shape->extents[axis]);
    };
    const std::string first = text_in(&merged);
    if (std::ranges::count(shapes, first, text_in) == std::ssize(shapes)) return true;
    Partition::Piecewise pieces;
    for (const TensorShape* shape : shapes) {
      pieces.push_back(shape->named_extents.contains(axis)
                           ? &partition_.formula_of(text_in(shape))
                           : &partition_.formula_of(shape->extents[axis]));
    }
    const symbolic::Formula* common = partition_.common_formula(pieces);
    if (common != nullptr) merged.named_extents[axis] = text_of(*common);
    return common != nullptr;
  }

  void keep_common_aliases(const Part& part) {
    for (std::size_t i = 0; i < graph_.tensors.size(); ++i) {
      std::optional<TensorId>& base = graph_.tensors[i].view_of;
      if (base && part.graph->tensors[part.tensors[i]].view_of != part.id_of(*base)) base.reset();
    }
    for (std::size_t i = 0; i < graph_.operators.size(); ++i) {
      std::erase_if(graph_.operators[i].in_place, [&](InPlace pair) {
        return std::ranges::none_of(part.graph->operators[i].in_place, [&](InPlace own) {
          return own.output == part.id_of(pair.output) && own.input == part.id_of(pair.input);
        });
      });
      keep_common_sharing(graph_.operators[i], part.graph->operators[i], part);
    }
  }

  static void keep_common_sharing(Operator& merged, const Operator& own, const Part& part) {
    std::erase_if(merged.slices, [&](const Slice& slice) {
      return std::ranges::none_of(own.slices, [&](const Slice& each) {
        return each.whole == part.id_of(slice.whole) && each.part == part.id_of(slice.part) &&
               each.offset == slice.offset;
      });
    });
    std::erase_if(merged.overlaps, [&](const Overlap& overlap) {
      return std::ranges::none_of(own.overlaps, [&](const Overlap& each) {
        return each.output == part.id_of(overlap.output) &&
               each.input == part.id_of(overlap.input) && each.lead <= overlap.lead;
      });
    });
  }

  /// Where such a part is smaller, its operator writes the bytes that a plan takes for shared.
  void drop_joins_of_varying_parts(Operator& op) const {
    std::erase_if(op.slices, [&](const Slice& slice) {
      return ends_of(slice, op).first == slice.whole && !graph_.sizes[index_of(slice.part)].empty();
    });
  }

  void add_origin(const Origin& other) {
    Origin& origin = graph_.origin;
    origin.withheld_types.insert(other.withheld_types.begin(), other.withheld_types.end());
    origin.bounded.insert(other.bounded.begin(), other.bounded.end());
    origin.unrepeatable.insert(other.unrepeatable.begin(), other.unrepeatable.end());
    add_new_names(other.dynamic, origin.dynamic);
    add_new_names(other.roots, origin.roots);
  }

  void merge_bodies() {
    // An operator's bodies are told apart by their names, and then by their order.
    std::map<std::tuple<OperatorId, std::string, std::size_t>, std::vector<Part>> bodies;
    for (const Part& part : parts_) {
      std::map<std::pair<OperatorId, std::string>, std::size_t> counts;
      for (const Body& body : part.graph->bodies) {
        const std::string& name = body.graph.name();
        bodies[{body.op, name, counts[{body.op, name}]++}].push_back(
            {&GraphData::of(body.graph), part.region, body.direct_outputs});
      }
    }
    graph_.bodies.clear();
    for (auto& [key, parts] : bodies) {
      GraphMerger body(std::move(parts), partition_);
      graph_.bodies.push_back(body.take_body(std::get<OperatorId>(key)));
    }
  }

  std::vector<Part> parts_;
  Partition& partition_;
  const Part& model_;
  GraphData graph_;
  std::vector<Body::DirectOutput> direct_outputs_;
};

}  // namespace

GraphData merge_parts(std::span<const GraphData> graphs, Partition& partition) {
  std::vector<Part> parts;
  for (const GraphData& graph : graphs) parts.push_back({&graph, parts.size()});
  return GraphMerger(std::move(parts), partition).take_graph();
}

}  // namespace memplan
