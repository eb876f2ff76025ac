#pragma once

#include <filesystem>
#include <string>

#include "formats/tflite/micro_graph.hpp"
#include "memplan/planner.hpp"
#include "text/mapped_file.hpp"

namespace memplan {

/// A TFLite model that is to carry its own plan, for TFLite Micro.
class MicroModel {
 public:
  /// Throws `Error` for a model that cannot take a plan, and for options that the interpreter
  /// cannot honour.
  MicroModel(const std::filesystem::path& path, const LoadOptions& load,
             const PlanOptions& planning);

  /// To be planned with the same options.
  [[nodiscard]] const Graph& graph() const { return micro_.graph; }

  /// The model's bytes, with a plan of `graph()` embedded. Throws `Error` if the arena is too
  /// large.
  [[nodiscard]] std::string with_plan(const Plan& plan) const;

  /// The plan that the file carries, to be verified against `graph()`. Throws `Error` if there is
  /// none, or if it does not place just the tensors that memplan would.
  [[nodiscard]] Plan embedded_plan() const;

 private:
  MappedFile file_;
  tflite::MicroGraph micro_;
};

}  // namespace memplan
