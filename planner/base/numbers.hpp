#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "memplan/text.hpp"

namespace memplan {

/// Whether the text is meant for a number, though perhaps a bad one, and not a name or an
/// expression.
[[nodiscard]] bool is_number_like(std::string_view text);

// Each throws an `Error` that quotes the text and gives the remedy. The caller adds the place.

/// A whole number as people and spreadsheets write it: "4096", "-3", "4096.0", "0x1000". Forms
/// that may have lost digits or have two readings, such as "1.07E+09" and "4.096", are refused.
[[nodiscard]] std::int64_t parse_integer(std::string_view text);

/// A count of threads. More than any machine has is cut down.
[[nodiscard]] unsigned parse_threads(std::string_view text);

/// A count, with an optional unit: "4096", "4 MiB", "1.5GiB".
[[nodiscard]] Bytes parse_bytes(std::string_view text);

/// A number that is 0 or more. It may have a fraction.
[[nodiscard]] double parse_amount(std::string_view text);

/// "10%", or a bare number of percent. A bare fraction such as "0.1" has two readings.
[[nodiscard]] double parse_percent(std::string_view text);

/// "true" or "false", in any letter case.
[[nodiscard]] bool parse_truth(std::string_view text);

/// "500ms", "10s", "2m" or "1.5h". A bare number is seconds.
[[nodiscard]] std::chrono::duration<double> parse_duration(std::string_view text);

/// "1x3x224x224", with an optional type as in "2x3:f16". A scalar has no extents: "" or ":i64".
[[nodiscard]] TensorShape parse_shape(std::string_view text);
[[nodiscard]] std::string shape_text(const TensorShape& shape);
[[nodiscard]] std::vector<std::string> extent_texts(const TensorShape& shape);

[[nodiscard]] std::string_view trimmed(std::string_view text);

}  // namespace memplan
