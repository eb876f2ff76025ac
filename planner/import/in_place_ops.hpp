#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/shapes/dtype.hpp"

namespace memplan {

/// Which inputs an operator's first output may be written over.
enum class Overwrites : std::uint8_t { nothing, first_input, any_input };

/// In a list of chosen types, it keeps what holds without a list.
inline constexpr std::string_view default_types = "default";

/// Whether the list leaves an operator of the model's own `type` as it would be without one.
[[nodiscard]] bool is_left_to_default(std::string_view type, std::string_view onnx_type,
                                      const std::optional<std::vector<std::string>>& chosen);

/// For an operator of the model's own `type`, whose ONNX equivalent is `onnx_type`.
///
/// Without `chosen` a fixed list decides. With it, only the types that it names may run in place,
/// and one that the fixed list lacks may overwrite its first input.
[[nodiscard]] Overwrites overwrites_of(std::string_view type, std::string_view onnx_type,
                                       const std::optional<std::vector<std::string>>& chosen);

/// How an operator makes a new cache in the bytes of the old one, if the two are tied.
enum class CacheUpdate : std::uint8_t { none, same_shape, append };

/// For its output and its input at these positions, which count those that are omitted.
[[nodiscard]] CacheUpdate cache_update_of(std::string_view type, std::string_view onnx_type,
                                          std::size_t output, std::size_t input,
                                          const std::optional<std::vector<std::string>>& chosen);

/// How many leading operands ONNX Runtime's kernel reads in time for its result to go over them.
/// It may read any later one after it has written. `dtype` is the result's.
[[nodiscard]] std::size_t operands_read_in_time(std::string_view onnx_type, std::int64_t opset,
                                                shapes::Dtype dtype);

/// Whether the list has the type, in any letter case.
[[nodiscard]] bool names_type(const std::vector<std::string>& chosen, std::string_view type);

}  // namespace memplan
