// The rules for an operator's slices and overlaps.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/arithmetic.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "model/graph_data.hpp"

namespace memplan {
namespace {

class SharingChecker {
 public:
  SharingChecker(const detail::GraphData& graph, const Operator& op)
      : graph_(graph),
        op_(op),
        inputs_(op.inputs.begin(), op.inputs.end()),
        outputs_(op.outputs.begin(), op.outputs.end()) {}

  void check() {
    std::vector<Slice> slices = op_.slices;
    std::ranges::sort(slices, {},
                      [](const Slice& each) { return std::pair(each.whole, each.offset); });
    for (const Slice& slice : slices) check_slice(slice);

    if (op_.overlaps.size() > max_overlaps) {
      fail(fmt::format("has more than the limit of {} overlaps; keep those of its largest tensors",
                       max_overlaps),
           {});
    }
    pairs_.clear();
    for (const Overlap& overlap : op_.overlaps) check_overlap(overlap);
  }

 private:
  [[noreturn]] void fail(std::string_view problem, std::vector<std::string> tensors) const {
    fail_at({graph_.source, op_.line}, fmt::format("operator {} {}", quote(op_.name), problem),
            Code::invalid_graph, std::move(tensors));
  }

  [[nodiscard]] const Tensor& tensor(TensorId id) const {
    if (index_of(id) < graph_.tensors.size()) return graph_.tensors[index_of(id)];
    fail("names a tensor that does not exist; use the ids from add_tensor", {});
  }

  void check_slice(const Slice& slice) {
    const Tensor& whole = tensor(slice.whole);
    const Tensor& part = tensor(slice.part);
    const auto require = [&](bool holds, std::string_view problem) {
      if (holds) return;
      fail(fmt::format("has {} as a slice of {}{}", quote(part.name), quote(whole.name), problem),
           {part.name, whole.name});
    };
    const bool is_join = outputs_.contains(slice.whole) && inputs_.contains(slice.part);
    const bool is_split = inputs_.contains(slice.whole) && outputs_.contains(slice.part);
    require(is_join != is_split,
            "; one of the two must be in its 'in', and the other in its 'out'");
    require(pairs_.emplace(slice.whole, slice.part).second, " twice; keep one");
    if (slice.offset > whole.bytes || part.bytes > whole.bytes - slice.offset) {
      require(
          false,
          fmt::format(
              ", but {} bytes at offset {} pass the end of its {}; correct the offset or a size",
              part.bytes, slice.offset, whole.bytes));
    }

    const TensorId output = is_join ? slice.whole : slice.part;
    if (split_off_.contains(output) || (is_split && joined_until_.contains(output))) {
      require(false, fmt::format(", but another slice says what {} holds; keep one",
                                 quote(tensor(output).name)));
    }
    if (is_split) {
      split_off_.insert(output);
    } else if (Bytes& end = joined_until_[output]; part.bytes > 0) {
      require(end <= slice.offset, ", over another of its parts; correct their offsets");
      end = slice.offset + part.bytes;
    }
  }

  void check_overlap(const Overlap& overlap) {
    const std::string& output = tensor(overlap.output).name;
    const std::string& input = tensor(overlap.input).name;
    const auto require = [&](bool holds, std::string_view problem) {
      if (holds) return;
      fail(fmt::format("lets {} overlap {}{}", quote(output), quote(input), problem),
           {output, input});
    };
    require(outputs_.contains(overlap.output) && inputs_.contains(overlap.input),
            "; 'overlap' must map a tensor of its 'out' to those of its 'in'");
    require(pairs_.emplace(overlap.output, overlap.input).second, " twice; keep one");
    require(overlap.lead <= max_bytes, ", with a lead past the limit; check it");
  }

  const detail::GraphData& graph_;
  const Operator& op_;
  std::set<TensorId> inputs_;
  std::set<TensorId> outputs_;
  std::set<std::pair<TensorId, TensorId>> pairs_;
  std::set<TensorId> split_off_;
  /// For each output that is joined: where its parts so far end.
  std::map<TensorId, Bytes> joined_until_;
};

}  // namespace

void check_sharing_rules(const detail::GraphData& graph) {
  for (const Operator& op : graph.operators) {
    if (has_slices_or_overlaps(op)) SharingChecker(graph, op).check();
  }
}

}  // namespace memplan
