#include "model/gap_text.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "base/numbers.hpp"

namespace memplan {
namespace {

[[noreturn]] void fail_gap(std::string_view word) {
  throw Error(quote(word) +
              " is not a gap; write its times as in 5-8, or with a window of bytes as in 5-8@0:64, "
              "and put only spaces between gaps. In a spreadsheet, format the column as text");
}

Gap parse_gap(std::string_view word, std::uint32_t buffer) {
  const auto halves = [&](std::string_view text, char separator) {
    // The first time may have a minus sign.
    const std::size_t at = text.find(separator, 1);
    if (at == std::string_view::npos || at + 1 == text.size()) fail_gap(word);
    return std::pair(text.substr(0, at), text.substr(at + 1));
  };
  const std::size_t window = word.find('@');
  const std::string_view times = word.substr(0, window);
  if (times.find_first_not_of("-0123456789") != std::string_view::npos) fail_gap(word);
  const auto [lower, upper] = halves(times, '-');
  Gap gap{buffer, parse_integer(lower), parse_integer(upper)};
  if (window == std::string_view::npos) return gap;
  const auto [begin, end] = halves(word.substr(window + 1), ':');
  if (end.find_first_of("@-") != std::string_view::npos) fail_gap(word);
  gap.begin = parse_bytes(begin);
  gap.end = parse_bytes(end);
  return gap;
}

}  // namespace

std::string gaps_text(std::span<const Gap> gaps) {
  std::string text;
  for (const Gap& gap : gaps) {
    text += fmt::format("{}{}-{}", text.empty() ? "" : " ", gap.lower, gap.upper);
    if (gap.end > 0) text += fmt::format("@{}:{}", gap.begin, gap.end);
  }
  return text;
}

std::vector<Gap> parse_gaps(std::string_view text, std::uint32_t buffer) {
  std::vector<Gap> gaps;
  for (const std::string_view word : words_of(text)) gaps.push_back(parse_gap(word, buffer));
  return gaps;
}

}  // namespace memplan
