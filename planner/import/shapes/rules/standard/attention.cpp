#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

/// The axes of a query, key or value, whether or not its heads are packed into the last one.
struct Heads {
  SymInt batch = 0;
  SymInt count = 0;
  SymInt length = 0;
  SymInt width = 0;
};

Heads heads_of(const Call& call, std::size_t input, std::string_view count_attribute) {
  const Shape& shape = call.shape(input, 3, 4);
  if (shape.size() == 4) return {shape[0], shape[1], shape[2], shape[3]};
  const std::int64_t count = call.int_attribute(count_attribute);
  return {shape[0], count, shape[1], divide_exactly(shape[2], count)};
}

void attention(Call& call) {
  constexpr std::size_t past_key = 4;
  for (std::size_t i = 0; i < 4; ++i) call.set_type(i, call.dtype(i == 2 ? 2 : 0));
  const Heads query = heads_of(call, 0, "q_num_heads");
  const Heads value = heads_of(call, 2, "kv_num_heads");
  call.set_shape(0, call.shape(0).size() == 4
                        ? Shape{query.batch, query.count, query.length, value.width}
                        : Shape{query.batch, query.length, times(query.count, value.width)});
  const Heads key = heads_of(call, 1, "kv_num_heads");
  const SymInt past = call.has_input(past_key) ? call.shape(past_key, 4, 4)[2] : 0;
  const SymInt total = plus(past, key.length);
  call.set_shape(1, {key.batch, key.count, total, key.width});
  call.set_shape(2, {value.batch, value.count, total, value.width});
  call.set_shape(3, {query.batch, query.count, query.length, total});
}

void linear_attention(Call& call) {
  constexpr std::size_t past_state = 3;
  call.set_type(0, call.dtype(0));
  const Dtype state_type = call.dtype(call.has_input(past_state) ? past_state : 0);
  call.set_type(1, state_type);
  call.set_type(2, state_type);
  // Either the queries share heads of the values, or the values share heads of the queries.
  const bool values_share = call.int_attribute("v_num_heads", 0) != 0;
  const Heads query = heads_of(call, 0, "q_num_heads");
  const Heads value = heads_of(call, 2, values_share ? "v_num_heads" : "kv_num_heads");
  const SymInt output_heads = values_share ? value.count : query.count;
  call.set_shape(0, {query.batch, query.length, times(output_heads, value.width)});
  call.set_shape(1, {query.batch, value.count, query.width, value.width});
  call.set_shape(2, {query.batch, query.length, value.count, query.width, value.width});
}

}  // namespace

Family attention_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"Attention", attention},
      {"LinearAttention", linear_attention},
      {"RotaryEmbedding", like_input},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
