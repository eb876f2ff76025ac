#include "verify/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/messages.hpp"

namespace memplan {

void Findings::add(Violation violation) {
  // A graph and its bodies share one header, whose faults each of them finds.
  const bool is_new =
      std::ranges::find(violations_, violation.message, &Violation::message) == violations_.end();
  if (is_new && !is_full()) violations_.push_back(std::move(violation));
}

void Findings::add(Code code, std::vector<std::string> tensors, std::string_view draft) {
  add(diagnose({}, draft, code, std::move(tensors)));
}

void Findings::add_for_all(Code code, std::span<const std::string_view> names,
                           std::string_view problem) {
  if (names.empty()) return;
  const std::string others =
      names.size() == 1 ? "" : fmt::format(" (likewise {} more)", names.size() - 1);
  add(code, {names.begin(), names.end()},
      fmt::format("{} {}{}", quote(names.front()), problem, others));
}

std::vector<Violation> Findings::take() {
  if (!is_stale_) return std::move(violations_);
  Violation stale = reworded(violations_.empty() ? Violation() : violations_.front(),
                             fmt::format("the plan is stale, or was made for another input{}",
                                         violations_.empty() ? "" : ": "),
                             "; give the inputs and flags that it was made with, or plan again");
  stale.code = Code::stale_plan;
  return {stale};
}

}  // namespace memplan
