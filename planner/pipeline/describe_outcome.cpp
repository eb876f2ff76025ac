#include <algorithm>

#include "base/diagnostics.hpp"
#include "export/summary.hpp"
#include "lower/graph_bound.hpp"
#include "lower/tied_graph.hpp"
#include "memplan/report.hpp"

namespace memplan {
namespace {

/// What running in place would need at least, where that is worth advising.
std::optional<Bytes> bound_in_place(const Input& input, const PlanOptions& options) {
  const auto* graphs = std::get_if<std::vector<Graph>>(&input);
  if (graphs == nullptr || graphs->size() != 1) return std::nullopt;
  if (options.aliasing || options.order != OrderPolicy::given || options.recompute ||
      !options.memories.empty() || !options.reserved.empty())
    return std::nullopt;
  // Overlaps cost more than their load shows, so the figure would promise too much.
  const auto has_overlap = [](const Operator& op) { return !op.overlaps.empty(); };
  if (std::ranges::any_of(graphs->front().operators(), has_overlap)) return std::nullopt;
  Assumptions assumed = assumptions_for(*graphs, options);
  if (assumed.aliasing == Aliasing::all) return std::nullopt;
  assumed.aliasing = Aliasing::all;
  const TiedGraph tied(graphs->front(), find_homes(*graphs), assumed, options.order);
  return lower_bound_of(tied.relaxed().value_or(tied.with_state()), assumed);
}

}  // namespace

std::string summary(const Input& input, const PlanOptions& options, const Outcome& outcome,
                    TextFormat format, OptionSpeller spell) {
  if (format == TextFormat::csv) return summary_csv(outcome);
  if (format == TextFormat::json)
    return summary_json(input, outcome, bound_in_place(input, options));
  return spelled(summary_text(input, outcome, bound_in_place(input, options)), spell);
}

}  // namespace memplan
