#include <algorithm>
#include <array>
#include <cmath>

#include "import/mxnet/operators.hpp"

namespace memplan::mxnet {
namespace {

Dtype chosen_dtype(const Operation& op) { return op.attributes().dtype("dtype", Dtype::f32); }

void filled(Operation& op) {
  op.add_declared_output(op.attributes().ints("shape"), chosen_dtype(op));
}

void filled_like(Operation& op) {
  op.add_output(op.shape(0), op.attributes().dtype("dtype", op.dtype(0)));
}

void arange(Operation& op) {
  const Attributes& attributes = op.attributes();
  if (attributes.flag("infer_range") && !attributes.has("stop")) {
    op.add_declared_output({-1}, chosen_dtype(op));
    return;
  }
  const double start = attributes.real("start", 0);
  const double length = attributes.has("stop") ? attributes.real("stop") - start : start;
  const double step = attributes.real("step", 1);
  require(step != 0, "its step is 0");
  const SymInt count = to_extent(std::max(std::ceil(length / step), 0.0));
  op.add_output({times(count, attributes.positive("repeat", 1))}, chosen_dtype(op));
}

void arange_like(Operation& op) {
  Shape shape = op.shape(0);
  if (op.attributes().has("axis")) {
    shape = {shape[axis_index(op.attributes().integer("axis"), shape.size())]};
  }
  op.add_output(shape);
}

void linspace(Operation& op) { op.add_output({op.attributes().integer("num")}, chosen_dtype(op)); }

void eye(Operation& op) {
  const std::int64_t rows = op.attributes().integer("N");
  const std::int64_t columns = op.attributes().integer("M", 0);
  op.add_output({rows, columns > 0 ? columns : rows}, chosen_dtype(op));
}

void shape_array(Operation& op) { op.add_output({std::ssize(op.shape(0))}, Dtype::i64); }

void size_array(Operation& op) { op.add_output({1}, Dtype::i64); }

void random(Operation& op) {
  op.set_random();
  filled(op);
}

void random_integers(Operation& op) {
  op.set_random();
  op.add_declared_output(op.attributes().ints("shape"), op.attributes().dtype("dtype", Dtype::i32));
}

void random_like(Operation& op) {
  op.set_random();
  like_input(op);
}

/// Without a size, it draws once for each element of its parameters.
void numpy_random(Operation& op) {
  op.set_random();
  Shape shape = op.attributes().ints("size");
  for (std::size_t i = 0; i < op.input_count(); ++i) shape = shapes::broadcast(shape, op.shape(i));
  op.add_output(shape, chosen_dtype(op));
}

}  // namespace

Family source_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"_zeros _ones _full _zeros_without_dtype _npi_zeros _npi_ones _npi_full", filled},
      {"zeros_like ones_like _np_zeros_like _np_ones_like _npi_full_like", filled_like},
      {"_arange _npi_arange", arange},
      {"_contrib_arange_like _npx_arange_like", arange_like},
      {"_linspace _npi_linspace", linspace},
      {"_eye _npi_eye", eye},
      {"shape_array _npx_shape_array", shape_array},
      {"size_array", size_array},
      {"_random_uniform _random_normal _random_gamma _random_exponential _random_poisson", random},
      {"uniform normal random_uniform random_normal", random},
      {"_random_randint", random_integers},
      {"_random_uniform_like _random_normal_like _shuffle", random_like},
      {"_npi_uniform _npi_normal", numpy_random},
  });
  return rules;
}

}  // namespace memplan::mxnet
