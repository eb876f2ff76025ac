#include "model/memories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "model/addresses.hpp"
#include "model/assumptions.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

template <class Named>
std::vector<std::string_view> names_of_memories(std::span<const Named> memories) {
  std::vector<std::string_view> names;
  for (const Named& memory : memories) names.emplace_back(memory.name);
  return names;
}

[[noreturn]] void fail_option(OptionId option, const std::string& problem) {
  fail_at({}, mention(option) + ": " + problem, Code::bad_option);
}

/// It must serve as a word of a table's cell, and as part of a C macro.
bool is_memory_name(std::string_view name) {
  const auto is_letter = [](char c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  return !name.empty() && is_letter(name.front()) &&
         std::ranges::all_of(name, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

void check_memory(const Memory& memory, std::span<const Memory> all) {
  const auto fail = [&](const std::string& problem) {
    fail_option(OptionId::memories, quote(memory.name) + " " + problem);
  };
  if (!is_memory_name(memory.name)) {
    fail("cannot name a memory; use letters, digits and underscores, as in sram=256KiB");
  }
  if (find_memory(all, memory.name) != static_cast<std::size_t>(&memory - all.data())) {
    fail("is given twice; keep one");
  }
  if (!memory.capacity && &memory != &all.back()) {
    fail("needs a capacity, as it is not the last; list the memories in order, fastest first");
  }
  if (memory.capacity > max_memory_bytes) {
    fail(fmt::format("passes the limit of {}; check its capacity", human_bytes(max_memory_bytes)));
  }
  if (memory.alignment) static_cast<void>(checked_alignment(*memory.alignment));
}

void check_range(const ReservedRange& range, std::span<const Memory> memories) {
  const auto fail = [&](const std::string& problem) {
    fail_option(OptionId::reserved,
                fmt::format("the range of {} bytes at {} {}", range.bytes, range.offset, problem));
  };
  if (range.memory.empty() && memories.size() > 1) {
    fail(fmt::format("needs a memory; put its name in front, as in {}:{}:{}", memories[0].name,
                     range.offset, range.bytes));
  }
  const std::optional<std::size_t> index =
      range.memory.empty() ? 0 : find_memory(memories, range.memory);
  if (!index) {
    fail(fmt::format("names the unknown memory {}; {}", quote(range.memory),
                     memories.empty() ? "give it with " + mention(OptionId::memories)
                                      : suggestion(range.memory, names_of_memories(memories))));
  }
  const Bytes limit = memories.empty()
                          ? max_memory_bytes
                          : memories[index.value_or(0)].capacity.value_or(max_memory_bytes);
  if (range.offset > limit || range.bytes > limit - range.offset) {
    fail(fmt::format("passes the end of its memory, at {}; move it", limit));
  }
}

void add_range(const ReservedRange& range, Room& room) {
  ByteRange added{range.offset / room.alignment * room.alignment,
                  align_up(range.offset + range.bytes, room.alignment)};
  if (added.end > room.capacity) {
    fail_option(OptionId::reserved,
                fmt::format("aligned to {}, the range at {} passes the end of its memory; move it",
                            room.alignment, range.offset));
  }
  if (room.reserved.empty() || room.reserved.back().end < added.begin) {
    room.reserved.push_back(added);
  }
  room.reserved.back().end = std::max(room.reserved.back().end, added.end);
}

const detail::ProblemData& with_sound_memory_columns(const Problem& problem) {
  const detail::ProblemData& data = detail::ProblemData::of(problem);
  if (data.fault_in_memory_columns) throw Error(*data.fault_in_memory_columns);
  return data;
}

}  // namespace

Bytes Room::free_bytes() const {
  Bytes left = capacity;
  for (const auto& [begin, end] : reserved) left -= end - begin;
  return left;
}

void check_memories(std::span<const Memory> memories, std::span<const ReservedRange> reserved) {
  if (memories.size() > max_memories) {
    fail_option(OptionId::memories,
                fmt::format("there are more than the limit of {}; join some", max_memories));
  }
  for (const Memory& memory : memories) check_memory(memory, memories);
  for (const ReservedRange& range : reserved) check_range(range, memories);
}

void check_memory_options(const PlanOptions& options) {
  check_memories(options.memories, options.reserved);
  if (options.memories.empty()) return;
  if (options.capacity) {
    fail_option(OptionId::memories,
                fmt::format("each memory has its own capacity, as in dram=64MiB; drop {}",
                            mention(OptionId::capacity)));
  }
  if (options.recompute) {
    fail_option(OptionId::memories, fmt::format("reruns are planned only for one arena; drop {}",
                                                mention(OptionId::recompute)));
  }
}

void size_memories(std::span<const Memory> memories, detail::PlanData& plan) {
  check_memories(memories, {});
  for (const Memory& memory : memories) {
    const Bytes alignment = memory.alignment.value_or(plan.alignment);
    plan.memories.push_back(
        {memory.name, 0, alignment, std::max(alignment, plan.base_alignment), memory.capacity});
  }
  for (const PlannedGraph& graph : plan.graphs) {
    for (const Placement& tensor : graph.tensors) {
      PlannedMemory& memory = plan.memories[tensor.memory];
      memory.arena_bytes =
          std::max(memory.arena_bytes, align_up(tensor.offset + tensor.bytes, memory.alignment));
      if (memory.arena_bytes <= max_memory_bytes) continue;
      throw Error(fmt::format("{} ends past the limit of {}; check its offset", quote(tensor.name),
                              human_bytes(max_memory_bytes)));
    }
  }
  plan.arena_bytes = 0;
  for (const PlannedMemory& memory : plan.memories) {
    plan.arena_bytes += memory.arena_bytes;
    plan.alignment = std::min(plan.alignment, memory.alignment);
  }
}

std::vector<Room> rooms_of(std::span<const Memory> memories,
                           std::span<const ReservedRange> reserved, Bytes alignment) {
  std::vector<Room> rooms;
  for (const Memory& memory : memories) {
    const Bytes own = memory.alignment.value_or(alignment);
    rooms.push_back({memory.name, memory.capacity.value_or(max_memory_bytes) / own * own, own});
  }
  if (rooms.empty()) rooms.push_back({"", max_bytes, alignment});
  std::vector<ReservedRange> rising(reserved.begin(), reserved.end());
  std::ranges::sort(rising, {}, &ReservedRange::offset);
  for (const ReservedRange& range : rising) {
    if (range.bytes > 0) add_range(range, rooms[find_memory(memories, range.memory).value_or(0)]);
  }
  return rooms;
}

MemorySet allowed_memories(std::span<const std::string> names, std::span<const Room> rooms,
                           const Buffer& tensor, std::string_view source) {
  const auto fail = [&](const std::string& problem) {
    fail_at({source, tensor.line}, quote(tensor.name) + " " + problem, Code::bad_option,
            {tensor.name});
  };
  MemorySet allowed = names.empty() ? all_memories(rooms.size()) : 0;
  for (const std::string& name : names) {
    const std::optional<std::size_t> index = find_memory(rooms, name);
    if (!index) {
      fail(fmt::format("names the memory {}, which {} does not give; {}", quote(name),
                       mention(OptionId::memories), suggestion(name, names_of_memories(rooms))));
    }
    allowed |= only_memory(index.value_or(0));
  }
  return allowed;
}

void require_some_memory(MemorySet allowed, const Buffer& buffer, std::string_view source) {
  if (buffer.offset ? std::has_single_bit(allowed) : allowed != 0) return;
  const std::string_view problem = allowed == 0
                                       ? "shares its place with a tensor that allows none of its "
                                         "memories; make their 'memory' agree"
                                       : "is pinned, so its 'memory' must name exactly one";
  fail_at({source, buffer.line}, fmt::format("{} {}", quote(buffer.name), problem),
          Code::bad_option, {buffer.name});
}

std::string name_of_reserved(ByteRange range) {
  return fmt::format("reserved {}:{}", range.begin, range.end - range.begin);
}

Problem with_reserved_buffers(const Problem& problem, std::span<const ByteRange> reserved) {
  if (reserved.empty()) return problem;
  constexpr Time latest = std::numeric_limits<Time>::max();
  detail::ProblemData data = detail::ProblemData::of(problem);
  // A buffer that is never live would lie at offset 0, so each gets an early moment of its own.
  Time moment = -latest;
  for (std::size_t i = 0; i < data.buffers.size(); ++i) {
    Buffer& buffer = data.buffers[i];
    if (buffer.bytes == 0 || (data.boxes.empty() && buffer.lower < buffer.upper)) continue;
    // The same goes for the bytes of a block that none of its boxes takes.
    const Box whole{moment, moment + 1, 0, buffer.bytes};
    buffer.lower = moment++;
    if (data.boxes.empty() || data.boxes[i].empty()) buffer.upper = moment;
    if (!data.boxes.empty()) data.boxes[i].push_back(whole);
  }
  for (const ByteRange range : reserved) {
    const Bytes bytes = range.end - range.begin;
    data.buffers.push_back({name_of_reserved(range), -latest, latest, bytes, 1, range.begin});
    if (!data.boxes.empty()) data.boxes.push_back({{-latest, latest, 0, bytes}});
  }
  data.traffic.clear();
  data.memories.clear();
  return std::move(data).into_problem();
}

Bytes traffic_of(const Problem& problem, std::size_t buffer) {
  const detail::ProblemData& data = with_sound_memory_columns(problem);
  return data.traffic.empty() ? data.buffers[buffer].bytes : data.traffic[buffer];
}

std::span<const std::string> memories_of(const Problem& problem, std::size_t buffer) {
  const detail::ProblemData& data = with_sound_memory_columns(problem);
  return data.memories.empty() ? std::span<const std::string>() : data.memories[buffer];
}

}  // namespace memplan
