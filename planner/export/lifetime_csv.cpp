#include "export/lifetime_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "import/table/reader.hpp"
#include "memplan/report.hpp"
#include "model/gap_text.hpp"
#include "model/problem_data.hpp"

namespace memplan {
namespace {

void append_number(std::integral auto number, std::string& text) {
  std::array<char, std::numeric_limits<Bytes>::digits10 + 1> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_known_cell(Field field, const Buffer& buffer, std::string& text) {
  if (field == Field::id) text += csv_cell(buffer.name);
  if (field == Field::lower) append_number(buffer.lower, text);
  if (field == Field::upper) append_number(buffer.upper, text);
  if (field == Field::size) append_number(buffer.bytes, text);
  if (field == Field::alignment) append_number(buffer.alignment, text);
  if (field == Field::offset && buffer.offset) append_number(*buffer.offset, text);
}

std::vector<Column> standard_columns(std::span<const Buffer> buffers) {
  std::vector<Column> columns{
      {Field::id, "id"}, {Field::lower, "lower"}, {Field::upper, "upper"}, {Field::size, "size"}};
  if (std::ranges::any_of(buffers, [](const Buffer& buffer) { return buffer.alignment > 1; })) {
    columns.push_back({Field::alignment, "alignment"});
  }
  if (std::ranges::any_of(buffers,
                          [](const Buffer& buffer) { return buffer.offset.has_value(); })) {
    columns.push_back({Field::offset, "offset"});
  }
  return columns;
}

/// `append_cell` takes a column's index. It is called from left to right.
template <class AppendCell>
void append_row(std::size_t width, const AppendCell& append_cell, const std::filesystem::path& path,
                std::string& text) {
  const std::size_t start = text.size();
  for (std::size_t column = 0; column < width; ++column) {
    append_cell(column);
    text += column + 1 < width ? ',' : '\n';
  }
  if (text.size() - start <= max_row_bytes) return;
  fail_unreadable(path, human_bytes(max_row_bytes) + " for a row");
}

std::string header_row(std::span<const Column> columns, const std::filesystem::path& path) {
  std::string text;
  const auto append_title = [&](std::size_t i) { text += csv_cell(columns[i].title); };
  append_row(columns.size(), append_title, path, text);
  return text;
}

std::string conflicts_text(const Problem& problem, std::size_t row) {
  std::vector<std::string> names;
  for (const Conflict& pair : std::ranges::equal_range(
           problem.conflicts(), static_cast<std::uint32_t>(row), {}, &Conflict::buffer)) {
    names.push_back(problem.buffers()[pair.other].name);
  }
  return join(names, " ");
}

std::optional<std::size_t> find_or_add_column(std::vector<Column>& columns, const char* title,
                                              const Problem& problem) {
  if (!find_column(columns, title, problem.source())) columns.push_back({Field::other, title});
  return find_column(columns, title, problem.source());
}

/// Our own plans keep the table's order, and hashing a million names is slow.
const Placement& placement_of(const Plan& plan, std::size_t row, const Buffer& buffer) {
  const std::vector<Placement>& tensors = plan.graphs().front().tensors;
  const bool is_in_order = row < tensors.size() && tensors[row].name == buffer.name;
  const Placement& placed = is_in_order ? tensors[row] : plan[plan.id_of(buffer.name)];
  if (placed.bytes >= buffer.bytes) return placed;
  fail_at({},
          fmt::format("the plan has only {} bytes for {}; give this table's own plan", placed.bytes,
                      quote(buffer.name)),
          Code::stale_plan, {buffer.name});
}

}  // namespace

std::string lifetime_csv(const Problem& problem, const std::filesystem::path& path) {
  const std::vector<Column> columns = standard_columns(problem.buffers());
  std::string text = header_row(columns, path);
  std::vector<Buffer> rows(problem.buffers().begin(), problem.buffers().end());
  for (Buffer& row : rows) row.name = without_formula(row.name);
  // This refuses two names that have become one.
  const Problem table(std::move(rows), {}, path.string());
  for (const Buffer& buffer : table.buffers()) {
    const auto append_cell = [&](std::size_t i) {
      append_known_cell(columns[i].field, buffer, text);
    };
    append_row(columns.size(), append_cell, path, text);
  }
  if (text.size() > max_csv_bytes)
    fail_unreadable(path, human_bytes(max_csv_bytes) + " for this format");
  return text;
}

void save_offsets(const Problem& problem, const Plan& plan, const std::filesystem::path& path) {
  if (output_format(path) != FileFormat::csv) {
    fail_at({path.string()}, "this call writes a table; end the name in .csv");
  }
  const std::span<const Buffer> buffers = problem.buffers();
  const TableLayout standard{standard_columns(buffers)};
  const auto& own = detail::ProblemData::of(problem).table;
  const TableLayout& table = own ? *own : standard;
  std::vector<Column> columns = table.columns;
  const auto column_if = [&](bool is_needed, const char* title) {
    return is_needed ? find_or_add_column(columns, title, problem) : std::nullopt;
  };
  // The table's own gaps may have had inclusive ends.
  const std::optional<std::size_t> gaps_column = column_if(!problem.gaps().empty(), "gaps");
  const std::optional<std::size_t> conflicts_column =
      column_if(!own && !problem.conflicts().empty(), "conflicts");
  const std::optional<std::size_t> memory_column = column_if(!plan.memories().empty(), "memory");
  const auto other_cell = [&](std::size_t row, std::size_t column, std::string_view given) {
    if (column == gaps_column) return gaps_text(gaps_of(row, problem.gaps()));
    if (column == conflicts_column) return csv_cell(conflicts_text(problem, row));
    if (column == memory_column)
      return csv_cell(plan.memories()[placement_of(plan, row, buffers[row]).memory].name);
    return csv_cell(given);
  };
  if (std::ranges::find(columns, Field::offset, &Column::field) == columns.end()) {
    columns.push_back({Field::offset, "offset"});
  }

  OutputFile file(path, max_csv_bytes);
  constexpr std::size_t most_pending = std::size_t{1} << 16U;
  std::string text = header_row(columns, path);
  auto other = table.other_cells.begin();
  for (std::size_t row = 0; row < buffers.size(); ++row) {
    const auto append_cell = [&](std::size_t column) {
      const Field field = columns[column].field;
      if (field == Field::offset) {
        append_number(placement_of(plan, row, buffers[row]).offset, text);
      } else if (field != Field::other) {
        append_known_cell(field, buffers[row], text);
      } else {
        const bool has_cell = column < table.columns.size() && other != table.other_cells.end() &&
                              other->position == (row * table.columns.size()) + column;
        text += other_cell(row, column, has_cell ? (other++)->text : std::string_view());
      }
    };
    append_row(columns.size(), append_cell, path, text);
    if (text.size() < most_pending) continue;
    file.write(text);
    text.clear();
  }
  file.write(text);
  file.commit();
}

}  // namespace memplan
