#pragma once

#include "memplan/model.hpp"

namespace memplan {

/// The options, with the bucket's sizes in place of their own.
[[nodiscard]] LoadOptions options_at(const Bucket& bucket, LoadOptions options);

/// Loads the same files as often as it is called, and parses each once. What it is given may have
/// other buckets and options than `files`, but not another signature.
using InputReader = std::function<Input(const InputFiles&)>;
[[nodiscard]] InputReader input_reader(const InputFiles& files);

/// Loads the files that `plan` is to be verified against. Options, dimensions and shapes that are
/// left out take the plan's values.
[[nodiscard]] Input load_as_planned(InputFiles files, const Plan& plan);

}  // namespace memplan
