// What tells attention where each token is.

#include <array>

#include "import/shapes/rules/microsoft/common.hpp"
#include "import/shapes/rules/microsoft/families.hpp"

namespace memplan::shapes::microsoft {
namespace {

void gemma_rotary_embedding(Call& call) {
  call.set_like(0, 1);
  call.set_like(1, 3);
}

void relative_position_bias(Call& call) {
  const SymInt heads = call.shape(0, 2, 2).back();
  call.set(0, call.dtype(0), {1, heads, call.scalar_int(1), call.scalar_int(2)});
}

void gated_relative_position_bias(Call& call) {
  // With the padding removed from the query, only the tokens' offsets have the batch's extents.
  constexpr std::size_t token_offset = 6;
  const Shape& tokens =
      call.has_input(token_offset) ? call.shape(token_offset, 2, 2) : call.shape(0, 3, 3);
  call.set(0, call.dtype(0), {tokens[0], count_attribute(call, "num_heads"), tokens[1], tokens[1]});
}

}  // namespace

Family position_rules() {
  static constexpr std::array rules = {
      Rule{"GatedRelativePositionBias", gated_relative_position_bias},
      Rule{"GemmaRotaryEmbedding", gemma_rotary_embedding},
      Rule{"MRotaryEmbedding", like_input},
      Rule{"RelativePositionBias", relative_position_bias},
      Rule{"RotaryEmbedding", like_input},
  };
  return rules;
}

}  // namespace memplan::shapes::microsoft
