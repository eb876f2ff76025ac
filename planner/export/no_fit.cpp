#include "export/no_fit.hpp"

#include <fmt/core.h>

#include "base/messages.hpp"
#include "export/advice_table.hpp"
#include "export/peak/peak_text.hpp"

namespace memplan {
namespace {

std::string remedies_text(const Misfit& misfit) {
  std::string text;
  for (const Lever& remedy : misfit.remedies) {
    text +=
        fmt::format("It {}fits {}, if the executor does this:\n  {}\n", text.empty() ? "" : "also ",
                    with_lever(remedy), join(remedy.duties, "\n  "));
  }
  return text;
}

std::string why_impossible(const Outcome& outcome, const PlanOptions& options,
                           const Misfit& misfit) {
  const Bytes capacity = options.capacity.value_or(0);
  const Misfit::Pin& pin = misfit.highest_pin;
  std::string way_on = !misfit.remedies.empty()
                           ? "Change an option, or give it more room"
                           : "Make the tensors at the peak smaller, or give it more room";
  if (pin.end > capacity) {
    way_on = fmt::format("{} is pinned at {} and ends at {}; {}give it more room", quote(pin.name),
                         pin.offset, pin.end, pin.offset > 0 ? "move the pin, or " : "");
  } else if (misfit.may_recompute) {
    way_on = options.max_extra_cost
                 ? fmt::format(
                       "Running operators again within {} cannot go below that; give it more room, "
                       "or try a higher limit",
                       mention(OptionId::max_extra_cost))
                 : "Running operators again cannot go below that; give it more room";
    way_on += ". The peak below is for running each operator once";
  } else if (outcome.peak.bytes <= capacity) {
    way_on =
        "The tensors at the peak would fit, but every packing leaves holes. The cause may be pins, "
        "alignments, streams, overlaps or the way that lifetimes cross. Loosen those, or "
        "give it more room";
  }
  return fmt::format("it cannot fit in {} bytes ({}): it needs at least {} ({}){}. {}.\n", capacity,
                     human_bytes(capacity), outcome.lower_bound, human_bytes(outcome.lower_bound),
                     misfit.caveat.text(), way_on);
}

std::string limit_of_recomputing(const Misfit& misfit) {
  if (!misfit.updated_at_peak) return "";
  return fmt::format(
      ". But the peak holds {}, which cannot be recomputed once it has been updated. It may help "
      "if the operator that updates it writes a new tensor instead",
      quote(*misfit.updated_at_peak));
}

std::string hope_of_search(const Outcome& outcome, const PlanOptions& options,
                           const Misfit& misfit) {
  if (outcome.packing_bound > options.capacity && !misfit.may_recompute) {
    const bool chose_order = options.order == OrderPolicy::min_peak;
    return fmt::format(
        "The order and aliases that were chosen need at least {} bytes in any packing{}",
        outcome.packing_bound,
        chose_order ? ", but a higher " +
                          mention(options.time_limit ? OptionId::time_limit : OptionId::effort) +
                          " may find a better order"
                    : "");
  }
  if (misfit.strategy_searches || misfit.may_recompute) {
    return fmt::format("A longer search may find one, with a higher {} or {}{}",
                       mention(OptionId::effort), mention(OptionId::time_limit),
                       limit_of_recomputing(misfit));
  }
  return fmt::format("The strategy {} does not search; try the default one, which does",
                     quote(options.strategy));
}

std::string why_not_found(const Outcome& outcome, const PlanOptions& options,
                          const Misfit& misfit) {
  return fmt::format(
      "no plan was found within {} bytes, though one may exist: the best arena is {} bytes, and "
      "the lower bound is {}{}. {}.\n",
      options.capacity.value_or(0), outcome.best_arena, outcome.lower_bound, misfit.caveat.text(),
      hope_of_search(outcome, options, misfit));
}

std::string why_short(const Shortage& shortage, bool is_proved, const Misfit& misfit) {
  const std::string memories = join(shortage.memories, " and ");
  if (shortage.tensor) {
    return fmt::format(
        "{}: {} takes {} bytes, and is too large for {}{}. Give a memory more room.\n",
        is_proved ? "it cannot fit" : "no plan was found", quote(*shortage.tensor), shortage.bytes,
        (shortage.memories.size() > 1 ? "each of " : "") + memories, misfit.caveat.text());
  }
  if (!is_proved) {
    return fmt::format(
        "no plan was found within these memories, though one may exist: the best attempt takes {} "
        "bytes of {}, where there is room for {}{}. {}.\n",
        shortage.bytes, memories, shortage.capacity, misfit.caveat.text(),
        misfit.strategy_searches ? "A higher " + mention(OptionId::effort) + " may find one"
                                 : "The default strategy may find one");
  }
  std::string need = fmt::format(
      "the tensors that may lie nowhere else need at least {} bytes, and there is room for {}",
      shortage.bytes, shortage.capacity);
  if (shortage.bytes == 0)
    need = "every way of dividing the tensors among the memories is too large";
  return fmt::format(
      "it cannot fit in {}: {}{}. Give it more room, or let more tensors lie elsewhere.\n",
      memories, need, misfit.caveat.text());
}

}  // namespace

std::string no_fit_text(const Input& input, const Outcome& outcome, const PlanOptions& options,
                        const Misfit& misfit) {
  const bool is_proved = outcome.fit == Fit::impossible;
  const auto why = is_proved ? why_impossible : why_not_found;
  const std::string verdict = outcome.shortage ? why_short(*outcome.shortage, is_proved, misfit)
                                               : why(outcome, options, misfit);
  return verdict + remedies_text(misfit) + peak_text(outcome.peak, input);
}

}  // namespace memplan
