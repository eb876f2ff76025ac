#include "formats/dim_binder.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/messages.hpp"

namespace memplan {

DimBinder::DimBinder(std::string source, Dims defaults, const Dims& overrides)
    : source_(std::move(source)), values_(std::move(defaults)) {
  for (const auto& [name, value] : values_) known_.insert(name);
  for (const auto& [name, value] : overrides) values_[name] = value;
}

std::uint64_t DimBinder::value_of(std::string_view name, std::string_view tensor,
                                  std::uint32_t line) {
  const bool is_new = known_.emplace(name).second;
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  if (unbound_.empty()) {
    first_unbound_tensor_ = tensor;
    first_unbound_line_ = line;
  }
  if (is_new) unbound_.emplace_back(name);
  return 1;
}

Dims DimBinder::finish() const {
  if (!unbound_.empty()) {
    std::string names;
    std::string flags;
    for (const std::string& name : unbound_) {
      names += (names.empty() ? "" : ", ") + quote(name);
      flags += fmt::format(" --dim {}=N", printable(name));
    }
    fail_at({source_, first_unbound_line_},
            fmt::format("no value for the {} {}, first needed by tensor {}; add{}",
                        unbound_.size() == 1 ? "dimension" : "dimensions", names,
                        quote(first_unbound_tensor_), flags));
  }
  for (const auto& [name, value] : values_) {
    if (known_.contains(name)) continue;
    const std::vector<std::string_view> known(known_.begin(), known_.end());
    fail_at({source_}, fmt::format("there is no dimension {} for --dim to set; {}", quote(name),
                                   known.empty() ? "all shapes are fixed, so drop it"
                                                 : suggestion(name, known)));
  }
  return values_;
}

}  // namespace memplan
