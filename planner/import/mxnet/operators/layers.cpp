#include <array>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

void fully_connected(Operation& op) {
  const Shape& data = op.shape(0, 1, shapes::max_rank);
  const std::int64_t units = op.attributes().positive("num_hidden");
  Shape shape = data;
  if (op.attributes().flag("flatten", true)) {
    shape = {data.front(), element_count({data.begin() + 1, data.end()})};
  }
  op.expect(1, {units, shape.back()});
  op.suggest(2, {units});
  shape.back() = units;
  op.add_output(shape);
}

void embedding(Operation& op) {
  const Attributes& attributes = op.attributes();
  const std::int64_t width = attributes.positive("output_dim");
  op.expect(1, {attributes.positive("input_dim"), width}, attributes.dtype("dtype", Dtype::f32));
  Shape shape = op.shape(0);
  shape.push_back(width);
  op.add_output(shape, op.dtype(1));
}

SymInt gate_count(std::string_view mode) {
  if (mode == "lstm") return 4;
  if (mode == "gru") return 3;
  require(mode == "rnn_relu" || mode == "rnn_tanh", "its mode is unknown");
  return 1;
}

/// The data is [time, batch, features]. All weights lie in one vector.
void rnn(Operation& op) {
  const Attributes& attributes = op.attributes();
  const Shape& data = op.shape(0, 3, 3);
  const bool is_lstm = attributes.text("mode") == "lstm";
  const std::int64_t layers = attributes.positive("num_layers");
  const SymInt directions = attributes.flag("bidirectional") ? 2 : 1;
  const std::int64_t cell = attributes.positive("state_size");
  const std::int64_t hidden = attributes.positive("projection_size", cell);
  const SymInt width = times(directions, hidden);

  const SymInt rows = times(gate_count(attributes.text("mode")), cell);
  const SymInt projection = attributes.has("projection_size") ? times(hidden, cell) : 0;
  const auto layer_weights = [&](SymInt features) {
    constexpr std::int64_t biases = 2;
    return times(directions, plus(times(rows, plus(plus(features, hidden), biases)), projection));
  };
  op.expect(1, {plus(layer_weights(data[2]), times(layers - 1, layer_weights(width)))});

  const Shape hidden_state{times(layers, directions), data[1], hidden};
  const Shape cell_state{hidden_state[0], data[1], cell};
  op.expect(2, hidden_state);
  if (is_lstm) op.expect(3, cell_state);
  op.suggest(is_lstm ? 4 : 3, {data[1]});

  op.add_output({data[0], data[1], width});
  if (!attributes.flag("state_outputs")) return;
  op.add_output(hidden_state);
  if (is_lstm) op.add_output(cell_state);
}

/// The output, then the two statistics that a normalisation keeps.
void add_normalised(Operation& op, const Shape& statistics, Dtype dtype) {
  like_input(op);
  for (int i = 0; i < 2; ++i) {
    if (op.attributes().flag("output_mean_var")) {
      op.add_output(statistics, dtype);
    } else {
      op.add_hidden_output(statistics, dtype);
    }
  }
}

std::size_t axis_of(const Operation& op, std::int64_t fallback) {
  return axis_index(op.attributes().integer("axis", fallback), op.shape(0).size());
}

void batch_norm(Operation& op) {
  const Shape channels{op.shape(0)[axis_of(op, 1)]};
  const Dtype dtype = op.dtype(0) == Dtype::f64 ? Dtype::f64 : Dtype::f32;
  for (std::size_t i = 1; i <= 4; ++i) op.expect(i, channels, dtype);
  add_normalised(op, channels, dtype);
}

void layer_norm(Operation& op) {
  Shape statistics = op.shape(0);
  SymInt& extent = statistics[axis_of(op, -1)];
  op.expect(1, {extent});
  op.expect(2, {extent});
  extent = 1;
  add_normalised(op, statistics, op.dtype(0));
}

void instance_norm(Operation& op) {
  const Shape& data = op.shape(0, 3, shapes::max_rank);
  op.expect(1, {data[1]});
  op.expect(2, {data[1]});
  add_normalised(op, {data[0], data[1]}, op.dtype(0));
}

void group_norm(Operation& op) {
  const Shape& data = op.shape(0, 3, shapes::max_rank);
  const std::int64_t groups = op.attributes().positive("num_groups", 1);
  // 2.0 has a scale for each channel, and earlier releases one for each group.
  const Shape scales{op.symbol().version >= 20000 ? data[1] : groups};
  op.suggest(1, scales);
  op.suggest(2, scales);
  add_normalised(op, {data[0], groups}, op.dtype(0));
}

void lrn(Operation& op) {
  like_input(op);
  op.add_hidden_output(op.shape(0));
}

void dropout(Operation& op) {
  const bool drops = op.attributes().text("mode", "training") == "always";
  if (drops) op.set_random();
  like_input(op);
  op.set_view(!drops);

  Shape mask = op.shape(0);
  for (const SymInt axis : op.attributes().ints("axes")) {
    mask[axis_index(axis, mask.size())] = 1;
  }
  op.add_hidden_output(mask);
}

void softmax(Operation& op) {
  op.add_output(op.shape(0), op.attributes().dtype("dtype", op.dtype(0)));
}

void softmax_output(Operation& op) {
  const Shape& data = op.shape(0, 1, shapes::max_rank);
  Shape label(data.begin(), data.end() - 1);
  if (op.attributes().flag("multi_output") && data.size() > 1) {
    label = {data[0], element_count({data.begin() + 2, data.end()})};
  }
  op.suggest(1, label);
  like_input(op);
}

/// At inference a loss layer only passes its prediction on.
void regression_output(Operation& op) {
  op.suggest(1, op.shape(0));
  like_input(op);
}

void linear_output(Operation& op) {
  regression_output(op);
  op.set_view();
}

void svm_output(Operation& op) {
  op.suggest(1, {op.shape(0, 1, shapes::max_rank).front()});
  identity(op);
}

/// Returns the time axis, which is one of the first two. The other is the batch.
std::size_t expect_lengths(Operation& op) {
  const Shape& data = op.shape(0, 2, shapes::max_rank);
  const std::size_t time = axis_index(op.attributes().integer("axis", 0), 2);
  op.suggest(1, {data[1 - time]});
  return time;
}

void whole_sequence(Operation& op) {
  expect_lengths(op);
  like_input(op);
}

void sequence_last(Operation& op) {
  Shape shape = op.shape(0);
  shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(expect_lengths(op)));
  op.add_output(shape);
}

}  // namespace

Family layer_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"FullyConnected _npx_fully_connected", fully_connected},
      {"Embedding _contrib_SparseEmbedding _npx_embedding", embedding},
      {"RNN _npx_rnn", rnn},
      {"BatchNorm BatchNorm_v1 CuDNNBatchNorm _npx_batch_norm", batch_norm, "BatchNormalization"},
      {"_contrib_SyncBatchNorm _contrib_BatchNormWithReLU", batch_norm, "BatchNormalization"},
      {"LayerNorm _npx_layer_norm", layer_norm, "LayerNormalization"},
      {"InstanceNorm _npx_instance_norm", instance_norm},
      {"GroupNorm _npx_group_norm", group_norm},
      {"L2Normalization", like_input},
      {"LRN", lrn},
      {"Dropout _npx_dropout", dropout, "Dropout"},
      {"softmax softmin SoftmaxActivation _npx_softmax", softmax, "Softmax"},
      {"masked_softmax _npx_masked_softmax", softmax, "Softmax"},
      {"log_softmax _npx_log_softmax masked_log_softmax", softmax, "LogSoftmax"},
      {"SoftmaxOutput Softmax", softmax_output, "Softmax"},
      {"LogisticRegressionOutput", regression_output, "Sigmoid"},
      {"LinearRegressionOutput MAERegressionOutput", linear_output},
      {"SVMOutput", svm_output},
      {"SequenceMask SequenceReverse _npx_sequence_mask", whole_sequence},
      {"SequenceLast _npx_sequence_last", sequence_last},
  });
  return rules;
}

}  // namespace memplan::mxnet
