#include <fmt/core.h>

#include "base/messages.hpp"
#include "memplan/model.hpp"

namespace memplan {
namespace {

template <class Value, class Set>
void zip(const std::string& name, std::span<const Value> values, std::vector<Bucket>& buckets,
         Set set) {
  if (values.empty()) throw Error(quote(name) + " has an empty list; give it at least one value");
  if (buckets.empty()) buckets.emplace_back();
  if (buckets.size() == 1) buckets.resize(values.size(), Bucket(buckets.front()));
  if (values.size() != 1 && values.size() != buckets.size()) {
    throw Error(
        fmt::format("{} has {} values but another list has {}; lists are zipped, with one value "
                    "from each in every bucket, so make them equally long",
                    quote(name), values.size(), buckets.size()));
  }
  for (std::size_t i = 0; i < buckets.size(); ++i) set(buckets[i], values[i % values.size()]);
}

}  // namespace

void zip_dim(const std::string& name, std::span<const std::uint64_t> values,
             std::vector<Bucket>& buckets) {
  zip(name, values, buckets,
      [&](Bucket& bucket, std::uint64_t value) { bucket.dims[name] = value; });
}

void zip_dim_texts(const std::string& name, std::span<const std::string> texts,
                   std::vector<Bucket>& buckets) {
  zip(name, texts, buckets, [&](Bucket& bucket, const std::string& text) {
    set_dim(name, text, bucket.dims, bucket.domain);
  });
}

void zip_shape(const std::string& tensor, std::span<const TensorShape> shapes,
               std::vector<Bucket>& buckets) {
  zip(tensor, shapes, buckets,
      [&](Bucket& bucket, const TensorShape& shape) { bucket.shapes[tensor] = shape; });
}

}  // namespace memplan
