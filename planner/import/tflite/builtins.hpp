#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "import/tflite/model.hpp"

namespace memplan::tflite {

inline constexpr std::int32_t custom_code = 32;

/// Such as "CONV_2D". Empty for `custom_code`, and for a code newer than this release.
[[nodiscard]] std::string_view builtin_name(std::int32_t code);

/// What plans and messages call the operator's type.
[[nodiscard]] std::string type_of(const Operator& op);

/// Whether it is a builtin among `names`, which are separated by spaces.
[[nodiscard]] bool is_one_of(const Operator& op, std::string_view names);

/// Whether it may use state that is not a tensor: a resource, a generator, or a kernel's own.
[[nodiscard]] bool has_hidden_state(const Operator& op);

}  // namespace memplan::tflite
