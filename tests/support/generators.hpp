#pragma once

#include <cstddef>
#include <cstdint>

#include "memplan/graph.hpp"
#include "memplan/problem.hpp"

namespace memplan::testing {

/// How many seeds a slow test tries. MEMPLAN_RANDOM_GRAPHS scales `usual`, and is 10,000 if unset.
[[nodiscard]] std::uint64_t seed_count(std::uint64_t usual);

/// A valid graph that uses every feature: views with and without a maker, in-place operators,
/// updates, state, weights, external outputs, workspaces, alignments, pins and `after`.
[[nodiscard]] Graph random_graph(std::uint64_t seed, std::size_t operator_count);

/// The same graph, with each operator on a random stream.
[[nodiscard]] Graph on_streams(const Graph& graph, std::uint32_t stream_count, std::uint64_t seed);

/// Valid lifetimes, some empty. Half of the seeds give alignments and pins.
[[nodiscard]] Problem random_problem(std::uint64_t seed, std::size_t buffer_count);

}  // namespace memplan::testing
