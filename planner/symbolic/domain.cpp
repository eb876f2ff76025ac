#include "symbolic/domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "symbolic/expression.hpp"
#include "symbolic/formula.hpp"

namespace memplan::symbolic {
namespace {

constexpr std::size_t most_expressions = 1000;

[[noreturn]] void fail_domain(const std::string& problem) {
  fail_at({}, problem, Code::bad_option);
}

Names names_of(const std::string& text, Grammar grammar, const std::string& option,
               const SymDims& dims) {
  const auto names = names_in(text, dims, grammar);
  if (!names) {
    fail_domain(option + (grammar == Grammar::condition
                              ? " is not a condition; write one like past+seq<=2048"
                              : " is not a number, range or expression; write one like 8, 1..8 or "
                                "past+seq"));
  }
  for (const std::string_view name : *names) {
    if (dims.contains(name)) continue;
    fail_domain(fmt::format("{} uses {}, which has no value; correct the name, or give {}", option,
                            quote(name), mention(OptionId::dims, fmt::format("{}=N", name))));
  }
  return {names->begin(), names->end()};
}

std::string mention_of(const std::pair<const std::string, std::string>& derived) {
  return mention(OptionId::dims, derived.first + '=' + derived.second);
}

void refuse_circles(const DimDomain& domain, const SymDims& dims) {
  auto open = domain.derived;
  const auto is_open = [&](std::string_view name) { return open.contains(name); };
  const auto is_ready = [&](const auto& derived) {
    return std::ranges::none_of(names_in(derived.second, dims).value(), is_open);
  };
  while (!open.empty()) {
    if (std::erase_if(open, is_ready) > 0) continue;
    fail_domain(mention_of(*open.begin()) +
                " leads to dimensions that are defined by each other; give one of them a number or "
                "a range");
  }
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

SymDims as_symbolic(const Dims& dims) { return {dims.begin(), dims.end()}; }

SymDims names_bound_by(const DimDomain& domain, const Dims& constants) {
  SymDims dims = as_symbolic(constants);
  const auto add = [&](const std::string& name) {
    if (dims.emplace(name, 0).second) return;
    fail_domain(fmt::format("{} is bound twice; give it one value, range or expression with {}",
                            quote(name), mention(OptionId::dims)));
  };
  for (const auto& [name, range] : domain.ranges) add(name);
  for (const auto& [name, expression] : domain.derived) add(name);
  return dims;
}

Names checked_names(const std::string& expression, const std::string& option, const SymDims& dims) {
  return names_of(expression, Grammar::expression, option, dims);
}

Names check_domain(const DimDomain& domain, const Dims& constants) {
  if (domain.ranges.size() > most_ranges) {
    fail_domain(
        fmt::format("at most {} dimensions can have ranges; give the others numbers", most_ranges));
  }
  if (domain.derived.size() + domain.where.size() > most_expressions) {
    fail_domain(
        fmt::format("the derived dimensions and conditions pass the limit of {}; give fewer",
                    most_expressions));
  }
  for (const auto& [name, range] : domain.ranges) {
    if (range.least <= range.most && range.most <= max_bytes) continue;
    fail_domain(fmt::format("{} is not a range; put the lesser end first, and keep both within {}",
                            mention(OptionId::dims, name + '=' + text_of(range)), max_bytes));
  }
  const SymDims dims = names_bound_by(domain, constants);
  Names used;
  for (const auto& derived : domain.derived) {
    used.merge(checked_names(derived.second, mention_of(derived), dims));
  }
  for (const std::string& condition : domain.where) {
    used.merge(names_of(condition, Grammar::condition, mention(OptionId::where, condition), dims));
  }
  refuse_circles(domain, dims);
  return used;
}

std::optional<SymDims> with_derived(SymDims dims, const DimDomain& domain) {
  // An expression may name another, so each round can settle more.
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const auto& [name, expression] : domain.derived) {
      if (dims.contains(name)) continue;
      const std::optional<SymInt> value = evaluate(expression, dims);
      if (value) has_grown = dims.emplace(name, *value).second;
    }
  }
  const std::string* undecided = nullptr;
  for (const std::string& condition : domain.where) {
    const std::optional<SymInt> holds = evaluate(condition, dims, Grammar::condition);
    if (holds == 0) return std::nullopt;
    if (!holds) undecided = &condition;
  }
  for (const auto& derived : domain.derived) {
    const auto found = dims.find(derived.first);
    if (found == dims.end()) {
      fail_domain(
          mention_of(derived) +
          " is not a whole number; divide only by what is positive, and round down with //");
    }
    if (found->second < 0) fail_domain(mention_of(derived) + " is negative");
  }
  if (undecided != nullptr) {
    fail_domain(mention(OptionId::where, *undecided) + " has a side that is not a whole number");
  }
  return dims;
}

std::string text_of(DimRange range) { return fmt::format("{}..{}", range.least, range.most); }

std::string text_of(const DimDomain& domain) {
  std::vector<std::string> words;
  for (const auto& [name, range] : domain.ranges) words.push_back(name + '=' + text_of(range));
  for (const auto& [name, expression] : domain.derived) {
    words.push_back(name + '=' + without_spaces(expression));
  }
  std::set<std::string> conditions;
  for (const std::string& condition : domain.where) conditions.insert(without_spaces(condition));
  words.insert(words.end(), conditions.begin(), conditions.end());
  return join(words, " ");
}

}  // namespace memplan::symbolic
