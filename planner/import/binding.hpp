#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "memplan/model.hpp"
#include "symbolic/sym_int.hpp"

namespace memplan {

/// The options at which one model is being bound. A reader drops those that it has no use for, so
/// what is left at the end is what the graph rests on.
struct Binding {
  LoadOptions options;
  /// Those of a plan that is being verified. They take the place of the file's defaults.
  Dims planned_dims = {};
  UnusedOptionHandler on_unused = {};
  /// Each dimension that the options bind, by a number, a range or an expression.
  SymDims dims = {};
  /// Those that the options are themselves written in. They are of use whatever the model has.
  std::set<std::string, std::less<>> names_in_options = {};

  /// `dims`, over those of the plan.
  [[nodiscard]] SymDims all_dims() const;
  /// A mention of the option that binds one of `dims`.
  [[nodiscard]] std::string mention_of_dim(const std::string& name) const;

  /// `name` is the dimension, tensor, pattern or signature. Without a handler, it throws `Error`.
  void drop(OptionId option, std::string name, Place place, std::string_view why);
};

}  // namespace memplan
