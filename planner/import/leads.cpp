#include "import/leads.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace memplan {
namespace {

using Extents = std::vector<std::int64_t>;

/// One of the kernel's loops, from the outermost down to its unit.
struct KernelLoop {
  std::int64_t output_extent = 1;
  std::int64_t input_extent = 1;
  shapes::SlidingWindow window = {};
};

std::optional<Extents> fixed_extents(const shapes::Value& value) {
  if (!value.shape || shapes::bits_of(value.dtype) % 8 != 0) return std::nullopt;
  Extents extents;
  for (const SymInt extent : *value.shape) {
    if (!extent.is_constant() || extent == 0) return std::nullopt;
    extents.push_back(extent.hint());
  }
  return extents;
}

std::int64_t product_of(std::span<const std::int64_t> extents) {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
}

/// Empty if the input does not suit the pattern.
std::vector<KernelLoop> loops_of(const Extents& input, const Extents& output,
                                 const shapes::AccessPattern& pattern, bool is_by_image_rows) {
  using Kind = shapes::AccessPattern::Kind;
  if (output.empty()) return {};
  const std::int64_t rows =
      product_of(std::span(output).first(is_by_image_rows ? 2 : output.size() - 1));
  if (pattern.kind == Kind::window) {
    if (input.size() != 4 || output.size() != 4 || input[0] != output[0]) return {};
    std::vector<KernelLoop> loops{{output[0], input[0]}, {output[1], input[1], pattern.windows[0]}};
    if (!is_by_image_rows) loops.push_back({output[2], input[2], pattern.windows[1]});
    return loops;
  }
  bool suits = product_of(input) == product_of(output);
  if (pattern.kind == Kind::dense) suits = product_of(input) % rows == 0;
  if (pattern.kind == Kind::product) {
    suits = input.size() == output.size() &&
            std::equal(output.begin(), output.end() - 1, input.begin());
  }
  return suits ? std::vector<KernelLoop>{{rows, rows}} : std::vector<KernelLoop>();
}

/// The most by which the start of an output's step passes that of the first input that it needs.
/// That grows until the window leaves the padding, and is linear from there on.
std::int64_t greatest_advance(const KernelLoop& loop, std::int64_t output_step,
                              std::int64_t input_step) {
  const auto [stride, padding] = loop.window;
  std::int64_t greatest = 0;
  for (const std::int64_t turn :
       {padding / stride, (padding / stride) + 1, loop.output_extent - 1}) {
    const std::int64_t at = std::min(turn, loop.output_extent - 1);
    const std::int64_t first_needed =
        std::clamp<std::int64_t>((at * stride) - padding, 0, loop.input_extent - 1);
    greatest = std::max(greatest, (at * output_step) - (first_needed * input_step));
  }
  return greatest;
}

}  // namespace

std::optional<Bytes> lead_over(const shapes::Value& input, const shapes::Value& output,
                               const shapes::AccessPattern& pattern, OverlapUnit unit,
                               bool has_channels_last) {
  using Kind = shapes::AccessPattern::Kind;
  const std::optional<Extents> from = fixed_extents(input);
  const std::optional<Extents> to = fixed_extents(output);
  if (!from || !to) return std::nullopt;
  const bool is_image = has_channels_last && to->size() == 4 &&
                        (pattern.kind == Kind::window || pattern.kind == Kind::elementwise);
  const std::vector<KernelLoop> loops =
      loops_of(*from, *to, pattern, is_image && unit == OverlapUnit::row);

  const std::int64_t output_bytes = product_of(*to) * (shapes::bits_of(output.dtype) / 8);
  std::int64_t output_step = output_bytes;
  std::int64_t input_step = product_of(*from) * (shapes::bits_of(input.dtype) / 8);
  std::int64_t advance = 0;
  for (const KernelLoop& loop : loops) {
    output_step /= loop.output_extent;
    input_step /= loop.input_extent;
    advance += greatest_advance(loop, output_step, input_step);
  }
  const std::int64_t lead = advance + output_step;
  return lead < output_bytes ? std::optional(static_cast<Bytes>(lead)) : std::nullopt;
}

}  // namespace memplan
