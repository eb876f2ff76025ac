#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "import/binding.hpp"

namespace memplan {

/// Gives symbolic dimensions their values, and gathers all that is missing for one error.
class DimBinder {
 public:
  DimBinder(std::string source, SymDims defaults, const Binding& binding);

  [[nodiscard]] bool has_value(std::string_view name) const { return values_.contains(name); }
  /// An unbound dimension counts as 1 until `finish` reports it.
  SymInt value_of(std::string_view name, std::string_view tensor, std::uint32_t line);
  /// The same for an extent, which is an expression unless it is bound as a name or is not well
  /// formed. There is nothing if it has no whole value, though its dimensions all have.
  std::optional<SymInt> extent_of(std::string_view text, std::string_view tensor,
                                  std::uint32_t line);
  /// The dimensions that were asked for or declared so far.
  [[nodiscard]] const std::set<std::string, std::less<>>& used() const { return used_; }
  /// The file uses this dimension, but can do without its value.
  void declare(std::string_view name);
  /// Has `finish` ask for a shape as well, by the mention of it, for a tensor with no dimension.
  void demand_shape(std::string_view tensor, const std::string& option);

  /// Returns every bound dimension. Throws `Error` for the unbound ones. It drops an override that
  /// no shape uses: that is usually a slip, which would leave other sizes in force.
  [[nodiscard]] SymDims finish(Binding& binding) const;

 private:
  void add_missing_tensor(std::string_view tensor);

  std::string source_;
  SymDims defaults_;
  SymDims values_;
  /// The overrides that differ from the defaults.
  std::vector<std::string> changed_;
  std::set<std::string, std::less<>> used_;
  std::vector<std::string> missing_;
  std::vector<std::string> unsized_;
  std::string remedy_;
  std::uint32_t first_missing_line_ = 0;
};

/// Those that do not vary, for the graph to record.
[[nodiscard]] Dims constant_dims(const SymDims& dims);

}  // namespace memplan
