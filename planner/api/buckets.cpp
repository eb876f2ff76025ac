#include "api/buckets.hpp"

#include "model/messages.hpp"
#include "model/plan_data.hpp"

namespace memplan {
namespace {

/// False if the options do not hold it.
bool drop(const UnusedOption& unused, LoadOptions& options) {
  if (unused.flag() == UnusedOption::Flag::dim) return options.dims.erase(unused.name()) > 0;
  if (unused.flag() == UnusedOption::Flag::shape) return options.shapes.erase(unused.name()) > 0;
  return std::erase(options.external, unused.name()) > 0;
}

/// `planned` holds the dimensions of each graph of a plan that is being verified.
Inputs load_all(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                std::span<const Dims> buckets, std::span<const Dims> planned) {
  InputLoader loader(paths.size());
  std::vector<Graph> graphs;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    for (const Dims& dims : buckets) {
      LoadOptions at_bucket = options;
      at_bucket.dims = dims;
      Input input = loader.load(paths[file], file, std::move(at_bucket),
                                graphs.size() < planned.size() ? planned[graphs.size()] : Dims());
      if (auto* graph = std::get_if<Graph>(&input)) {
        graphs.push_back(*graph);
      } else if (paths.size() > 1) {
        fail_at({paths[file].string()},
                "only graphs and models can share an arena; give this file alone or, if it is to "
                "be written, after -o");
      } else {
        return as_inputs(std::move(input));
      }
    }
  }
  return graphs;
}

}  // namespace

Input InputLoader::load(const std::filesystem::path& path, std::size_t file, LoadOptions options,
                        const Dims& planned) {
  for (;;) {
    try {
      return load_input(path, options, planned);
    } catch (const UnusedOption& unused) {
      std::map<std::size_t, std::string>& refusals = refusals_[{unused.flag(), unused.name()}];
      refusals[file] = unused.what();
      if (refusals.size() < file_count_ && drop(unused, options)) continue;
      std::string all;
      for (const auto& [index, refusal] : refusals) all += (all.empty() ? "" : "\n") + refusal;
      throw Error(all);
    }
  }
}

Inputs as_inputs(Input input) {
  if (auto* graph = std::get_if<Graph>(&input)) return std::vector{*graph};
  if (auto* table = std::get_if<LifetimeCsv>(&input)) return std::move(*table);
  return std::get<Plan>(input);
}

Inputs load_inputs(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                   std::span<const Dims> buckets) {
  return load_all(paths, options, buckets, {});
}

Inputs load_as_planned(std::span<const std::filesystem::path> paths, LoadOptions options,
                       std::vector<Dims> buckets, const Plan& plan) {
  const LoadRecord& recorded = detail::PlanData::of(plan).loaded_with;
  options.shapes.insert(recorded.shapes.begin(), recorded.shapes.end());
  if (options.external.empty()) options.external = recorded.external;
  if (!options.in_place_ops) options.in_place_ops = recorded.in_place_ops;

  std::vector<Dims> planned;
  planned.reserve(plan.graphs().size());
  for (const PlannedGraph& graph : plan.graphs()) planned.push_back(graph.dims);
  if (buckets.size() == 1) {
    buckets.resize(std::max<std::size_t>(planned.size() / paths.size(), 1), Dims(buckets.front()));
  }
  return load_all(paths, options, buckets, planned);
}

}  // namespace memplan
