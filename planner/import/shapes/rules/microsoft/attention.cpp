// Fused attention. A cache of keys or values is [batch, heads, length, head size].

#include <algorithm>
#include <array>

#include "import/shapes/broadcast.hpp"
#include "import/shapes/rules/microsoft/common.hpp"
#include "import/shapes/rules/microsoft/families.hpp"

namespace memplan::shapes::microsoft {
namespace {

constexpr std::size_t length_axis = 2;

SymInt head_size(SymInt width, SymInt heads) {
  require(width % heads == 0, "the hidden size is not a multiple of the number of heads");
  return width / heads;
}

/// The values' share of the weights in input 1, which project to queries, keys and values at once.
SymInt projected_value_width(const Call& call) {
  const Ints widths = call.ints_attribute("qkv_hidden_sizes", Ints());
  if (!widths.empty()) {
    require(widths.size() == 3, "'qkv_hidden_sizes' must hold three numbers");
    return widths.back();
  }
  const SymInt merged = call.shape(1, 2, 2).back();
  require(merged % 3 == 0, "the weights do not divide into queries, keys and values");
  return merged / 3;
}

/// Its one cache stacks the keys on the values.
void self_attention(Call& call, Dtype dtype, std::size_t past) {
  const Shape& input = call.shape(0, 3, 3);
  const SymInt width = projected_value_width(call);
  call.set(0, dtype, {input[0], input[1], width});

  if (call.has_input(past) && call.int_attribute("past_present_share_buffer", 0) != 0) {
    call.set_like(1, past);
    return;
  }
  const std::int64_t heads = count_attribute(call, "num_heads");
  const SymInt earlier = call.has_input(past) ? call.shape(past, 5, 5)[1 + length_axis] : 0;
  call.set(1, dtype, {2, input[0], heads, plus(earlier, input[1]), head_size(width, heads)});
}

void attention(Call& call) { self_attention(call, call.dtype(0), 4); }

/// The result has the type of the input's scale.
void quantized_attention(Call& call) { self_attention(call, call.dtype(3), 8); }

/// The keys and values that one call of MultiHeadAttention brings.
struct NewTokens {
  SymInt length;
  SymInt key_size;
  SymInt value_size;
};

NewTokens new_tokens(const Call& call, SymInt heads) {
  if (!call.has_input(1) || call.shape(1).size() == 5) {
    // [batch, length, heads, 3 or 2, head size], in the query's place or the key's.
    const Shape& packed = call.shape(call.has_input(1) ? 1 : 0, 5, 5);
    return {packed[1], packed[4], packed[4]};
  }
  const Shape& key = call.shape(1, 3, 4);
  const Shape& value = call.shape(2, key.size(), key.size());
  if (key.size() == 4) return {key[length_axis], key[3], value[3]};
  return {key[1], head_size(key[2], heads), head_size(value[2], heads)};
}

void multi_head_attention(Call& call) {
  constexpr std::size_t past_key = 6;
  constexpr std::size_t past_value = 7;
  constexpr std::size_t used_length = 8;
  const Dtype dtype = call.dtype(0);
  const Shape& query = call.shape(0, 3, 5);
  const SymInt batch = query[0];
  const std::int64_t heads = count_attribute(call, "num_heads");
  const NewTokens added = new_tokens(call, heads);
  call.set(0, dtype, {batch, query[1], times(heads, added.value_size)});

  SymInt total = added.length;
  if (call.has_input(past_key) && call.has_input(used_length)) {
    // The caches have room to spare, and keep their size.
    call.set_like(1, past_key);
    call.set_like(2, past_value);
    if (call.output_count() <= 3) return;
    total = plus(total, call.scalar_int(used_length));
  } else {
    if (call.has_input(past_key)) total = plus(total, call.shape(past_key, 4, 4)[length_axis]);
    call.set(1, dtype, {batch, heads, total, added.key_size});
    call.set(2, dtype, {batch, heads, total, added.value_size});
  }
  // The scores have a type of their own, which only the file's record names. This is the wider.
  call.set(3, Dtype::f32, {batch, heads, query[1], total});
}

/// Sets the first output of attention with grouped queries, and returns the size of a head.
/// Without a key, the query holds the keys and values too.
SymInt set_grouped_output(Call& call) {
  const Shape& query = call.shape(0, 3, 3);
  const std::int64_t heads = count_attribute(call, "num_heads");
  const SymInt packed_heads =
      call.has_input(1) ? 0 : times(2, count_attribute(call, "kv_num_heads"));
  const SymInt size = head_size(query[2], plus(heads, packed_heads));
  call.set(0, call.dtype(0), {query[0], query[1], heads * size});
  return size;
}

void group_query_attention(Call& call) {
  constexpr std::size_t past_key = 3;
  constexpr std::size_t total_length = 6;
  const SymInt size = set_grouped_output(call);
  const Shape& query = call.shape(0);
  const bool keeps_length = call.int_attribute("sliding_window_cache", 0) != 0;

  for (std::size_t cache = 0; cache < 2 && 1 + cache < call.output_count(); ++cache) {
    const std::size_t past = past_key + cache;
    // A past cache may be quantised, and may have room to spare.
    const bool has_past = call.has_input(past);
    Shape shape = has_past ? call.shape(past, 4, 4)
                           : Shape{query[0], count_attribute(call, "kv_num_heads"), 0, size};
    if (!has_past || !keeps_length) {
      shape[length_axis] = std::max(shape[length_axis], call.scalar_int(total_length));
    }
    call.set(1 + cache, call.dtype(has_past ? past : 0), shape);
  }
  if (call.output_count() <= 3) return;
  const std::int64_t heads = count_attribute(call, "num_heads");
  call.set(3, call.dtype(0), {query[0], heads, query[1], call.scalar_int(total_length)});
}

void sparse_attention(Call& call) {
  set_grouped_output(call);
  call.set_like(1, 3);
  call.set_like(2, 4);
}

}  // namespace

Family attention_rules() {
  static constexpr std::array rules = {
      Rule{"Attention", attention},
      Rule{"DecoderMaskedSelfAttention", attention},
      Rule{"GroupQueryAttention", group_query_attention},
      Rule{"LongformerAttention", like_input},
      Rule{"MultiHeadAttention", multi_head_attention},
      Rule{"QAttention", quantized_attention},
      Rule{"SparseAttention", sparse_attention},
  };
  return rules;
}

}  // namespace memplan::shapes::microsoft
