#include "api/buckets.hpp"

#include "model/messages.hpp"

namespace memplan {
namespace {

/// False if the options do not hold it.
bool drop(const UnusedOption& unused, LoadOptions& options) {
  if (unused.flag() == UnusedOption::Flag::dim) return options.dims.erase(unused.name()) > 0;
  if (unused.flag() == UnusedOption::Flag::shape) return options.shapes.erase(unused.name()) > 0;
  return std::erase(options.external, unused.name()) > 0;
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
  if (auto* graph = std::get_if<Graph>(&input)) return std::vector{std::move(*graph)};
  if (auto* table = std::get_if<LifetimeCsv>(&input)) return std::move(*table);
  return std::get<Plan>(std::move(input));
}

Inputs load_inputs(std::span<const std::filesystem::path> paths, const LoadOptions& options,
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
        graphs.push_back(std::move(*graph));
      } else if (paths.size() > 1) {
        fail_at({paths[file].string()},
                "only graphs and models can share an arena; give this file alone");
      } else {
        return as_inputs(std::move(input));
      }
    }
  }
  return graphs;
}

}  // namespace memplan
