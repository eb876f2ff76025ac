#pragma once

#include <string>
#include <vector>

#include "memplan/model.hpp"
#include "memplan/report.hpp"

// The values that only flags have. Each function throws `Error` for a bad one, and its caller adds
// the flag's name.
namespace memplan::cli {

[[nodiscard]] TextFormat parse_format(const std::string& word);

/// From "TENSOR=1x3x8,2x3x8".
void bind_shape(const std::string& binding, std::vector<Bucket>& buckets);

/// From "NAME=N,N".
void bind_dim(const std::string& binding, std::vector<Bucket>& buckets);

// From lists that are separated by commas.
void add_types(const std::string& list, OptionId option, LoadOptions& options);
void add_strategies(const std::string& list, std::vector<std::string>& names);

/// Levers go by their flags, without the dashes. Each is added as `advise` takes it for settled.
void add_levers(const std::string& list, std::vector<OptionId>& levers);

}  // namespace memplan::cli
