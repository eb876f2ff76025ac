#include "import/shapes/broadcast.hpp"

#include <fmt/core.h>

#include "import/shapes/call.hpp"
#include "memplan/basics.hpp"

namespace memplan::shapes {

Shape broadcast(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  auto extent = result.end() - std::ssize(shorter);
  for (const SymInt other : shorter) {
    // Where neither is 1 at the point, and they are equal throughout, no range is split.
    if (are_always_equal(*extent, 1)) {
      *extent = other;
    } else if (!are_always_equal(other, 1) && *extent != other && *extent != 1 && other != 1) {
      throw Error(fmt::format("the shapes {} and {} do not broadcast", to_text(a), to_text(b)));
    }
    ++extent;
  }
  return result;
}

Shape matmul_shape(const Shape& a, const Shape& b) {
  require(!a.empty() && !b.empty(), "a scalar cannot be multiplied as a matrix");
  if (a.back() != b[b.size() == 1 ? 0 : b.size() - 2]) {
    throw Error(fmt::format("the shapes {} and {} do not multiply", to_text(a), to_text(b)));
  }
  const auto batch = [](const Shape& shape) {
    return shape.size() > 2 ? Shape(shape.begin(), shape.end() - 2) : Shape();
  };
  Shape result = broadcast(batch(a), batch(b));
  if (a.size() > 1) result.push_back(a[a.size() - 2]);
  if (b.size() > 1) result.push_back(b.back());
  return result;
}

}  // namespace memplan::shapes
