#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "exercise/pattern.hpp"
#include "memplan/arena.hpp"
#include "memplan/plan.hpp"

namespace memplan {

/// Writes and checks patterns in one arena. The work happens in order, but perhaps later.
class Painter {
 public:
  Painter() = default;
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  virtual ~Painter() = default;

  virtual void fill(pattern::Patch patch) = 0;

  /// `number` names the check if it fails.
  virtual void check(pattern::Patch patch, std::uint64_t number) = 0;

  /// Whether `on_streams` lets steps run at once.
  [[nodiscard]] virtual bool has_streams() const { return false; }

  /// Calls `paint` with each position in turn. What it paints is ordered only by the steps' streams
  /// and waits, but comes after all earlier work and before all later work.
  virtual void on_streams(std::span<const Step> steps,
                          const std::function<void(std::uint32_t)>& paint) {
    for (std::uint32_t position = 0; position < steps.size(); ++position) paint(position);
  }

  /// Waits for the work so far. After it has returned damage, the painter is of no more use.
  [[nodiscard]] virtual std::optional<pattern::Damage> finish() = 0;
};

[[nodiscard]] std::unique_ptr<Painter> make_host_painter(std::byte* arena);

/// The GPU's context is this thread's current one for as long as the painter lives.
[[nodiscard]] std::unique_ptr<Painter> make_gpu_painter(std::byte* arena, int index);

/// With several memories, it takes patches by their addresses.
[[nodiscard]] std::unique_ptr<Painter> make_painter(const Arena& arena);

}  // namespace memplan
