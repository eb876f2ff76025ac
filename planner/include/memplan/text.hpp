#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/plan.hpp"

// For a program that talks to people as memplan's own command line does.
namespace memplan {

/// Spells out control characters, so that a user's text cannot steer a terminal.
[[nodiscard]] MEMPLAN_API std::string printable(std::string_view text);

/// A user's text for a message: printable, in quotes, and cut short if it is very long.
[[nodiscard]] MEMPLAN_API std::string quote(std::string_view text);

/// The JSON string for a text, quotes included. Throws `Error` unless the text is UTF-8.
[[nodiscard]] MEMPLAN_API std::string json_string(std::string_view text);

/// "512 B" or "1.50 MiB".
[[nodiscard]] MEMPLAN_API std::string human_bytes(Bytes bytes);

/// "1 tensor" or "3 tensors".
[[nodiscard]] MEMPLAN_API std::string counted(std::uint64_t count, std::string_view noun);

/// The known word that `word` is most likely a misspelling of, if any is close.
[[nodiscard]] MEMPLAN_API std::optional<std::string_view> nearest(
    std::string_view word, std::span<const std::string_view> known);

/// Each gives the word that a plan's file has for the value.
[[nodiscard]] MEMPLAN_API std::string_view name_of(Aliasing aliasing);
[[nodiscard]] MEMPLAN_API std::string_view name_of(InputPolicy policy);
[[nodiscard]] MEMPLAN_API std::string_view name_of(CostBasis basis);
[[nodiscard]] MEMPLAN_API std::string_view name_of(Role role);
[[nodiscard]] MEMPLAN_API std::string_view name_of(AliasKind kind);

// Each of the rest throws an `Error` that quotes the text and gives the remedy.

/// A whole number that is not negative: "4096", "4096.0" or "0x1000".
[[nodiscard]] MEMPLAN_API std::uint64_t parse_count(std::string_view text);

/// One shape for each bucket: "1x3x8,2x3x8" or "[4],[8]". With no "x" or bracket, as in "1,3,8", it
/// is one shape. A type at the end, as in ":f16", applies to every shape that has no type of its
/// own. A dimension or an expression goes in brackets, as in "1x(seq)x8".
[[nodiscard]] MEMPLAN_API std::vector<TensorShape> parse_shapes(std::string_view text);

/// The short name of an element type, such as "f16" for "Float16".
[[nodiscard]] MEMPLAN_API std::string_view parse_dtype(std::string_view text);

}  // namespace memplan
