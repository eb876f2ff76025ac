#pragma once

#include <set>
#include <string>
#include <string_view>

#include "memplan/planner.hpp"
#include "shapes/value.hpp"

namespace memplan {

/// Hands out the shapes of `--shape`, and notices those that name no tensor.
class ShapeOverrides {
 public:
  ShapeOverrides(std::string source, const LoadOptions& options)
      : source_(std::move(source)), options_(options) {}

  /// Null if none was given for this tensor.
  [[nodiscard]] const TensorShape* find(std::string_view tensor);

  /// Gives the value its override, if it has one, and says whether it had. If neither the value
  /// nor the override has a type it takes `likely_dtype`, with a note.
  bool apply(std::string_view tensor, shapes::Value& value,
             shapes::Dtype likely_dtype = shapes::Dtype::undefined);

  /// Throws `Error` for an override that was never asked for.
  void finish() const;

 private:
  std::string source_;
  const LoadOptions& options_;
  /// Kept only when there are overrides.
  std::set<std::string, std::less<>> asked_for_;
};

/// "--shape 'NAME=1x3x224x224'", for a message.
[[nodiscard]] std::string shape_flag(std::string_view tensor, std::string_view extents);

}  // namespace memplan
