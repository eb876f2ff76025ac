#pragma once

#include <string>
#include <vector>

#include "memplan/advise.hpp"

namespace memplan {

/// One lever in words, for the terminal and the page.
struct AdviceRow {
  std::string options;
  std::string arena;
  std::string saving;
  std::vector<std::string> duties;
};

[[nodiscard]] std::vector<AdviceRow> advice_rows(const Advice& advice, OptionSpeller spell);

/// Sentences on what fits the advice's limit. There are none if it has no limit.
[[nodiscard]] std::vector<std::string> advice_verdict(const Advice& advice, OptionSpeller spell);

/// "with `order: min-peak` (1.50 MiB)", as a draft.
[[nodiscard]] std::string with_lever(const Lever& lever);

}  // namespace memplan
