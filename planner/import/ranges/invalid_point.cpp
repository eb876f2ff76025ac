#include "import/ranges/invalid_point.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.hpp"
#include "memplan/text.hpp"

namespace memplan {
namespace {

/// A missing or a needless option has nothing to do with any point.
bool is_about_options(const Diagnostic& fault) {
  const auto sets_a_dim = [](const OptionMention& each) {
    return each.option == OptionId::dims && !each.value.empty();
  };
  return fault.code == Code::unused_option ||
         (fault.code == Code::missing_size && std::ranges::any_of(fault.options, sets_a_dim));
}

/// The cause is most likely the last thing decided, and surely one that no valid point shares.
std::optional<symbolic::Constraint> find_cause(const symbolic::Region& region,
                                               const Partition& valid) {
  const std::vector<symbolic::Constraint> ends = valid.own_ends(region);
  const auto cause = std::find_if(ends.rbegin(), ends.rend(), [&](const symbolic::Constraint& end) {
    return std::ranges::none_of(valid.regions(), [&](const symbolic::Region& other) {
      return other.where({end}).has_value();
    });
  });
  if (cause != ends.rend()) return *cause;
  return ends.empty() ? std::nullopt : std::optional(ends.back());
}

}  // namespace

Error explain(const InvalidPoint& invalid, const Partition& valid) {
  const Diagnostic& fault = invalid.error.diagnostic();
  if (is_about_options(fault)) return invalid.error;
  const std::optional<symbolic::Constraint> cause = find_cause(invalid.region, valid);
  if (!cause) return Error(reworded(fault, "", fmt::format(". That is at {}", invalid.point)));

  const std::string condition = printable(text_of(opposite(*cause)));
  Diagnostic explained = reworded(fault, "",
                                  fmt::format(". That is at {}, which {} would leave out",
                                              invalid.point, mention(OptionId::where, condition)));
  explained.code = Code::invalid_point;
  return Error(std::move(explained));
}

}  // namespace memplan
