#include "lower/shared_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/messages.hpp"
#include "model/graph_data.hpp"
#include "model/problem_data.hpp"

namespace memplan {
namespace {

/// No model has a line break in its name.
constexpr const char* reserving_owner = "\n";

/// Buckets of one file are of one family.
std::string family_of(const Graph& graph) {
  return graph.source().empty() ? graph.name() : graph.source();
}

[[noreturn]] void fail_state(const Graph& graph, const Tensor& state, std::string_view problem) {
  fail_at({graph.source(), state.line},
          fmt::format("the state {} {}; make the graphs agree, or rename one", quote(state.name),
                      problem));
}

/// A `Problem` needs unique names, which tensors of several graphs do not have. `check_pins` sees
/// to it that no message about a pin shows one of these.
std::string numbered_name(const std::string& name, std::size_t number) {
  return fmt::format("{} (shared {})", name, number);
}

}  // namespace

StateKey state_key_of(const Graph& graph, const Tensor& state) {
  const bool is_home = detail::GraphData::of(graph).homes.contains(state.name);
  return {is_home ? "" : graph.state_owner(), state.name};
}

std::vector<std::pair<const Tensor*, std::uint32_t>> state_buffers(const Graph& graph,
                                                                   const TensorMap& tensors) {
  std::vector<std::pair<const Tensor*, std::uint32_t>> found;
  for (std::size_t i = 0; i < graph.tensors().size(); ++i) {
    const Tensor& tensor = graph.tensors()[i];
    if (tensor.kind != TensorKind::state) continue;
    found.emplace_back(&tensor, tensors.slots[tensors.placement_of[i]].buffer);
  }
  return found;
}

SharedState::SharedState(std::span<const Graph> graphs, const Room& room, const PackFunction& pack)
    : alignment_(room.alignment), is_at_bottom_(room.reserved.empty()) {
  gather(graphs);
  PinnedRegions reserved;
  for (const ByteRange range : room.reserved) {
    const Key key{reserving_owner, name_of_reserved(range)};
    regions_[key] = {range.end - range.begin, 1, range.begin};
    reserved.try_emplace(range.end, key, range.begin);
  }
  check_pins(graphs, std::move(reserved));
  place(graphs, pack);
}

void SharedState::gather(std::span<const Graph> graphs) {
  struct Need {
    const Graph* graph = nullptr;
    const Tensor* state = nullptr;
  };
  // What each file's largest bucket needs.
  std::map<Key, std::map<std::string, Need>> needs;
  for (const Graph& graph : graphs) {
    for (const Tensor& tensor : graph.tensors()) {
      is_at_bottom_ = is_at_bottom_ && !tensor.offset && tensor.alignment <= alignment_;
      if (tensor.kind != TensorKind::state) continue;
      const Key key = state_key_of(graph, tensor);
      Need& need = needs[key][family_of(graph)];
      if (need.state == nullptr || need.state->bytes < tensor.bytes) need = {&graph, &tensor};

      Region& region = regions_[key];
      if (region.pin && tensor.offset && region.pin != tensor.offset) {
        fail_state(graph, tensor, "is pinned elsewhere in another graph");
      }
      if (tensor.offset) region.pin = tensor.offset;
      region.alignment = std::max({region.alignment, tensor.alignment, alignment_});
    }
  }
  for (const auto& [key, by_file] : needs) {
    const auto& [first_file, first] = *by_file.begin();
    for (const auto& [file, need] : by_file) {
      if (need.state->bytes == first.state->bytes) continue;
      fail_state(*need.graph, *need.state,
                 fmt::format("takes {} bytes here but {} in {}", need.state->bytes,
                             first.state->bytes, quote(first_file)));
    }
    regions_[key].bytes = align_up(first.state->bytes, alignment_);
  }
}

void SharedState::check_pins(std::span<const Graph> graphs, PinnedRegions pinned) const {
  // State goes first, so that every other pin meets all of it.
  for (const TensorKind kind : {TensorKind::state, TensorKind::transient}) {
    for (const Graph& graph : graphs) {
      for (const Tensor& tensor : graph.tensors()) {
        if (tensor.offset && tensor.kind == kind) check_pin(graph, tensor, *tensor.offset, pinned);
      }
    }
  }
}

void SharedState::check_pin(const Graph& graph, const Tensor& tensor, Bytes pin,
                            PinnedRegions& pinned) const {
  const auto fail = [&](const std::string& problem, Code code) {
    fail_at({graph.source(), tensor.line},
            fmt::format("{} is pinned at {}, {}", quote(tensor.name), pin, problem), code,
            {tensor.name});
  };
  const Key key = state_key_of(graph, tensor);
  const bool is_state = tensor.kind == TensorKind::state;
  const Bytes alignment = is_state ? regions_.at(key).alignment : alignment_;
  if (pin % alignment != 0) {
    fail(fmt::format("which is not a multiple of the alignment {}; move the pin or lower that",
                     alignment),
         Code::misaligned);
  }

  const Bytes end = pin + (is_state ? regions_.at(key).bytes : align_up(tensor.bytes, alignment_));
  if (end == pin) return;
  if (const auto met = pinned.upper_bound(pin); met != pinned.end()) {
    const auto& [other, other_pin] = met->second;
    const bool is_itself = is_state && other == key;
    if (other_pin < end && !is_itself) {
      fail(fmt::format("over {}{} at {}, which no graph may overwrite; move one pin",
                       other.first == reserving_owner ? "" : "the state ", quote(other.second),
                       other_pin),
           Code::pin_collision);
    }
  }
  if (is_state) pinned.try_emplace(end, key, pin);
}

/// The regions are all live at once, beside whatever any graph pins.
void SharedState::place(std::span<const Graph> graphs, const PackFunction& pack) {
  std::vector<Buffer> buffers;
  buffers.reserve(regions_.size());
  for (const auto& [key, region] : regions_) {
    buffers.push_back({numbered_name(key.second, buffers.size()), 0,
                       std::numeric_limits<Time>::max(), region.bytes, region.alignment,
                       region.pin});
  }
  for (const Graph& graph : graphs) {
    for (const Tensor& tensor : graph.tensors()) {
      if (!tensor.offset || tensor.kind == TensorKind::state) continue;
      const Time time = std::ssize(buffers);
      buffers.push_back({numbered_name(tensor.name, buffers.size()), time, time + 1, tensor.bytes,
                         1, tensor.offset});
    }
  }
  const std::vector<Bytes> offsets = pack(Problem(std::move(buffers)));
  auto offset = offsets.begin();
  for (auto& [key, region] : regions_) {
    region.offset = *offset++;
    total_ += region.bytes;
    is_all_pinned_ = is_all_pinned_ && (region.pin || region.bytes == 0);
    if (region.pin) pinned_end_ = std::max(pinned_end_, region.offset + region.bytes);
    base_alignment_ = std::max(base_alignment_, region.alignment);
  }
}

Bytes SharedState::bytes_beyond(const Graph& graph) const {
  Bytes beyond = total_;
  for (const Tensor& tensor : graph.tensors()) {
    if (tensor.kind == TensorKind::state) beyond -= align_up(tensor.bytes, alignment_);
  }
  return beyond;
}

Problem SharedState::problem_around(const Schedule& schedule, const Lowered& lowered) const {
  if (regions_.empty()) return lowered.problem;
  detail::ProblemData problem = detail::ProblemData::of(lowered.problem);
  for (const auto& [state, buffer] : state_buffers(schedule.graph, lowered.tensors)) {
    problem.buffers[buffer] = {.name = state->name};
  }
  if (is_at_bottom_) {
    problem.floor = total_;
  } else {
    add_as_pins(tick_of_step(schedule.order.size()) + 1, problem);
  }
  return std::move(problem).into_problem();
}

void SharedState::add_as_pins(Time end, detail::ProblemData& problem) const {
  for (const auto& [key, region] : regions_) {
    problem.buffers.push_back({numbered_name(key.second, problem.buffers.size()), 0, end,
                               region.bytes, 1, region.offset});
    if (std::optional<StreamLifetimes>& streams = problem.streams) {
      streams->birth_streams.push_back(0);
      streams->known_dead.insert(streams->known_dead.end(), streams->stream_count, end);
    }
  }
}

void SharedState::place_state(const Schedule& schedule, const Lowered& lowered,
                              std::span<Bytes> offsets) const {
  for (const auto& [state, buffer] : state_buffers(schedule.graph, lowered.tensors)) {
    offsets[buffer] = regions_.at(state_key_of(schedule.graph, *state)).offset;
  }
}

}  // namespace memplan
