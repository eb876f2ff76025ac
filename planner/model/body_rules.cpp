#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/arithmetic.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

std::set<TensorId> changed_storages(const Graph& graph) {
  std::set<TensorId> changed;
  for (const Operator& op : graph.operators()) {
    // To make a view changes nothing, so outputs are not followed to their storage.
    changed.insert(op.outputs.begin(), op.outputs.end());
    for (const TensorId id : op.updates) {
      for (std::optional<TensorId> part = id; part; part = graph[*part].view_of)
        changed.insert(*part);
    }
  }
  return changed;
}

class BodyChecker {
 public:
  explicit BodyChecker(const Graph& outermost) : source_(outermost.source()) {}

  void check(const Graph& graph) {
    if (scopes_.size() > max_body_depth) {
      fail(fmt::format("bodies nest more than {} deep; inline some", max_body_depth));
    }
    std::set<std::string_view>& scope = scopes_.emplace_back();
    for (const Tensor& tensor : graph.tensors()) {
      if (tensor.kind == TensorKind::external) continue;
      claim(tensor.name);
      scope.insert(tensor.name);
    }
    std::set<OperatorId> callers;
    for (const Body& body : graph.bodies()) {
      if (index_of(body.op) >= graph.operators().size()) {
        fail("a body belongs to an operator that does not exist; use the ids from add_operator");
      }
      callers.insert(body.op);
      check_body(body, graph);
    }
    scopes_.pop_back();
    for (std::size_t i = 0; i < graph.operators().size(); ++i) {
      const Operator& op = graph.operators()[i];
      if (op.workspace > 0 || callers.contains(id_at<OperatorId>(i))) claim(workspace_name(op));
    }
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    fail_at({source_}, problem, Code::invalid_graph);
  }

  void claim(const std::string& name) {
    if (names_.insert(name).second) return;
    fail(fmt::format("{} names two tensors, in different bodies; rename one", quote(name)));
  }

  void check_body(const Body& body, const Graph& outer) {
    const Operator& caller = outer[body.op];
    const std::string owner = "a body of " + quote(caller.name);
    for (const Tensor& tensor : body.graph.tensors()) {
      if (tensor.kind != TensorKind::state && !tensor.offset && tensor.alignment == 1) continue;
      fail(fmt::format("{} has {}, which is state, pinned or aligned; move it to the outer graph",
                       owner, quote(tensor.name)));
    }
    if (names_memories(body.graph)) fail(owner + " names memories; remove them");
    if (has_slices_or_overlaps(body.graph)) fail(owner + " has slices or overlaps; remove them");
    check_listed_order(body.graph, owner);
    check_captures(body.graph, outer, caller, owner);
    std::set<std::string_view> written;
    for (const Body::DirectOutput& direct : body.direct_outputs) {
      check_direct_output(direct, body, outer, owner);
      if (!written.insert(direct.outer_name).second) {
        fail(fmt::format("{} writes two results into {}; give each its own output", owner,
                         quote(direct.outer_name)));
      }
      claim(direct.name);
    }
    check(body.graph);
  }

  /// The outer graph is planned from the caller's lists alone, so they must hold all that the body
  /// reads or changes there.
  void check_captures(const Graph& body, const Graph& outer, const Operator& caller,
                      std::string_view owner) const {
    const std::set<TensorId> changed = changed_storages(body);
    for (std::size_t i = 0; i < body.tensors().size(); ++i) {
      const Tensor& captured = body.tensors()[i];
      const auto has_it = [&](const auto& scope) { return scope.contains(captured.name); };
      if (captured.kind != TensorKind::external || std::ranges::none_of(scopes_, has_it)) continue;

      const bool is_changed = changed.contains(id_at<TensorId>(i));
      const auto is_it = [&](TensorId id) {
        return outer[id].name == captured.name && outer[id].bytes >= captured.bytes;
      };
      if (std::ranges::any_of(caller.updates, is_it)) continue;
      if (!is_changed && std::ranges::any_of(caller.inputs, is_it)) continue;
      fail(
          fmt::format("{} {} {} bytes of the outer tensor {}; list a tensor of that name, at least "
                      "as large, among the operator's {}",
                      owner, is_changed ? "changes" : "reads", captured.bytes, quote(captured.name),
                      is_changed ? "updates" : "inputs"));
    }
  }

  void check_direct_output(const Body::DirectOutput& direct, const Body& body, const Graph& outer,
                           std::string_view owner) const {
    const Operator& caller = outer[body.op];
    const auto refuse = [&](std::string_view remedy) {
      fail(fmt::format("{} writes {} into {}; {}", owner, quote(direct.name),
                       quote(direct.outer_name), remedy));
    };
    const auto is_inner = [&](TensorId id) {
      const Tensor& tensor = body.graph[id];
      return tensor.name == direct.name && tensor.kind == TensorKind::external &&
             tensor.bytes <= direct.bytes;
    };
    if (std::ranges::none_of(body.graph.outputs(), is_inner)) {
      refuse("name an external output of the body, and give all of its bytes");
    }
    const auto is_outer = [&](TensorId id) {
      const Tensor& tensor = outer[id];
      return tensor.name == direct.outer_name && tensor.bytes >= direct.bytes && !tensor.view_of;
    };
    if (std::ranges::none_of(caller.outputs, is_outer)) {
      refuse("name an output of the operator that is as large, and is not a view");
    }
    if (std::ranges::any_of(caller.in_place, is_outer, &InPlace::output)) {
      refuse("the body may read an input after that, so drop the operator's in-place permission");
    }
  }

  void check_listed_order(const Graph& body, std::string_view owner) const {
    std::vector<bool> is_pending(body.tensors().size());
    for (const Operator& op : body.operators()) {
      for (const TensorId id : op.outputs) is_pending[index_of(id)] = true;
    }
    const auto is_unwritten = [&](TensorId id) {
      for (std::optional<TensorId> part = id; part; part = body[*part].view_of) {
        if (is_pending[index_of(*part)]) return true;
      }
      return false;
    };
    for (std::size_t i = 0; i < body.operators().size(); ++i) {
      const Operator& op = body.operators()[i];
      const auto is_later = [&](OperatorId id) { return index_of(id) >= i; };
      if (op.stream != 0 || std::ranges::any_of(op.inputs, is_unwritten) ||
          std::ranges::any_of(op.updates, is_unwritten) ||
          std::ranges::any_of(op.after, is_later)) {
        fail(
            fmt::format("{} cannot run {} where it is listed; list the operators in the order "
                        "that they run, all on stream 0",
                        owner, quote(op.name)));
      }
      for (const TensorId id : op.outputs) is_pending[index_of(id)] = false;
    }
  }

  std::string source_;
  std::set<std::string> names_;
  /// The arena's tensors in each graph that encloses the one being checked.
  std::vector<std::set<std::string_view>> scopes_;
};

}  // namespace

void check_body_rules(const Graph& graph) { BodyChecker(graph).check(graph); }

}  // namespace memplan
