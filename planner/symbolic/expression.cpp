#include "symbolic/expression.hpp"

#include <charconv>

#include "base/limits.hpp"
#include "base/numbers.hpp"

namespace memplan::symbolic {
namespace {

using Result = std::optional<SymInt>;

constexpr std::string_view word_ends = " \t+-*/(),<>=!";

Result calculate(std::string_view op, SymInt left, SymInt right) {
  try {
    if (op == "+") return left + right;
    if (op == "-") return left - right;
    if (op == "*") return left * right;
    if (right <= 0) return std::nullopt;
    const SymInt quotient = floor_divide(left, right);
    return op == "//" || quotient * right == left ? Result(quotient) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool compare(std::string_view op, SymInt left, SymInt right) {
  if (op == "<") return left < right;
  if (op == "<=") return left <= right;
  if (op == ">") return left > right;
  if (op == ">=") return left >= right;
  return (left == right) == (op == "==");
}

class ExpressionParser {
 public:
  /// With `names`, it lists them and works nothing out.
  ExpressionParser(const SymDims& dims, std::vector<std::string_view>* names)
      : dims_(dims), names_(names), is_evaluating_(names == nullptr) {}

  Result parse(std::string_view text, Grammar grammar) {
    if (grammar == Grammar::expression && dims_.contains(text)) return value_named(text);
    rest_ = text;
    const Result value = grammar == Grammar::expression ? choice() : condition();
    expect(trimmed(rest_).empty());
    return is_well_formed_ ? value : std::nullopt;
  }

  [[nodiscard]] bool is_well_formed() const { return is_well_formed_; }

 private:
  void expect(bool is_as_expected) {
    if (is_as_expected) return;
    is_well_formed_ = false;
    rest_ = {};
  }

  /// Consumes the first of the tokens that comes next, and returns it. Empty if none does.
  std::string_view take(std::initializer_list<std::string_view> tokens) {
    rest_ = trimmed(rest_);
    for (const std::string_view token : tokens) {
      if (!rest_.starts_with(token)) continue;
      rest_.remove_prefix(token.size());
      return token;
    }
    return {};
  }

  Result choice() {
    const bool was_evaluating = is_evaluating_;
    Result chosen;
    for (Result value = sum();; value = sum()) {
      const bool is_last = take({"if "}).empty();
      const Result holds = is_last ? Result(1) : condition();
      if (is_evaluating_ && holds != 0) {
        chosen = holds ? value : std::nullopt;
        is_evaluating_ = false;
      }
      if (is_last) break;
      expect(!take({"else "}).empty());
    }
    is_evaluating_ = was_evaluating;
    return chosen;
  }

  /// Nothing is compared once the answer is known, as that could cost a region.
  Result condition() {
    Result holds = 1;
    do {
      Result left = sum();
      std::string_view op = take_relation();
      expect(!op.empty());
      for (; !op.empty(); op = take_relation()) {
        const Result right = sum();
        if (holds == 1) holds = left && right ? Result(compare(op, *left, *right)) : std::nullopt;
        left = right;
      }
    } while (!take({"and "}).empty());
    return holds;
  }

  std::string_view take_relation() { return take({"<=", ">=", "==", "!=", "<", ">"}); }

  Result sum() { return chain({"+", "-"}, &ExpressionParser::product); }
  Result product() { return chain({"*", "//", "/"}, &ExpressionParser::operand); }

  Result chain(std::initializer_list<std::string_view> ops, Result (ExpressionParser::*part)()) {
    Result value = (this->*part)();
    for (std::string_view op = take(ops); !op.empty(); op = take(ops)) {
      const Result right = (this->*part)();
      value = value && right ? calculate(op, *value, *right) : std::nullopt;
    }
    return value;
  }

  Result operand() {
    if (!take({"("}).empty()) return bracketed();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(word_ends));
    rest_.remove_prefix(word.size());
    expect(!word.empty());
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size()) return value_named(word);
    return is_evaluating_ ? Result(number) : std::nullopt;
  }

  Result bracketed() {
    for (const auto& [name, value] : dims_) {
      if (!rest_.starts_with(name) || !rest_.substr(name.size()).starts_with(')')) continue;
      rest_.remove_prefix(name.size() + 1);
      return value_named(name);
    }
    expect(++depth_ <= max_document_depth);
    const Result value = choice();
    --depth_;
    expect(!take({")"}).empty());
    return value;
  }

  Result value_named(std::string_view name) {
    if (names_ != nullptr) names_->push_back(name);
    const auto found = dims_.find(name);
    return is_evaluating_ && found != dims_.end() ? Result(found->second) : std::nullopt;
  }

  const SymDims& dims_;
  std::vector<std::string_view>* names_;
  std::string_view rest_;
  std::size_t depth_ = 0;
  bool is_evaluating_;
  bool is_well_formed_ = true;
};

}  // namespace

std::optional<SymInt> evaluate(std::string_view text, const SymDims& dims, Grammar grammar) {
  return ExpressionParser(dims, nullptr).parse(text, grammar);
}

std::optional<std::vector<std::string_view>> names_in(std::string_view text, const SymDims& dims,
                                                      Grammar grammar) {
  std::vector<std::string_view> names;
  ExpressionParser parser(dims, &names);
  static_cast<void>(parser.parse(text, grammar));
  return parser.is_well_formed() ? std::optional(names) : std::nullopt;
}

std::string operand_for(std::string_view name) {
  const bool is_word = name.find_first_of(word_ends) == std::string_view::npos &&
                       name.find_first_not_of("0123456789") != std::string_view::npos;
  return is_word ? std::string(name) : '(' + std::string(name) + ')';
}

}  // namespace memplan::symbolic
