#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "base/arithmetic.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "model/graph_data.hpp"
#include "model/stream_lifetimes.hpp"

namespace memplan {
namespace {

class RuleChecker {
 public:
  explicit RuleChecker(const detail::GraphData& graph)
      : graph_(graph),
        storage_(graph.tensors.size()),
        writer_(graph.tensors.size()),
        is_input_(graph.tensors.size()),
        is_output_(graph.tensors.size()),
        last_reader_(graph.tensors.size()),
        last_storage_reader_(graph.tensors.size()) {}

  void check() {
    check_names();
    for (const Tensor& tensor : graph_.tensors) check_tensor(tensor);
    check_total_size();
    for (std::size_t i = 0; i < graph_.tensors.size(); ++i) resolve_storage(i);
    check_interface();
    for (const Operator& op : graph_.operators) check_operator(op);
    check_everything_is_written();
    check_optional_views();
  }

 private:
  [[noreturn]] void fail(const Tensor& tensor, std::string_view problem) const {
    fail_at({graph_.source, tensor.line}, fmt::format("tensor {} {}", quote(tensor.name), problem),
            Code::invalid_graph, {tensor.name});
  }

  [[noreturn]] void fail(const Operator& op, std::string_view problem,
                         std::vector<std::string> tensors = {}) const {
    fail_at({graph_.source, op.line}, fmt::format("operator {} {}", quote(op.name), problem),
            Code::invalid_graph, std::move(tensors));
  }

  [[nodiscard]] std::size_t checked_index(TensorId id) const {
    if (index_of(id) < graph_.tensors.size()) return index_of(id);
    fail_at({graph_.source},
            fmt::format("there is no tensor with id {}; use the ids that this "
                        "builder's add_tensor returned",
                        index_of(id)),
            Code::invalid_graph);
  }

  template <class Part>
  void index_names(const std::vector<Part>& parts, NameIndex& names) const {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].name.empty()) fail(parts[i], "has no name; give it one");
      if (names.add(parts[i].name, i)) fail(parts[i], "is defined twice; rename one");
    }
  }

  void check_names() const {
    NameIndex tensors(graph_.tensors.size());
    index_names(graph_.tensors, tensors);
    NameIndex operators(graph_.operators.size());
    index_names(graph_.operators, operators);
    for (const Operator& op : graph_.operators) {
      if (op.workspace == 0) continue;
      if (const auto clash = tensors.find(workspace_name(op))) {
        fail(graph_.tensors[*clash], "has the name of an operator's workspace; rename it");
      }
    }
  }

  void check_tensor(const Tensor& tensor) const {
    if (!std::has_single_bit(tensor.alignment) || tensor.alignment > max_alignment) {
      fail(tensor, fmt::format("has alignment {}; use a power of two up to {}", tensor.alignment,
                               human_bytes(max_alignment)));
    }
    if (tensor.offset && tensor.kind == TensorKind::external) {
      fail(tensor, "is external, so cannot be pinned in the arena; remove 'offset' or 'kind'");
    }
    if (tensor.offset && *tensor.offset % tensor.alignment != 0) {
      fail(tensor, fmt::format("is pinned at {}; use a multiple of its alignment, {}",
                               *tensor.offset, tensor.alignment));
    }
    if (tensor.view_of) {
      check_view(tensor, graph_.tensors[checked_index(*tensor.view_of)]);
    } else if (tensor.view_offset != 0) {
      fail(tensor, "has a 'view_offset' but is not a view; add 'view_of'");
    }
  }

  void check_view(const Tensor& view, const Tensor& base) const {
    if (view.alignment != 1 || view.offset || view.kind != TensorKind::transient) {
      fail(view, fmt::format("is a view, so takes no 'align', 'offset' or 'kind'; put it on {}",
                             quote(base.name)));
    }
    if (view.view_offset > base.bytes || view.bytes > base.bytes - view.view_offset) {
      fail(view, fmt::format("is a view of {} bytes at offset {}, which passes the end of {} ({} "
                             "bytes); correct its size or 'view_offset'",
                             view.bytes, view.view_offset, quote(base.name), base.bytes));
    }
  }

  void check_total_size() const {
    Bytes total = 0;
    const auto add = [&](const auto& part, Bytes bytes) {
      const auto sum = checked_add(total, bytes);
      if (!sum) {
        fail(part, fmt::format("takes the graph past the limit of {}; check its size and offset",
                               max_bytes_text));
      }
      total = *sum;
    };
    for (const Tensor& tensor : graph_.tensors) {
      if (!tensor.view_of) add(tensor, tensor.bytes);
      if (tensor.offset) add(tensor, *tensor.offset);
    }
    for (const Operator& op : graph_.operators) add(op, op.workspace);
  }

  /// Follows a chain of views to its end, and remembers that for the whole chain.
  void resolve_storage(std::size_t start) {
    std::vector<std::size_t> chain;
    std::size_t at = start;
    while (!storage_[at]) {
      const std::optional<TensorId> base = graph_.tensors[at].view_of;
      if (!base) {
        storage_[at] = at;
        break;
      }
      chain.push_back(at);
      at = index_of(*base);
      if (chain.size() > graph_.tensors.size()) {
        fail(graph_.tensors[at],
             "is a view of itself; end the chain of 'view_of' at a real tensor");
      }
    }
    for (const std::size_t view : chain) storage_[view] = storage_[at];
  }

  void check_interface() {
    for (const TensorId id : graph_.inputs) {
      const Tensor& tensor = graph_.tensors[checked_index(id)];
      if (tensor.view_of) fail(tensor, "is a view, so cannot be an input; list its base instead");
      is_input_[index_of(id)] = true;
    }
    for (const TensorId id : graph_.outputs) is_output_[checked_index(id)] = true;
  }

  void check_operator(const Operator& op) {
    for (const auto* used : {&op.inputs, &op.updates}) {
      for (const TensorId id : *used) {
        last_reader_[checked_index(id)] = &op;
        last_storage_reader_[storage_of(id)] = &op;
      }
    }
    if (op.cost && !is_cost(*op.cost)) {
      fail(op, fmt::format("has the cost {}; give a number from 0 to {}", *op.cost, max_cost));
    }
    streams_.insert(op.stream);
    if (streams_.size() > max_streams) {
      fail(op, fmt::format("takes the graph past the limit of {} streams; use fewer", max_streams));
    }
    for (const TensorId id : op.outputs) check_output(op, id);
    for (const InPlace& permission : op.in_place) check_permission(op, permission);
    for (const OperatorId id : op.after) {
      if (index_of(id) >= graph_.operators.size()) {
        fail(op, "waits for an operator that does not exist; use the ids from add_operator");
      }
    }
  }

  void check_output(const Operator& op, TensorId id) {
    const Tensor& tensor = graph_.tensors[checked_index(id)];
    if (const Operator* other = writer_[index_of(id)]) {
      fail(op,
           fmt::format("writes {}, which {} already writes; give each result its own tensor, "
                       "or list it under 'updates'",
                       quote(tensor.name), quote(other->name)),
           {tensor.name});
    }
    const bool is_callers_output = tensor.kind == TensorKind::external && is_output_[index_of(id)];
    if (is_input_[index_of(id)] || (tensor.kind != TensorKind::transient && !is_callers_output)) {
      fail(op,
           fmt::format("writes {}, which is an input, state or external; list it under "
                       "'updates' instead of 'out'",
                       quote(tensor.name)),
           {tensor.name});
    }
    if (tensor.view_of && last_storage_reader_[storage_of(id)] != &op) {
      fail(op,
           fmt::format("makes the view {0} without reading its storage. To write through it, "
                       "list it under 'updates', and {1} in the 'out' of an earlier operator. "
                       "To only make it, add {1} to 'in'",
                       quote(tensor.name), quote(graph_.tensors[storage_of(id)].name)),
           {tensor.name});
    }
    writer_[index_of(id)] = &op;
  }

  void check_permission(const Operator& op, const InPlace& permission) const {
    const Tensor& output = graph_.tensors[checked_index(permission.output)];
    const Tensor& input = graph_.tensors[checked_index(permission.input)];
    if (writer_[index_of(permission.output)] != &op ||
        last_reader_[index_of(permission.input)] != &op) {
      fail(op,
           fmt::format("lets {} overwrite {}; 'inplace' must map a tensor of its 'out' to one "
                       "of its 'in'",
                       quote(output.name), quote(input.name)),
           {output.name, input.name});
    }
  }

  void check_everything_is_written() const {
    for (std::size_t i = 0; i < graph_.tensors.size(); ++i) {
      const Tensor& tensor = graph_.tensors[i];
      const bool exists_before_run = is_input_[i] || tensor.kind != TensorKind::transient;
      if (exists_before_run || tensor.view_of || writer_[i] != nullptr) continue;
      fail(tensor,
           "is never written; add it to 'inputs' or to an operator's 'out', or give it "
           "'kind: external'");
    }
  }

  /// A copy must serve as well as the view would.
  void check_optional_views() const {
    std::vector<bool> is_updated(graph_.tensors.size());
    for (const Operator& op : graph_.operators) {
      for (const TensorId id : op.updates) is_updated[storage_of(id)] = true;
    }
    for (std::size_t i = 0; i < graph_.tensors.size(); ++i) {
      const Tensor& view = graph_.tensors[i];
      if (!is_optional_view(view)) continue;
      if (writer_[i] == nullptr) {
        fail(view, "is an optional view, but no operator could copy it; add it to one's outputs");
      }
      const std::size_t storage = storage_of(id_at<TensorId>(i));
      if (graph_.tensors[storage].kind != TensorKind::transient || is_updated[storage]) {
        fail(view, fmt::format("is an optional view of {}, which is state, external or updated; "
                               "make the view required, or make it a tensor of its own",
                               quote(graph_.tensors[storage].name)));
      }
      // Planning takes every such view, which for a mere part could cost more than the copy.
      if (view.bytes != graph_.tensors[storage].bytes) {
        fail(view, fmt::format("is an optional view of only a part of {}; make the view required, "
                               "or make it a tensor of its own",
                               quote(graph_.tensors[storage].name)));
      }
    }
  }

  [[nodiscard]] std::size_t storage_of(TensorId id) const {
    return storage_[index_of(id)].value_or(index_of(id));
  }

  const detail::GraphData& graph_;
  std::vector<std::optional<std::size_t>> storage_;
  std::vector<const Operator*> writer_;
  std::vector<bool> is_input_;
  std::vector<bool> is_output_;
  std::vector<const Operator*> last_reader_;
  std::vector<const Operator*> last_storage_reader_;
  std::set<std::uint32_t> streams_;
};

}  // namespace

void check_rules(const detail::GraphData& graph) {
  if (std::max(graph.tensors.size(), graph.operators.size()) > max_items) {
    fail_at(
        {graph.source},
        fmt::format("there are more than the limit of {} tensors or operators; plan a smaller part",
                    max_items));
  }
  RuleChecker(graph).check();
  check_tie_rules(graph);
  check_sharing_rules(graph);
}

}  // namespace memplan
