#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memplan/basics.hpp"

// The values that only flags have. Each function throws `Error` for a bad one, and its caller adds
// the flag's name.
namespace memplan::cli {

[[nodiscard]] Bytes parse_alignment(const std::string& text);

/// From "TENSOR=1x3x8".
void bind_shape(const std::string& binding, TensorShapes& shapes);

/// From "NAME=N,N". Lists are zipped into buckets, and a single value holds in all of them.
void bind_dim(const std::string& binding, std::vector<Dims>& buckets);

// From lists that are separated by commas.
void add_types(const std::string& list, std::optional<std::vector<std::string>>& types);
void add_strategies(const std::string& list, std::vector<std::string>& names);

}  // namespace memplan::cli
