#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "symbolic/sym_int.hpp"

// Expressions in dimensions, such as "197*batch" or "(height - 1)//2 + 1". They have + - *, an
// exact /, a flooring //, brackets, and "A if CONDITION else B". A condition is comparisons, which
// may be chained or joined by "and". A name in `dims` wins over an expression, if it is the whole
// text or all that a pair of brackets holds.
namespace memplan::symbolic {

enum class Grammar : std::uint8_t { expression, condition };

/// A condition gives 1 or 0. There is nothing for other text, a name that has no value, an
/// overflow, or a division that has no answer.
[[nodiscard]] std::optional<SymInt> evaluate(std::string_view text, const SymDims& dims,
                                             Grammar grammar = Grammar::expression);

/// Whether or not they have values. There is nothing if the text is not well formed.
[[nodiscard]] std::optional<std::vector<std::string_view>> names_in(
    std::string_view text, const SymDims& dims, Grammar grammar = Grammar::expression);

/// The name, in brackets unless it is one word.
[[nodiscard]] std::string operand_for(std::string_view name);

}  // namespace memplan::symbolic
