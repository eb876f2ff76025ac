#include "cli/flag_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "common/flags.hpp"
#include "memplan/text.hpp"

namespace memplan::cli {
namespace {

/// Empty items are kept.
std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list + ',');
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

/// "alias" for --alias.
std::string bare_flag(OptionId option) { return std::string(flag_of(option)).substr(2); }

/// Splits NAME=VALUE at the last "=", which a name may hold too.
std::pair<std::string, std::string> split_binding(const std::string& binding,
                                                  std::string_view example) {
  const std::size_t equals = binding.rfind('=');
  if (equals == std::string::npos || equals == 0) {
    throw Error(fmt::format("{} is not NAME=N; write it like {}", quote(binding), example));
  }
  return {binding.substr(0, equals), binding.substr(equals + 1)};
}

}  // namespace

TextFormat parse_format(const std::string& word) {
  constexpr auto words = std::to_array<std::string_view>({"text", "json", "csv"});
  const auto* found = std::ranges::find(words, word);
  if (found != words.end()) return static_cast<TextFormat>(found - words.begin());
  const auto match = nearest(word, words);
  throw Error(
      fmt::format("unknown value {}; {}", quote(word),
                  match ? "did you mean " + quote(*match) + "?" : "use one of: text, json, csv"));
}

void bind_shape(const std::string& binding, std::vector<Bucket>& buckets) {
  const auto [name, value] = split_binding(binding, "image=1x3x224x224");
  if (value.find_first_not_of(" \t") == std::string::npos) {
    throw Error(
        fmt::format("{} has no shape; write one like 1x3x8, or :f32 for a scalar", quote(name)));
  }
  if (buckets.front().shapes.contains(name)) {
    throw Error(
        fmt::format("{} is given twice; give it one shape, or buckets as one list, such as 1x8,2x8",
                    quote(name)));
  }
  zip_shape(name, parse_shapes(value), buckets);
}

void add_types(const std::string& list, OptionId option, LoadOptions& options) {
  for (const std::string& type : split_list(list)) set_option(options, option, type);
}

void add_strategies(const std::string& list, std::vector<std::string>& names) {
  for (const std::string& name : split_list(list)) names.push_back(name);
}

void add_levers(const std::string& list, std::vector<OptionId>& levers) {
  using enum OptionId;
  constexpr std::array known{order,  ties,        input_policy, aliasing,  alignment,
                             slices, overlap_ops, gaps,         recompute, dims};
  std::string names;
  for (const OptionId each : known) names += (names.empty() ? "" : ", ") + bare_flag(each);
  for (const std::string& name : split_list(list)) {
    const auto* found = std::ranges::find(known, name, bare_flag);
    if (found == known.end()) {
      throw Error(fmt::format("{} is not a lever; use one of: {}", quote(name), names));
    }
    levers.push_back(*found == dims ? fit : *found);
  }
}

void bind_dim(const std::string& binding, std::vector<Bucket>& buckets) {
  const auto [name, list] = split_binding(binding, "batch=8");
  if (name.find('=') < name.rfind(',') && name.find(',') != std::string::npos) {
    throw Error(
        fmt::format("{} binds several dimensions; give each its own --dim", quote(binding)));
  }
  if (buckets.front().dims.contains(name) || buckets.front().domain.binds(name)) {
    throw Error(
        fmt::format("{} is bound twice; give buckets as one list, such as 1,2,4", quote(name)));
  }
  const std::vector<std::string> values = split_list(list);
  for (const std::string& value : values) {
    if (value.size() > 1 && value.starts_with('0') && !value.starts_with("0..")) {
      throw Error(fmt::format("{} looks like it has a thousands separator; commas separate buckets",
                              quote(list)));
    }
  }
  zip_dim_texts(name, values, buckets);
}

}  // namespace memplan::cli
