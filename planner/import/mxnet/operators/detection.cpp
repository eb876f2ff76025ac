#include <algorithm>
#include <array>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

void multibox_prior(Operation& op) {
  const Shape& data = op.shape(0, 4, 4);
  const auto count = [&](std::string_view name) {
    return std::max<std::int64_t>(1, std::ssize(op.attributes().items(name)));
  };
  op.add_output({1, times(times(data[2], data[3]), count("sizes") + count("ratios") - 1), 4});
}

/// From class scores of [batch, classes, anchors], to a class, a score and a box for each anchor.
void multibox_detection(Operation& op) {
  const Shape& scores = op.shape(0, 3, 3);
  op.add_output({scores[0], scores[2], 6});
}

void multibox_target(Operation& op) {
  const Shape& scores = op.shape(2, 3, 3);
  const Shape boxes{scores[0], times(scores[2], 4)};
  op.add_output(boxes);
  op.add_output(boxes);
  op.add_output({scores[0], scores[2]});
}

/// Suppressed boxes keep their rows, so the size does not depend on data.
void box_nms(Operation& op) {
  Shape record = op.shape(0, 2, shapes::max_rank);
  record.back() = 1;
  like_input(op);
  op.add_hidden_output(record);
}

void box_iou(Operation& op) {
  Shape shape = op.shape(0, 1, shapes::max_rank);
  const Shape& others = op.shape(1, 1, shapes::max_rank);
  shape.pop_back();
  shape.insert(shape.end(), others.begin(), others.end() - 1);
  op.add_output(shape);
}

void proposal(Operation& op) {
  const SymInt batch = op.shape(0, 4, 4)[0];
  const SymInt count = times(batch, op.attributes().positive("rpn_post_nms_top_n", 300));
  op.suggest(2, {batch, 3});
  op.add_output({count, 5});
  if (op.attributes().flag("output_score")) {
    op.add_output({count, 1});
  } else {
    op.add_hidden_output({count, 1});
  }
}

void roi_pooling(Operation& op) {
  const Ints size = op.attributes().ints("pooled_size");
  require(size.size() == 2 && element_count(size) > 0,
          "the attribute 'pooled_size' is not a height and a width");
  SymInt channels = op.shape(0, 4, 4)[1];
  if (op.attributes().flag("position_sensitive")) channels /= element_count(size);
  op.add_output({op.shape(1, 2, 2)[0], channels, size[0], size[1]});
}

void position_sensitive_pooling(Operation& op) {
  const std::int64_t size = op.attributes().positive("pooled_size");
  op.add_output({op.shape(1, 2, 2)[0], op.attributes().positive("output_dim"), size, size});
}

}  // namespace

Family detection_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"_contrib_MultiBoxPrior MultiBoxPrior _npx_multibox_prior", multibox_prior},
      {"_contrib_MultiBoxDetection MultiBoxDetection _npx_multibox_detection", multibox_detection},
      {"_contrib_MultiBoxTarget MultiBoxTarget _npx_multibox_target", multibox_target},
      {"_contrib_box_nms _contrib_box_non_maximum_suppression _npx_box_nms", box_nms},
      {"_contrib_box_iou _npx_box_iou", box_iou},
      {"_contrib_box_decode _npx_box_decode", like_input},
      {"_contrib_Proposal Proposal _contrib_MultiProposal", proposal},
      {"ROIPooling _npx_roi_pooling _contrib_ROIAlign", roi_pooling},
      {"_contrib_PSROIPooling _contrib_DeformablePSROIPooling", position_sensitive_pooling},
  });
  return rules;
}

}  // namespace memplan::mxnet
