#include <bit>

#include "exercise/painter.hpp"

namespace memplan {
namespace {

using pattern::Patch;
using pattern::Word;

static_assert(std::endian::native == std::endian::little, "pattern::byte_at assumes it");

/// The loop has no branch, so that the compiler can vectorise it.
bool is_intact(const Word* arena, Patch patch) {
  const std::uint64_t first = pattern::first_word(patch);
  const std::uint64_t last = pattern::last_word(patch);
  Word wrong_bits = 0;
  for (std::uint64_t word = first + 1; word < last; ++word) {
    wrong_bits |= arena[word] ^ pattern::word_at(patch.key, word);
  }
  return wrong_bits == 0 && pattern::check_word(arena, patch, first) == pattern::none &&
         pattern::check_word(arena, patch, last) == pattern::none;
}

std::uint64_t first_wrong_byte(const Word* arena, Patch patch) {
  for (auto word = pattern::first_word(patch); word <= pattern::last_word(patch); ++word) {
    const std::uint64_t offset = pattern::check_word(arena, patch, word);
    if (offset != pattern::none) return offset;
  }
  return pattern::none;
}

class HostPainter final : public Painter {
 public:
  explicit HostPainter(std::byte* arena) : arena_(reinterpret_cast<Word*>(arena)) {}

  void fill(Patch patch) override {
    if (damage_) return;
    const std::uint64_t first = pattern::first_word(patch);
    const std::uint64_t last = pattern::last_word(patch);
    pattern::fill_word(arena_, patch, first);
    for (std::uint64_t word = first + 1; word < last; ++word) {
      arena_[word] = pattern::word_at(patch.key, word);
    }
    pattern::fill_word(arena_, patch, last);
  }

  void check(Patch patch, std::uint64_t number) override {
    if (damage_ || is_intact(arena_, patch)) return;
    damage_ = pattern::Damage{.check = number, .offset = first_wrong_byte(arena_, patch)};
  }

  std::optional<pattern::Damage> finish() override { return damage_; }

 private:
  Word* arena_;
  std::optional<pattern::Damage> damage_;
};

}  // namespace

std::unique_ptr<Painter> make_host_painter(std::byte* arena) {
  return std::make_unique<HostPainter>(arena);
}

}  // namespace memplan
