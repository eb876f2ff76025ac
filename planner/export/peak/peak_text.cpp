#include "export/peak/peak_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/messages.hpp"
#include "export/peak/groups.hpp"

namespace memplan {
namespace {

constexpr std::size_t most_rows = 8;

/// Every plan gets a summary, and grouping more would take a tenth as long as planning.
constexpr std::size_t most_tensors_to_group = 2000;

template <class Row>
std::span<const Row> first_rows(const std::vector<Row>& rows) {
  return std::span(rows).first(std::min(rows.size(), most_rows));
}

bool is_grouped(const Peak& peak, const Input& input) {
  return !std::holds_alternative<Problem>(input) && peak.residents.size() <= most_tensors_to_group;
}

/// For all the tensors if they are grouped, and otherwise for those that get a row.
std::vector<TensorFacts> facts_in(const Peak& peak, const Input& input) {
  const std::span described =
      is_grouped(peak, input) ? std::span(peak.residents) : first_rows(peak.residents);
  const auto* graphs = std::get_if<std::vector<Graph>>(&input);
  if (graphs == nullptr) return std::vector<TensorFacts>(described.size());
  return facts_about(described, detail::GraphData::of(graphs->at(peak.graph)));
}

std::string peak_row(Bytes bytes, std::string_view what, std::vector<std::string> details = {}) {
  std::erase(details, "");
  const std::string rest = details.empty() ? "" : " (" + join(details, ", ") + ')';
  return fmt::format("  {:>11}   {}{}\n", human_bytes(bytes), printable(what), printable(rest));
}

std::string tensor_row(const Peak::Resident& resident, const TensorFacts& facts) {
  // Many names hold their module's path or their operator's type already.
  const auto unless_named = [&](std::string_view word, const std::string& text) {
    const bool is_named = resident.name.find(text) != std::string::npos;
    return is_named ? "" : fmt::format("{} {}", word, text);
  };
  const bool is_scores = facts.purpose == Purpose::attention_scores;
  return peak_row(resident.bytes, resident.name,
                  {is_scores ? std::string(words_for(facts.purpose)) : "", facts.shape, facts.dtype,
                   unless_named("from", facts.producer), unless_named("in", facts.module)});
}

std::string group_row(const PeakGroup& group, const Peak::Resident& largest) {
  const std::string form = group.shape.empty() ? human_bytes(largest.bytes) : group.shape;
  const std::string what =
      fmt::format("{}{}: {} of {}", group.label, group.module.empty() ? "" : " in " + group.module,
                  counted(group.members.size(), "tensor"), form);
  return peak_row(group.bytes, what, {group.dtypes, "such as " + largest.name});
}

std::string groups_json(const std::vector<PeakGroup>& groups) {
  std::vector<std::string> objects;
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? "null" : json_string(text);
  };
  for (const PeakGroup& group : first_rows(groups)) {
    objects.push_back(
        fmt::format(R"({{"label": {}, "module": {}, "shape": {}, "tensors": {}, "bytes": {}}})",
                    json_string(group.label), text_or_null(group.module), text_or_null(group.shape),
                    group.members.size(), group.bytes));
  }
  return join(objects, ", ");
}

}  // namespace

std::string peak_text(const Peak& peak, const Input& input) {
  const std::vector<Peak::Resident>& residents = peak.residents;
  if (residents.empty()) return {};
  const std::string moment =
      peak.operator_name.empty()
          ? fmt::format("time {}", peak.time)
          : fmt::format("operator {} (position {})", quote(peak.operator_name), peak.time);
  std::string text = fmt::format("The peak is at {}, with {} in {}:\n", moment,
                                 human_bytes(peak.bytes), counted(residents.size(), "tensor"));

  const std::vector<TensorFacts> facts = facts_in(peak, input);
  std::vector<PeakGroup> groups;
  if (is_grouped(peak, input) && residents.size() > most_rows) {
    groups = group_by_producer(residents, facts);
  } else {
    for (std::size_t i = 0; i < std::min(residents.size(), most_rows); ++i)
      groups.push_back({.bytes = residents[i].bytes, .members = {i}});
  }

  std::size_t tensors_left = residents.size();
  Bytes bytes_left = 0;
  for (const Peak::Resident& resident : residents) bytes_left += resident.bytes;
  for (const PeakGroup& group : first_rows(groups)) {
    const std::size_t first = group.members.front();
    text += group.members.size() > 1 ? group_row(group, residents[first])
                                     : tensor_row(residents[first], facts[first]);
    tensors_left -= group.members.size();
    bytes_left -= group.bytes;
  }
  return tensors_left == 0 ? text
                           : text + peak_row(bytes_left, fmt::format("in {} more", tensors_left));
}

std::string peak_json(const Peak& peak, const Input& input) {
  std::vector<std::string> largest;
  for (const Peak::Resident& resident : first_rows(peak.residents)) {
    largest.push_back(
        fmt::format(R"({{"name": {}, "bytes": {}}})", json_string(resident.name), resident.bytes));
  }
  const auto facts = is_grouped(peak, input) ? facts_in(peak, input) : std::vector<TensorFacts>();
  const std::span described = std::span(peak.residents).first(facts.size());
  return fmt::format(
      R"({{"graph": {}, "bytes": {}, "time": {}, "operator": {}, "tensors": {},
  "largest": [{}],
  "by_producer": [{}],
  "by_module": [{}]}})",
      peak.graph, peak.bytes, peak.time,
      peak.operator_name.empty() ? "null" : json_string(peak.operator_name), peak.residents.size(),
      join(largest, ", "), groups_json(group_by_producer(described, facts)),
      groups_json(group_by_module(described, facts)));
}

}  // namespace memplan
