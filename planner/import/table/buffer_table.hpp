#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "import/table/csv.hpp"
#include "memplan/files.hpp"

namespace memplan {

/// What a column of a table of buffers means.
enum class Field : std::uint8_t { id, lower, upper, size, alignment, offset, other };

struct Column {
  Field field = Field::other;
  /// The standard title for a known field, and otherwise the file's own.
  std::string title;
};

/// A CSV with a row for each buffer, however it was saved: it finds the header and the separator,
/// and knows the columns' other names.
class BufferTable {
 public:
  /// A row's cells by meaning. A bad cell throws an `Error` that names it.
  class Row {
   public:
    Row(const BufferTable& table, const CsvRow& row) : table_(table), row_(row) {}

    [[nodiscard]] std::uint32_t line() const { return row_.line; }
    [[nodiscard]] std::size_t cell_count() const { return row_.cells.size(); }
    /// Empty where the row is short.
    [[nodiscard]] std::string_view cell(std::size_t column) const;
    [[nodiscard]] bool has(Field field) const { return !text(field).empty(); }
    [[nodiscard]] std::string id() const;
    [[nodiscard]] Time time(Field field) const;
    [[nodiscard]] Bytes bytes(Field field) const;

   private:
    [[nodiscard]] std::string_view text(Field field) const;
    template <class Parser>
    auto parse(Field field, Parser parser) const;

    const BufferTable& table_;
    const CsvRow& row_;
  };

  /// Throws `Error` unless a header near the top has all the `required` fields. With a column of
  /// conflicts, it need have no times.
  BufferTable(const InputFile& file, std::span<const Field> required);

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Whether `upper` was titled "end", which MiniMalloc reads as inclusive. `Row` allows for it.
  [[nodiscard]] bool has_inclusive_end() const { return has_inclusive_end_; }
  [[nodiscard]] std::size_t most_rows() const { return most_rows_; }
  void for_each_row(const std::function<void(const Row&)>& on_row) const;

 private:
  void find_header(std::span<const Field> required);
  void adopt_header(const std::vector<std::string>& titles);
  void count_rows();
  void refuse_split_size(const Row& row) const;

  std::string source_;
  std::string text_;
  char separator_ = ',';
  std::uint32_t header_line_ = 1;
  std::size_t body_start_ = 0;
  std::size_t most_rows_ = 0;
  std::vector<Column> columns_;
  std::array<std::optional<std::size_t>, static_cast<std::size_t>(Field::other)> column_of_;
  bool has_inclusive_end_ = false;
};

}  // namespace memplan
