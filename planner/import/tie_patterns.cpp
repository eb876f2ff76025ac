#include "import/tie_patterns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/messages.hpp"
#include "base/numbers.hpp"

namespace memplan {
namespace {

class TiePattern {
 public:
  explicit TiePattern(std::string_view text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    output_ = trimmed(text.substr(0, equals));
    input_ = trimmed(text.substr(std::min(equals + 1, text.size())));
    const auto stars = std::ranges::count(output_, '*');
    if (output_.empty() || input_.empty() || stars > 1 ||
        stars != std::ranges::count(input_, '*')) {
      fail_at({},
              mention(OptionId::ties, text) +
                  " is not a tie; write OUTPUT=INPUT, with one * on each side or none, as in "
                  "present.*=past.*",
              Code::bad_option);
    }
  }

  /// Nothing if the output does not match.
  [[nodiscard]] std::optional<std::string> input_for(std::string_view output) const {
    const std::size_t star = output_.find('*');
    std::string input(input_);
    if (star == std::string_view::npos)
      return output == output_ ? std::optional(input) : std::nullopt;
    const std::size_t fixed = output_.size() - 1;
    if (output.size() < fixed || !output.starts_with(output_.substr(0, star)) ||
        !output.ends_with(output_.substr(star + 1))) {
      return std::nullopt;
    }
    return input.replace(input.find('*'), 1, output.substr(star, output.size() - fixed));
  }

 private:
  std::string_view output_;
  std::string_view input_;
};

/// Says whether the pattern matches any output.
bool add_matches(const TiePattern& pattern, detail::GraphData& graph) {
  bool has_match = false;
  for (const TensorId id : graph.outputs) {
    std::optional<std::string> input = pattern.input_for(graph.tensors[index_of(id)].name);
    if (!input) continue;
    has_match = true;
    const auto is_same = [&](const Tie& tie) { return tie.output == id && tie.input == *input; };
    if (std::ranges::none_of(graph.ties, is_same)) graph.ties.push_back({id, *std::move(input)});
  }
  return has_match;
}

/// Its input would be left with a stale value.
void refuse_dynamic_match(const std::string& text, const detail::GraphData& graph) {
  for (const std::string& name : graph.origin.dynamic_outputs) {
    if (!TiePattern(text).input_for(name)) continue;
    fail_at({graph.source},
            fmt::format("{} cannot be tied, as its size depends on data; give the most that it can "
                        "be with {}, or narrow {}",
                        quote(name), mention(OptionId::shapes), mention(OptionId::ties, text)),
            Code::dynamic_tensors, {name});
  }
}

}  // namespace

std::optional<std::string> tied_input(std::string_view pattern, std::string_view output) {
  return TiePattern(pattern).input_for(output);
}

bool is_tied_by(std::span<const std::string> patterns, std::string_view output,
                std::string_view input) {
  return std::ranges::any_of(patterns, [&](const std::string& text) {
    return TiePattern(text).input_for(output) == input;
  });
}

void add_ties(detail::GraphData& graph, Binding& binding) {
  // A copy, since dropping a pattern changes the options.
  for (const std::string& text : std::vector(binding.options.ties)) {
    refuse_dynamic_match(text, graph);
    if (add_matches(TiePattern(text), graph)) {
      graph.origin.is_revised = false;  // No earlier release has planned these ties.
      continue;
    }
    constexpr std::size_t most_shown = 8;
    std::vector<std::string_view> names;
    for (const TensorId id : graph.outputs) {
      if (names.size() < most_shown) names.emplace_back(graph.tensors[index_of(id)].name);
    }
    binding.drop(OptionId::ties, text, {graph.source},
                 fmt::format("{} matches no output; the output comes first, and they include: {}",
                             mention(OptionId::ties, text), listed(names)));
  }
}

}  // namespace memplan
