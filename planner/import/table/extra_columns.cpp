#include "import/table/extra_columns.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "base/numbers.hpp"

namespace memplan {
namespace {

/// What else people put between names, and what Python prints around them.
constexpr std::string_view punctuation = " \t\r\n,;|[]'\"";

/// Calls `visit(row, text)` for each cell of the column that is not empty.
template <class Visitor>
void for_each_cell(const detail::ProblemData& problem, std::string_view title, Visitor visit) {
  const TableLayout& table = *problem.table;
  const std::optional<std::size_t> column = find_column(table.columns, title, problem.source);
  if (!column) return;
  for (const auto& [position, text] : table.other_cells) {
    if (position % table.columns.size() == *column)
      visit(static_cast<std::uint32_t>(position / table.columns.size()), text);
  }
}

void read_traffic(detail::ProblemData& problem) {
  for_each_cell(problem, "traffic", [&](std::uint32_t row, std::string_view text) {
    while (problem.traffic.size() < problem.buffers.size())
      problem.traffic.push_back(problem.buffers[problem.traffic.size()].bytes);
    const Buffer& buffer = problem.buffers[row];
    try {
      problem.traffic[row] = parse_bytes(text);
    } catch (const Error& error) {
      fail_at({problem.source, buffer.line},
              fmt::format("buffer {}: in 'traffic': {}", quote(buffer.name), error.what()));
    }
  });
}

}  // namespace

void read_conflicts(bool has_lifetimes, const LoadOptions& options, detail::ProblemData& problem) {
  if (!find_column(problem.table->columns, "conflicts", problem.source)) return;
  NameIndex ids(problem.buffers.size());
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) ids.add(problem.buffers[i].name, i);
  std::optional<std::pair<std::uint32_t, std::string_view>> first_unknown;
  const auto add = [&](std::uint32_t row, std::string_view id) {
    const std::optional<std::uint32_t> other = ids.find(id);
    if (other && *other != row) problem.conflicts.push_back({row, *other});
    return other.has_value();
  };
  for_each_cell(problem, "conflicts", [&](std::uint32_t row, std::string_view text) {
    if (add(row, text)) return;
    for (const std::string_view word : words_of(text)) {
      if (add(row, word)) continue;
      for (const std::string_view part : words_of(word, punctuation)) {
        if (!add(row, part) && !first_unknown) first_unknown = {row, part};
      }
    }
    if (problem.conflicts.size() > max_conflicts) {
      fail_at({problem.source},
              fmt::format("the table passes the limit of {} conflicts; give lifetimes instead",
                          max_conflicts));
    }
  });
  if (has_lifetimes && problem.conflicts.empty()) {
    send_note(options, {problem.source},
              "the column 'conflicts' is not used, as it holds no id of another buffer");
  } else if (first_unknown) {
    const Buffer& buffer = problem.buffers[first_unknown->first];
    fail_at({problem.source, buffer.line},
            fmt::format("buffer {}: in 'conflicts': no buffer has the id {}; correct it, and "
                        "separate ids by spaces",
                        quote(buffer.name), quote(first_unknown->second)));
  }
}

void read_memory_columns(detail::ProblemData& problem) {
  try {
    read_traffic(problem);
    for_each_cell(problem, "memory", [&](std::uint32_t row, std::string_view text) {
      problem.memories.resize(problem.buffers.size());
      for (const std::string_view name : words_of(text, punctuation))
        problem.memories[row].emplace_back(name);
    });
  } catch (const Error& error) {
    problem.fault_in_memory_columns = error;
  }
}

}  // namespace memplan
