#include "memplan/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "model/problem_data.hpp"

namespace memplan {

namespace {

[[noreturn]] void fail(const Buffer& buffer, std::string_view source, std::string_view problem) {
  fail_at({source, buffer.line}, fmt::format("buffer {} {}", quote(buffer.name), problem),
          Code::invalid_problem, {buffer.name});
}

void check_buffer(const Buffer& buffer, std::string_view source) {
  if (buffer.upper < buffer.lower) {
    fail(buffer, source,
         fmt::format("ends at {}, before it starts at {}; 'upper' must be at least 'lower'",
                     buffer.upper, buffer.lower));
  }
  if (buffer.alignment == 0 || buffer.alignment > max_alignment) {
    fail(buffer, source,
         fmt::format("has alignment {}; use a number from 1 to {}", buffer.alignment,
                     max_alignment));
  }
  if (buffer.offset && *buffer.offset % buffer.alignment != 0) {
    fail(buffer, source,
         fmt::format("is pinned at {}; use a multiple of its alignment, {}", *buffer.offset,
                     buffer.alignment));
  }
}

/// Sorting the hashes of a million names is several times quicker than indexing them.
bool may_repeat_a_name(std::span<const Buffer> buffers) {
  std::vector<std::size_t> hashes;
  hashes.reserve(buffers.size());
  for (const Buffer& buffer : buffers) hashes.push_back(std::hash<std::string>()(buffer.name));
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) != hashes.end();
}

void check_buffers(std::span<const Buffer> buffers, std::string_view source) {
  if (buffers.size() > max_items) {
    fail_at(
        {source},
        fmt::format("there are more than the limit of {} buffers; plan a smaller part", max_items));
  }
  const bool needs_index = may_repeat_a_name(buffers);
  NameIndex names(needs_index ? buffers.size() : 0);
  Bytes total = 0;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const Buffer& buffer = buffers[i];
    check_buffer(buffer, source);
    if (const auto first = needs_index ? names.add(buffer.name, i) : std::nullopt) {
      const std::uint32_t line = buffers[*first].line;
      const std::string where = line == 0 ? "" : fmt::format(", first on line {}", line);
      fail(buffer, source, fmt::format("is listed twice{}; give each its own id", where));
    }
    const auto sum = checked_add(total, buffer.bytes);
    if (!sum || !checked_add(buffer.offset.value_or(0), buffer.bytes)) {
      fail(buffer, source,
           fmt::format("takes the problem past the limit of {}; check its size and offset",
                       max_bytes_text));
    }
    total = *sum;
  }
}

const Buffer& buffer_at(std::uint32_t index, const detail::ProblemData& data) {
  if (index < data.buffers.size()) return data.buffers[index];
  fail_at({data.source},
          fmt::format("there is no buffer {}; use an index into the problem's buffers", index),
          Code::invalid_problem);
}

void check_gaps(const detail::ProblemData& data) {
  const Gap* previous = nullptr;
  for (const Gap& gap : data.gaps) {
    const Buffer& buffer = buffer_at(gap.buffer, data);
    const auto fail_gap = [&](const std::string& problem) {
      fail(buffer, data.source,
           fmt::format("has a gap from {} to {}, {}", gap.lower, gap.upper, problem));
    };
    if (gap.upper < gap.lower || gap.end < gap.begin) {
      fail_gap("whose times or window run backward; put the lesser number first");
    }
    if (gap.lower < buffer.lower || buffer.upper < gap.upper) {
      fail_gap(fmt::format("which is not within its lifetime; keep it within {} to {}",
                           buffer.lower, buffer.upper));
    }
    if (buffer.bytes < gap.end) {
      fail_gap(fmt::format("whose window {}:{} is not within its bytes; keep that within 0:{}",
                           gap.begin, gap.end, buffer.bytes));
    }
    if (previous != nullptr && previous->buffer == gap.buffer && gap.lower < previous->upper) {
      fail_gap("which overlaps another; correct their times");
    }
    previous = &gap;
  }
}

void check_anchors(const detail::ProblemData& data) {
  if (data.anchors.empty()) return;
  std::vector<const Anchor*> anchor_of(data.buffers.size());
  Bytes total = 0;
  for (const Buffer& buffer : data.buffers) total += buffer.bytes;
  for (const Anchor& anchor : data.anchors) {
    const Buffer& buffer = buffer_at(anchor.buffer, data);
    static_cast<void>(buffer_at(anchor.base, data));
    if (std::exchange(anchor_of[anchor.buffer], &anchor) != nullptr) {
      fail(buffer, data.source, "has two anchors; anchor one of its bases to the other instead");
    }
    const std::optional<Bytes> sum = checked_add(total, anchor.distance);
    if (!sum) {
      fail(buffer, data.source,
           fmt::format("takes the problem past the limit of {}; check its distance",
                       max_bytes_text));
    }
    total = *sum;
  }
  // Each walk marks its path, and stops where an earlier walk has been.
  std::vector<const Anchor*> visitor(data.buffers.size());
  for (const Anchor& start : data.anchors) {
    std::uint32_t at = start.buffer;
    for (; visitor[at] == nullptr && anchor_of[at] != nullptr; at = anchor_of[at]->base)
      visitor[at] = &start;
    if (visitor[at] == &start)
      fail(data.buffers[at], data.source, "is anchored in a loop; remove one anchor");
  }
}

void check_conflicts(const detail::ProblemData& data) {
  if (data.conflicts.size() > max_conflicts) {
    fail_at({data.source},
            fmt::format("the problem passes the limit of {} conflicts; give lifetimes instead",
                        max_conflicts),
            Code::invalid_problem);
  }
  for (const auto& [buffer, other] : data.conflicts) {
    const Buffer& own = buffer_at(buffer, data);
    if (&own == &buffer_at(other, data))
      fail(own, data.source, "conflicts with itself; leave that pair out");
  }
}

void require_one_for_each_buffer(std::size_t count, std::string_view noun,
                                 const detail::ProblemData& data) {
  if (count == data.buffers.size()) return;
  fail_at({data.source},
          fmt::format("the list of {} has {} entries; give one for each of the {} buffers", noun,
                      count, data.buffers.size()),
          Code::invalid_problem);
}

std::shared_ptr<const detail::ProblemData> checked(detail::ProblemData data) {
  for (std::size_t i = 0; i < data.buffers.size(); ++i) {
    if (data.buffers[i].name.empty()) data.buffers[i].name = std::to_string(i);
  }
  check_buffers(data.buffers, data.source);
  std::ranges::sort(data.gaps, {},
                    [](const Gap& gap) { return std::tuple(gap.buffer, gap.lower, gap.upper); });
  check_gaps(data);
  check_anchors(data);
  std::ranges::sort(data.conflicts);
  data.conflicts.erase(std::ranges::unique(data.conflicts).begin(), data.conflicts.end());
  check_conflicts(data);
  return std::make_shared<detail::ProblemData>(std::move(data));
}

}  // namespace

Problem::Problem(std::vector<Buffer> buffers, std::string name, std::string source)
    : data_(checked({std::move(buffers), std::move(name), std::move(source)})) {}

Problem detail::ProblemData::into_problem() && {
  Problem problem(std::vector<Buffer>{});
  problem.data_ = checked(std::move(*this));
  return problem;
}

const std::string& Problem::name() const noexcept { return data_->name; }
const std::string& Problem::source() const noexcept { return data_->source; }
std::span<const Buffer> Problem::buffers() const noexcept { return data_->buffers; }
std::span<const Gap> Problem::gaps() const noexcept { return data_->gaps; }
std::span<const Anchor> Problem::anchors() const noexcept { return data_->anchors; }
std::span<const Conflict> Problem::conflicts() const noexcept { return data_->conflicts; }

Problem Problem::with_gaps(std::vector<Gap> gaps) const {
  detail::ProblemData data = *data_;
  data.gaps = std::move(gaps);
  data.ignores_gaps = false;
  return std::move(data).into_problem();
}

Problem Problem::with_anchors(std::vector<Anchor> anchors) const {
  detail::ProblemData data = *data_;
  data.anchors = std::move(anchors);
  return std::move(data).into_problem();
}

Problem Problem::with_conflicts(std::vector<Conflict> conflicts) const {
  detail::ProblemData data = *data_;
  data.conflicts = std::move(conflicts);
  return std::move(data).into_problem();
}

Problem Problem::with_traffic(std::vector<Bytes> traffic) const {
  require_one_for_each_buffer(traffic.size(), "traffic", *data_);
  detail::ProblemData data = *data_;
  data.traffic = std::move(traffic);
  return std::move(data).into_problem();
}

Problem Problem::with_memories(std::vector<std::vector<std::string>> memories) const {
  require_one_for_each_buffer(memories.size(), "memories", *data_);
  detail::ProblemData data = *data_;
  data.memories = std::move(memories);
  return std::move(data).into_problem();
}

Boxes boxes_of(const detail::ProblemData& problem, std::size_t buffer) {
  if (!problem.boxes.empty()) return problem.boxes[buffer];
  const Buffer& own = problem.buffers[buffer];
  return cut_at_gaps({own.lower, own.upper, 0, own.bytes}, gaps_of(buffer, problem.gaps));
}

Problem with_only_buffers(const Problem& problem, std::span<const std::uint32_t> kept) {
  const detail::ProblemData& whole = detail::ProblemData::of(problem);
  detail::ProblemData part{.name = whole.name, .source = whole.source};
  std::vector<std::optional<std::uint32_t>> new_index(whole.buffers.size());
  for (const std::uint32_t buffer : kept) {
    new_index[buffer] = static_cast<std::uint32_t>(part.buffers.size());
    copy_gaps(buffer, whole.gaps, part.buffers.size(), part.gaps);
    part.buffers.push_back(whole.buffers[buffer]);
    if (!whole.boxes.empty()) part.boxes.push_back(whole.boxes[buffer]);
  }
  for (const auto& [buffer, base, distance] : whole.anchors) {
    if (const auto index = new_index[buffer])
      part.anchors.push_back({*index, new_index[base].value_or(*index), distance});
  }
  return std::move(part).into_problem();
}

}  // namespace memplan
