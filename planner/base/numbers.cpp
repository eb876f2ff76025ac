#include "base/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/arithmetic.hpp"
#include "base/dtype.hpp"
#include "base/messages.hpp"

namespace memplan {
namespace {

constexpr std::string_view digits = "0123456789";

[[noreturn]] void refuse(std::string_view text, std::string_view problem) {
  throw Error(fmt::format("{} {}", quote(text), problem));
}

[[noreturn]] void refuse_too_large(std::string_view text) {
  refuse(text, fmt::format("is too large; the limit is {}", max_bytes));
}

bool is_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

/// Three zeros are left out: "4.000" is four thousand in much of the world.
bool is_empty_fraction(std::string_view rest) {
  if (!rest.starts_with(".0") && !rest.starts_with(",0")) return false;
  return rest.find_first_not_of('0', 1) == std::string_view::npos && rest.substr(1) != "000";
}

[[noreturn]] void explain_remainder(std::string_view text, std::string_view rest) {
  const bool is_numeric = rest.find_first_not_of("0123456789.,eE+-") == std::string_view::npos;
  if (is_numeric && rest.find_first_of("eE") != std::string_view::npos) {
    refuse(text, "is in scientific notation, which may have lost digits; write them all");
  }
  if (rest.find_first_not_of("0123456789.,'_ ") == std::string_view::npos) {
    refuse(text, "has a fraction or a thousands separator; write a whole number in plain digits");
  }
  refuse(text, "is not a whole number; write it in plain digits");
}

/// The bytes in `number` units, where the number may have a fraction such as ".5".
Bytes scaled(std::string_view text, std::string_view number, Bytes unit) {
  const std::size_t point = std::min(number.find('.'), number.size());
  const std::string_view fraction = number.substr(std::min(point + 1, number.size()));
  const auto whole = checked_multiply(parse_count(number.substr(0, point)), unit);
  if (!whole) refuse_too_large(text);
  if (fraction.empty()) return *whole;

  constexpr std::size_t most_decimals = 2;
  const bool is_plain = fraction.find_first_not_of(digits) == std::string_view::npos;
  if (is_plain && fraction.size() <= most_decimals) {
    const Bytes denominator = fraction.size() == 1 ? 10 : 100;
    const Bytes part = parse_count(fraction) * unit;
    if (part % denominator == 0) return *whole + (part / denominator);
  }
  refuse(text, "is not an exact number of bytes; use a whole number of a smaller unit");
}

/// A separator at the very end separates nothing.
std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separators) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(' || text[i] == '[') ++depth;
    if (text[i] == ')' || text[i] == ']') --depth;
    if (separators.find(text[i]) == std::string_view::npos || depth != 0) continue;
    items.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  if (!trimmed(text.substr(start)).empty()) items.push_back(text.substr(start));
  return items;
}

/// "(1, 3)" and "[4]" are whole shapes, where "(seq)" and "(batch)x(seq)" start with an extent.
bool is_bracketed_shape(std::string_view text) {
  if (!text.starts_with('(')) return text.starts_with('[');
  const bool has_only_numbers =
      text.find_first_not_of("0123456789xX,.+-) \t", 1) == std::string_view::npos;
  return split_outside_brackets(text, "xX,").size() == 1 &&
         (has_only_numbers || text.find(',') != std::string_view::npos);
}

void add_extent(std::string_view text, TensorShape& shape) {
  const std::string_view extent = trimmed(text);
  const bool is_named = extent.starts_with('(') && extent.ends_with(')');
  if (is_named) {
    shape.named_extents[shape.extents.size()] = trimmed(extent.substr(1, extent.size() - 2));
  } else if (!is_number_like(extent)) {
    refuse(text,
           "is not a whole number; write it in plain digits, or a dimension's name in "
           "brackets, as in 1x(seq)x8");
  }
  shape.extents.push_back(is_named ? 0 : parse_count(text));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  // Spreadsheets and web pages leave no-break spaces.
  constexpr auto spaces = std::to_array<std::string_view>({" ", "\t", "\u00a0"});
  for (std::size_t length = 0; length != text.size();) {
    length = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool is_number_like(std::string_view text) {
  if (text.find_first_not_of("0123456789+-.") == 0) return false;
  return text.find_first_of("+-*/<>=", 1) == std::string_view::npos ||
         text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos;
}

std::int64_t parse_integer(std::string_view text) {
  std::string_view number = trimmed(text);
  const bool is_negative = number.starts_with('-');
  if (is_negative || number.starts_with('+')) number.remove_prefix(1);
  const bool is_hex = is_hexadecimal(number);
  if (is_hex) number.remove_prefix(2);

  std::uint64_t size = 0;
  const char* end = number.data() + number.size();
  const auto [stop, error] = std::from_chars(number.data(), end, size, is_hex ? 16 : 10);
  if (error == std::errc::invalid_argument) {
    refuse(text, "is not a whole number; write it in plain digits");
  }
  if (error != std::errc() || size > max_bytes) refuse_too_large(text);
  const std::string_view rest(stop, end);
  if (!rest.empty() && !is_empty_fraction(rest)) explain_remainder(text, rest);
  return is_negative ? -static_cast<std::int64_t>(size) : static_cast<std::int64_t>(size);
}

std::uint64_t parse_count(std::string_view text) {
  const std::int64_t value = parse_integer(text);
  if (value < 0) refuse(text, "is negative; use 0 or more");
  return static_cast<std::uint64_t>(value);
}

unsigned parse_threads(std::string_view text) {
  return static_cast<unsigned>(std::min<std::uint64_t>(parse_count(text), 1024));
}

Bytes parse_bytes(std::string_view text) {
  const std::string_view whole = trimmed(text);
  if (whole.empty() || (whole.back() >= '0' && whole.back() <= '9') || is_hexadecimal(whole)) {
    return parse_count(text);
  }
  const std::size_t last_digit = whole.find_last_of(digits);
  if (last_digit == std::string_view::npos) return parse_count(text);

  const std::string_view number = whole.substr(0, last_digit + 1);
  const std::string unit = lower_case(trimmed(whole.substr(last_digit + 1)));
  constexpr auto units = std::to_array<std::string_view>({"b", "kib", "mib", "gib", "tib"});
  const auto* found = std::ranges::find(units, unit);
  if (found == units.end()) {
    refuse(text, "has an unknown or ambiguous unit; use B, KiB, MiB, GiB or TiB");
  }
  return scaled(text, number, Bytes{1} << (10U * static_cast<unsigned>(found - units.begin())));
}

double parse_amount(std::string_view text) {
  const std::string_view number = trimmed(text);
  const char* end = number.data() + number.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(number.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value) || value < 0) {
    refuse(text, "is not a number that is 0 or more; write it like 2 or 0.5");
  }
  return value;
}

double parse_percent(std::string_view text) {
  const std::string_view number = trimmed(text);
  if (number.ends_with('%')) return parse_amount(number.substr(0, number.size() - 1));
  const double value = parse_amount(number);
  if (value > 0 && value < 1) {
    refuse(text, fmt::format("may be a fraction or a percentage; write {:g}% or {:g}%", 100 * value,
                             value));
  }
  return value;
}

bool parse_truth(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word != "true" && word != "false") refuse(text, "is not a truth value; write true or false");
  return word == "true";
}

std::chrono::duration<double> parse_duration(std::string_view text) {
  const std::size_t unit_start = text.find_last_of(digits) + 1;
  const std::string unit = lower_case(trimmed(text.substr(unit_start)));
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}});
  for (const auto& [name, seconds] : units) {
    if (name == unit) {
      return std::chrono::duration<double>(seconds * parse_amount(text.substr(0, unit_start)));
    }
  }
  refuse(text, "is not a duration; write it like 500ms, 10s, 2m or 1h");
}

TensorShape parse_shape(std::string_view text) {
  TensorShape shape;
  const std::size_t colon = std::min(text.find(':'), text.size());
  if (colon < text.size()) shape.dtype = find_dtype(trimmed(text.substr(colon + 1))).name;
  std::string_view rest = trimmed(text.substr(0, colon));
  if (is_bracketed_shape(rest)) {
    if (!rest.ends_with(rest.front() == '(' ? ')' : ']')) {
      refuse(text, "lacks its closing bracket; write a shape like 1x3x224x224");
    }
    rest = trimmed(rest.substr(1, rest.size() - 2));
  }
  for (const std::string_view extent : split_outside_brackets(rest, "xX,"))
    add_extent(extent, shape);
  return shape;
}

std::vector<TensorShape> parse_shapes(std::string_view text) {
  const std::vector<std::string_view> items = split_outside_brackets(text, ",");
  const auto is_whole_shape = [](std::string_view item) {
    return item.substr(0, item.find(':')).find_first_of("xX([") != std::string_view::npos;
  };
  if (items.size() < 2 || std::ranges::none_of(items, is_whole_shape)) return {parse_shape(text)};

  std::vector<TensorShape> shapes;
  std::ranges::transform(items, std::back_inserter(shapes), parse_shape);
  for (TensorShape& shape : shapes) {
    if (shape.dtype.empty()) shape.dtype = shapes.back().dtype;
    if (shape.extents.size() == shapes.front().extents.size()) continue;
    refuse(text,
           "lists shapes of different ranks; write one shape like 1x3x8, or buckets like "
           "1x3x8,2x3x8");
  }
  return shapes;
}

std::vector<std::string> extent_texts(const TensorShape& shape) {
  std::vector<std::string> texts;
  for (const std::uint64_t extent : shape.extents) {
    const auto name = shape.named_extents.find(texts.size());
    const bool is_named = name != shape.named_extents.end();
    texts.push_back(is_named ? '(' + name->second + ')' : std::to_string(extent));
  }
  return texts;
}

std::string shape_text(const TensorShape& shape) {
  return fmt::format("{}{}{}", join(extent_texts(shape), "x"), shape.dtype.empty() ? "" : ":",
                     shape.dtype);
}

}  // namespace memplan
