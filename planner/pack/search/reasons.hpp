#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace memplan {

/// Sets of decisions, which are numbered by depth: one that is being gathered, and a stack of those
/// that were kept to explain later failures.
class Reasons {
 public:
  using Id = std::uint32_t;

  explicit Reasons(std::size_t most_decisions) : gathered_((most_decisions / 64) + 1) {}

  void clear() {
    std::ranges::fill(gathered_, 0);
    ++round_;
  }

  void add_decision(std::size_t depth) {
    gathered_[depth / 64] |= std::uint64_t{1} << (depth % 64);
  }

  void add_kept(Id id) {
    // Many pieces are lifted for one reason.
    if (added_in_[id] == round_) return;
    added_in_[id] = round_;
    const std::uint64_t* kept = &kept_[id * gathered_.size()];
    for (std::size_t word = 0; word < gathered_.size(); ++word) gathered_[word] |= kept[word];
  }

  /// Removes the deepest decision from the gathered set, and returns it.
  std::optional<std::size_t> take_deepest() {
    ++round_;
    for (std::size_t word = gathered_.size(); word-- > 0;) {
      if (gathered_[word] == 0) continue;
      const std::uint64_t bit = std::bit_floor(gathered_[word]);
      gathered_[word] ^= bit;
      return (word * 64) + static_cast<std::size_t>(std::countr_zero(bit));
    }
    return std::nullopt;
  }

  Id keep() {
    kept_.insert(kept_.end(), gathered_.begin(), gathered_.end());
    added_in_.push_back(0);
    return static_cast<Id>(added_in_.size() - 1);
  }

  [[nodiscard]] std::size_t kept_count() const { return added_in_.size(); }

  void keep_only(std::size_t count) {
    kept_.resize(count * gathered_.size());
    added_in_.resize(count);
  }

 private:
  std::vector<std::uint64_t> gathered_;
  std::vector<std::uint64_t> kept_;
  std::vector<std::uint64_t> added_in_;
  std::uint64_t round_ = 1;
};

}  // namespace memplan
