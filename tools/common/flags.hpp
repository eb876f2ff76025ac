#pragma once

#include <string>
#include <string_view>

#include "memplan/diagnostic.hpp"

// How the command line spells the library's options. Python's messages use the same words.
namespace memplan {

/// Such as "--alias".
[[nodiscard]] const char* flag_of(OptionId option);

/// The text as one word of a shell, in quotes if it needs them.
[[nodiscard]] std::string shell_word(std::string_view text);

/// An `OptionSpeller` whose result can be pasted into a shell, as "--dim 'my batch=8'" can.
[[nodiscard]] std::string flag_spelling(OptionId option, std::string_view value);

[[nodiscard]] inline std::string with_flags(const Diagnostic& diagnostic) {
  return message_of(diagnostic, flag_spelling);
}

}  // namespace memplan
