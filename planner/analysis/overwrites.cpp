#include "analysis/overwrites.hpp"

#include <algorithm>

namespace memplan {
namespace {

class OverwriteJudge {
 public:
  OverwriteJudge(const Graph& graph, const StorageMap& storages,
                 std::span<const Lifetime> lifetimes, const std::optional<Streams>& streams,
                 Bytes alignment)
      : graph_(graph),
        storages_(storages),
        lifetimes_(lifetimes),
        streams_(streams),
        alignment_(alignment),
        names_of_storage_(lifetimes.size()) {
    for (std::size_t i = 0; i < lifetimes.size(); ++i) {
      const auto id = id_at<TensorId>(i);
      const TensorId storage = storages.storage(id);
      if (storage == id || graph[id].bytes == 0) continue;
      std::vector<TensorId>& names = names_of_storage_[index_of(storage)];
      if (names.empty()) names.push_back(storage);
      names.push_back(id);
    }
    for (std::vector<TensorId>& names : names_of_storage_) {
      std::ranges::sort(names, std::greater<>(), [&](TensorId id) { return end_of(id); });
    }
  }

  [[nodiscard]] bool is_safe(const Operator& op, Time tick, InPlace pair) const {
    const Tensor& output = graph_[pair.output];
    if (output.view_of || output.bytes == 0 || output.bytes > graph_[pair.input].bytes) {
      return false;
    }
    if (!storages_.in_arena(pair.input)) return false;
    if (storages_.offset(pair.input) % std::max(alignment_, output.alignment) != 0) return false;
    if (end_of(pair.input) > tick + 1 || is_used_elsewhere(pair.input, tick)) return false;
    if (std::ranges::find(op.updates, pair.input) != op.updates.end()) return false;
    return !is_needed_under_another_name(pair.input, output.bytes, tick);
  }

 private:
  [[nodiscard]] Time end_of(TensorId id) const { return lifetimes_[index_of(id)].upper; }

  [[nodiscard]] bool is_used_elsewhere(TensorId id, Time tick) const {
    return streams_ && !streams_->are_over(streams_->uses_of(id), tick);
  }

  [[nodiscard]] bool is_needed_under_another_name(TensorId input, Bytes bytes, Time tick) const {
    // Giving up on a storage with very many live views keeps the whole analysis linear.
    constexpr std::size_t most_live_names = 256;
    const Bytes begin = storages_.offset(input);
    std::size_t live_names = 0;
    for (const TensorId other : names_of_storage_[index_of(storages_.storage(input))]) {
      if (end_of(other) <= tick && !streams_) break;
      if (++live_names > most_live_names) return true;
      const Bytes other_begin = storages_.offset(other);
      const bool overlaps =
          other_begin < begin + bytes && begin < other_begin + graph_[other].bytes;
      if (other != input && overlaps && (end_of(other) > tick || is_used_elsewhere(other, tick))) {
        return true;
      }
    }
    return false;
  }

  const Graph& graph_;
  const StorageMap& storages_;
  std::span<const Lifetime> lifetimes_;
  const std::optional<Streams>& streams_;
  Bytes alignment_;
  /// Those that live longest come first. Empty for a storage that has no views.
  std::vector<std::vector<TensorId>> names_of_storage_;
};

}  // namespace

std::vector<InPlace> find_safe_overwrites(const Graph& graph, const StorageMap& storages,
                                          const Order& order, std::span<const Lifetime> lifetimes,
                                          const std::optional<Streams>& streams, Bytes alignment) {
  const OverwriteJudge judge(graph, storages, lifetimes, streams, alignment);
  std::vector<InPlace> safe;
  for (std::size_t step = 0; step < order.size(); ++step) {
    const Operator& op = graph.operators()[order[step]];
    for (const InPlace& pair : op.in_place) {
      if (judge.is_safe(op, tick_of_step(step), pair)) safe.push_back(pair);
    }
  }
  return safe;
}

}  // namespace memplan
