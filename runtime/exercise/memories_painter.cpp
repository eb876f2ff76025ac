#include <vector>

#include "exercise/painter.hpp"
#include "model/addresses.hpp"

namespace memplan {
namespace {

std::unique_ptr<Painter> make_painter_of(const Arena& arena, std::size_t memory) {
  if (const auto index = arena.device(memory).cuda_index())
    return make_gpu_painter(arena.data(memory), *index);
  return make_host_painter(arena.data(memory));
}

/// Hands each patch to the painter of the memory that its address is in. No stream is used.
class MemoriesPainter final : public Painter {
 public:
  explicit MemoriesPainter(const Arena& arena) {
    std::optional<int> gpu;
    for (std::size_t memory = 0; memory < arena.memory_count(); ++memory) {
      const std::optional<int> own = arena.device(memory).cuda_index();
      if (own && gpu && own != gpu)
        throw Error("the memories are on two GPUs; to exercise them, use one and the host");
      if (own) gpu = own;
      painters_.push_back(make_painter_of(arena, memory));
    }
  }
  MemoriesPainter(const MemoriesPainter&) = delete;
  MemoriesPainter& operator=(const MemoriesPainter&) = delete;

  /// Each GPU painter restores the context that it found.
  ~MemoriesPainter() override {
    while (!painters_.empty()) painters_.pop_back();
  }

  void fill(pattern::Patch patch) override {
    painters_[memory_at(patch.begin)]->fill(within_memory(patch));
  }

  void check(pattern::Patch patch, std::uint64_t number) override {
    painters_[memory_at(patch.begin)]->check(within_memory(patch), number);
  }

  std::optional<pattern::Damage> finish() override {
    std::optional<pattern::Damage> first;
    for (std::size_t memory = 0; memory < painters_.size(); ++memory) {
      const std::optional<pattern::Damage> damage = painters_[memory]->finish();
      if (damage && (!first || damage->check < first->check))
        first = {.check = damage->check, .offset = address_of(memory, damage->offset)};
    }
    return first;
  }

 private:
  static pattern::Patch within_memory(pattern::Patch patch) {
    return {offset_at(patch.begin), offset_at(patch.end), patch.key};
  }

  std::vector<std::unique_ptr<Painter>> painters_;
};

}  // namespace

std::unique_ptr<Painter> make_painter(const Arena& arena) {
  if (arena.memory_count() == 1) return make_painter_of(arena, 0);
  return std::make_unique<MemoriesPainter>(arena);
}

}  // namespace memplan
