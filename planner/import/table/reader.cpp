#include "import/table/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/name_index.hpp"
#include "base/numbers.hpp"
#include "model/plan_data.hpp"
#include "model/problem_data.hpp"

namespace memplan {
namespace {

void note_columns(const BufferTable& table, const LoadOptions& options) {
  if (table.has_inclusive_end()) {
    send_note(options, {table.source()},
              "the column 'end' is inclusive; title it 'upper' if it is not");
  }
  for (const Column& column : table.columns()) {
    if (column.field != Field::other || column.title.empty()) continue;
    send_note(options, {table.source()},
              fmt::format("the column {} is not used", quote(column.title)));
  }
}

Buffer read_buffer(const BufferTable::Row& row) {
  Buffer buffer{.name = row.id(),
                .lower = row.time(Field::lower),
                .upper = row.time(Field::upper),
                .bytes = row.bytes(Field::size),
                .line = row.line()};
  if (row.has(Field::alignment)) buffer.alignment = row.bytes(Field::alignment);
  if (row.has(Field::offset)) buffer.offset = row.bytes(Field::offset);
  return buffer;
}

/// A spreadsheet's row of totals would otherwise be planned as one more buffer.
void refuse_totals_row(std::span<const Buffer> buffers, const std::string& source) {
  if (buffers.size() < 3) return;
  const Buffer& last = buffers.back();
  const std::string label = lower_case(last.name);
  if (label.find("total") == std::string::npos && label != "sum") return;
  Bytes sum = 0;
  for (const Buffer& buffer : buffers.first(buffers.size() - 1)) sum += buffer.bytes;
  if (last.bytes != sum) return;
  fail_at({source, last.line},
          fmt::format("{} looks like a row of totals; remove it, or rename it if it is a buffer",
                      quote(last.name)));
}

bool has_gaps(std::span<const Column> columns, std::span<const OtherCell> cells) {
  std::vector<bool> is_gaps;
  for (const Column& column : columns) {
    is_gaps.push_back(lower_case(trimmed(column.title)) == "gaps");
  }
  return std::ranges::any_of(cells, [&](const OtherCell& cell) -> bool {
    return is_gaps[cell.position % columns.size()];
  });
}

}  // namespace

void refuse_graph_options(std::string_view source, const LoadOptions& options) {
  if (!options.domain.where.empty() || !options.ties.empty()) {
    const OptionId option = options.ties.empty() ? OptionId::where : OptionId::ties;
    fail_at({source}, "this holds lifetimes, not a graph; drop " + mention(option),
            Code::unused_option);
  }
  if (options.dims.empty() && options.domain.empty() && options.shapes.empty() &&
      options.external.empty() && !options.in_place_ops) {
    return;
  }
  fail_at({source},
          fmt::format("this holds lifetimes, not a graph; drop {}, {}, {} and {}",
                      mention(OptionId::dims), mention(OptionId::shapes),
                      mention(OptionId::external), mention(OptionId::in_place_ops)),
          Code::unused_option);
}

BufferTable open_lifetime_csv(const InputFile& file) {
  return {file, std::array{Field::id, Field::lower, Field::upper, Field::size}};
}

Problem read_lifetime_csv(const BufferTable& table, const LoadOptions& options) {
  const std::string& source = table.source();
  refuse_graph_options(source, options);
  note_columns(table, options);

  std::vector<Buffer> buffers;
  buffers.reserve(table.most_rows());
  std::vector<OtherCell> other_cells;
  const std::vector<Column>& columns = table.columns();
  table.for_each_row([&](const BufferTable::Row& row) {
    for (std::size_t i = 0; i < std::min(columns.size(), row.cell_count()); ++i) {
      if (columns[i].field != Field::other || row.cell(i).empty()) continue;
      other_cells.push_back({(buffers.size() * columns.size()) + i, std::string(row.cell(i))});
    }
    buffers.push_back(read_buffer(row));
  });
  refuse_totals_row(buffers, source);
  detail::ProblemData problem{std::move(buffers), bare_name(source), source,
                              has_gaps(columns, other_cells)};
  problem.table = std::make_shared<const TableLayout>(TableLayout{columns, std::move(other_cells)});
  return std::move(problem).into_problem();
}

Plan read_offset_csv(const InputFile& file, const Problem& problem) {
  const std::span<const Buffer> buffers = problem.buffers();
  NameIndex names(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) names.add(buffers[i].name, i);

  detail::PlanData plan{.states_base_alignment = false};
  std::vector<Placement>& tensors = plan.graphs.emplace_back().tensors;
  const BufferTable table(file, std::array{Field::id, Field::offset});
  table.for_each_row([&](const BufferTable::Row& row) {
    Placement tensor{.name = row.id(), .offset = row.bytes(Field::offset)};
    if (const auto known = names.find(tensor.name)) {
      const Buffer& buffer = buffers[*known];
      tensor.bytes = buffer.bytes;
      tensor.lower = buffer.lower;
      tensor.upper = buffer.upper;
    }
    if (row.has(Field::size)) tensor.bytes = row.bytes(Field::size);
    plan.arena_bytes = std::max(plan.arena_bytes, tensor.offset + tensor.bytes);
    tensors.push_back(std::move(tensor));
  });
  return Plan(std::move(plan));
}

}  // namespace memplan
