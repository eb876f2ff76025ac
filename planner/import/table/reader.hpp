#pragma once

#include <string>
#include <vector>

#include "import/table/buffer_table.hpp"
#include "memplan/planner.hpp"

namespace memplan {

/// A cell of a `Field::other` column.
struct OtherCell {
  /// Among all of the table's cells.
  std::size_t position = 0;
  std::string text;
};

/// What it takes, beyond the buffers, to write the rows of a lifetime CSV back.
struct TableLayout {
  std::vector<Column> columns;
  /// Row after row. Empty ones are left out: a long header over short rows implies billions.
  std::vector<OtherCell> other_cells;
};

/// Throws `Error` for a load option that only a graph can heed.
void refuse_graph_options(std::string_view source, const LoadOptions& options);

/// One that is no standard field, by its title in lower case. Throws `Error` if there are two.
[[nodiscard]] std::optional<std::size_t> find_column(std::span<const Column> columns,
                                                     std::string_view title,
                                                     std::string_view source);

[[nodiscard]] BufferTable open_lifetime_csv(const InputFile& file);
[[nodiscard]] Problem read_lifetime_csv(const BufferTable& table, const LoadOptions& options);

/// Reads any tool's table of `id` and `offset` as a plan for `problem`, to be verified. Its arena
/// ends with its highest buffer.
[[nodiscard]] Plan read_offset_csv(const InputFile& file, const Problem& problem,
                                   const VerifyOptions& options = {});

}  // namespace memplan
