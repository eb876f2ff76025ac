#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/basics.hpp"

namespace memplan {

/// Gives symbolic dimensions their values, and gathers those that have none for one error.
class DimBinder {
 public:
  DimBinder(std::string source, Dims defaults, const Dims& overrides);

  /// An unbound dimension counts as 1 until `finish` reports it.
  std::uint64_t value_of(std::string_view name, std::string_view tensor, std::uint32_t line);

  /// Returns every bound dimension. Throws `Error` for the unbound ones, or for an override that
  /// the file knows nothing of: that is usually a slip, which would leave a default in force.
  [[nodiscard]] Dims finish() const;

 private:
  std::string source_;
  Dims values_;
  std::set<std::string, std::less<>> known_;
  std::vector<std::string> unbound_;
  std::string first_unbound_tensor_;
  std::uint32_t first_unbound_line_ = 0;
};

}  // namespace memplan
