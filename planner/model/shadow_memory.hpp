#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>

#include "memplan/basics.hpp"

namespace memplan {

/// Remembers whose value each byte of an arena holds, as runs of bytes.
class ShadowMemory {
 public:
  struct Foreign {
    Bytes address;
    std::size_t owner;
  };

  void write(Bytes begin, Bytes end, std::size_t owner) {
    if (begin >= end) return;
    const auto later = runs_.upper_bound(end);
    const auto after = runs_.try_emplace(later, end, std::prev(later)->second);
    while (after != runs_.begin() && std::prev(after)->first >= begin) {
      runs_.erase(std::prev(after));
    }
    runs_.emplace_hint(after, begin, owner);
  }

  /// The first byte of a range, once written by `owner`, that another has written since.
  [[nodiscard]] std::optional<Foreign> first_foreign(Bytes begin, Bytes end,
                                                     std::size_t owner) const {
    if (begin >= end) return std::nullopt;
    for (auto run = run_at(begin); run != runs_.end() && run->first < end; ++run) {
      if (run->second != owner) return Foreign{std::max(begin, run->first), run->second};
    }
    return std::nullopt;
  }

  /// Calls `visit(begin, end, owner)` for each part of a range that has been written.
  template <class Visitor>
  void for_each_owner(Bytes begin, Bytes end, Visitor visit) const {
    if (begin >= end) return;
    for (auto run = run_at(begin); run != runs_.end() && run->first < end; ++run) {
      if (run->second == nobody) continue;
      visit(std::max(begin, run->first), std::min(end, std::next(run)->first), run->second);
    }
  }

 private:
  static constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();
  /// A run lasts until the next one starts.
  using Runs = std::map<Bytes, std::size_t>;

  [[nodiscard]] Runs::const_iterator run_at(Bytes address) const {
    return std::prev(runs_.upper_bound(address));
  }

  Runs runs_{{0, nobody}};
};

}  // namespace memplan
