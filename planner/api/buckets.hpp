#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <variant>
#include <vector>

#include "api/input.hpp"
#include "model/unused_option.hpp"

namespace memplan {

/// What the files of one command hold: graphs that share an arena, one table, or one plan.
using Inputs = std::variant<std::vector<Graph>, LifetimeCsv, Plan>;

[[nodiscard]] Inputs as_inputs(Input input);

/// Loads the files of one command. It drops an option that a file has no use for, until the last
/// file too has refused it.
class InputLoader {
 public:
  explicit InputLoader(std::size_t file_count) : file_count_(file_count) {}

  [[nodiscard]] Input load(const std::filesystem::path& path, std::size_t file, LoadOptions options,
                           const Dims& planned = {});

 private:
  std::size_t file_count_;
  /// For each option, what each file that has no use for it said.
  std::map<std::pair<UnusedOption::Flag, std::string>, std::map<std::size_t, std::string>>
      refusals_;
};

/// Loads each file at each of the `buckets`, which replace `options.dims`. An option is an error
/// only if no file uses it.
[[nodiscard]] Inputs load_inputs(std::span<const std::filesystem::path> paths,
                                 const LoadOptions& options, std::span<const Dims> buckets);

/// Loads the files that `plan` is to be verified against. Options and dimensions that are left out
/// take the plan's values.
[[nodiscard]] Inputs load_as_planned(std::span<const std::filesystem::path> paths,
                                     LoadOptions options, std::vector<Dims> buckets,
                                     const Plan& plan);

}  // namespace memplan
