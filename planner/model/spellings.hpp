#pragma once

#include <array>

#include "base/spellings.hpp"
#include "memplan/graph.hpp"
#include "memplan/plan.hpp"

namespace memplan {

template <>
inline constexpr auto spellings<Aliasing> =
    std::to_array<std::string_view>({"all", "views", "none"});
template <>
inline constexpr auto spellings<InputPolicy> = std::to_array<std::string_view>({"keep", "reuse"});
template <>
inline constexpr auto spellings<DynamicPolicy> =
    std::to_array<std::string_view>({"list", "bound", "refuse"});
template <>
inline constexpr auto spellings<OrderPolicy> =
    std::to_array<std::string_view>({"given", "min-peak"});
template <>
inline constexpr auto spellings<CostBasis> =
    std::to_array<std::string_view>({"given", "measured", "bytes", "operations"});
template <>
inline constexpr auto spellings<TensorKind> =
    std::to_array<std::string_view>({"transient", "state", "external"});
template <>
inline constexpr auto spellings<AliasKind> =
    std::to_array<std::string_view>({"none", "view", "inplace", "slice", "overlap"});
template <>
inline constexpr auto spellings<OverlapUnit> = std::to_array<std::string_view>({"row", "pixel"});
template <>
inline constexpr auto spellings<Role> = std::to_array<std::string_view>(
    {"intermediate", "input", "output", "input-output", "state", "workspace", "inner"});

}  // namespace memplan
