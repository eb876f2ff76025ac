#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/ranges.hpp"

namespace memplan {

/// Ids count from 0, in the order of `add_tensor` and `add_operator`.
enum class TensorId : std::uint32_t {};
enum class OperatorId : std::uint32_t {};

enum class TensorKind : std::uint8_t {
  transient,  ///< In the arena while it is needed.
  state,      ///< In the arena, and kept between runs.
  external,   ///< The caller's memory, such as a weight.
};

struct Tensor {
  std::string name;
  Bytes bytes = 0;
  TensorKind kind = TensorKind::transient;
  /// A power of two. The larger of this and the plan's alignment applies.
  Bytes alignment = 1;
  /// Pins the tensor to this offset in the arena.
  std::optional<Bytes> offset;
  /// Makes the tensor a window on another's bytes, `view_offset` into them.
  std::optional<TensorId> view_of;
  Bytes view_offset = 0;
  /// Its line in the graph's source, for messages, or 0 if unknown.
  std::uint32_t line = 0;
  /// Lets the plan choose between a view and a copy. The operator copies unless the plan puts the
  /// tensor on its base. Such a view must cover its whole storage, and that storage must be
  /// transient and never updated.
  bool is_view_optional = false;
  /// The names of the memories that it may lie in, if a plan has several. An empty list allows all.
  std::vector<std::string> memories = {};
};

/// Permits an output to take an input's place. It is used only where that is safe.
struct InPlace {
  TensorId output{};
  TensorId input{};
};

/// Says that `part` equals the bytes of `whole` from `offset` on. The whole is the output of a
/// join, or the input of a split. A plan may put the part inside the whole, which saves the copy.
struct Slice {
  TensorId whole{};
  TensorId part{};
  Bytes offset = 0;
};

/// Permits an output to share bytes with an input that nothing needs later, if it starts at least
/// `lead` bytes below that input.
struct Overlap {
  TensorId output{};
  TensorId input{};
  Bytes lead = 0;
};

struct Operator {
  std::string name;
  /// A free label, such as "Conv".
  std::string type;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
  /// Tensors that it modifies where they are.
  std::vector<TensorId> updates;
  std::vector<InPlace> in_place;
  /// Operators that must finish first, beyond those whose results it reads.
  std::vector<OperatorId> after;
  /// Scratch bytes, needed only while it runs.
  Bytes workspace = 0;
  std::uint32_t stream = 0;
  /// Its line in the graph's source, for messages, or 0 if unknown.
  std::uint32_t line = 0;
  /// The time of one run, in the same unit for all operators. If none has a cost, all are
  /// estimated.
  std::optional<double> cost = {};
  /// If false, the operator runs only once. Such operators keep their order among themselves.
  bool may_recompute = true;
  /// Like `in_place`, these two are used with `Aliasing::all`. A graph on several streams ignores
  /// them, and a body may not have them.
  std::vector<Slice> slices = {};
  std::vector<Overlap> overlaps = {};
  /// The part of the model that it belongs to, such as "layers.3.mlp". Only reports use it.
  std::string module = {};
};

/// Makes an output end up in an input's place, ready for the next run. That place is their *home*.
/// The input is given by name, because it may belong to another graph.
struct Tie {
  TensorId output{};
  std::string input;
};

namespace detail {
struct GraphData;
}

struct Body;

/// A validated, immutable computation graph. Copies are cheap and any thread may read one.
/// What it returns lasts as long as some copy of it does. A move copies, so none is ever empty.
class Graph {
 public:
  Graph(const Graph&) = default;
  Graph& operator=(const Graph&) = default;

  [[nodiscard]] MEMPLAN_API const std::string& name() const noexcept;
  /// The file that it came from, or empty.
  [[nodiscard]] MEMPLAN_API const std::string& source() const noexcept;
  /// The dimensions at which its sizes were worked out.
  [[nodiscard]] MEMPLAN_API const Dims& dims() const noexcept;
  /// The ranges of its dimensions. If there are any, each tensor's `bytes` is its largest size over
  /// them, and each view and in-place permission holds throughout.
  [[nodiscard]] MEMPLAN_API const DimDomain& domain() const noexcept;

  [[nodiscard]] MEMPLAN_API std::span<const Tensor> tensors() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const Operator> operators() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const TensorId> inputs() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const TensorId> outputs() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const Body> bodies() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const Tie> ties() const noexcept;
  /// Graphs in one arena share state of the same name if they have the same owner. The owner is
  /// empty for a graph file, and the file's path for an imported model.
  [[nodiscard]] MEMPLAN_API const std::string& state_owner() const noexcept;

  [[nodiscard]] MEMPLAN_API const Tensor& operator[](TensorId id) const;
  [[nodiscard]] MEMPLAN_API const Operator& operator[](OperatorId id) const;

 private:
  friend struct detail::GraphData;
  explicit Graph(std::shared_ptr<const detail::GraphData> data) noexcept;

  std::shared_ptr<const detail::GraphData> data_;
};

/// A graph that runs within one operator's step, such as a branch or a loop's body. It is planned
/// in that operator's workspace. An operator's bodies share the workspace, because only one runs at
/// a time.
///
/// It runs in its listed order, on one stream, and has no state, pins or alignments of its own. Its
/// inputs are copies, which it keeps intact. To use a tensor of the enclosing graph, it declares an
/// external tensor of the same name. `op` must list the outer tensor as an input, or as an update
/// if the body changes it. The body's own tensors need names that no other tensor in the arena has.
struct Body {
  /// An external output of the body that is written straight into an output of `op`. That output
  /// may not have an in-place permission.
  struct DirectOutput {
    std::string name;
    /// At least the size of the body's tensor, and at most the size of the outer one.
    Bytes bytes = 0;
    std::string outer_name;
  };

  OperatorId op{};
  Graph graph;
  std::vector<DirectOutput> direct_outputs;
};

/// Collects a graph's parts in any order. Nothing is checked until `build`. One that was moved
/// from may only be assigned to or destroyed.
class GraphBuilder {
 public:
  MEMPLAN_API explicit GraphBuilder(std::string name = {}, std::string source = {});
  MEMPLAN_API GraphBuilder(GraphBuilder&& other) noexcept;
  MEMPLAN_API GraphBuilder& operator=(GraphBuilder&& other) noexcept;
  GraphBuilder(const GraphBuilder&) = delete;
  GraphBuilder& operator=(const GraphBuilder&) = delete;
  MEMPLAN_API ~GraphBuilder();

  MEMPLAN_API TensorId add_tensor(Tensor tensor);
  MEMPLAN_API OperatorId add_operator(Operator op);
  MEMPLAN_API void add_input(TensorId id);
  MEMPLAN_API void add_output(TensorId id);
  MEMPLAN_API void add_body(Body body);
  MEMPLAN_API void add_tie(Tie tie);
  MEMPLAN_API void set_state_owner(std::string owner);
  /// Says where the operators' costs come from, for the summary.
  MEMPLAN_API void set_cost_basis(CostBasis basis);
  /// Records, for the plan, the dimensions at which the sizes were worked out.
  MEMPLAN_API void set_dims(Dims dims);

  /// Returns the graph and leaves the builder empty. Throws `Error` for the first broken rule.
  [[nodiscard]] MEMPLAN_API Graph build();

 private:
  std::unique_ptr<detail::GraphData> data_;
};

/// The size of a dense tensor, rounded up to a whole byte. `dtype` is a name such as "f32" or
/// "i4". Throws `Error` for an unknown one, or on overflow.
[[nodiscard]] MEMPLAN_API Bytes tensor_bytes(const std::vector<std::uint64_t>& shape,
                                             std::string_view dtype);

}  // namespace memplan
