// Classifiers and regressors.

#include <algorithm>
#include <array>

#include "import/shapes/rules/ml/families.hpp"
#include "import/shapes/rules/standard/common.hpp"

namespace memplan::shapes::ml {
namespace {

using standard::shaped;
using standard::typed;

std::int64_t label_count(const Call& call) {
  return std::max({length_of(call, "classlabels_strings"), length_of(call, "classlabels_ints"),
                   length_of(call, "classlabels_int64s")});
}

/// A label and a row of scores for each sample.
template <std::int64_t (*score_count)(const Call&)>
void classify(Call& call) {
  call.set_type(0, length_of(call, "classlabels_strings") > 0 ? Dtype::string : Dtype::i64);
  call.set_type(1, Dtype::f32);
  call.set_shape(0, {sample_count(call)});
  call.set_shape(1, {sample_count(call), score_count(call)});
}

/// One hyperplane between two labels gives a score for each.
std::int64_t linear_score_count(const Call& call) {
  const std::int64_t planes = length_of(call, "intercepts");
  if (planes == 0 || (planes == 1 && label_count(call) == 2)) return label_count(call);
  return planes;
}

/// With support vectors but no probabilities, there is a score for each pair of classes.
std::int64_t svm_score_count(const Call& call) {
  const std::int64_t classes = std::max<std::int64_t>(label_count(call), 1);
  const bool has_vectors = std::ranges::any_of(call.ints_attribute("vectors_per_class", Ints()),
                                               [](SymInt count) { return count > 0; });
  if (!has_vectors || length_of(call, "prob_a") > 0) return classes;
  return classes > 2 ? times(classes, classes - 1).specialize() / 2 : 2;
}

Shape linear_regression_shape(const Call& call) {
  return {sample_count(call), call.int_attribute("targets", 1)};
}

Shape svm_regression_shape(const Call& call) { return {sample_count(call), 1}; }

Shape tree_regression_shape(const Call& call) {
  return {sample_count(call), call.int_attribute("n_targets")};
}

}  // namespace

Family predictor_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"LinearClassifier", classify<linear_score_count>},
      {"LinearRegressor", typed<Dtype::f32, linear_regression_shape>},
      {"SVMClassifier", classify<svm_score_count>},
      {"SVMRegressor", typed<Dtype::f32, svm_regression_shape>},
      {"TreeEnsemble", shaped<tree_regression_shape>},
      {"TreeEnsembleClassifier", classify<label_count>},
      {"TreeEnsembleRegressor", typed<Dtype::f32, tree_regression_shape>},
  });
  return rules;
}

}  // namespace memplan::shapes::ml
