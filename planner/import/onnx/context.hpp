#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "import/onnx/expansion.hpp"
#include "import/onnx/model.hpp"
#include "import/shape_overrides.hpp"
#include "import/shapes/bounds.hpp"
#include "model/graph_data.hpp"

namespace memplan::onnx {

/// How far the file bears out the rules.
struct Agreement {
  std::size_t sized_by_rule = 0;
  std::size_t also_recorded = 0;
};

/// What all the graphs of one model share.
struct Context {
  std::string source;
  const LoadOptions& options;
  ShapeOverrides& overrides;
  const Functions& functions;
  Expansion expansion;
  SymDims dims;
  /// Made once the dimensions are bound.
  std::unique_ptr<shapes::BoundProver> bounds;
  /// Those of the outermost graph that look like an inner tensor's. Filled if there is a body.
  std::unordered_set<std::string_view> names_with_slash;

  // What the notes tell once the walk is over.
  std::set<std::string_view> types_sized_by_record;
  /// Why each branch that cannot take the given shapes is left out.
  std::vector<std::string> dead_branches;
  /// By a description of each opset in use that is later than the rules.
  std::map<std::string, Agreement> later_opsets;
};

/// Where a graph stands in the model.
struct Frame {
  const Opsets* opsets = nullptr;
  /// The attributes of the function call that encloses it, sorted by name.
  std::span<const shapes::Attribute> call_attributes;
  /// "NODE/" in a body.
  std::string prefix;
  std::size_t depth = 0;
  /// In an else branch: the then branch, whose names it must not take.
  const Graph* sibling = nullptr;
};

/// Why a node's outputs have no shapes. A recorded or given shape may yet mend that.
enum class Failure : std::uint8_t {
  none,
  unknown_type,
  /// Its rule failed, but a run might not.
  unsized,
  cannot_run,
};

/// What a node computes.
struct NodeResult {
  std::vector<shapes::Value> outputs;
  std::vector<Body> bodies;
  bool is_view = false;
  bool is_stateful = false;
  /// The first release sized it otherwise.
  bool is_revised = false;
  Failure failure = Failure::none;
  /// The failure in words, from the node's name on.
  std::string problem;
  /// Of a `Slice`, if the options ask for slices.
  std::optional<shapes::AccessPattern> slice = {};
};

/// Every run of a graph would fail at these shapes. That is no fault in one branch of an `If`.
class CannotRun : public Error {
 public:
  CannotRun(const Error& error, std::string problem)
      : Error(error), problem_(std::make_shared<const std::string>(std::move(problem))) {}

  /// The message without its place and remedy.
  [[nodiscard]] const std::string& problem() const { return *problem_; }

 private:
  /// Shared, since copying an exception must not throw.
  std::shared_ptr<const std::string> problem_;
};

}  // namespace memplan::onnx
