#include "support/generators.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "base/arithmetic.hpp"
#include "base/random.hpp"
#include "model/graph_data.hpp"

namespace memplan::testing {
namespace {

class GraphGenerator {
 public:
  explicit GraphGenerator(std::uint64_t seed) : random_(seed) {}

  Graph generate(std::size_t operator_count) {
    builder_.add_input(add(fresh_tensor()));
    if (one_in(2)) builder_.add_input(add(fresh_tensor()));
    add({.bytes = 512, .kind = TensorKind::external});
    if (one_in(2)) add({.bytes = some_size(), .kind = TensorKind::state});
    for (std::size_t i = 0; i < operator_count; ++i) add_operator(i);
    builder_.add_output(recent_tensor());
    if (one_in(2)) builder_.add_output(id_at<TensorId>(random_.below(sizes_.size())));
    return builder_.build();
  }

 private:
  bool one_in(std::uint64_t count) { return random_.below(count) == 0; }

  /// Mostly a few round sizes, so that in-place permissions often fit.
  Bytes some_size() { return one_in(4) ? random_.below(700) : 256 * (1 + random_.below(3)); }

  TensorId recent_tensor() {
    const std::size_t reach = one_in(6) ? sizes_.size() : std::min<std::size_t>(sizes_.size(), 3);
    return id_at<TensorId>(sizes_.size() - 1 - random_.below(reach));
  }

  TensorId add(Tensor tensor) {
    tensor.name = "t" + std::to_string(sizes_.size());
    sizes_.push_back(tensor.bytes);
    return builder_.add_tensor(std::move(tensor));
  }

  Tensor fresh_tensor() {
    Tensor tensor{.bytes = some_size()};
    if (one_in(10)) tensor.alignment = Bytes{64} << random_.below(5);
    if (one_in(20)) tensor.offset = 1024 * pin_count_++;
    return tensor;
  }

  Tensor view_of(TensorId base) {
    const Bytes whole = sizes_[index_of(base)];
    if (one_in(2)) return {.bytes = whole, .view_of = base};
    const Bytes offset =
        one_in(4) ? random_.below(whole + 1) : 256 * random_.below((whole / 256) + 1);
    const Bytes bytes = one_in(2) ? std::min<Bytes>(256, whole - offset) : whole - offset;
    return {.bytes = bytes, .view_of = base, .view_offset = offset};
  }

  TensorId add_external_output() {
    const TensorId id = add({.bytes = some_size(), .kind = TensorKind::external});
    builder_.add_output(id);
    return id;
  }

  void add_operator(std::size_t index) {
    Operator op{.name = "op" + std::to_string(index)};
    for (std::size_t count = 1 + random_.below(2); count > 0; --count) {
      op.inputs.push_back(recent_tensor());
    }
    if (one_in(8)) op.updates.push_back(recent_tensor());
    if (one_in(6)) op.workspace = some_size();
    if (index > 0 && one_in(8)) op.after.push_back(id_at<OperatorId>(random_.below(index)));
    for (std::size_t count = one_in(4) ? random_.below(4) : 1; count > 0; --count) {
      op.outputs.push_back(add(one_in(4) ? view_of(op.inputs.front()) : fresh_tensor()));
      for (const TensorId input : op.inputs) {
        if (!one_in(3)) op.in_place.push_back({op.outputs.back(), input});
      }
    }
    if (one_in(10)) op.outputs.push_back(add_external_output());
    // No operator makes this view, so its readers wait for the writer of its base.
    if (one_in(6)) add(view_of(recent_tensor()));
    builder_.add_operator(std::move(op));
  }

  Random random_;
  GraphBuilder builder_{"random"};
  std::vector<Bytes> sizes_;
  Bytes pin_count_ = 0;
};

}  // namespace

std::uint64_t seed_count(std::uint64_t usual) {
  const char* graphs = std::getenv("MEMPLAN_RANDOM_GRAPHS");
  return graphs != nullptr ? usual * std::stoull(graphs) / 10'000 : usual;
}

Graph random_graph(std::uint64_t seed, std::size_t operator_count) {
  return GraphGenerator(seed).generate(operator_count);
}

Graph on_streams(const Graph& graph, std::uint32_t stream_count, std::uint64_t seed) {
  Random random(seed);
  detail::GraphData data = detail::GraphData::of(graph);
  for (Operator& op : data.operators) {
    op.stream = static_cast<std::uint32_t>(random.below(stream_count));
  }
  return std::move(data).into_graph();
}

Problem random_problem(std::uint64_t seed, std::size_t buffer_count) {
  Random random(seed);
  const bool is_constrained = seed % 2 == 1;
  std::vector<Buffer> buffers;
  Bytes next_pin = 0;
  for (std::size_t i = 0; i < buffer_count; ++i) {
    const Time lower = static_cast<Time>(random.below(buffer_count)) - 3;
    const auto duration = static_cast<Time>(random.below(i % 4 == 0 ? buffer_count : 5));
    Buffer buffer{.lower = lower, .upper = lower + duration, .bytes = random.below(20)};
    if (is_constrained && random.below(4) == 0) buffer.alignment = 1 + random.below(8);
    if (is_constrained && random.below(10) == 0) {
      buffer.offset = align_up(next_pin + random.below(10), buffer.alignment);
      next_pin = *buffer.offset + buffer.bytes;
    }
    buffers.push_back(buffer);
  }
  return Problem(std::move(buffers), "random");
}

}  // namespace memplan::testing
