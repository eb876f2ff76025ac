#include "export/peak/groups.hpp"

#include <algorithm>
#include <map>

#include "base/messages.hpp"

namespace memplan {
namespace {

/// With a * for each number that stands alone, as in "h.3.mlp" or "conv_3" but not in "Conv2D".
std::string folded(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view separators = "._/-";
  const auto is_edge = [&](std::size_t at) {
    return at >= name.size() || separators.find(name[at]) != std::string_view::npos;
  };
  std::string text;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of(digits, at), name.size());
    const bool is_index = end > at && (at == 0 || is_edge(at - 1)) && is_edge(end);
    text += is_index ? '*' : name[at];
    at = is_index ? end : at + 1;
  }
  return text;
}

/// What the groups of one table differ in.
struct GroupKey {
  std::string label;
  std::string module = {};
  std::string shape = {};
  /// It stands in for a shape that is not known.
  Bytes each = 0;

  friend auto operator<=>(const GroupKey&, const GroupKey&) = default;
};

/// "present.*" for both the keys and the values of a cache.
std::string family_of(std::string_view name) {
  const std::string text = folded(name);
  const std::size_t star = text.find('*');
  return star == std::string::npos ? text : text.substr(0, star + 1);
}

GroupKey producer_key(const Peak::Resident& resident, const TensorFacts& facts) {
  GroupKey key{.module = folded(facts.module),
               .shape = facts.shape,
               .each = facts.shape.empty() ? resident.bytes : 0};
  const std::string purpose(words_for(facts.purpose));
  if (facts.purpose == Purpose::attention_scores) {
    key.label = purpose;
  } else if (facts.purpose == Purpose::cache) {
    key = {purpose + ' ' + family_of(resident.name), "", key.shape, key.each};
  } else if (!facts.producer.empty()) {
    key.label = (facts.purpose == Purpose::output ? "outputs of " : "results of ") + facts.producer;
  } else {
    key.label = purpose + (purpose.empty() ? "" : " ") + folded(resident.name);
  }
  return key;
}

std::string dtypes_in(const PeakGroup& group, std::span<const TensorFacts> facts) {
  std::vector<std::string> dtypes;
  for (const std::size_t member : group.members) {
    const std::string& dtype = facts[member].dtype;
    if (!dtype.empty() && std::ranges::count(dtypes, dtype) == 0) dtypes.push_back(dtype);
  }
  return join(dtypes, " and ");
}

std::vector<PeakGroup> gathered(std::span<const Peak::Resident> residents,
                                std::span<const GroupKey> keys) {
  std::map<GroupKey, std::size_t> indices;
  std::vector<PeakGroup> groups;
  for (std::size_t i = 0; i < residents.size(); ++i) {
    const auto [entry, is_new] = indices.try_emplace(keys[i], groups.size());
    if (is_new) groups.push_back({keys[i].label, keys[i].module, keys[i].shape});
    groups[entry->second].bytes += residents[i].bytes;
    groups[entry->second].members.push_back(i);
  }
  std::ranges::stable_sort(groups, std::greater<>(), &PeakGroup::bytes);
  return groups;
}

}  // namespace

std::vector<PeakGroup> group_by_producer(std::span<const Peak::Resident> residents,
                                         std::span<const TensorFacts> facts) {
  std::vector<GroupKey> keys;
  keys.reserve(residents.size());
  for (std::size_t i = 0; i < residents.size(); ++i)
    keys.push_back(producer_key(residents[i], facts[i]));
  std::vector<PeakGroup> groups = gathered(residents, keys);
  for (PeakGroup& group : groups) group.dtypes = dtypes_in(group, facts);
  return groups;
}

std::vector<PeakGroup> group_by_module(std::span<const Peak::Resident> residents,
                                       std::span<const TensorFacts> facts) {
  if (std::ranges::all_of(facts, &std::string::empty, &TensorFacts::module)) return {};
  std::vector<GroupKey> keys;
  for (const TensorFacts& each : facts)
    keys.push_back({each.module.empty() ? "in no module" : folded(each.module)});
  return gathered(residents, keys);
}

std::vector<TensorFacts> facts_about(std::span<const Peak::Resident> residents,
                                     const detail::GraphData& graph) {
  std::vector<std::string_view> names;
  for (const Peak::Resident& resident : residents) names.emplace_back(resident.name);
  return facts_about(names, graph);
}

}  // namespace memplan
