// Operators that prepare features, or put results into maps.

#include <algorithm>
#include <array>
#include <numeric>

#include "import/shapes/rules/ml/families.hpp"
#include "import/shapes/rules/standard/common.hpp"

namespace memplan::shapes::ml {
namespace {

using standard::first_shape;
using standard::like_input;
using standard::shaped;
using standard::typed;

/// A vector gives one row.
Shape extracted_shape(const Call& call) {
  Shape shape = call.shape(0, 1, max_rank);
  if (shape.size() == 1) shape.insert(shape.begin(), 1);
  shape.back() = element_count(call.shape(1));
  return shape;
}

Shape one_hot_shape(const Call& call) {
  Shape shape = call.shape(0);
  shape.push_back(std::max(length_of(call, "cats_int64s"), length_of(call, "cats_strings")));
  return shape;
}

Shape joined_features_shape(const Call& call) {
  const Ints widths = call.ints_attribute("inputdimensions");
  return {sample_count(call), std::accumulate(widths.begin(), widths.end(), SymInt{0}, plus)};
}

/// Turns strings into numbers, and numbers into strings.
void map_categories(Call& call) {
  call.set_type(0, call.dtype(0) == Dtype::string ? Dtype::i64 : Dtype::string);
  call.set_shape(0, call.shape(0));
}

std::optional<Dtype> type_of_labels(const Call& call) {
  const Attribute* table = call.find_attribute("values_tensor");
  if (table != nullptr && table->tensor) return table->tensor->dtype;
  if (call.find_attribute("values_int64s") != nullptr) return Dtype::i64;
  if (call.find_attribute("values_floats") != nullptr) return Dtype::f32;
  if (call.find_attribute("values_strings") != nullptr) return Dtype::string;
  return std::nullopt;
}

void encode_labels(Call& call) {
  const std::optional<Dtype> dtype = type_of_labels(call);
  // The first version has only a list of classes.
  if (!dtype) {
    map_categories(call);
    return;
  }
  call.set_type(0, *dtype);
  call.set_shape(0, call.shape(0));
}

/// The input is a map, whose type is that of its values.
void vectorize_dict(Call& call) {
  const SymInt width =
      std::max(length_of(call, "int64_vocabulary"), length_of(call, "string_vocabulary"));
  call.set(0, call.input(0).dtype, {1, width});
}

void cast_map(Call& call) {
  const std::string_view target = call.string_attribute("cast_to", "TO_FLOAT");
  Dtype dtype = Dtype::f32;
  if (target == "TO_INT64") dtype = Dtype::i64;
  if (target == "TO_STRING") dtype = Dtype::string;
  if (call.string_attribute("map_form", "DENSE") == "SPARSE") {
    call.set(0, dtype, {1, call.int_attribute("max_map", 1)});
  } else {
    call.set_dynamic(0, dtype);
  }
}

}  // namespace

Family feature_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"ArrayFeatureExtractor", shaped<extracted_shape>},
      {"Binarizer", like_input},
      {"CastMap", cast_map},
      {"CategoryMapper", map_categories},
      {"DictVectorizer", vectorize_dict},
      {"FeatureVectorizer", typed<Dtype::f32, joined_features_shape>},
      {"Imputer", like_input},
      {"LabelEncoder", encode_labels},
      {"Normalizer", typed<Dtype::f32, first_shape>},
      {"OneHotEncoder", typed<Dtype::f32, one_hot_shape>},
      {"Scaler", typed<Dtype::f32, first_shape>},
      {"ZipMap", standard::dynamic<Dtype::undefined>},
  });
  return rules;
}

}  // namespace memplan::shapes::ml
