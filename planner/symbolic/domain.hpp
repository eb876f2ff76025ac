#pragma once

#include <optional>
#include <set>
#include <string>

#include "memplan/ranges.hpp"
#include "symbolic/sym_int.hpp"

namespace memplan::symbolic {

[[nodiscard]] SymDims as_symbolic(const Dims& dims);

using Names = std::set<std::string, std::less<>>;

/// Every dimension, for its name alone. Throws `Error` for one that is bound twice.
[[nodiscard]] SymDims names_bound_by(const DimDomain& domain, const Dims& constants);

/// The names in an expression. Throws `Error` unless it is well formed and `dims` has them all.
/// `option` is a mention of what gave it.
[[nodiscard]] Names checked_names(const std::string& expression, const std::string& option,
                                  const SymDims& dims);

/// Throws `Error` unless each range has a value, and each expression and condition is sound and
/// does not lead back to itself. Returns the names that those are written in.
Names check_domain(const DimDomain& domain, const Dims& constants);

/// Adds the derived dimensions to the others. Gives nothing if a condition leaves the point out,
/// and otherwise throws `Error` if one of them has no value there.
[[nodiscard]] std::optional<SymDims> with_derived(SymDims dims, const DimDomain& domain);

/// "batch=1..8 total=past+seq total<=2048", for a title. It is the same whatever spaces were typed.
[[nodiscard]] std::string text_of(const DimDomain& domain);

/// "1..8".
[[nodiscard]] std::string text_of(DimRange range);

}  // namespace memplan::symbolic
