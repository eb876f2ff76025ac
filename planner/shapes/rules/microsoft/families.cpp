#include "shapes/rules/families.hpp"

namespace memplan::shapes {

std::vector<Family> microsoft_families() { return {}; }

}  // namespace memplan::shapes
