#pragma once

#include "pack/memories/assignment.hpp"

namespace memplan {

/// With few tenants, tries every choice of memories that could beat `best`, and says there what
/// that proves. With more, it changes nothing.
void improve_exhaustively(const Tenancy& tenancy, const SearchOptions& search, Assignment& best);

}  // namespace memplan
