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

void check_buffers(std::span<const Buffer> buffers, std::string_view source) {
  if (buffers.size() > max_items) {
    fail_at(
        {source},
        fmt::format("there are more than the limit of {} buffers; plan a smaller part", max_items));
  }
  NameIndex names(buffers.size());
  Bytes total = 0;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const Buffer& buffer = buffers[i];
    check_buffer(buffer, source);
    if (const auto first = names.add(buffer.name, i)) {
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
      fail_gap(fmt::format("which is no part of its life; keep it within {} to {}", buffer.lower,
                           buffer.upper));
    }
    if (buffer.bytes < gap.end) {
      fail_gap(fmt::format("whose window {}:{} is no part of it; keep that within 0:{}", gap.begin,
                           gap.end, buffer.bytes));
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

std::shared_ptr<const detail::ProblemData> checked(detail::ProblemData data) {
  for (std::size_t i = 0; i < data.buffers.size(); ++i) {
    if (data.buffers[i].name.empty()) data.buffers[i].name = std::to_string(i);
  }
  check_buffers(data.buffers, data.source);
  std::ranges::sort(data.gaps, {},
                    [](const Gap& gap) { return std::tuple(gap.buffer, gap.lower, gap.upper); });
  check_gaps(data);
  check_anchors(data);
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

}  // namespace memplan
