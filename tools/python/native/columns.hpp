#pragma once

#include <nanobind/ndarray.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "bindings.hpp"

namespace memplan::python {

/// One number for each buffer or tensor. Every size and offset fits, since the limit is 2^62.
using Column =
    nb::ndarray<nb::numpy, const std::int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// A read-only array of one field of each of the items.
template <class Items, class Field>
[[nodiscard]] Column column_of(const Items& items, Field field) {
  using Values = std::vector<std::int64_t>;
  auto values = std::make_unique<Values>();
  values->reserve(items.size());
  for (const auto& item : items) values->push_back(static_cast<std::int64_t>(item.*field));

  const nb::capsule owner(values.get(),
                          [](void* owned) noexcept { delete static_cast<Values*>(owned); });
  return {values.release()->data(), {items.size()}, owner};
}

}  // namespace memplan::python
