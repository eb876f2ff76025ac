#pragma once

#include "import/table/reader.hpp"
#include "model/problem_data.hpp"

// The columns of a lifetime table that name other things: conflicts, memories and traffic.
namespace memplan {

/// The problem has its buffers and its `table`.
void read_conflicts(bool has_lifetimes, const LoadOptions& options, detail::ProblemData& problem);

/// A bad cell matters only to a plan for several memories, so its fault is kept for then.
void read_memory_columns(detail::ProblemData& problem);

}  // namespace memplan
