#include "base/diagnostics.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/arithmetic.hpp"
#include "memplan/text.hpp"

namespace memplan {
namespace {

constexpr auto code_names = std::to_array<std::string_view>({"other",
                                                             "unreadable_file",
                                                             "unwritable_file",
                                                             "malformed_file",
                                                             "bad_option",
                                                             "missing_size",
                                                             "unused_option",
                                                             "invalid_graph",
                                                             "invalid_problem",
                                                             "cycle",
                                                             "pin_collision",
                                                             "strategy_limit",
                                                             "does_not_fit",
                                                             "dynamic_tensors",
                                                             "stale_plan",
                                                             "overlap",
                                                             "race",
                                                             "missing_wait",
                                                             "misaligned",
                                                             "outside_arena",
                                                             "wrong_size",
                                                             "wrong_offset",
                                                             "missing_tensor",
                                                             "unknown_tensor",
                                                             "duplicate_tensor",
                                                             "wrong_order",
                                                             "false_claim",
                                                             "invalid_point",
                                                             "unproved_range",
                                                             "not_covered",
                                                             "wrong_rerun",
                                                             "wrong_memory"});
static_assert(code_names.size() == index_of(Code::wrong_memory) + 1);

constexpr auto option_names = std::to_array<std::string_view>(
    {"output",       "dims",       "shapes",     "signature",    "external",       "in_place_ops",
     "trace_device", "alignment",  "aliasing",   "input_policy", "order",          "strategy",
     "capacity",     "effort",     "time_limit", "threads",      "seed",           "where",
     "fit",          "ties",       "dynamic",    "recompute",    "max_extra_cost", "slices",
     "overlap_ops",  "overlap_by", "gaps",       "memories",     "reserved"});
static_assert(option_names.size() == index_of(OptionId::reserved) + 1);

// A mention is its start, a letter for the option, the value, and its end.
constexpr char mention_start = '\x02';
constexpr char mention_end = '\x03';
constexpr char first_option = 'A';

void append_draft(Diagnostic& diagnostic, std::string_view draft) {
  std::string& message = diagnostic.message;
  for (;;) {
    const std::size_t start = draft.find(mention_start);
    const std::size_t end = draft.find(mention_end, start);
    if (end == std::string_view::npos) break;
    // The text of a caller's own `Error` may hold the same bytes by chance.
    const auto index = static_cast<std::size_t>(draft[start + 1] - first_option);
    if (index >= option_names.size()) break;

    message += draft.substr(0, start);
    const auto option = id_at<OptionId>(index);
    const std::string value(draft.substr(start + 2, end - start - 2));
    const std::string text = library_spelling(option, value);
    diagnostic.options.push_back({option, value, message.size(), text.size()});
    message += text;
    draft.remove_prefix(end + 1);
  }
  message += draft;
}

}  // namespace

std::string_view name_of(DiagnosticCode code) { return code_names.at(index_of(code)); }
std::string_view name_of(OptionId option) { return option_names.at(index_of(option)); }

std::string library_spelling(OptionId option, std::string_view value) {
  return fmt::format("`{}{}{}`", name_of(option), value.empty() ? "" : ": ", value);
}

std::string mention(OptionId option, std::string_view value) {
  const auto letter = static_cast<char>(first_option + index_of(option));
  return std::string{mention_start, letter} + printable(value) + mention_end;
}

std::string message_of(const Diagnostic& diagnostic, OptionSpeller spell) {
  std::string message;
  std::size_t done = 0;
  for (const OptionMention& each : diagnostic.options) {
    message.append(diagnostic.message, done, each.position - done);
    message += spell(each.option, each.value);
    done = each.position + each.length;
  }
  return message.append(diagnostic.message, done);
}

Diagnostic diagnose(Place place, std::string_view draft, Code code,
                    std::vector<std::string> tensors) {
  Diagnostic diagnostic{.code = code,
                        .source = std::string(place.source),
                        .line = place.line,
                        .tensors = std::move(tensors)};
  if (!place.source.empty()) {
    const std::string line = place.line == 0 ? "" : fmt::format(":{}", place.line);
    diagnostic.message = fmt::format("{}{}: ", printable(place.source), line);
  }
  append_draft(diagnostic, draft);
  return diagnostic;
}

Diagnostic reworded(const Diagnostic& diagnostic, std::string_view before, std::string_view after) {
  Diagnostic result{.code = diagnostic.code,
                    .source = diagnostic.source,
                    .line = diagnostic.line,
                    .tensors = diagnostic.tensors};
  append_draft(result, fmt::format("{}{}{}", before, message_of(diagnostic, mention), after));
  return result;
}

std::string spelled(std::string_view draft, OptionSpeller spell) {
  return message_of(diagnose({}, draft), spell);
}

void fail_at(Place place, std::string_view draft, Code code, std::vector<std::string> tensors) {
  throw Error(diagnose(place, draft, code, std::move(tensors)));
}

Error::Error(const std::string& message, ErrorKind kind) : Error(diagnose({}, message), kind) {}

Error::Error(Diagnostic diagnostic, ErrorKind kind)
    : std::runtime_error(diagnostic.message),
      kind_(kind),
      diagnostic_(std::make_shared<const Diagnostic>(std::move(diagnostic))) {}

}  // namespace memplan
