#include "import/shapes/rules.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "import/shapes/rules/families.hpp"
#include "import/shapes/rules/microsoft/families.hpp"
#include "import/shapes/rules/ml/families.hpp"

namespace memplan::shapes {
namespace {

using Table = std::unordered_map<std::string_view, const Rule*>;

Table make_table(std::span<const Family> families) {
  Table table;
  for (const Family family : families) {
    for (const Rule& rule : family) table.emplace(rule.type, &rule);
  }
  return table;
}

std::vector<Family> default_domain_families() {
  std::vector<Family> families = standard_families();
  families.push_back(microsoft::default_domain_rules());
  return families;
}

/// A comparison in each of more elements than this could cost as many regions.
constexpr std::int64_t most_varying_cells = 2 * max_rank;

/// Why evaluating a call on these inputs is left for later, if it is.
Postponed find_postponement(std::span<const Value* const> inputs, SymInt output_elements) {
  for (const Value* input : inputs) {
    if (input == nullptr) continue;
    if (input->postponed) return input->postponed;
    if (!input->cells || output_elements <= most_varying_cells) continue;
    for (const SymInt cell : *input->cells) {
      if (const Postponed postponed(cell); postponed) return postponed;
    }
  }
  return {};
}

void evaluate_if_possible(const Rule& rule, Call& call) {
  if (rule.evaluate == nullptr || call.output_count() == 0) return;
  const auto inputs = call.inputs().first(std::min(call.input_count(), rule.inputs_evaluated));
  const auto is_known = [](const Value* input) {
    if (input == nullptr || input->cells || input->postponed) return true;
    return input->shape && are_always_equal(element_count(*input->shape), 0);
  };
  if (!std::ranges::all_of(inputs, is_known)) return;

  // An operator that has an evaluator has one output.
  const Value& output = call.output(0);
  if (!is_evaluated(output.dtype) || !output.shape) return;
  const SymInt count = element_count(*output.shape);
  Postponed postponed(count);
  if (!postponed && count > max_cells) return;
  if (!postponed) postponed = find_postponement(inputs, count);
  if (postponed) {
    call.postpone_cells(postponed);
  } else {
    rule.evaluate(call);
  }
}

void set_the_rest(Call& call, Value value) {
  for (std::size_t i = 0; i < call.output_count(); ++i) {
    if (call.is_set(i)) continue;
    value.dtype = call.output(i).dtype;
    call.set_value(i, value);
  }
}

}  // namespace

const Rule* find_rule(std::string_view domain, std::string_view type) {
  static const std::map<std::string_view, Table> domains = {
      {"", make_table(default_domain_families())},
      {"ai.onnx.ml", make_table(std::array{ml::feature_rules(), ml::predictor_rules()})},
      {"com.microsoft", make_table(microsoft_families())},
  };
  const auto table = domains.find(domain);
  if (table == domains.end()) return nullptr;
  const auto rule = table->second.find(type);
  return rule == table->second.end() ? nullptr : rule->second;
}

void apply_rule(const Rule& rule, Call& call) {
  try {
    rule.infer(call);
    for (std::size_t i = 0; i < call.output_count(); ++i) {
      require(call.is_set(i), "it lists more outputs than its operator makes");
    }
    evaluate_if_possible(rule, call);
  } catch (const CannotEvaluate&) {
    return;
  } catch (const Postponed& postponed) {
    call.postpone_cells(postponed);
  } catch (const DependsOnData&) {
    set_the_rest(call, {.depends_on_data = true});
  } catch (const FaultyInput& input) {
    set_the_rest(call, {.fault = input.fault});
  }
}

}  // namespace memplan::shapes
