#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/messages.hpp"
#include "import/load_input.hpp"
#include "pipeline/advice/levers.hpp"

namespace memplan {
namespace {

/// Each costs a plan.
constexpr std::size_t most_dimensions = 4;

bool is_batch(std::string_view dim) { return lower_case(dim).find("batch") != std::string::npos; }

/// The fixed dimensions that are a sum of others, and its terms. Lowering one of `past`, `seq` and
/// their `total` alone would describe no real run.
std::set<std::string> dims_in_sums(Dims dims) {
  std::erase_if(dims, [](const auto& dim) { return is_batch(dim.first); });
  dims.emplace("", 1);  // A model that takes one token at a time has no name for that.
  std::set<std::string> linked;
  for (auto first = dims.begin(); first != dims.end(); ++first) {
    for (auto second = std::next(first); second != dims.end(); ++second) {
      for (const auto& [name, value] : dims) {
        const bool is_term = name == first->first || name == second->first;
        if (!is_term && value == first->second + second->second)
          linked.insert({name, first->first, second->first});
      }
    }
  }
  return linked;
}

}  // namespace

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
  if (graphs == nullptr || question.files == nullptr || question.files->buckets.size() != 1 ||
      question.settles(OptionId::fit)) {
    return {};
  }
  const LoadOptions given = options_at(question.files->buckets.front(), question.files->options);
  std::vector<Dimension> dimensions;
  for (const auto& [name, range] : given.domain.ranges) dimensions.push_back({name, range, true});
  Dims fixed = graphs->front().dims();
  std::erase_if(fixed, [&](const auto& dim) { return given.domain.binds(dim.first); });
  const std::set<std::string> linked = dims_in_sums(fixed);
  for (const auto& [name, value] : fixed) {
    if (!linked.contains(name)) dimensions.push_back({name, {1, value}});
  }
  std::erase_if(dimensions,
                [](const Dimension& each) { return each.values.most <= each.values.least; });
  std::ranges::stable_partition(dimensions, is_batch, &Dimension::name);
  dimensions.resize(std::min(dimensions.size(), most_dimensions));
  return dimensions;
}

}  // namespace memplan
