// Random computations on symbolic integers, against the same on plain ones at every point.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "base/random.hpp"
#include "support/generators.hpp"
#include "symbolic/exploration.hpp"
#include "symbolic/expression.hpp"

namespace memplan::testing::symbolic_test {
namespace {

using symbolic::Grammar;

SymInt compute(std::uint64_t seed, const SymDims& dims) {
  Random random(seed);
  std::vector<SymInt> values{dims.at("a"), dims.at("b"), 2, 3, 8};
  for (int step = 0; step < 7; ++step) {
    const SymInt x = values[values.size() - 1 - random.below(2)];
    const SymInt y = values[random.below(values.size())];
    const auto scramble = [](std::int64_t number) { return number * number % 7; };
    const auto results = std::to_array<std::function<SymInt()>>({
        [&] { return x + y; },
        [&] { return x - y; },
        [&] { return abs(x) < 1000 ? x * dims.at("a") : x; },
        [&] { return y == 0 ? x : x / y; },
        [&] { return y > 0 ? floor_divide(x, y) : x; },
        [&] { return y == 0 ? x : x % y; },
        [&] { return std::min(x, y); },
        [&] { return x == y ? dims.at("b") : x + dims.at("a"); },
        [&] { return map(x, scramble) + dims.at("b"); },
    });
    values.push_back(results[random.below(results.size())]());
  }
  return values.back();
}

bool has_point(const symbolic::Region& region, const symbolic::Box& point) {
  return std::ranges::all_of(region.constraints(), [&](const symbolic::Constraint& constraint) {
    return constraint.interval.contains(range_in(*constraint.formula, point));
  });
}

std::optional<std::int64_t> value_of(std::string_view text, Grammar grammar = Grammar::expression) {
  const auto value = symbolic::evaluate(text, {{"a", 7}, {"b", 2}, {"a - b", 100}}, grammar);
  return value ? std::optional(value->hint()) : std::nullopt;
}

}  // namespace

TEST_CASE("regions hold each point once, with its formula and the greatest value") {
  constexpr std::int64_t last = 11;
  for (std::uint64_t seed = 0; seed < seed_count(1000); ++seed) {
    CAPTURE(seed);
    symbolic::Exploration exploration({{"a", {0, last}}, {"b", {1, last}}});
    std::vector<std::int64_t> visited;
    exploration.for_each_region([&](const SymDims& dims) {
      const symbolic::Formula& formula = exploration.formula_of(compute(seed, dims));
      std::vector<std::int64_t> values;
      for (std::int64_t code = last + 1; code < (last + 1) * (last + 1); ++code) {
        const std::int64_t a = code % (last + 1);
        const std::int64_t b = code / (last + 1);
        if (!has_point(exploration.region(), {{a, a}, {b, b}})) continue;
        visited.push_back(code);
        values.push_back(compute(seed, {{"a", a}, {"b", b}}).hint());
        if (symbolic::evaluate(text_of(formula), {{"a", a}, {"b", b}}) != values.back()) {
          FAIL(text_of(formula), " at ", a, ", ", b);
        }
      }
      REQUIRE(exploration.region().greatest(formula) == std::ranges::max(values));
    });
    std::ranges::sort(visited);
    REQUIRE(visited.size() == last * (last + 1));
    REQUIRE(std::ranges::adjacent_find(visited) == visited.end());
  }
}

TEST_CASE("a chain of strides stays one quotient, and equal forms split no region") {
  symbolic::Exploration exploration({{"h", {1, 100'000}}});
  int regions = 0;
  exploration.for_each_region([&](const SymDims& dims) {
    ++regions;
    const auto halved = [](SymInt extent) { return ((extent + 2 - 3) / 2) + 1; };
    const SymInt quarter = halved(halved(dims.at("h")));
    CHECK(formula_text(quarter) == "(h + 3)//4");
    CHECK((quarter == (dims.at("h") + 3) / 4));
  });
  CHECK(regions == 1);
}

TEST_CASE("expressions and conditions") {
  CHECK(value_of("1 + a*b - (a + 1)/b") == 11);
  CHECK(value_of("(b - a)//2") == -3);
  CHECK(value_of("a - b") == 100);
  CHECK(value_of("2*(a - b)") == 200);
  CHECK(value_of("a/b if a < 3 else 1 if b == 2 and 0 < a <= 7 else 2") == 1);
  CHECK(value_of("a + b <= 8", Grammar::condition) == 0);
  for (const char* bad : {"", "a/b", "a//0", "a +", "(a", "c", "a b", "a if b", "a < b", "-1"}) {
    CAPTURE(bad);
    CHECK_FALSE(value_of(bad));
  }
  CHECK_FALSE(value_of(std::string(100'000, '(')));
}

}  // namespace memplan::testing::symbolic_test
