#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "lower/lower.hpp"
#include "model/memories.hpp"

namespace memplan {

/// The model that owns it, or empty for a graph file's state; and its name.
using StateKey = std::pair<std::string, std::string>;

[[nodiscard]] StateKey state_key_of(const Graph& graph, const Tensor& state);

/// The state tensors of a graph, each with its buffer.
[[nodiscard]] std::vector<std::pair<const Tensor*, std::uint32_t>> state_buffers(
    const Graph& graph, const TensorMap& tensors);

/// One region for each reserved range, and for each state tensor of several graphs that share an
/// arena, which all of them spare. The regions do not depend on the order of the graphs.
class SharedState {
 public:
  /// Returns an offset for each buffer.
  using PackFunction = std::function<std::vector<Bytes>(const Problem&)>;

  /// Throws `Error` if two graphs disagree about state that they share, or a pin hits it.
  SharedState(std::span<const Graph> graphs, const Room& room, const PackFunction& pack);

  /// One graph's problem, with the regions in place of its own state. Its buffers keep their
  /// indices.
  [[nodiscard]] Problem problem_around(const Schedule& schedule, const Lowered& lowered) const;
  /// Puts that state into a solution of that problem.
  void place_state(const Schedule& schedule, const Lowered& lowered,
                   std::span<Bytes> offsets) const;

  /// Whether no plan could do better with the regions elsewhere.
  [[nodiscard]] bool is_best_placed() const { return is_at_bottom_ || is_all_pinned_; }
  /// What the regions take beyond this graph's own state.
  [[nodiscard]] Bytes bytes_beyond(const Graph& graph) const;
  /// Where the highest pinned region ends.
  [[nodiscard]] Bytes pinned_end() const { return pinned_end_; }
  [[nodiscard]] Bytes base_alignment() const { return base_alignment_; }

 private:
  struct Region {
    Bytes bytes = 0;
    Bytes alignment = 1;
    std::optional<Bytes> pin;
    Bytes offset = 0;
  };

  using Key = StateKey;
  /// The pinned regions that take room, by where they end, each with its pin.
  using PinnedRegions = std::map<Bytes, std::pair<Key, Bytes>>;

  void gather(std::span<const Graph> graphs);
  void check_pins(std::span<const Graph> graphs, PinnedRegions pinned) const;
  void check_pin(const Graph& graph, const Tensor& tensor, Bytes pin, PinnedRegions& pinned) const;
  void place(std::span<const Graph> graphs, const PackFunction& pack);
  void add_as_pins(Time end, detail::ProblemData& problem) const;

  Bytes alignment_;
  std::map<Key, Region> regions_;
  Bytes total_ = 0;
  Bytes base_alignment_ = 1;
  /// With no pin or special alignment anywhere, state loses nothing by lying at the bottom.
  bool is_at_bottom_ = true;
  bool is_all_pinned_ = true;
  Bytes pinned_end_ = 0;
};

}  // namespace memplan
