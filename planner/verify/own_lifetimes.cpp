#include "verify/own_lifetimes.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "model/access_script.hpp"
#include "model/addresses.hpp"
#include "model/shadow_memory.hpp"

namespace memplan {

void check_own_lifetimes(const Plan& plan, Findings& findings) {
  const std::vector<Placement>& tensors = plan.graphs().front().tensors;
  const Script script = make_script(plan.graphs().front(), plan.input_policy());
  ShadowMemory memory;
  for (const Action& action : script.actions) {
    const Placement& tensor = tensors[action.tensor];
    if (action.access == Access::write) {
      memory.write(action.begin, action.end, action.tensor);
      continue;
    }
    const auto foreign =
        memory.first_foreign(action.begin, action.end, script.storage[action.tensor]);
    if (!foreign) continue;
    const std::string cause = foreign->owner < tensors.size()
                                  ? quote(tensors[foreign->owner].name) + " overwrites"
                                  : "nothing writes";
    std::vector<std::string> concerned{tensor.name};
    if (foreign->owner < tensors.size())
      concerned.insert(concerned.begin(), tensors[foreign->owner].name);
    findings.add(
        Code::false_claim, std::move(concerned),
        fmt::format("by the plan's own lifetimes and aliases, {} byte {} of {}, which is "
                    "live until {}; correct 'lower' and 'upper', or leave them out",
                    cause, address_text(plan, foreign->address), quote(tensor.name), action.time));
    if (findings.is_full()) return;
  }
}

}  // namespace memplan
