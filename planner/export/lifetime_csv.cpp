#include "export/lifetime_csv.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "import/table/reader.hpp"
#include "memplan/report.hpp"
#include "model/problem_data.hpp"

namespace memplan {
namespace {

std::string known_cell(Field field, const Buffer& buffer) {
  switch (field) {
    case Field::id:
      return csv_cell(buffer.name);
    case Field::lower:
      return std::to_string(buffer.lower);
    case Field::upper:
      return std::to_string(buffer.upper);
    case Field::size:
      return std::to_string(buffer.bytes);
    case Field::alignment:
      return std::to_string(buffer.alignment);
    default:
      return buffer.offset ? std::to_string(*buffer.offset) : "";
  }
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

/// `cell_of` takes a column's index. It is asked from left to right.
template <class CellOf>
std::string csv_row(std::size_t width, const CellOf& cell_of, const std::filesystem::path& path) {
  constexpr std::size_t usual_cell_bytes = 16;
  std::string line;
  line.reserve(width * usual_cell_bytes);
  for (std::size_t column = 0; column < width; ++column) {
    line += cell_of(column);
    line += column + 1 < width ? ',' : '\n';
  }
  if (line.size() > max_row_bytes) fail_unreadable(path, human_bytes(max_row_bytes) + " for a row");
  return line;
}

std::string header_row(std::span<const Column> columns, const std::filesystem::path& path) {
  return csv_row(columns.size(), [&](std::size_t i) { return csv_cell(columns[i].title); }, path);
}

/// Our own plans keep the table's order, and hashing a million names is slow.
Bytes planned_offset(const Plan& plan, std::size_t row, const Buffer& buffer) {
  const std::vector<Placement>& tensors = plan.graphs().front().tensors;
  const bool is_in_order = row < tensors.size() && tensors[row].name == buffer.name;
  const Placement& placed = is_in_order ? tensors[row] : plan[plan.id_of(buffer.name)];
  if (placed.bytes >= buffer.bytes) return placed.offset;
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
    const auto cell_of = [&](std::size_t i) { return known_cell(columns[i].field, buffer); };
    text += csv_row(columns.size(), cell_of, path);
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
  if (std::ranges::find(columns, Field::offset, &Column::field) == columns.end()) {
    columns.push_back({Field::offset, "offset"});
  }

  OutputFile file(path, max_csv_bytes);
  file.write(header_row(columns, path));
  auto other = table.other_cells.begin();
  for (std::size_t row = 0; row < buffers.size(); ++row) {
    const auto cell_of = [&](std::size_t column) {
      const Field field = columns[column].field;
      if (field == Field::offset) return std::to_string(planned_offset(plan, row, buffers[row]));
      if (field != Field::other) return known_cell(field, buffers[row]);
      const std::size_t position = (row * table.columns.size()) + column;
      const bool has_text = other != table.other_cells.end() && other->position == position;
      return has_text ? csv_cell((other++)->text) : std::string();
    };
    file.write(csv_row(columns.size(), cell_of, path));
  }
  file.commit();
}

}  // namespace memplan
