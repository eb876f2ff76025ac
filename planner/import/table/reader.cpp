#include "import/table/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/name_index.hpp"
#include "base/numbers.hpp"
#include "import/table/extra_columns.hpp"
#include "model/addresses.hpp"
#include "model/gap_text.hpp"
#include "model/memories.hpp"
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
    const std::string title = lower_case(trimmed(column.title));
    // Whoever reads these says if they are not used.
    if (title == "conflicts" || title == "memory" || title == "traffic" ||
        (title == "gaps" && options.gaps))
      continue;
    std::string remedy = title == "gaps" ? " without " + mention(OptionId::gaps) : "";
    if (title.starts_with("conflict") ||
        nearest(title, std::array<std::string_view, 1>{"conflicts"}))
      remedy =
          ", so the buffers that it lists may overlap; to keep them apart, title it 'conflicts'";
    send_note(options, {table.source()},
              fmt::format("the column {} is not used{}", quote(column.title), remedy));
  }
}

Buffer read_buffer(const BufferTable::Row& row, bool has_conflicts) {
  Buffer buffer{.name = row.id(), .line = row.line()};
  if (!has_conflicts || row.has(Field::lower) || row.has(Field::upper)) {
    buffer.lower = row.time(Field::lower);
    buffer.upper = row.time(Field::upper);
  }
  buffer.bytes = row.bytes(Field::size);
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

/// In MiniMalloc's tables, an inclusive end of a life goes with inclusive ends of gaps.
void read_gaps(const BufferTable& table, std::string_view cell, const Buffer& buffer,
               detail::ProblemData& problem) {
  try {
    for (Gap gap : parse_gaps(cell, static_cast<std::uint32_t>(problem.buffers.size() - 1))) {
      if (table.has_inclusive_end()) ++gap.upper;
      problem.gaps.push_back(gap);
    }
  } catch (const Error& error) {
    fail_at({table.source(), buffer.line},
            fmt::format("buffer {}: in 'gaps': {}", quote(buffer.name), error.what()));
  }
}

std::uint32_t memory_named(std::string_view name, std::span<const Memory> memories,
                           const Place& place) {
  if (const auto index = find_memory(memories, name)) return static_cast<std::uint32_t>(*index);
  fail_at(place, fmt::format("the row's 'memory' is {}; name the one of {} that it lies in",
                             quote(name), mention(OptionId::memories)));
}

}  // namespace

void refuse_graph_options(std::string_view source, const LoadOptions& options) {
  const auto refuse = [&](bool is_given, OptionId option) {
    if (!is_given) return;
    fail_at({source}, "this holds lifetimes, not a graph; drop " + mention(option),
            Code::unused_option);
  };
  refuse(!options.ties.empty(), OptionId::ties);
  refuse(!options.domain.where.empty(), OptionId::where);
  refuse(options.slices, OptionId::slices);
  refuse(!options.overlap_ops.empty(), OptionId::overlap_ops);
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

std::optional<std::size_t> find_column(std::span<const Column> columns, std::string_view title,
                                       std::string_view source) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (lower_case(trimmed(columns[i].title)) != title) continue;
    if (found)
      fail_at({source},
              fmt::format("two columns are titled {}; remove or rename one", quote(title)));
    found = i;
  }
  return found;
}

BufferTable open_lifetime_csv(const InputFile& file) {
  return {file, std::array{Field::id, Field::lower, Field::upper, Field::size}};
}

Problem read_lifetime_csv(const BufferTable& table, const LoadOptions& options) {
  const std::string& source = table.source();
  refuse_graph_options(source, options);
  note_columns(table, options);

  detail::ProblemData problem{.name = bare_name(source), .source = source};
  problem.buffers.reserve(table.most_rows());
  std::vector<OtherCell> other_cells;
  const std::vector<Column>& columns = table.columns();
  const std::optional<std::size_t> gaps_column = find_column(columns, "gaps", source);
  const bool has_conflicts = find_column(columns, "conflicts", source).has_value();
  bool has_lifetimes = true;
  table.for_each_row([&](const BufferTable::Row& row) {
    const std::size_t first_cell = problem.buffers.size() * columns.size();
    const Buffer& buffer = problem.buffers.emplace_back(read_buffer(row, has_conflicts));
    has_lifetimes = has_lifetimes && (!has_conflicts || row.has(Field::lower));
    for (std::size_t i = 0; i < std::min(columns.size(), row.cell_count()); ++i) {
      if (columns[i].field != Field::other || row.cell(i).empty()) continue;
      other_cells.push_back({first_cell + i, std::string(row.cell(i))});
      if (i == gaps_column && options.gaps) read_gaps(table, row.cell(i), buffer, problem);
      if (i == gaps_column && !options.gaps) problem.ignores_gaps = true;
    }
  });
  refuse_totals_row(problem.buffers, source);
  problem.table = std::make_shared<const TableLayout>(TableLayout{columns, std::move(other_cells)});
  read_conflicts(has_lifetimes, options, problem);
  read_memory_columns(problem);
  return std::move(problem).into_problem();
}

Plan read_offset_csv(const InputFile& file, const Problem& problem, const VerifyOptions& options) {
  const std::span<const Memory> memories = options.memories;
  const std::span<const Buffer> buffers = problem.buffers();
  NameIndex names(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) names.add(buffers[i].name, i);

  detail::PlanData plan{.states_base_alignment = false};
  PlannedGraph& planned = plan.graphs.emplace_back();
  std::vector<Placement>& tensors = planned.tensors;
  const BufferTable table(file, std::array{Field::id, Field::offset});
  const std::optional<std::size_t> memory_column =
      find_column(table.columns(), "memory", table.source());
  if (memory_column && memories.empty()) {
    send_note(options, {table.source()},
              fmt::format("the column 'memory' is not used without {}, so all the buffers are "
                          "checked as one arena",
                          mention(OptionId::memories)));
  }
  table.for_each_row([&](const BufferTable::Row& row) {
    Placement tensor{.name = row.id(), .offset = row.bytes(Field::offset)};
    if (memories.size() > 1)
      tensor.memory = memory_named(memory_column ? row.cell(*memory_column) : "", memories,
                                   {table.source(), row.line()});
    if (const auto known = names.find(tensor.name)) {
      const Buffer& buffer = buffers[*known];
      tensor.bytes = buffer.bytes;
      tensor.lower = buffer.lower;
      tensor.upper = buffer.upper;
      copy_gaps(*known, problem.gaps(), tensors.size(), planned.gaps);
    }
    if (row.has(Field::size)) tensor.bytes = row.bytes(Field::size);
    plan.arena_bytes = std::max(plan.arena_bytes, tensor.offset + tensor.bytes);
    tensors.push_back(std::move(tensor));
  });
  if (!memories.empty()) size_memories(memories, plan);
  return Plan(std::move(plan));
}

}  // namespace memplan
