#include "memplan/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/messages.hpp"
#include "export/report/arena_views.hpp"
#include "export/report/chart.hpp"
#include "export/report/page/page.hpp"
#include "model/spellings.hpp"

namespace memplan {
namespace {

constexpr double plot_left = 92;
constexpr double plot_width = 844;
constexpr double plot_right = plot_left + plot_width;
/// No character of a label is wider, so a label that is measured by this fits.
constexpr double character_width = 7;

/// A plot's vertical scale.
struct Band {
  double top = 0;
  double height = 0;
  Bytes ceiling = 1;

  [[nodiscard]] double bottom() const { return top + height; }
  [[nodiscard]] double extent(Bytes bytes) const {
    return height * static_cast<double>(bytes) / static_cast<double>(ceiling);
  }
  [[nodiscard]] double y(Bytes bytes) const { return bottom() - extent(bytes); }
};

double x_of(const Chart& chart, double column) {
  return plot_left + plot_width * column / static_cast<double>(chart.live.size());
}

std::string escaped(std::string_view text) {
  std::string xml;
  for (const char c : printable(text)) {
    if (c == '<' || c == '>' || c == '&') {
      xml += fmt::format("&#{};", static_cast<int>(c));
    } else {
      xml += c;
    }
    // XML forbids U+FFFE and U+FFFF. This makes them U+FFFD, the replacement character.
    if (xml.ends_with("\xEF\xBF\xBE") || xml.ends_with("\xEF\xBF\xBF")) xml.back() = '\xBD';
  }
  return xml;
}

std::string text(double x, double y, std::string_view style, std::string_view words) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' class='{}'>{}</text>\n", x, y, style,
                     escaped(words));
}

std::string rule(double y, std::string_view style) {
  return fmt::format("<path d='M{} {:.1f}H{}' class='{}'/>\n", plot_left, y, plot_right, style);
}

std::string rectangle(double x, double y, double width, double height, std::string_view style) {
  return fmt::format("<rect x='{:.2f}' y='{:.2f}' width='{:.3g}' height='{:.3g}' class='{}'/>\n", x,
                     y, width, height, style);
}

std::string in_place_sign(double x, double y) {
  return fmt::format("<path d='M{:.1f} {:.1f}l5 4l-5 4z'/>\n", x, y - 4);
}

std::string tick_label(Bytes bytes) {
  std::string label = human_bytes(bytes);
  if (const std::size_t zeros = label.find(".00"); zeros != std::string::npos) {
    label.erase(zeros, 3);
  }
  return label;
}

std::string byte_axis(const Band& band, Bytes most_ticks, std::string_view name) {
  std::string svg = fmt::format(
      "<text transform='translate(20 {:.1f}) rotate(-90)' class='middle muted'>{}</text>\n",
      band.top + band.height / 2, name);
  const Bytes step = std::bit_ceil(band.ceiling / most_ticks + 1);
  for (Bytes tick = 0; tick <= band.ceiling / step; ++tick) {
    const double y = band.y(tick * step);
    svg += rule(y, "grid") + text(plot_left - 8, y + 4, "end muted", tick_label(tick * step));
  }
  return svg;
}

std::string time_axis(const Chart& chart, double y, std::string_view name) {
  const std::size_t most_ticks = std::to_string(chart.times.back()).size() > 8 ? 4 : 10;
  std::size_t step = 1;
  // 1, 2, 5, 10, 20, 50 and so on.
  for (int i = 0; step * most_ticks < chart.live.size(); ++i) {
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  }
  std::string svg = text(plot_left + plot_width / 2, y + 38, "middle muted", name);
  for (std::size_t column = 0; column < chart.live.size(); column += step) {
    svg += text(x_of(chart, static_cast<double>(column) + 0.5), y + 18, "middle muted",
                std::to_string(chart.times[column]));
  }
  return svg;
}

std::string_view style_of(const Placement& tensor, const Chart::Box& box) {
  if (tensor.alias == AliasKind::view) return "view";
  if (tensor.role == Role::input_output) return "output";
  if (tensor.role == Role::intermediate && box.is_slice) return "slice";
  if (tensor.role == Role::intermediate && box.is_recomputed) return "recomputed";
  return tensor.role == Role::intermediate && box.at_peak ? "peak" : spelling(tensor.role);
}

bool fits_name(const Placement& tensor, double width, double height) {
  return height >= 14 && width >= 14 + character_width * static_cast<double>(tensor.name.size());
}

/// One outline goes around all the pieces, so that they read as one tensor. The largest has the
/// name.
std::string shaped_box(const Placement& tensor, std::span<const Chart::Piece> pieces,
                       std::string_view style, const Chart& chart, const Band& band) {
  std::string path;
  std::string name;
  double largest = 0;
  for (const auto& [left, right, begin, end] : pieces) {
    const double x = x_of(chart, left);
    const double width = x_of(chart, right) - x;
    const double height = band.extent(end - begin);
    path +=
        fmt::format("M{:.2f} {:.2f}h{:.3f}v{:.3f}h{:.3f}z", x, band.y(end), width, height, -width);
    if (width * height <= largest || !fits_name(tensor, width, height)) continue;
    largest = width * height;
    name = text(x + 8, band.y(end) + height / 2 + 4, "name", tensor.name);
  }
  return fmt::format("<path d='{}' class='{} shaped'/>\n", path, style) + name;
}

std::string tensor_box(const Placement& tensor, const Chart::Box& box, const Chart& chart,
                       const Band& band) {
  if (box.pieces) return shaped_box(tensor, *box.pieces, style_of(tensor, box), chart, band);
  const double x = x_of(chart, box.left);
  const double width = x_of(chart, box.right) - x;
  const double height = band.extent(tensor.bytes);
  const double y = band.y(tensor.offset) - height;
  const bool is_view = tensor.alias == AliasKind::view;
  const bool is_small = width < 3 || height < 3;
  if (width <= 0 || tensor.bytes == 0 || (is_view && (width < 6 || height < 8))) return {};

  std::string svg = rectangle(x, y, width, height,
                              fmt::format("{}{}", style_of(tensor, box), is_small ? " small" : ""));
  if (is_view) return svg;
  if (tensor.alias == AliasKind::in_place && width >= 8 && height >= 10) {
    svg += in_place_sign(x, y + height / 2);
  }
  if (fits_name(tensor, width, height)) {
    svg += text(x + 8, y + height / 2 + 4, "name", tensor.name);
  }
  return svg;
}

/// A part goes on top of its whole, and a view on top of both.
std::vector<std::size_t> drawing_order(const PlannedGraph& graph, const Chart& chart) {
  std::vector<std::size_t> order(graph.tensors.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const Placement& tensor = graph.tensors[i];
    return std::pair(tensor.alias == AliasKind::view, chart.boxes[i].is_slice ? ~tensor.bytes : 0);
  });
  return order;
}

std::string map_of(const PlannedGraph& graph, const Chart& chart, const Band& band) {
  std::string svg;
  for (const std::size_t i : drawing_order(graph, chart))
    svg += tensor_box(graph.tensors[i], chart.boxes[i], chart, band);
  return svg;
}

std::string curve_of(const Chart& chart, const Band& band) {
  // Columns that share a pixel are drawn as the highest of them.
  const std::size_t stride = chart.live.size() / static_cast<std::size_t>(plot_width) + 1;
  std::string path = fmt::format("M{} {}", plot_left, band.bottom());
  for (std::size_t first = 0; first < chart.live.size(); first += stride) {
    const std::size_t count = std::min(stride, chart.live.size() - first);
    const Bytes most = std::ranges::max(std::span(chart.live).subspan(first, count));
    path += fmt::format("V{:.1f}H{:.1f}", band.y(most),
                        x_of(chart, static_cast<double>(first + count)));
  }
  return fmt::format("<path d='{}V{}' class='curve'/>\n", path, band.bottom());
}

std::string legend(const PlannedGraph& graph, const Chart& chart, double y) {
  constexpr auto styles =
      std::to_array<std::string_view>({"intermediate", "peak", "recomputed", "slice", "input",
                                       "output", "state", "workspace", "view"});
  std::string svg;
  double x = plot_left;
  for (const std::string_view style : styles) {
    auto box = chart.boxes.begin();
    const auto has_style = [&](const Placement& tensor) {
      return style_of(tensor, *box++) == style && tensor.bytes > 0;
    };
    if (std::ranges::none_of(graph.tensors, has_style)) continue;
    const std::string_view label = style == "peak" ? "live at the peak" : style;
    svg += rectangle(x, y - 10, 12, 12, style) + text(x + 17, y, "muted", label);
    x += 34 + 6 * static_cast<double>(label.size());
  }
  if (std::ranges::count(graph.tensors, AliasKind::in_place, &Placement::alias) > 0) {
    svg += in_place_sign(x, y - 4) + text(x + 11, y, "muted", "written in place");
  }
  return svg;
}

bool peaks_late(const Chart& chart) { return 2 * chart.peak_column >= chart.live.size(); }

std::string peak_marker(const PlannedGraph& graph, const Chart& chart, double top, double bottom) {
  if (chart.residents.empty()) return {};
  const Time time = chart.times[chart.peak_column];
  const std::string moment = time >= 0 && time < std::ssize(graph.steps)
                                 ? quote(graph.steps[static_cast<std::size_t>(time)].name)
                                 : fmt::format("time {}", time);
  const double x = x_of(chart, static_cast<double>(chart.peak_column) + 0.5);
  const bool is_on_the_right = peaks_late(chart);
  return fmt::format("<path d='M{:.1f} {}V{}' class='moment'/>\n", x, top - 18, bottom) +
         text(x + (is_on_the_right ? -6 : 6), top - 8, is_on_the_right ? "end" : "start",
              fmt::format("peak: {} at {}", human_bytes(chart.peak_bytes()), moment));
}

std::string verdict_on(const ArenaView& view) {
  if (view.memory) return usage_text(*view.memory);
  const Plan& plan = view.plan;
  const std::string arena = fmt::format("arena {} · ", human_bytes(plan.arena_bytes()));
  if (const auto& paid = plan.recomputation())
    return fmt::format("{}{:.2f}% extra cost", arena, paid->extra_cost_percent);
  return arena + (plan.is_optimal() ? "optimal" : plan.strategy());
}

std::string reserved_bands(std::span<const ReservedRange> ranges, const Band& band) {
  std::string svg;
  for (const ReservedRange& range : ranges) {
    const double y = band.y(range.offset + range.bytes);
    const double height = band.extent(range.bytes);
    svg += rectangle(plot_left, y, plot_width, height, "reserved");
    if (height >= 14) svg += text(plot_left + 8, y + height / 2 + 4, "name", "reserved");
  }
  return svg;
}

std::string bound_marker(Bytes bound, const Chart& chart, const Band& band) {
  return rule(band.y(bound), "bound") +
         text(peaks_late(chart) ? plot_left : plot_right, band.y(bound) - 5,
              peaks_late(chart) ? "muted" : "end muted", "lower bound " + human_bytes(bound));
}

/// Leaves room for the arena's size on the same line.
std::string fitting_title(const std::string& title) {
  constexpr std::size_t longest = 76;
  if (title.size() <= longest) return title;
  return printable(title.substr(0, std::min(title.rfind(' ', longest), longest))) + " …";
}

std::string figure_of(const ArenaView& view, const PlannedGraph& graph, const Chart& chart) {
  const Plan& plan = view.plan;
  const Bytes ceiling = std::max({plan.arena_bytes(), chart.peak_bytes(), Bytes{1}});
  const Band map{.top = 92, .height = 320, .ceiling = ceiling};
  const Band curve{.top = 436, .height = 96, .ceiling = ceiling};

  std::string svg = text(plot_left, 28, "title", fitting_title(chart.title));
  svg += text(plot_right, 28, "end", verdict_on(view));
  const std::string remark = (view.memory ? traffic_text(plan) : "") + caveat_of(plan).text();
  if (!remark.empty())
    svg += text(plot_right, 42, "end", remark.substr(remark.find_first_not_of(", ")));
  svg += legend(graph, chart, 54);
  svg += byte_axis(map, 8, "offset") + byte_axis(curve, 4, "live bytes") + curve_of(chart, curve);
  svg += reserved_bands(view.reserved, map);
  svg += peak_marker(graph, chart, map.top, curve.bottom()) + map_of(graph, chart, map);
  svg += rule(map.y(plan.arena_bytes()), "arena");
  // One memory has no bound of its own, since its tensors could lie elsewhere.
  if (!view.memory) svg += bound_marker(plan.lower_bound(), chart, curve);
  return svg +
         time_axis(chart, curve.bottom(), graph.order.empty() ? "time" : "position in the order");
}

}  // namespace

std::string report_svg(const Plan& plan) {
  constexpr std::size_t figure_height = 584;
  const std::vector<Chart> charts = charts_of(plan);
  const std::size_t shown = hungriest(charts);
  const std::vector<ArenaView> views = arena_views(plan);
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 960 {0}' width='960' height='{0}'>\n"
      "<title>{1}</title>\n<style>\n{2}</style>\n<rect width='960' height='{0}' class='paper'/>\n",
      figure_height * views.size(), escaped(charts.at(shown).title), picture_style);
  for (std::size_t i = 0; i < views.size(); ++i) {
    const ArenaView& view = views[i];
    const Chart chart = view.memory ? charts_of(view.plan)[shown] : charts[shown];
    svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", figure_height * i,
                       figure_of(view, view.plan.graphs()[shown], chart));
  }
  return svg + "</svg>\n";
}

}  // namespace memplan
