#include <array>
#include <map>

#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "cuda/streams.hpp"
#include "exercise/kernel_module.hpp"
#include "exercise/painter.hpp"

namespace memplan {
namespace {

using pattern::Patch;

constexpr cuda::Stream default_stream = nullptr;

/// Outside `on_streams`, the default stream orders the kernels and the final copy.
class GpuPainter final : public Painter {
 public:
  GpuPainter(std::byte* arena, int index) : context_(index), arena_(arena) {}

  /// A run that failed half way leaves kernels queued, and they need the module and the arena.
  ~GpuPainter() override {
    if (!is_busy_) return;
    driver_.stream_synchronize.attempt(default_stream);
    for (const auto& [number, stream] : streams_) {
      driver_.stream_synchronize.attempt(stream.handle());
    }
  }

  void fill(Patch patch) override { launch(fill_kernel_, patch); }

  void check(Patch patch, std::uint64_t number) override { launch(check_kernel_, patch, number); }

  [[nodiscard]] bool has_streams() const override { return true; }

  void on_streams(std::span<const Step> steps,
                  const std::function<void(std::uint32_t)>& paint) override {
    std::map<std::uint32_t, cuda::OwnedEvent> step_ends;
    for (const Step& step : steps) {
      streams_.try_emplace(step.stream, context_);
      for (const std::uint32_t awaited : step.waits) step_ends.try_emplace(awaited, context_);
    }
    const cuda::OwnedEvent boundary(context_);
    boundary.record(default_stream);
    for (const auto& [number, stream] : streams_) boundary.hold_back(stream.handle());

    for (std::uint32_t position = 0; position < steps.size(); ++position) {
      current_ = streams_.at(steps[position].stream).handle();
      for (const auto awaited : steps[position].waits) step_ends.at(awaited).hold_back(current_);
      paint(position);
      if (step_ends.contains(position)) step_ends.at(position).record(current_);
    }

    current_ = default_stream;
    for (const auto& [number, stream] : streams_) {
      boundary.record(stream.handle());
      boundary.hold_back(default_stream);
    }
  }

  std::optional<pattern::Damage> finish() override {
    // The copy waits for the kernels, and reports any fault of theirs.
    pattern::Damage damage{};
    driver_.copy_to_host(&damage, damage_address_, sizeof damage);
    is_busy_ = false;
    if (damage.check == pattern::none) return std::nullopt;
    return damage;
  }

 private:
  template <class... Rest>
  void launch(cuda::Function kernel, Patch patch, Rest... rest) {
    // A grid may have 2^31 - 1 blocks, which is enough for a tensor of 64 TiB.
    const std::uint64_t later_words = pattern::last_word(patch) - pattern::first_word(patch);
    const auto blocks = static_cast<unsigned>(later_words / pattern::tile_words + 1);
    // The driver copies the arguments before it returns.
    std::array<void*, 2 + sizeof...(Rest)> arguments = {static_cast<void*>(&arena_), &patch,
                                                        &rest...};
    driver_.launch_kernel(kernel, blocks, 1, 1, pattern::block_threads, 1, 1, /*shared bytes*/ 0,
                          current_, arguments.data(), /*extra*/ nullptr);
    is_busy_ = true;
  }

  const cuda::Driver& driver_ = cuda::driver();
  cuda::PrimaryContext context_;
  cuda::ContextScope scope_{context_};
  KernelModule module_{context_};
  cuda::Function fill_kernel_ = module_.fill_kernel();
  cuda::Function check_kernel_ = module_.check_kernel();
  cuda::Address damage_address_ = module_.damage_address();
  std::byte* arena_;
  /// By the plan's numbers. All graphs share them.
  std::map<std::uint32_t, cuda::OwnedStream> streams_;
  cuda::Stream current_ = default_stream;
  bool is_busy_ = false;
};

}  // namespace

std::unique_ptr<Painter> make_gpu_painter(std::byte* arena, int index) {
  return std::make_unique<GpuPainter>(arena, index);
}

}  // namespace memplan
