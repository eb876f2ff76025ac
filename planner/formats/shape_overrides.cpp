#include "formats/shape_overrides.hpp"

#include <fmt/core.h>

#include "model/messages.hpp"
#include "model/unused_option.hpp"

namespace memplan {

const TensorShape* ShapeOverrides::find(std::string_view tensor) {
  if (options_.shapes.empty()) return nullptr;
  asked_for_.emplace(tensor);
  const auto found = options_.shapes.find(tensor);
  return found == options_.shapes.end() ? nullptr : &found->second;
}

bool ShapeOverrides::apply(std::string_view tensor, shapes::Value& value,
                           shapes::Dtype likely_dtype) {
  const TensorShape* given = find(tensor);
  if (given == nullptr) return false;

  shapes::Dtype dtype = given->dtype.empty() ? value.dtype : shapes::dtype_named(given->dtype);
  if (dtype == shapes::Dtype::undefined) {
    const std::string remedy = "give one after its shape, as in " + shape_flag(tensor, "2x3:f16");
    if (shapes::bits_of(likely_dtype) == 0) {
      fail_at({source_}, fmt::format("tensor {} has no known type; {}", quote(tensor), remedy));
    }
    dtype = likely_dtype;
    if (options_.on_note) {
      options_.on_note(
          located({source_},
                  fmt::format("the file gives {} no type, so it takes its operator's input's, {}; "
                              "if that is wrong, {}",
                              quote(tensor), shapes::name_of(dtype), remedy)));
    }
  }

  const shapes::Shape shape(given->extents.begin(), given->extents.end());
  try {
    static_cast<void>(shapes::element_count(shape));
  } catch (const Error& error) {
    fail_at({source_}, fmt::format("--shape for {}: {}", quote(tensor), error.what()));
  }
  if (options_.on_note && value.shape &&
      shapes::element_count(shape) < shapes::element_count(*value.shape) &&
      likely_dtype != shapes::Dtype::undefined) {
    options_.on_note(located(
        {source_}, fmt::format("--shape makes {} smaller than the {} that its operator gives",
                               quote(tensor), shapes::to_text(*value.shape))));
  }
  if (value.shape != shape || value.dtype != dtype) {
    value = {.dtype = dtype, .shape = shape, .depends_on_data = true};
  }
  return true;
}

void ShapeOverrides::finish() const {
  for (const auto& [name, shape] : options_.shapes) {
    if (asked_for_.contains(name)) continue;
    const std::vector<std::string_view> known(asked_for_.begin(), asked_for_.end());
    const auto match = nearest(name, known);
    throw UnusedOption(
        UnusedOption::Flag::shape, name,
        located({source_},
                fmt::format("there is no tensor {} for --shape to set; {}", quote(name),
                            match ? fmt::format("did you mean {}?", quote(*match))
                                  : std::string("use the name that the model gives it"))));
  }
}

std::string shape_flag(std::string_view tensor, std::string_view extents) {
  return "--shape " + shell_word(fmt::format("{}={}", tensor, extents));
}

}  // namespace memplan
