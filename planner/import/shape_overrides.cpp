#include "import/shape_overrides.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "base/numbers.hpp"
#include "symbolic/expression.hpp"

namespace memplan {

const TensorShape* ShapeOverrides::find(std::string_view tensor) {
  if (options_.shapes.empty()) return nullptr;
  asked_for_.emplace(tensor);
  const auto found = options_.shapes.find(tensor);
  return found == options_.shapes.end() ? nullptr : &found->second;
}

shapes::Shape ShapeOverrides::extents_of(std::string_view tensor, const TensorShape& given) const {
  return given_extents(tensor, given, dims_);
}

bool ShapeOverrides::apply(std::string_view tensor, shapes::Value& value) {
  const TensorShape* given = find(tensor);
  if (given != nullptr) value = given_value(tensor, *given, value, shapes::Dtype::undefined);
  return given != nullptr;
}

bool ShapeOverrides::apply_to_result(std::string_view tensor, shapes::Value& value,
                                     Operands operands) {
  const TensorShape* given = find(tensor);
  if (given == nullptr) return false;
  shapes::Value result = given_value(tensor, *given, value, operands.first_dtype);
  if (value.varies_in_size() || (value.fault && operands.vary_in_size)) {
    result.is_bound = true;
    result.rank = value.known_rank();
    if (!result.rank && !value.fault) {
      note(
          fmt::format("the rank of {} may depend on data too, so {} also promises that it has {} "
                      "in every run",
                      quote(tensor), mention(OptionId::shapes),
                      counted(result.shape.value_or(shapes::Shape()).size(), "dimension")));
    }
  } else if (value.fault) {
    note(fmt::format(
        "{} is taken for the exact shape of {}, since no rule gives one; if it is only a "
        "bound, check the sizes of the tensors that follow from it",
        mention(OptionId::shapes), quote(tensor)));
  } else if (value.shape && result.shape &&
             shapes::element_count(*result.shape) < shapes::element_count(*value.shape)) {
    note(fmt::format("{} makes {} smaller than the {} that its operator gives",
                     mention(OptionId::shapes), quote(tensor), shapes::to_text(*value.shape)));
  }
  value = std::move(result);
  return true;
}

shapes::Value ShapeOverrides::given_value(std::string_view tensor, const TensorShape& given,
                                          const shapes::Value& before, shapes::Dtype likely_dtype) {
  shapes::Dtype dtype = given.dtype.empty() ? before.dtype : shapes::dtype_named(given.dtype);
  if (dtype == shapes::Dtype::undefined) {
    const std::string remedy =
        "give one after its shape, as in " +
        shape_option(tensor, fmt::format("{}:f16", join(extent_texts(given), "x")));
    if (shapes::bits_of(likely_dtype) == 0) {
      fail_at({source_}, fmt::format("tensor {} has no known type; {}", quote(tensor), remedy),
              Code::missing_size, {std::string(tensor)});
    }
    dtype = likely_dtype;
    note(
        fmt::format("the file gives {} no type, so it takes the type of its operator's input, {}; "
                    "if that is wrong, {}",
                    quote(tensor), shapes::name_of(dtype), remedy));
  }

  const shapes::Shape shape = extents_of(tensor, given);
  try {
    static_cast<void>(shapes::element_count(shape));
  } catch (const Error& error) {
    fail_at({source_},
            fmt::format("{} for {}: {}", mention(OptionId::shapes), quote(tensor), error.what()));
  }
  if (const auto rank = before.known_rank(); rank && *rank != shape.size()) {
    note(fmt::format("{} gives {} {}, but the model gives it {}; if that is a mistake, give {}",
                     mention(OptionId::shapes), quote(tensor), counted(shape.size(), "dimension"),
                     *rank, shape_option(tensor, open_extents(rank))));
  }
  if (before.shape == shape && before.dtype == dtype) return before;
  return {.dtype = dtype, .shape = shape, .depends_on_data = true};
}

void ShapeOverrides::note(const std::string& message) {
  if (notes_.insert(message).second) send_note(options_, {source_}, message);
}

void ShapeOverrides::finish(Binding& binding) const {
  // A copy, since dropping one changes the options.
  for (const auto& [name, shape] : TensorShapes(options_.shapes)) {
    if (asked_for_.contains(name)) continue;
    const std::vector<std::string_view> known(asked_for_.begin(), asked_for_.end());
    const auto match = nearest(name, known);
    binding.drop(OptionId::shapes, name, {source_},
                 fmt::format("there is no tensor {} for {} to set; {}", quote(name),
                             mention(OptionId::shapes),
                             match ? fmt::format("did you mean {}?", quote(*match))
                                   : std::string("use the name that the model gives it")));
  }
}

shapes::Shape given_extents(std::string_view tensor, const TensorShape& given,
                            const SymDims& dims) {
  shapes::Shape extents(given.extents.begin(), given.extents.end());
  for (const auto& [axis, text] : given.named_extents) {
    const std::optional<SymInt> value = symbolic::evaluate(text, dims);
    if (axis >= extents.size() || !value || *value < 0) {
      fail_at({},
              fmt::format("{} does not give a whole extent of 0 or more for {}; correct it",
                          shape_option(tensor, shape_text(given)), quote(text)),
              Code::bad_option, {std::string(tensor)});
    }
    extents[axis] = *value;
  }
  return extents;
}

std::string shape_option(std::string_view tensor, std::string_view extents) {
  return mention(OptionId::shapes, fmt::format("{}={}", tensor, extents));
}

std::string extent_text(SymInt extent) {
  return extent.is_constant() ? std::to_string(extent.hint()) : '(' + formula_text(extent) + ')';
}

std::string open_extents(std::optional<std::size_t> rank) {
  if (!rank) return "Nx...xN";
  if (*rank == 0) return ":TYPE";
  return join(std::vector<std::string>(*rank, "N"), "x");
}

}  // namespace memplan
