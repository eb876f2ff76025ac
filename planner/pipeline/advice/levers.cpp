#include "pipeline/advice/levers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/messages.hpp"
#include "import/load_input.hpp"
#include "import/sharing.hpp"
#include "import/tie_patterns.hpp"
#include "model/assumptions.hpp"
#include "model/graph_data.hpp"
#include "model/problem_data.hpp"

namespace memplan {
namespace {

/// It suits every element type, and 128-bit vectors.
constexpr Bytes small_alignment = 16;

/// Each costs a plan.
constexpr std::size_t most_dimensions = 4;

/// How exporters name a cache or a state, and its next value.
constexpr auto usual_ties =
    std::to_array<std::string_view>({"present.*=past.*", "present.*=past_key_values.*",
                                     "present*=past*", "new_*=old_*", "new_*=*", "*_out=*_in"});

Lever lever_of(OptionId option, std::string value, std::string duty) {
  return {{{option, std::move(value)}}, {std::move(duty)}};
}

bool is_settled(const Question& question, OptionId option) {
  return std::ranges::count(question.settled, option) > 0;
}

/// The first of the usual patterns that pairs an output with an input, or nothing.
std::string likely_tie(std::span<const Graph> graphs) {
  std::set<std::string, std::less<>> inputs;
  for (const Graph& graph : graphs) {
    if (!graph.ties().empty()) return {};
    for (const TensorId id : graph.inputs()) inputs.insert(graph[id].name);
  }
  for (const std::string_view pattern : usual_ties) {
    for (const Graph& graph : graphs) {
      for (const TensorId id : graph.outputs()) {
        const std::optional<std::string> input = tied_input(pattern, graph[id].name);
        if (input && inputs.contains(*input)) return std::string(pattern);
      }
    }
  }
  return {};
}

/// Convolutions, pools and matrix products.
bool writes_rows(std::string_view type) {
  const shapes::AccessPattern::Kind kind = access_kind_of(type, {});
  return kind != shapes::AccessPattern::Kind::elementwise && may_write_in_order(kind);
}

/// Running in place serves elementwise operators better, but TFLite Micro cannot do that. So
/// TFLite's own names for the usual ones are among these.
std::string overlapping_types(std::span<const Graph> graphs) {
  std::set<std::string_view> all_types;
  for (const Graph& graph : graphs) {
    for (const Operator& op : graph.operators()) all_types.insert(op.type);
  }
  std::vector<std::string> types;
  for (const std::string_view type : all_types) {
    const bool is_elementwise = type == "ADD" || type == "MUL" || type == "SUB";
    if (is_elementwise || writes_rows(type)) types.emplace_back(type);
  }
  return join(types, ",");
}

void add_planning_levers(std::span<const Graph> graphs, const PlanOptions& options,
                         std::vector<Lever>& levers) {
  const Assumptions assumed = assumptions_for(graphs, options);
  if (!options.input_policy && assumed.input_policy == InputPolicy::keep) {
    levers.push_back(lever_of(OptionId::input_policy, "reuse",
                              "Do not read an input after the run, as it may be overwritten."));
  }
  if (!options.aliasing && assumed.aliasing != Aliasing::all) {
    levers.push_back(lever_of(OptionId::aliasing, "all",
                              "Have elementwise kernels that can write over their input."));
  }
  if (!options.alignment && assumed.alignment > small_alignment) {
    const std::string duty =
        fmt::format("Have kernels that take tensors at any multiple of {} bytes.", small_alignment);
    levers.push_back(lever_of(OptionId::alignment, std::to_string(small_alignment), duty));
  }
}

void add_model_levers(std::span<const Graph> graphs, const InputFiles& files,
                      std::vector<Lever>& levers) {
  const auto is_model = [](const Graph& graph) { return origin_of(graph).node_count > 0; };
  if (std::ranges::none_of(graphs, is_model)) return;
  if (!files.options.slices) {
    levers.push_back(lever_of(OptionId::slices, "",
                              "Skip each copy of a join, split or slice whose ends share bytes."));
  }
  const std::string types = overlapping_types(graphs);
  if (!files.options.overlap_ops.empty() || types.empty()) return;
  Lever overlaps = lever_of(OptionId::overlap_ops, types,
                            "Have kernels of these types that finish their output row by row.");
  const bool is_tflite = input_format(files.files.front().path) == FileFormat::tflite;
  if (is_tflite) {
    overlaps.duties.emplace_back("TFLite Micro's reference kernels do, but not all faster ones.");
  }
  // It is the only lever that TFLite Micro can take, so it comes first there.
  levers.insert(is_tflite ? levers.begin() : levers.end(), std::move(overlaps));
}

std::vector<Lever> graph_levers(std::span<const Graph> graphs, const Question& question) {
  std::vector<Lever> levers;
  if (question.options.order == OrderPolicy::given) {
    levers.push_back(
        lever_of(OptionId::order, "min-peak", "Run the operators in the plan's order."));
  }
  if (std::string tie = question.files != nullptr ? likely_tie(graphs) : ""; !tie.empty()) {
    levers.push_back(lever_of(OptionId::ties, std::move(tie),
                              "Feed these outputs to the next run, and make the plan's copies."));
  }
  add_planning_levers(graphs, question.options, levers);
  if (question.files != nullptr) add_model_levers(graphs, *question.files, levers);
  return levers;
}

}  // namespace

std::vector<Lever> free_levers(const Question& question) {
  std::vector<Lever> levers;
  if (const auto* graphs = std::get_if<std::vector<Graph>>(&question.input)) {
    levers = graph_levers(*graphs, question);
  } else if (question.files != nullptr &&
             detail::ProblemData::of(std::get<Problem>(question.input)).ignores_gaps) {
    levers.push_back(lever_of(OptionId::gaps, "", "Keep nothing in a buffer during its gaps."));
  }
  std::erase_if(levers,
                [&](const Lever& lever) { return is_settled(question, lever.options[0].option); });
  return levers;
}

std::optional<Lever> recompute_lever(const Question& question) {
  if (std::holds_alternative<Problem>(question.input) || question.options.recompute ||
      is_settled(question, OptionId::recompute)) {
    return std::nullopt;
  }
  return lever_of(OptionId::recompute, "", "Run an operator again wherever the plan repeats it.");
}

Lever Dimension::lowered_to(std::uint64_t value) const {
  if (is_range) {
    return lever_of(OptionId::where, fmt::format("{}<={}", name, value),
                    fmt::format("Run with {} at {} or less.", quote(name), value));
  }
  return lever_of(OptionId::dims, fmt::format("{}={}", name, value),
                  fmt::format("Run with {} at {}, not {}.", quote(name), value, values.most));
}

Lever Dimension::fitted_at(std::uint64_t value) const {
  Lever lever = lowered_to(value);
  if (!is_range) lever.options = {{OptionId::fit, name}};
  return lever;
}

std::vector<Dimension> dimensions_to_lower(const Question& question) {
  const auto* graphs = std::get_if<std::vector<Graph>>(&question.input);
  if (graphs == nullptr || question.files == nullptr || question.files->buckets.size() != 1) {
    return {};
  }
  const LoadOptions given = options_at(question.files->buckets.front(), question.files->options);
  std::vector<Dimension> dimensions;
  for (const auto& [name, range] : given.domain.ranges) dimensions.push_back({name, range, true});
  for (const auto& [name, value] : graphs->front().dims()) {
    if (!given.domain.binds(name)) dimensions.push_back({name, {1, value}});
  }
  std::erase_if(dimensions,
                [](const Dimension& each) { return each.values.most <= each.values.least; });
  std::ranges::stable_partition(dimensions, [](const Dimension& each) {
    return lower_case(each.name).find("batch") != std::string::npos;
  });
  dimensions.resize(std::min(dimensions.size(), most_dimensions));
  return dimensions;
}

Lever joined(std::span<const Lever> levers) {
  Lever all;
  for (const Lever& lever : levers) {
    all.options.insert(all.options.end(), lever.options.begin(), lever.options.end());
    all.duties.insert(all.duties.end(), lever.duties.begin(), lever.duties.end());
  }
  return all;
}

}  // namespace memplan
