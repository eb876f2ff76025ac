#include "import/shapes/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/arithmetic.hpp"
#include "base/dtype.hpp"
#include "base/messages.hpp"

namespace memplan::shapes {
namespace {

[[noreturn]] void fail_negative(const Shape& shape) {
  throw Error(fmt::format("the shape {} has a negative extent", to_text(shape)));
}

[[noreturn]] void fail_too_large(const Shape& shape) {
  throw Overflow(
      fmt::format("the shape {} passes the limit of {}", to_text(shape), max_bytes_text));
}

SymInt varying_product(const Shape& shape, SymInt product) {
  for (const SymInt extent : shape) product *= extent;
  if (product > max_bytes) fail_too_large(shape);
  return product;
}

}  // namespace

SymInt element_count(const Shape& shape) {
  // Zeros are skipped, so that the product of any of the extents is known to fit too.
  Bytes count = 1;
  bool is_empty = false;
  bool varies = false;
  for (const SymInt extent : shape) {
    if (extent < 0) fail_negative(shape);
    const auto size = static_cast<Bytes>(extent.hint());
    const auto product = checked_multiply(count, std::max<Bytes>(size, 1));
    if (!product) fail_too_large(shape);
    count = *product;
    is_empty = is_empty || size == 0;
    varies = varies || !extent.is_constant();
  }
  if (varies) return varying_product(shape, 1);
  return is_empty ? 0 : count;
}

SymInt dense_size(const Shape& shape, unsigned element_bits) {
  const Bytes at_point = dense_bytes(hints_of(shape), element_bits);
  if (std::ranges::all_of(shape, &SymInt::is_constant)) return at_point;
  const unsigned elements_per_byte = std::max(8 / element_bits, 1U);
  const SymInt units = varying_product(shape, std::max(element_bits / 8, 1U));
  return floor_divide(units + (elements_per_byte - 1), elements_per_byte);
}

std::vector<std::uint64_t> hints_of(const Shape& shape) {
  std::vector<std::uint64_t> hints(shape.size());
  std::ranges::transform(shape, hints.begin(), &SymInt::hint);
  return hints;
}

Value constant_ints(Ints values) {
  Value value{.dtype = Dtype::i64, .shape = Shape{std::ssize(values)}};
  value.cells = std::make_shared<const Cells>(std::move(values));
  return value;
}

std::string to_text(const Ints& shape) {
  // An attribute's list can be as long as its file.
  std::vector<std::string> shown;
  for (const SymInt extent : std::span(shape).first(std::min(shape.size(), max_rank))) {
    shown.push_back(std::to_string(extent.hint()));
  }
  return fmt::format("[{}{}]", join(shown, ", "), shown.size() < shape.size() ? ", ..." : "");
}

}  // namespace memplan::shapes
