#pragma once

#include "memplan/model.hpp"

namespace memplan {

/// The options, with the bucket's sizes in place of their own.
[[nodiscard]] LoadOptions options_at(const Bucket& bucket, LoadOptions options);

/// Loads the files at any buckets, as often as it is called, and parses each once.
using BucketLoader = std::function<Input(std::span<const Bucket>)>;
[[nodiscard]] BucketLoader bucket_loader(const InputFiles& files);

/// Loads the files that `plan` is to be verified against. Options, dimensions and shapes that are
/// left out take the plan's values.
[[nodiscard]] Input load_as_planned(InputFiles files, const Plan& plan);

}  // namespace memplan
