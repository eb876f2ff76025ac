#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/choices.hpp"
#include "base/numbers.hpp"
#include "memplan/planner.hpp"
#include "model/spellings.hpp"

namespace memplan {
namespace {

Bytes parse_alignment(std::string_view text) {
  const Bytes alignment = parse_bytes(text);
  if (std::has_single_bit(alignment)) return alignment;
  throw Error(fmt::format("{} is not a power of two; use one such as 16 or 256", alignment));
}

/// NAME[=CAPACITY][@ALIGNMENT]
Memory parse_memory(std::string_view text) {
  const std::size_t at = text.find('@');
  const std::string_view sized = text.substr(0, at);
  const std::size_t equals = sized.find('=');
  Memory memory{std::string(trimmed(sized.substr(0, equals)))};
  if (equals != std::string_view::npos) memory.capacity = parse_bytes(sized.substr(equals + 1));
  if (at != std::string_view::npos) memory.alignment = parse_alignment(text.substr(at + 1));
  return memory;
}

/// [MEMORY:]OFFSET:SIZE
ReservedRange parse_range(std::string_view text) {
  const std::vector<std::string_view> parts = words_of(text, ":");
  if (parts.size() < 2 || parts.size() > 3 ||
      std::ranges::count(text, ':') + 1 != std::ssize(parts)) {
    throw Error(quote(text) +
                " is not a range; write OFFSET:SIZE or MEMORY:OFFSET:SIZE, as in sram:0:4KiB");
  }
  return {std::string(parts.size() == 3 ? trimmed(parts.front()) : ""),
          parse_bytes(parts[parts.size() - 2]), parse_bytes(parts.back())};
}

[[noreturn]] void fail_foreign(OptionId option, std::string_view type) {
  throw Error(fmt::format("set_option cannot set {} in {}", mention(option), type));
}

void set_planning_option(PlanOptions& options, OptionId option, std::string_view text) {
  switch (option) {
    case OptionId::alignment:
      options.alignment = parse_alignment(text);
      break;
    case OptionId::aliasing:
      options.aliasing = parse_choice<Aliasing>(text);
      break;
    case OptionId::input_policy:
      options.input_policy = parse_choice<InputPolicy>(text);
      break;
    case OptionId::order:
      options.order = parse_choice<OrderPolicy>(text);
      break;
    case OptionId::strategy:
      options.strategy = lower_case(text);
      break;
    case OptionId::capacity:
      options.capacity = parse_bytes(text);
      break;
    case OptionId::effort:
      options.effort = parse_amount(text);
      break;
    case OptionId::time_limit:
      options.time_limit = parse_duration(text);
      break;
    case OptionId::threads:
      options.threads = parse_threads(text);
      break;
    case OptionId::seed:
      options.seed = parse_count(text);
      break;
    case OptionId::recompute:
      options.recompute = parse_truth(text);
      break;
    case OptionId::max_extra_cost:
      options.max_extra_cost = parse_percent(text);
      break;
    case OptionId::memories:
      options.memories.push_back(parse_memory(text));
      break;
    case OptionId::reserved:
      options.reserved.push_back(parse_range(text));
      break;
    default:
      fail_foreign(option, "PlanOptions");
  }
}

}  // namespace

void set_dim(const std::string& name, std::string_view text, Dims& dims, DimDomain& domain) {
  const std::string_view value = trimmed(text);
  dims.erase(name);
  domain.ranges.erase(name);
  domain.derived.erase(name);
  if (const std::size_t dots = value.find(".."); dots != std::string_view::npos) {
    const std::string_view least = value.substr(0, dots);
    const std::string_view most = trimmed(value.substr(dots + 2));
    if (least.empty() || most.empty() || most.starts_with('.')) {
      throw Error(quote(text) + " is not a range; give both ends and two dots, as in 1..2048");
    }
    domain.ranges[name] = {parse_count(least), parse_count(most)};
  } else if (is_number_like(value)) {
    dims[name] = parse_count(text);
  } else {
    domain.derived[name] = value;
  }
}

void set_option(LoadOptions& options, OptionId option, std::string_view text) {
  switch (option) {
    case OptionId::signature:
      options.signature = text;
      break;
    case OptionId::external:
      options.external.emplace_back(text);
      break;
    case OptionId::in_place_ops:
      if (!options.in_place_ops) options.in_place_ops.emplace();
      if (!trimmed(text).empty()) options.in_place_ops->emplace_back(trimmed(text));
      break;
    case OptionId::ties:
      options.ties.emplace_back(text);
      break;
    case OptionId::dynamic:
      options.dynamic =
          with_code(Code::bad_option, [&] { return parse_choice<DynamicPolicy>(text); });
      break;
    case OptionId::slices:
      options.slices = with_code(Code::bad_option, [&] { return parse_truth(text); });
      break;
    case OptionId::overlap_ops:
      if (!trimmed(text).empty()) options.overlap_ops.emplace_back(trimmed(text));
      break;
    case OptionId::overlap_by:
      options.overlap_by =
          with_code(Code::bad_option, [&] { return parse_choice<OverlapUnit>(text); });
      break;
    case OptionId::gaps:
      options.gaps = with_code(Code::bad_option, [&] { return parse_truth(text); });
      break;
    case OptionId::where:
      options.domain.where.emplace_back(trimmed(text));
      break;
    case OptionId::trace_device:
      options.trace_device = lower_case(text);
      break;
    default:
      fail_foreign(option, "LoadOptions");
  }
}

void set_option(PlanOptions& options, OptionId option, std::string_view text) {
  with_code(Code::bad_option, [&] { set_planning_option(options, option, text); });
}

}  // namespace memplan
