#include "import/table/extra_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/name_index.hpp"
#include "base/numbers.hpp"

namespace memplan {
namespace {

/// What else people put between names, and what Python prints around them.
constexpr std::string_view punctuation = " \t\r\n,;|[]{}()'\"";
/// The same in the order of splitting, since an id may hold spaces or brackets itself.
constexpr auto id_separators = std::to_array<std::string_view>({",;|\r\n", "'\"", " \t", "[]{}()"});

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

/// Splits a text until each piece is an id, or cannot be split further.
void split_into_ids(std::string_view text, std::span<const std::string_view> separators,
                    const NameIndex& ids, std::vector<std::string_view>& pieces) {
  text = trimmed(text);
  // pandas writes a column of numbers with gaps as 2.0.
  if (!ids.find(text) && text.ends_with(".0") && ids.find(text.substr(0, text.size() - 2)))
    text.remove_suffix(2);
  if (ids.find(text) || separators.empty()) {
    pieces.push_back(text);
    return;
  }
  for (const std::string_view part : words_of(text, separators.front()))
    split_into_ids(part, separators.subspan(1), ids, pieces);
}

std::vector<std::string_view> ids_in(std::string_view cell, const NameIndex& ids) {
  std::vector<std::string_view> pieces = words_of(cell);
  const auto is_id = [&](std::string_view word) { return ids.find(word).has_value(); };
  if (!is_id(cell) && std::ranges::all_of(pieces, is_id)) return pieces;
  pieces.clear();
  split_into_ids(cell, id_separators, ids, pieces);
  return pieces;
}

/// Ignoring such a column would give a plan that breaks what it says.
void refuse_slips_for_memory(const detail::ProblemData& problem) {
  constexpr std::array<std::string_view, 1> meant{"memory"};
  for (const Column& column : problem.table->columns) {
    const std::string title = lower_case(trimmed(column.title));
    if (title == "memory" || !(title == "mem" || title == "memories" || nearest(title, meant)))
      continue;
    fail_at({problem.source},
            fmt::format("unknown column {}; title it 'memory', or rename it to have it ignored",
                        quote(column.title)));
  }
}

}  // namespace

void read_conflicts(bool has_lifetimes, const LoadOptions& options, detail::ProblemData& problem) {
  if (!find_column(problem.table->columns, "conflicts", problem.source)) return;
  NameIndex ids(problem.buffers.size());
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) ids.add(problem.buffers[i].name, i);
  std::optional<std::pair<std::uint32_t, std::string_view>> first_unknown;
  for_each_cell(problem, "conflicts", [&](std::uint32_t row, std::string_view text) {
    for (const std::string_view id : ids_in(text, ids)) {
      const std::optional<std::uint32_t> other = ids.find(id);
      if (other && *other != row) problem.conflicts.push_back({row, *other});
      if (!other && !first_unknown) first_unknown = {row, id};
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
    refuse_slips_for_memory(problem);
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
