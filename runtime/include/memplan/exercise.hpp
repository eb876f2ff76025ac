#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "memplan/arena.hpp"
#include "memplan/basics.hpp"
#include "memplan/device.hpp"
#include "memplan/plan.hpp"

// Tries a plan in a real arena, with stand-ins for its operators.
namespace memplan {

struct DeviceChoice {
  Device device;
  /// A clause that can follow "because".
  std::string reason;
};

/// Loads the kernels on a GPU. Throws `ErrorKind::device` with the reason if it cannot.
MEMPLAN_API void require_kernels_on(int gpu);

/// Returns the device for "auto", "host", "cuda:N" or "cuda", which is "cuda:0". "auto" takes the
/// first GPU that can run the kernels, or else the host. Throws `ErrorKind::bad_input` for any
/// other word, and `ErrorKind::device` if a GPU that was asked for cannot run them.
[[nodiscard]] MEMPLAN_API DeviceChoice choose_device(std::string_view request);

/// Totals over all of a plan's graphs.
struct ExerciseReport {
  /// The number of operators. A graph without any counts the distinct times at which something is
  /// written.
  std::size_t steps = 0;
  /// Views and empty tensors included.
  std::size_t tensors = 0;
  /// These two count every interleaving, whereas those above count each graph once.
  Bytes bytes_written = 0;
  Bytes bytes_checked = 0;
  /// The most interleavings that any graph ran in. It is 1 for a single stream. A run on a GPU's
  /// streams counts as one.
  std::size_t interleavings = 0;
  /// State that several graphs share counts once.
  std::size_t state_tensors = 0;
};

/// Runs each graph in turn with operators that write a pattern into their outputs and check the
/// pattern in their inputs. It overwrites the arena, which must be this plan's. A graph on several
/// streams runs in several interleavings. State is written once, and checked after every run.
///
/// Throws `ErrorKind::wrong_plan` naming the first damaged tensor, the tensor that overwrote it and
/// the operator. The cost is linear in the bytes read and written.
MEMPLAN_API ExerciseReport exercise(const Plan& plan, Arena& arena);

}  // namespace memplan
