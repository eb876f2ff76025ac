#include "import/dim_binder.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/messages.hpp"
#include "symbolic/expression.hpp"

namespace memplan {

DimBinder::DimBinder(std::string source, SymDims defaults, const Binding& binding)
    : source_(std::move(source)), defaults_(std::move(defaults)), values_(defaults_) {
  for (const auto& [name, value] : binding.dims) {
    const auto [entry, is_new] = values_.try_emplace(name, value);
    const SymInt before = std::exchange(entry->second, value);
    if (is_new || !value.is_constant() || !are_always_equal(before, value))
      changed_.push_back(name);
  }
}

SymInt DimBinder::value_of(std::string_view name, std::string_view tensor, std::uint32_t line) {
  const bool is_new = used_.emplace(name).second;
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  if (missing_.empty()) first_missing_line_ = line;
  if (is_new) {
    missing_.push_back(fmt::format("the dimension {} of {}", quote(name), quote(tensor)));
    remedy_ += " " + mention(OptionId::dims, fmt::format("{}=N", name));
    add_missing_tensor(tensor);
  }
  return 1;
}

std::optional<SymInt> DimBinder::extent_of(std::string_view text, std::string_view tensor,
                                           std::uint32_t line) {
  const auto names = has_value(text) ? std::nullopt : symbolic::names_in(text, values_);
  if (!names) return value_of(text, tensor, line);
  for (const std::string_view name : *names) value_of(name, tensor, line);
  return missing_.empty() ? symbolic::evaluate(text, values_) : 1;
}

void DimBinder::declare(std::string_view name) {
  if (!used_.contains(name)) used_.emplace(name);
}

void DimBinder::demand_shape(std::string_view tensor, const std::string& option) {
  missing_.push_back(fmt::format("the shape of {}", quote(tensor)));
  remedy_ += " " + option;
  add_missing_tensor(tensor);
}

void DimBinder::add_missing_tensor(std::string_view tensor) {
  if (unsized_.empty() || unsized_.back() != tensor) unsized_.emplace_back(tensor);
}

SymDims DimBinder::finish(Binding& binding) const {
  const auto is_used = [&](const std::string& name) {
    return used_.contains(name) || binding.names_in_options.contains(name);
  };
  if (!missing_.empty()) {
    std::string given;
    for (const std::string& name : changed_) {
      if (is_used(name)) given += ' ' + binding.mention_of_dim(name);
    }
    for (const std::string& condition : binding.options.domain.where) {
      given += ' ' + mention(OptionId::where, condition);
    }
    fail_at({source_, first_missing_line_},
            fmt::format("no value for {}; use these options, with a number for each N:{}{}",
                        join(missing_, ", "), given, remedy_),
            Code::missing_size, unsized_);
  }
  SymDims bound = values_;
  for (const std::string& name : changed_) {
    if (is_used(name)) continue;
    const std::vector<std::string_view> known(used_.begin(), used_.end());
    binding.drop(
        OptionId::dims, name, {source_},
        fmt::format("no shape uses the dimension {}, so {} cannot change it; {}", quote(name),
                    mention(OptionId::dims),
                    known.empty() ? "all shapes are fixed, so drop it" : suggestion(name, known)));
    bound.erase(name);
    if (const auto given = defaults_.find(name); given != defaults_.end()) bound.insert(*given);
  }
  return bound;
}

Dims constant_dims(const SymDims& dims) {
  Dims constants;
  for (const auto& [name, value] : dims) {
    if (value.is_constant()) constants.emplace(name, value.hint());
  }
  return constants;
}

}  // namespace memplan
