#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "exercise/pattern.hpp"
#include "memplan/arena.hpp"

namespace memplan {

/// Writes and checks patterns in one arena. The work happens in order, but perhaps later.
class Painter {
 public:
  Painter() = default;
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  virtual ~Painter() = default;

  virtual void fill(pattern::Patch patch) = 0;

  /// `number` names the check if it fails. It must rise from one call to the next until `finish`.
  virtual void check(pattern::Patch patch, std::uint64_t number) = 0;

  /// Waits for the work so far. After it has returned damage, the painter is of no more use.
  [[nodiscard]] virtual std::optional<pattern::Damage> finish() = 0;
};

[[nodiscard]] std::unique_ptr<Painter> make_host_painter(Arena& arena);

/// The GPU's context is this thread's current one for as long as the painter lives.
[[nodiscard]] std::unique_ptr<Painter> make_gpu_painter(Arena& arena, int index);

}  // namespace memplan
