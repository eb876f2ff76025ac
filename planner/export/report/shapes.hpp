#pragma once

#include <span>
#include <vector>

#include "export/report/chart.hpp"

// The part of a chart that is for tensors which are no rectangles, or lie in each other.
namespace memplan {

/// Marks the slices, and gives their pieces to tensors with gaps or overlaps. An output takes the
/// bytes that it shares with its input in the middle of its operator's column. `storages` follows
/// views.
void cut_into_pieces(const PlannedGraph& graph, std::span<const std::uint32_t> storages,
                     Chart& chart);

/// For each column: the most bytes that its boxes cover.
[[nodiscard]] std::vector<Bytes> covered_bytes(const PlannedGraph& graph, const Chart& chart,
                                               Bytes alignment);

/// For each tensor, its part of those at the peak. Bytes that several share count for the lowest.
[[nodiscard]] std::vector<Bytes> shares_of_peak(const PlannedGraph& graph, const Chart& chart,
                                                Bytes alignment);

}  // namespace memplan
