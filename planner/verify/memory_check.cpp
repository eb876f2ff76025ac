#include "verify/memory_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/addresses.hpp"
#include "model/memories.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

std::string name_of_arena(const PlannedMemory& memory) {
  return memory.name.empty() ? "the arena" : "the arena of " + quote(memory.name);
}

void check_capacity(const PlannedMemory& memory, std::optional<Bytes> capacity,
                    Findings& findings) {
  if (!capacity || memory.arena_bytes <= *capacity) return;
  findings.add(Code::outside_arena, {},
               fmt::format("{} takes {} bytes, more than its capacity of {}", name_of_arena(memory),
                           memory.arena_bytes, *capacity));
}

void check_arenas(const Plan& plan, Findings& findings) {
  Bytes sum = 0;
  for (const PlannedMemory& memory : plan.memories()) {
    check_capacity(memory, memory.capacity, findings);
    sum += memory.arena_bytes;
    if (memory.arena_bytes % memory.alignment == 0) continue;
    findings.add(Code::misaligned, {},
                 fmt::format("{} is not a multiple of its alignment, {}", name_of_arena(memory),
                             memory.alignment));
  }
  if (sum != plan.arena_bytes()) {
    findings.add(
        Code::false_claim, {},
        fmt::format("the memories' arenas add up to {} bytes, not {}", sum, plan.arena_bytes()));
  }
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      const PlannedMemory& memory = plan.memories()[tensor.memory];
      if (tensor.bytes == 0 || tensor.offset + tensor.bytes <= memory.arena_bytes) continue;
      findings.add(
          Code::outside_arena, {tensor.name},
          fmt::format("{} ends at byte {}, outside {}, which has {}", quote(tensor.name),
                      tensor.offset + tensor.bytes, name_of_arena(memory), memory.arena_bytes));
    }
  }
}

/// The plan's memories, each with the alignment that the options ask of it.
std::vector<PlannedMemory> held_to_options(const Plan& plan, const VerifyOptions& options,
                                           Findings& findings) {
  std::vector<PlannedMemory> memories = arenas_of(plan);
  const std::span<const Memory> given = options.memories;
  for (PlannedMemory& memory : memories) {
    const std::optional<std::size_t> index =
        memory.name.empty() && given.size() == 1 ? 0 : find_memory(given, memory.name);
    const Memory demanded = index ? given[*index] : Memory();
    if (!index && !given.empty()) {
      findings.add(Code::stale_plan, {},
                   memory.name.empty()
                       ? "the plan has one arena, so it does not say which memory each tensor is in"
                       : fmt::format("the plan uses the memory {}, which {} does not give",
                                     quote(memory.name), mention(OptionId::memories)));
    }
    check_capacity(memory, demanded.capacity, findings);
    memory.alignment =
        std::max(memory.alignment, demanded.alignment.value_or(options.alignment.value_or(1)));
  }
  return memories;
}

void check_range_is_free(const ReservedRange& range, const Plan& plan, Findings& findings) {
  const std::optional<std::size_t> memory = range.memory.empty() || plan.memories().empty()
                                                ? 0
                                                : find_memory(plan.memories(), range.memory);
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      const Bytes first = std::max(tensor.offset, range.offset);
      if (tensor.memory != memory ||
          first >= std::min(tensor.offset + tensor.bytes, range.offset + range.bytes))
        continue;
      findings.add(Code::overlap, {tensor.name},
                   fmt::format("{} takes byte {}, which is reserved", quote(tensor.name),
                               address_text(plan, address_of(tensor.memory, first))));
    }
  }
}

/// The options may name the plan's memories without repeating them.
void check_options(const Plan& plan, const VerifyOptions& options) {
  std::vector<Memory> memories = options.memories;
  if (memories.empty()) {
    for (const PlannedMemory& memory : plan.memories())
      memories.push_back({memory.name, max_memory_bytes});
  }
  if (!options.memories.empty() || !options.reserved.empty())
    check_memories(memories, options.reserved);
}

}  // namespace

std::vector<Violation> verify_by_address(
    const Plan& plan, const VerifyOptions& options,
    const std::function<std::vector<Violation>(const Plan&)>& judge) {
  check_options(plan, options);
  Findings findings;
  const std::vector<PlannedMemory> memories = held_to_options(plan, options, findings);
  if (!plan.memories().empty()) check_arenas(plan, findings);
  for (const ReservedRange& range : plan.reserved()) check_range_is_free(range, plan, findings);
  if (findings.is_clean()) {
    for (const ReservedRange& range : options.reserved) check_range_is_free(range, plan, findings);
  }
  if (!findings.is_clean()) return findings.take();
  if (plan.memories().empty() && options.memories.empty()) return judge(plan);

  detail::PlanData addressed = detail::PlanData::of(with_addresses(plan));
  addressed.memories = memories;
  return judge(Plan(std::move(addressed)));
}

void check_traffic(const Plan& plan, Bytes bytes, Findings& findings) {
  const std::optional<Traffic>& claimed = plan.traffic();
  if (!claimed) return;
  if (claimed->bytes != bytes) {
    findings.add(
        Code::false_claim, {},
        fmt::format("the traffic outside the first memory is {} bytes, but the plan says {}", bytes,
                    claimed->bytes));
  } else if (claimed->bound > bytes || (claimed->is_optimal && claimed->bound < bytes)) {
    findings.add(Code::false_claim, {},
                 "the plan's bound on its traffic or its status disagrees with that traffic");
  }
}

}  // namespace memplan
