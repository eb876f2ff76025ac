#include "common/flags.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace memplan {
namespace {

constexpr auto flags = std::to_array<std::pair<OptionId, const char*>>({
    {OptionId::output, "-o"},
    {OptionId::dims, "--dim"},
    {OptionId::shapes, "--shape"},
    {OptionId::signature, "--signature"},
    {OptionId::external, "--external"},
    {OptionId::in_place_ops, "--inplace-ops"},
    {OptionId::trace_device, "--trace-device"},
    {OptionId::alignment, "--align"},
    {OptionId::aliasing, "--alias"},
    {OptionId::input_policy, "--inputs"},
    {OptionId::order, "--order"},
    {OptionId::strategy, "--strategy"},
    {OptionId::capacity, "--capacity"},
    {OptionId::effort, "--effort"},
    {OptionId::time_limit, "--time-limit"},
    {OptionId::threads, "--threads"},
    {OptionId::seed, "--seed"},
    {OptionId::where, "--where"},
    {OptionId::fit, "--fit"},
    {OptionId::ties, "--tie"},
    {OptionId::dynamic, "--dynamic"},
    {OptionId::recompute, "--recompute"},
    {OptionId::max_extra_cost, "--max-extra-cost"},
    {OptionId::slices, "--slices"},
    {OptionId::overlap_ops, "--overlap-ops"},
    {OptionId::overlap_by, "--overlap-by"},
    {OptionId::gaps, "--gaps"},
    {OptionId::memories, "--memory"},
    {OptionId::reserved, "--reserve"},
});

}  // namespace

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    return is_letter || (c >= '0' && c <= '9') ||
           std::string_view("_-./:=,%").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

const char* flag_of(OptionId option) {
  const auto* found = std::ranges::find(flags, option, &std::pair<OptionId, const char*>::first);
  return found == flags.end() ? name_of(option).data() : found->second;
}

std::string flag_spelling(OptionId option, std::string_view value) {
  return value.empty() ? flag_of(option) : flag_of(option) + (' ' + shell_word(value));
}

}  // namespace memplan
