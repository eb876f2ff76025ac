// Slices pass bytes on unchanged, so two buffers can share some only where both hold the same part
// of the same value. Each value therefore remembers who holds which of its bytes, and until when.

#include "lower/unshared_boxes.hpp"

#include <algorithm>
#include <limits>

namespace memplan {
namespace {

/// Joins of joins can cut a buffer into very many runs. Past this work, a buffer that may be joined
/// counts for nothing, which keeps the bound true.
constexpr std::size_t most_work = 20'000'000;
constexpr std::size_t work_per_run = 16;

/// Bytes of a buffer that hold those of the value which `source.buffer` was first written with.
struct Run {
  Bytes begin = 0;
  Bytes end = 0;
  Slot source;
  /// The tick until which an older buffer may hold them too.
  Time shared_until = 0;
};

/// Bytes of a value that some buffer holds.
struct Hold {
  Bytes begin = 0;
  Bytes end = 0;
  Time until = 0;
};

class SharingTracker {
 public:
  explicit SharingTracker(std::span<const Buffer> buffers)
      : buffers_(buffers), runs_(buffers.size()), holds_(buffers.size()) {
    for (std::uint32_t i = 0; i < buffers.size(); ++i) {
      runs_[i] = {{0, buffers[i].bytes, {i, 0}}};
      taken_until_.push_back(buffers[i].upper);
      holds_[i] = {{0, buffers[i].bytes, buffers[i].upper}};
    }
  }

  /// Takes all the joins of one output, by offset.
  void add_output(std::span<const Join> joins) {
    const std::uint32_t output = joins.front().output.buffer;
    Time in_place_until = work_ > most_work ? end_of_time : 0;
    std::vector<Run> runs;
    const auto fill_up_to = [&](Bytes end) {
      const Bytes begin = runs.empty() ? 0 : runs.back().end;
      if (begin < end) runs.push_back({begin, end, {output, begin}});
    };
    for (const Join& join : joins) {
      if (in_place_until == end_of_time) break;
      if (join.is_slice) {
        fill_up_to(join.output.offset);
        copy_runs(join, runs);
      } else {
        in_place_until = std::max(in_place_until, taken_until_[join.input.buffer]);
      }
    }
    fill_up_to(buffers_[output].bytes);
    for (Run& run : runs) run.shared_until = std::max(run.shared_until, in_place_until);
    const Time until = std::max(buffers_[output].upper, in_place_until);
    taken_until_[output] = until;
    for (const Run& run : runs) {
      holds_[run.source.buffer].push_back(
          {run.source.offset, run.source.offset + run.end - run.begin, until});
    }
    runs_[output] = std::move(runs);
  }

  [[nodiscard]] std::span<const Run> runs_of(std::size_t buffer) const { return runs_[buffer]; }

  static constexpr Time end_of_time = std::numeric_limits<Time>::max();

 private:
  void copy_runs(const Join& slice, std::vector<Run>& runs) {
    work_ += runs_[slice.input.buffer].size();
    for (const Run& given : runs_[slice.input.buffer]) {
      const Bytes begin = std::max(given.begin, slice.input.offset);
      const Bytes end = std::min(given.end, slice.input.offset + slice.bytes);
      if (begin >= end) continue;
      const Bytes at = slice.output.offset + begin - slice.input.offset;
      Run run{
          at, at + end - begin, {given.source.buffer, given.source.offset + begin - given.begin}};
      work_ += work_per_run + holds_[run.source.buffer].size();
      for (const Hold& hold : holds_[run.source.buffer]) {
        if (hold.begin < run.source.offset + end - begin && run.source.offset < hold.end) {
          run.shared_until = std::max(run.shared_until, hold.until);
        }
      }
      runs.push_back(run);
    }
  }

  std::span<const Buffer> buffers_;
  /// For each buffer, in rising order and without a hole.
  std::vector<std::vector<Run>> runs_;
  /// For each value.
  std::vector<std::vector<Hold>> holds_;
  /// For each buffer: its own end, or that of one which it may be written over and which lives on.
  std::vector<Time> taken_until_;
  std::size_t work_ = 0;
};

}  // namespace

std::vector<Boxes> unshared_boxes(const Footprints& footprints, std::span<const Buffer> buffers,
                                  std::span<const Join> joins) {
  SharingTracker tracker(buffers);
  while (!joins.empty()) {
    const auto is_for_another = [&](const Join& join) {
      return join.output.buffer != joins.front().output.buffer;
    };
    const std::span of_output(joins.begin(), std::ranges::find_if(joins, is_for_another));
    tracker.add_output(of_output);
    joins = joins.subspan(of_output.size());
  }

  std::vector<Boxes> result(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    for (const Run& run : tracker.runs_of(i)) {
      if (run.shared_until >= buffers[i].upper) continue;
      for (const Box& box : footprints.boxes()[i]) {
        const Box own{std::max(box.lower, footprints.first_moment(run.shared_until)), box.upper,
                      std::max(box.begin, run.begin), std::min(box.end, run.end)};
        if (!own.is_empty()) result[i].push_back(own);
      }
    }
  }
  return result;
}

Bytes peak_load_of(std::span<const Boxes> boxes, Bytes alignment) {
  std::vector<Box> all;
  for (const Boxes& own : boxes) all.insert(all.end(), own.begin(), own.end());
  return std::ranges::max(loads_of(all, alignment));
}

}  // namespace memplan
