#include "symbolic/line_fit.hpp"

#include <algorithm>
#include <cmath>

namespace memplan::symbolic {
namespace {

// With these limits, no product below can overflow.
constexpr std::int64_t longest_span = 1 << 20;
constexpr std::int64_t largest_divisor = 1 << 10;
constexpr Interval small_numbers{-(std::int64_t{1} << 40), std::int64_t{1} << 40};

/// Empty if a value is missing or too large.
std::vector<std::int64_t> table_of(const std::function<std::int64_t(std::int64_t)>& function,
                                   Interval span) {
  std::vector<std::int64_t> table;
  try {
    for (std::int64_t x = span.least; x <= span.most; ++x) table.push_back(function(x));
  } catch (...) {
    return {};  // The region that has this argument will meet the same exception.
  }
  const auto [least, most] = std::ranges::minmax(table);
  if (!small_numbers.contains({least, most})) table.clear();
  return table;
}

/// The least for which the line, with x counted from the table's start, meets every entry.
std::optional<std::int64_t> intercept_for(const std::vector<std::int64_t>& table,
                                          std::int64_t slope, std::int64_t divisor) {
  Interval allowed{table[0] * divisor, (table[0] * divisor) + divisor - 1};
  for (std::size_t x = 1; x < table.size() && !allowed.is_empty(); ++x) {
    const std::int64_t least = (table[x] * divisor) - (slope * static_cast<std::int64_t>(x));
    allowed = allowed.within({least, least + divisor - 1});
  }
  return allowed.is_empty() ? std::nullopt : std::optional(allowed.least);
}

}  // namespace

std::optional<RoundedLine> fit_line(const std::function<std::int64_t(std::int64_t)>& function,
                                    Interval span) {
  if (span.least == span.most) return RoundedLine{.intercept = function(span.least)};
  if (!small_numbers.contains(span) || span.most - span.least > longest_span) return std::nullopt;
  const std::vector<std::int64_t> table = table_of(function, span);
  if (table.empty()) return std::nullopt;

  const double rise = static_cast<double>(table.back() - table.front()) /
                      static_cast<double>(span.most - span.least);
  for (std::int64_t divisor = 1; divisor <= largest_divisor; ++divisor) {
    const std::int64_t slope = std::llround(rise * static_cast<double>(divisor));
    const std::optional<std::int64_t> intercept = intercept_for(table, slope, divisor);
    if (!intercept) continue;
    std::int64_t shift = 0;
    if (__builtin_mul_overflow(slope, span.least, &shift)) return std::nullopt;
    return RoundedLine{slope, *intercept - shift, divisor};
  }
  return std::nullopt;
}

}  // namespace memplan::symbolic
