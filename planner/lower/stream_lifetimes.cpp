#include "lower/stream_lifetimes.hpp"

#include <algorithm>

namespace memplan {
namespace {

/// A row of `StreamClocks::Uses` for each block: the latest of all that lies in it.
std::vector<std::uint32_t> uses_of_blocks(const Schedule& schedule, const StreamClocks& clocks,
                                          std::span<const Buffer> blocks,
                                          const TensorMap& tensors) {
  std::vector<std::uint32_t> uses(blocks.size() * clocks.count());
  const auto last_use = [&](Slot slot, std::size_t stream) -> std::uint32_t& {
    return uses[(slot.buffer * clocks.count()) + stream];
  };
  auto slot = tensors.slots.begin();
  for (std::size_t i = 0; i < schedule.graph.tensors().size(); ++i) {
    const auto id = id_at<TensorId>(i);
    if (!schedule.storages.in_arena(id)) continue;
    for (std::size_t stream = 0; stream < clocks.count(); ++stream) {
      std::uint32_t& last = last_use(*slot, stream);
      last = std::max(last, clocks.uses_of(id)[stream]);
    }
    ++slot;
  }
  // A workspace shares its block with nothing, and is used only as it is born.
  for (; slot != tensors.slots.end(); ++slot) {
    const Time tick = blocks[slot->buffer].lower;
    last_use(*slot, clocks.stream_at(tick)) = static_cast<std::uint32_t>(tick);
  }
  return uses;
}

}  // namespace

std::optional<StreamLifetimes> find_stream_lifetimes(const Schedule& schedule,
                                                     std::span<const Buffer> blocks,
                                                     const TensorMap& tensors) {
  if (!schedule.clocks) return std::nullopt;
  const StreamClocks& clocks = *schedule.clocks;
  const std::size_t count = clocks.count();
  const std::vector<std::uint32_t> uses = uses_of_blocks(schedule, clocks, blocks, tensors);
  StreamLifetimes result{.stream_count = count};
  result.known_dead.reserve(uses.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    result.birth_streams.push_back(clocks.stream_at(blocks[i].lower));
    for (const Time known : clocks.known_over_from(std::span(uses).subspan(i * count, count)))
      result.known_dead.push_back(std::max(known, blocks[i].upper));
  }
  return result;
}

}  // namespace memplan
