#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/tflite/model.hpp"
#include "memplan/graph.hpp"
#include "memplan/planner.hpp"

namespace memplan::tflite {

/// TFLite Micro rounds every size up to this, and starts its arena at a multiple of it.
inline constexpr Bytes micro_alignment = 16;

struct MicroTensor {
  /// Empty if the graph does not use it.
  std::optional<TensorId> id;
  /// Its offset in an embedded plan must be -1, or a variable of another subgraph gets no memory.
  bool answers_for_variable = false;
};

/// A model as TFLite Micro runs it, which is not as `File::bind` reads it: every operator runs,
/// sizes are as recorded, variables lie elsewhere, and a subgraph works on copies of its inputs.
struct MicroGraph {
  Graph graph;
  /// Each tensor of each subgraph in turn, as in an embedded plan.
  std::vector<MicroTensor> tensors;
};

struct MicroOptions {
  std::string source;
  /// The subgraph in which a run starts.
  std::size_t start = 0;
  /// Lets a RESHAPE share its input's bytes.
  bool has_views = true;
  NoteHandler on_note;
  DiagnosticHandler on_diagnostic;
  std::vector<std::string> overlap_ops = {};
  OverlapUnit overlap_by = OverlapUnit::row;
};

/// Throws `Error` for a model that no plan is safe for, or `Damage`.
[[nodiscard]] MicroGraph micro_graph(const Model& model, const MicroOptions& options);

}  // namespace memplan::tflite
