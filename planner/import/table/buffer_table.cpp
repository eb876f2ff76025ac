#include "import/table/buffer_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/arithmetic.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/numbers.hpp"

namespace memplan {
namespace {

constexpr std::uint32_t last_header_line = 100;
constexpr std::size_t longest_header = std::size_t{1} << 16U;

constexpr auto standard_titles =
    std::to_array<std::string_view>({"id", "lower", "upper", "size", "alignment", "offset"});

std::string_view title_of(Field field) { return standard_titles.at(index_of(field)); }

Field field_titled(std::string_view cell) {
  const std::string title = lower_case(trimmed(cell));
  if (title == "buffer" || title == "buffer_id") return Field::id;
  if (title == "begin" || title == "start") return Field::lower;
  if (title == "end") return Field::upper;
  if (title == "align") return Field::alignment;
  // `other` follows the standard fields, so it stands for "not found".
  return id_at<Field>(static_cast<std::size_t>(std::ranges::find(standard_titles, title) -
                                               standard_titles.begin()));
}

std::size_t end_of_line(std::string_view text, std::size_t start) {
  text = text.substr(0, text.find('\n', start));
  return std::min(text.find('\r', start), text.size());
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells;
  try {
    split_csv(line.substr(0, longest_header), separator, {},
              [&](const CsvRow& row) { cells.assign(row.cells.begin(), row.cells.end()); });
  } catch (const Error&) {
    return {};  // A title above the header need not be well-formed CSV.
  }
  return cells;
}

std::vector<std::string_view> missing_titles(const std::vector<std::string>& cells,
                                             std::span<const Field> required) {
  std::vector<std::string_view> missing;
  const auto has = [&](Field field) { return std::ranges::count(cells, field, field_titled) > 0; };
  const auto is_conflicts = [](const std::string& cell) {
    return lower_case(trimmed(cell)) == "conflicts";
  };
  const bool needs_no_times =
      std::ranges::any_of(cells, is_conflicts) && !has(Field::lower) && !has(Field::upper);
  for (const Field field : required) {
    const bool is_time = field == Field::lower || field == Field::upper;
    if (!has(field) && !(is_time && needs_no_times)) missing.push_back(title_of(field));
  }
  return missing;
}

/// pandas gives its index no title. In a table without ids, the index names the rows.
void take_index_as_id(std::vector<std::string>& titles) {
  if (titles.size() < 2 || !titles.front().empty()) return;
  const auto has = [&](Field field) { return std::ranges::count(titles, field, field_titled) > 0; };
  if (!has(Field::id) && (has(Field::size) || has(Field::offset))) titles.front() = "id";
}

/// The constraint that an unknown title seems to mean. Ignoring it would give a plan that breaks
/// it.
std::optional<std::string_view> constraint_meant_by(std::string_view title) {
  constexpr auto constraints = std::to_array<std::string_view>({"alignment", "offset"});
  for (const std::string_view constraint : constraints) {
    if (lower_case(trimmed(title)).starts_with(constraint)) return constraint;
  }
  return nearest(title, constraints);
}

/// Whether a cell looks like the rest of a size that was typed as 4,096.
bool is_thousands_group(std::string_view cell, const Column& column) {
  if (cell.size() != 3 || cell.find_first_not_of("0123456789") != std::string_view::npos)
    return false;
  return column.title.empty() || (column.field != Field::id && cell.front() == '0');
}

}  // namespace

BufferTable::BufferTable(const InputFile& file, std::span<const Field> required)
    : source_(file.path.string()), text_(read_text(file, max_csv_bytes)) {
  find_header(required);
  count_rows();
}

void BufferTable::find_header(std::span<const Field> required) {
  const std::vector<std::string_view> all_titles = missing_titles({}, required);
  std::vector<std::string_view> fewest_missing = all_titles;
  std::uint32_t closest_line = 1;

  for (; header_line_ <= last_header_line && body_start_ < text_.size(); ++header_line_) {
    const std::size_t end = end_of_line(text_, body_start_);
    const auto line = std::string_view(text_).substr(body_start_, end - body_start_);
    body_start_ = std::min(end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1), text_.size());
    for (const char separator : {',', ';', '\t', '|'}) {
      std::vector<std::string> cells = cells_of(line, separator);
      take_index_as_id(cells);
      std::vector<std::string_view> missing = missing_titles(cells, required);
      if (missing.empty()) {
        separator_ = separator;
        adopt_header(cells);
        return;
      }
      if (missing.size() < fewest_missing.size()) {
        fewest_missing = std::move(missing);
        closest_line = header_line_;
      }
    }
  }
  fail_at({source_, closest_line},
          fmt::format("the header lacks: {}; the table needs a row of titles with {}, separated by "
                      "commas, semicolons or tabs, in its first {} lines",
                      listed(fewest_missing), listed(all_titles), last_header_line));
}

void BufferTable::adopt_header(const std::vector<std::string>& titles) {
  const Place place{source_, header_line_};
  for (const std::string& title : titles) {
    const Field field = field_titled(title);
    if (field == Field::other) {
      if (const auto match = constraint_meant_by(title)) {
        fail_at(place,
                fmt::format("unknown column {}; title it {}, or rename it to have it ignored",
                            quote(title), quote(*match)));
      }
      columns_.push_back({field, title});
      continue;
    }
    std::optional<std::size_t>& column = column_of_.at(index_of(field));
    if (column) {
      fail_at(place, fmt::format("the columns {} and {} both give '{}'; remove or rename one",
                                 quote(titles[*column]), quote(title), title_of(field)));
    }
    column = columns_.size();
    has_inclusive_end_ = has_inclusive_end_ || lower_case(trimmed(title)) == "end";
    columns_.push_back({field, std::string(title_of(field))});
  }
}

/// Every row has a number, so this counts the lines with a digit: far quicker than parsing.
void BufferTable::count_rows() {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (std::size_t start = body_start_; start < text_.size();) {
    const std::string_view line(&text_[start], std::strcspn(&text_[start], "\r\n"));
    start += line.size() + 1;
    if (std::ranges::none_of(line, is_digit) || ++most_rows_ <= max_items) continue;
    fail_at({source_},
            fmt::format("the table passes the limit of {} buffers; split it", max_items));
  }
}

void BufferTable::refuse_split_size(const Row& row) const {
  const std::optional<std::size_t>& size = column_of_.at(index_of(Field::size));
  if (separator_ != ',' || !size || *size + 1 == columns_.size()) return;
  if (!is_thousands_group(row.cell(*size + 1), columns_[*size + 1])) return;
  fail_at(
      {source_, row.line()},
      fmt::format("the size of {} reads like {},{}, with a thousands separator; write it in plain "
                  "digits, or move the next column",
                  quote(row.id()), printable(row.cell(*size)), row.cell(*size + 1)));
}

void BufferTable::for_each_row(const std::function<void(const Row&)>& on_row) const {
  const std::string_view body = std::string_view(text_).substr(body_start_);
  split_csv(body, separator_, {source_, header_line_ + 1}, [&](const CsvRow& row) {
    for (std::size_t i = columns_.size(); i < row.cells.size(); ++i) {
      if (row.cells[i].empty()) continue;
      fail_at({source_, row.line},
              fmt::format("the row of {} has {} cells but the header has {}; put quotes around any "
                          "cell with a separator in it, and write numbers in plain digits",
                          quote(Row(*this, row).id()), row.cells.size(), columns_.size()));
    }
    refuse_split_size(Row(*this, row));
    on_row(Row(*this, row));
  });
}

std::string_view BufferTable::Row::cell(std::size_t column) const {
  return column < row_.cells.size() ? std::string_view(row_.cells[column]) : std::string_view();
}

std::string_view BufferTable::Row::text(Field field) const {
  const std::optional<std::size_t>& column = table_.column_of_.at(index_of(field));
  return column ? cell(*column) : std::string_view();
}

std::string BufferTable::Row::id() const {
  if (!has(Field::id)) fail_at({table_.source_, line()}, "the row has no id; give it one");
  return std::string(text(Field::id));
}

template <class Parser>
auto BufferTable::Row::parse(Field field, Parser parser) const {
  try {
    const std::string_view given = text(field);
    if (given.empty()) throw Error("the cell is empty; fill it in, or remove the row");
    return parser(given);
  } catch (const Error& error) {
    fail_at({table_.source_, line()},
            fmt::format("buffer {}: in '{}': {}", quote(id()), title_of(field), error.what()));
  }
}

Time BufferTable::Row::time(Field field) const {
  const bool is_inclusive = field == Field::upper && table_.has_inclusive_end_;
  return parse(field, parse_integer) + (is_inclusive ? 1 : 0);
}

Bytes BufferTable::Row::bytes(Field field) const { return parse(field, parse_bytes); }

}  // namespace memplan
