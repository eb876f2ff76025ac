#include "pipeline/advice/levers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "import/sharing.hpp"
#include "model/assumptions.hpp"
#include "model/graph_data.hpp"
#include "model/problem_data.hpp"
#include "model/spellings.hpp"

namespace memplan {
namespace {

/// It suits every element type, and 128-bit vectors.
constexpr Bytes small_alignment = 16;

bool is_tflite(const InputFiles* files) {
  return files != nullptr && input_format(files->files.front().path) == FileFormat::tflite;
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
  const std::string_view unit = spelling(files.options.overlap_by);
  const Lever overlaps = lever_of(
      OptionId::overlap_ops, types,
      fmt::format("Have kernels of these types that finish their output {0} by {0}.", unit));
  // It is the only lever that TFLite Micro can take, so it comes first there.
  levers.insert(is_tflite(&files) ? levers.begin() : levers.end(), overlaps);
}

/// Most who plan a TFLite model will embed the plan in it.
void add_word_on_micro(const Question& question, Lever& lever) {
  if (!is_tflite(question.files)) return;
  lever.duties.emplace_back(lever.options.front().option == OptionId::overlap_ops
                                ? "TFLite Micro's reference kernels do, but not all faster ones."
                                : "TFLite Micro cannot do this.");
}

std::vector<Lever> graph_levers(std::span<const Graph> graphs, const Question& question) {
  std::vector<Lever> levers;
  if (question.options.order == OrderPolicy::given) {
    levers.push_back(
        lever_of(OptionId::order, "min-peak", "Run the operators in the plan's order."));
  }
  const bool may_tie =
      question.files != nullptr && question.options.input_policy != InputPolicy::keep;
  if (const auto tie = may_tie ? tie_lever(graphs) : std::nullopt) levers.push_back(*tie);
  add_planning_levers(graphs, question.options, levers);
  if (question.files != nullptr) add_model_levers(graphs, *question.files, levers);
  return levers;
}

}  // namespace

const InputFiles* if_readable_again(const InputFiles& files) {
  const auto lasts = [](const InputFile& file) {
    std::error_code absent;
    return file.contents != nullptr || std::filesystem::is_regular_file(file.path, absent);
  };
  return std::ranges::all_of(files.files, lasts) ? &files : nullptr;
}

std::vector<Lever> free_levers(const Question& question) {
  std::vector<Lever> levers;
  if (const auto* graphs = std::get_if<std::vector<Graph>>(&question.input)) {
    levers = graph_levers(*graphs, question);
  } else if (question.files != nullptr &&
             detail::ProblemData::of(std::get<Problem>(question.input)).ignores_gaps) {
    levers.push_back(lever_of(OptionId::gaps, "", "Keep nothing in a buffer during its gaps."));
  }
  std::erase_if(levers,
                [&](const Lever& lever) { return question.settles(lever.options[0].option); });
  for (Lever& lever : levers) add_word_on_micro(question, lever);
  return levers;
}

std::optional<Lever> recompute_lever(const Question& question) {
  if (std::holds_alternative<Problem>(question.input) || question.options.recompute ||
      question.settles(OptionId::recompute)) {
    return std::nullopt;
  }
  Lever lever =
      lever_of(OptionId::recompute, "", "Run an operator again wherever the plan repeats it.");
  add_word_on_micro(question, lever);
  return lever;
}

Lever lever_of(OptionId option, std::string value, std::string duty) {
  return {{{option, std::move(value)}}, {std::move(duty)}};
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
