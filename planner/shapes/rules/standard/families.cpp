#include "shapes/rules/families.hpp"

namespace memplan::shapes {

std::vector<Family> standard_families() { return {}; }

}  // namespace memplan::shapes
