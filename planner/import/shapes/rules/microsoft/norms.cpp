// Normalisation, fused with the sum or the embeddings that come before it.

#include <algorithm>
#include <array>

#include "import/shapes/rules/microsoft/common.hpp"
#include "import/shapes/rules/microsoft/families.hpp"

namespace memplan::shapes::microsoft {
namespace {

/// The shape of a statistic taken over `axis` and the axes after it.
Shape statistic_shape(Shape shape, SymInt axis) {
  const auto first = static_cast<std::ptrdiff_t>(axis_index(axis, shape.size()));
  std::fill(shape.begin() + first, shape.end(), 1);
  return shape;
}

void simplified_layer_norm(Call& call) {
  call.set(0, call.dtype(1), call.shape(0));
  call.set(1, dtype_numbered(call.int_attribute("stash_type", 1)),
           statistic_shape(call.shape(0), call.int_attribute("axis", -1)));
}

void skip_layer_norm(Call& call) {
  call.set_like(0, 0);
  call.set_like(3, 0);
  const Shape statistic = statistic_shape(call.shape(0), -1);
  call.set(1, Dtype::f32, statistic);
  call.set(2, Dtype::f32, statistic);
}

void skip_group_norm(Call& call) {
  call.set_like(0, 0);
  call.set_like(1, 0);
}

void embed(Call& call, Dtype dtype) {
  const Shape& ids = call.shape(0, 2, 2);
  const Shape embedded = {ids[0], ids[1], call.shape(2, 2, 2).back()};
  call.set(0, dtype, embedded);
  call.set(1, Dtype::i32, {ids[0]});
  call.set(2, dtype, embedded);
}

void embed_layer_norm(Call& call) { embed(call, call.dtype(2)); }

/// The result has the type of the word embedding's scale.
void quantized_embed_layer_norm(Call& call) { embed(call, call.dtype(8)); }

}  // namespace

Family norm_rules() {
  static constexpr std::array rules = {
      Rule{"EmbedLayerNormalization", embed_layer_norm},
      Rule{"GroupNorm", like_input},
      Rule{"QEmbedLayerNormalization", quantized_embed_layer_norm},
      Rule{"SkipGroupNorm", skip_group_norm},
      Rule{"SkipLayerNormalization", skip_layer_norm},
      Rule{"SkipSimplifiedLayerNormalization", skip_layer_norm},
  };
  return rules;
}

Family default_domain_rules() {
  static constexpr std::array rules = {
      Rule{"SimplifiedLayerNormalization", simplified_layer_norm},
  };
  return rules;
}

}  // namespace memplan::shapes::microsoft
