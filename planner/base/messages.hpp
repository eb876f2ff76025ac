#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "memplan/text.hpp"

namespace memplan {

/// `fmt::join` would have each unit compile all of fmt's formatting again.
[[nodiscard]] std::string join(std::span<const std::string> texts, std::string_view separator);

/// "a, b, c".
[[nodiscard]] std::string listed(std::span<const std::string_view> words);

[[nodiscard]] std::string lower_case(std::string_view text);

/// The runs of other characters than these.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text,
                                                     std::string_view separators = " \t\r\n");

/// The remedy for an unknown word: "did you mean 'x'?", or else "use one of: a, b, c".
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> known);

}  // namespace memplan
