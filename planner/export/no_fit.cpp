#include "export/no_fit.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "export/summary.hpp"

namespace memplan {
namespace {

std::string remedies_text(std::span<const Remedy> remedies) {
  if (remedies.empty()) return {};
  std::vector<std::string> ways;
  for (const Remedy& remedy : remedies) {
    ways.push_back(fmt::format("with {} ({})", remedy.options, human_bytes(remedy.arena)));
  }
  return fmt::format("If the executor can do its part, it fits {}.\n", join(ways, ", or "));
}

std::string why_impossible(const Outcome& outcome, const PlanOptions& options,
                           const Advice& advice) {
  const Bytes capacity = options.capacity.value_or(0);
  const Advice::Pin& pin = advice.highest_pin;
  std::string way_on = "Shrink what is live at the peak, or give it more room";
  if (pin.end > capacity) {
    way_on = fmt::format("{} is pinned at {} and ends at {}; {}give it more room", quote(pin.name),
                         pin.offset, pin.end, pin.offset > 0 ? "move the pin, or " : "");
  } else if (advice.may_recompute) {
    way_on =
        options.max_extra_cost
            ? fmt::format(
                  "No reruns within {} can make it less; give it more room, or try a higher limit",
                  mention(OptionId::max_extra_cost))
            : "No reruns can make it less; give it more room";
    way_on += ". What follows is with no rerun";
  } else if (outcome.peak.bytes <= capacity) {
    way_on =
        "What is live at once would fit, but pins, alignments, streams, the leads of overlaps or "
        "lifetimes that interlock leave holes; loosen those, or give it more room";
  }
  return fmt::format("it cannot fit in {} bytes: it needs at least {} ({}){}. {}.\n", capacity,
                     outcome.lower_bound, human_bytes(outcome.lower_bound), advice.caveat.text(),
                     way_on);
}

std::string hope_of_search(const Outcome& outcome, const PlanOptions& options,
                           const Advice& advice) {
  if (outcome.packing_bound > options.capacity && !advice.may_recompute) {
    const bool chose_order = options.order == OrderPolicy::min_peak;
    return fmt::format(
        "The order and aliases that were chosen need {} in any packing{}", outcome.packing_bound,
        chose_order ? ", but a higher " +
                          mention(options.time_limit ? OptionId::time_limit : OptionId::effort) +
                          " may find a better order"
                    : "");
  }
  if (advice.strategy_searches || advice.may_recompute) {
    return fmt::format("A longer search may find one, with a higher {} or {}",
                       mention(OptionId::effort), mention(OptionId::time_limit));
  }
  return fmt::format("The strategy {} does not search, as the default one does",
                     quote(options.strategy));
}

std::string why_not_found(const Outcome& outcome, const PlanOptions& options,
                          const Advice& advice) {
  return fmt::format(
      "no plan was found within {} bytes, though one may exist: the best arena is {} bytes and "
      "the lower bound {}{}. {}.\n",
      options.capacity.value_or(0), outcome.best_arena, outcome.lower_bound, advice.caveat.text(),
      hope_of_search(outcome, options, advice));
}

std::string why_short(const Shortage& shortage, bool is_proved, const Advice& advice) {
  const std::string memories = join(shortage.memories, " and ");
  if (shortage.tensor) {
    return fmt::format(
        "{}: {} takes {} bytes, and is too large for {}{}. Give a memory more room.\n",
        is_proved ? "it cannot fit" : "no plan was found", quote(*shortage.tensor), shortage.bytes,
        (shortage.memories.size() > 1 ? "each of " : "") + memories, advice.caveat.text());
  }
  if (!is_proved) {
    return fmt::format(
        "no plan was found within these memories, though one may exist: the best takes {} bytes of "
        "{}, which has {}{}. {}.\n",
        shortage.bytes, memories, shortage.capacity, advice.caveat.text(),
        advice.strategy_searches ? "A higher " + mention(OptionId::effort) + " may find one"
                                 : "The default strategy may find one");
  }
  std::string need = fmt::format("what may lie only there needs at least {} bytes, of {}",
                                 shortage.bytes, shortage.capacity);
  if (shortage.bytes == 0) need = "no choice of memories packs";
  return fmt::format(
      "it cannot fit in {}: {}{}. Give it more room, or let more tensors lie elsewhere.\n",
      memories, need, advice.caveat.text());
}

}  // namespace

std::string no_fit_text(const Outcome& outcome, const PlanOptions& options, const Advice& advice) {
  const bool is_proved = outcome.fit == Fit::impossible;
  const auto why = is_proved ? why_impossible : why_not_found;
  const std::string verdict = outcome.shortage ? why_short(*outcome.shortage, is_proved, advice)
                                               : why(outcome, options, advice);
  return verdict + remedies_text(advice.remedies) + peak_text(outcome.peak);
}

}  // namespace memplan
