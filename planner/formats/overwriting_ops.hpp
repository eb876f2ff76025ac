#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace memplan {

/// Which inputs an operator's first output may be written over.
enum class Overwrites : std::uint8_t { nothing, first_input, any_input };

/// For an operator of the model's own `type`, whose ONNX equivalent is `onnx_type`.
///
/// Without `chosen` a fixed list decides. With it, only the types that it names may run in place,
/// and one that the fixed list lacks may overwrite its first input.
[[nodiscard]] Overwrites overwrites_of(std::string_view type, std::string_view onnx_type,
                                       const std::optional<std::vector<std::string>>& chosen);

/// Whether the list has the type, in any letter case.
[[nodiscard]] bool names_type(const std::vector<std::string>& chosen, std::string_view type);

}  // namespace memplan
