#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "memplan/plan.hpp"

// An *address* names a byte of any of a plan's memories: the memory's index lies above the bits of
// the offset. Tensors in different memories then never meet, so whatever follows bytes through one
// arena can follow them through several.
namespace memplan {

[[nodiscard]] constexpr Bytes address_of(std::size_t memory, Bytes offset) {
  return (memory * (2 * max_memory_bytes)) + offset;
}
[[nodiscard]] constexpr std::uint32_t memory_at(Bytes address) {
  return static_cast<std::uint32_t>(address / (2 * max_memory_bytes));
}
[[nodiscard]] constexpr Bytes offset_at(Bytes address) { return address % (2 * max_memory_bytes); }

/// The plan with an address as each tensor's `offset`. Its tensors lie inside their arenas.
[[nodiscard]] Plan with_addresses(const Plan& plan);

/// The reverse, for one graph.
void split_addresses(PlannedGraph& graph);

/// "12" or, in a plan that has memories, "12 of 'sram'".
[[nodiscard]] std::string address_text(const Plan& plan, Bytes address);

/// Those of the plan or, if it has none, one without a name.
[[nodiscard]] std::vector<PlannedMemory> arenas_of(const Plan& plan);

/// The index of the one with this name, in any letter case.
template <class Named>
[[nodiscard]] std::optional<std::size_t> find_memory(std::span<const Named> memories,
                                                     std::string_view name) {
  for (std::size_t i = 0; i < memories.size(); ++i) {
    if (memories[i].name == name || lower_case(memories[i].name) == lower_case(name)) return i;
  }
  return std::nullopt;
}

}  // namespace memplan
