#include "export/report/shapes.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "model/boxes.hpp"

namespace memplan {
namespace {

using Pieces = std::vector<Chart::Piece>;

Pieces pieces_of(const Placement& tensor, const Chart::Box& box) {
  return box.pieces.value_or(
      Pieces{{box.left, box.right, tensor.offset, tensor.offset + tensor.bytes}});
}

/// With their times in half columns, and each with its tensor.
std::vector<std::pair<Box, std::size_t>> drawn_boxes(const PlannedGraph& graph,
                                                     const Chart& chart) {
  std::vector<std::pair<Box, std::size_t>> boxes;
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    if (graph.tensors[i].alias == AliasKind::view) continue;
    for (const auto& [left, right, begin, end] : pieces_of(graph.tensors[i], chart.boxes[i])) {
      const Box box{static_cast<Time>(2 * left), static_cast<Time>(2 * right), begin, end};
      if (!box.is_empty()) boxes.emplace_back(box, i);
    }
  }
  return boxes;
}

std::vector<Bytes> covered_by_half_column(const PlannedGraph& graph, const Chart& chart,
                                          Bytes alignment) {
  std::vector<Box> boxes;
  for (const auto& [box, tensor] : drawn_boxes(graph, chart)) boxes.push_back(box);
  // A table's buffers share no bytes, and there may be a million.
  if (graph.gaps.empty()) boxes = union_of(std::move(boxes));
  std::vector<Bytes> loads = loads_of(boxes, alignment);
  loads.resize(2 * chart.times.size());
  return loads;
}

}  // namespace

void cut_into_pieces(const PlannedGraph& graph, std::span<const std::uint32_t> storages,
                     Chart& chart) {
  const auto column = [&](Time time) { return static_cast<double>(column_of(chart.times, time)); };
  for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
    const Placement& tensor = graph.tensors[i];
    const std::span<const Gap> gaps = gaps_of(i, graph.gaps);
    if (gaps.empty()) continue;
    Pieces& pieces = chart.boxes[i].pieces.emplace();
    for (const Box& box : cut_at_gaps(
             {tensor.lower, tensor.upper, tensor.offset, tensor.offset + tensor.bytes}, gaps)) {
      pieces.push_back({column(box.lower), column(box.upper), box.begin, box.end});
    }
  }

  for (const Alias& alias : all_aliases(graph)) {
    if (alias.kind == AliasKind::slice) chart.boxes[alias.tensor].is_slice = true;
    if (alias.kind != AliasKind::overlap) continue;
    const Placement& output = graph.tensors[alias.tensor];
    const Placement& input = graph.tensors[storages[alias.of]];
    const double middle = column(output.lower) + 0.5;
    // On one side of the middle, a tensor keeps only its bytes within [begin, end).
    const auto give_way = [&](std::uint32_t tensor, bool is_before, Bytes begin, Bytes end) {
      Pieces pieces;
      for (const Chart::Piece& piece : pieces_of(graph.tensors[tensor], chart.boxes[tensor])) {
        Chart::Piece before{piece.left, std::min(piece.right, middle), piece.begin, piece.end};
        Chart::Piece after{std::max(piece.left, middle), piece.right, piece.begin, piece.end};
        Chart::Piece& narrowed = is_before ? before : after;
        narrowed.begin = std::max(narrowed.begin, begin);
        narrowed.end = std::min(narrowed.end, end);
        pieces.insert(pieces.end(), {before, after});
      }
      std::erase_if(pieces, [](const Chart::Piece& piece) {
        return piece.left >= piece.right || piece.begin >= piece.end;
      });
      chart.boxes[tensor].pieces = std::move(pieces);
    };
    give_way(alias.tensor, true, 0, input.offset);
    give_way(storages[alias.of], false, output.offset + output.bytes, max_bytes);
  }
}

std::vector<Bytes> covered_bytes(const PlannedGraph& graph, const Chart& chart, Bytes alignment) {
  const std::vector<Bytes> halves = covered_by_half_column(graph, chart, alignment);
  std::vector<Bytes> covered;
  for (std::size_t column = 0; column + 1 < chart.times.size(); ++column) {
    covered.push_back(std::max(halves[2 * column], halves[(2 * column) + 1]));
  }
  return covered;
}

std::vector<Bytes> shares_of_peak(const PlannedGraph& graph, const Chart& chart, Bytes alignment) {
  const std::size_t first_half = 2 * chart.peak_column;
  const bool is_in_first =
      covered_by_half_column(graph, chart, alignment)[first_half] == chart.peak_bytes();
  const auto time = static_cast<Time>(first_half + (is_in_first ? 0 : 1));
  std::vector<Bytes> shares(graph.tensors.size());
  for (const auto& [box, tensor] : visible_at(time, drawn_boxes(graph, chart)))
    shares[tensor] += box.load(alignment);
  return shares;
}

}  // namespace memplan
