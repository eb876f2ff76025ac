#pragma once

#include <memory>
#include <optional>
#include <string>

#include "memplan/files.hpp"
#include "memplan/planner.hpp"

namespace memplan {

/// A TFLite model that is to carry its own plan, for TFLite Micro. Copies are cheap.
///
///     const MicroModel model("kws.tflite");
///     write_file("planned.tflite", model.with_plan(*plan(model.graph(), model.options()).plan));
class MicroModel {
 public:
  /// Throws `Error` for a model that cannot take a plan, and for options that the interpreter
  /// cannot honour.
  MEMPLAN_API explicit MicroModel(const InputFile& file, const LoadOptions& load = {},
                                  const PlanOptions& planning = {});
  MicroModel(const MicroModel&) = default;
  MicroModel& operator=(const MicroModel&) = default;

  /// The model as the interpreter runs it, which is not the graph that `load_graph` gives.
  [[nodiscard]] MEMPLAN_API const Graph& graph() const;
  /// The planning options, with what the interpreter allows filled in.
  [[nodiscard]] MEMPLAN_API const PlanOptions& options() const;

  /// What the interpreter's own planner needs for the same tensors, without scratch buffers.
  [[nodiscard]] MEMPLAN_API Bytes bytes_without_plan() const;
  /// Returns a note if the plan's arena is no smaller than `bytes_without_plan()`.
  [[nodiscard]] MEMPLAN_API std::optional<Diagnostic> note_if_no_gain(const Plan& plan) const;

  /// The model's bytes, with a plan of `graph()` embedded. Throws `Error` if the arena is too
  /// large, or if the plan would not be safe in an interpreter whose kernels do what `overlap_ops`
  /// promises.
  [[nodiscard]] MEMPLAN_API std::string with_plan(const Plan& plan) const;

  /// The plan that the file carries. Throws `Error` if there is none, or if it does not place
  /// exactly the tensors that memplan would.
  [[nodiscard]] MEMPLAN_API Plan embedded_plan() const;

  /// The graph to verify `embedded_plan()` against. The interpreter must place a few tensors
  /// itself. `graph()` keeps room for them, but here they are external.
  [[nodiscard]] MEMPLAN_API Graph embedded_graph() const;

 private:
  struct Parsed;
  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace memplan
