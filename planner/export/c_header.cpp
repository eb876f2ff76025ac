#include "memplan/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

#include "base/numbers.hpp"
#include "export/c_names.hpp"
#include "model/plan_bounds.hpp"
#include "model/plan_data.hpp"
#include "model/spellings.hpp"

namespace memplan {
namespace {

constexpr std::string_view opening =
    R"(/* A memory plan, written by memplan. Plan again instead of editing it.
 *
 * Reserve ARENA_BYTES at a multiple of ARENA_ALIGNMENT, and put each tensor at its OFFSET.
 * Where there is an ORDER, run the operators in it. A list exists only if its count is not 0.
 * Names in comments are C string literals, and lifetimes are half-open. */
)";

// The guard covers the contents, so that a different plan is never skipped in silence.
constexpr std::string_view frame = R"(
#ifndef {0}_H_{1}
#define {0}_H_{1}

#ifdef {0}_GRAPH_COUNT
#error "Another plan has the prefix {0}. Write this one under another file name."
#endif

#include <stdint.h>
{2}
#endif
)";

/// One type holds every size and offset, so that an offset plus a size cannot wrap.
bool needs_64_bits(const Plan& plan) {
  Bytes largest = std::max(plan.arena_bytes(), plan.base_alignment());
  for (const PlannedGraph& graph : plan.graphs()) {
    for (const Placement& tensor : graph.tensors) {
      largest = std::max(largest, tensor.offset + tensor.bytes);
    }
  }
  return largest > std::numeric_limits<std::uint32_t>::max();
}

std::string describe(const Placement& tensor, const PlannedGraph& graph) {
  std::string text = c_literal(tensor.name);
  if (tensor.role != Role::intermediate) text += fmt::format(", {}", spelling(tensor.role));
  text += fmt::format(", live [{}, {})", tensor.lower, tensor.upper);
  if (tensor.alias != AliasKind::none) {
    text += fmt::format(", {} {}", words_for(tensor.alias),
                        c_literal(graph.tensors[tensor.alias_of].name));
  }
  return text;
}

class MacroWriter {
 public:
  MacroWriter(const Plan& plan, std::string prefix)
      : whole_(plan),
        plan_(detail::PlanData::of(plan)),
        prefix_(std::move(prefix)),
        is_wide_(needs_64_bits(plan)) {}

  [[nodiscard]] std::string write() && {
    text_ += '\n';
    // Firmware that knows only one arena must not compile with several.
    if (plan_.memories.size() < 2) {
      define("ARENA_BYTES", byte_count(plan_.arena_bytes));
      define("ARENA_ALIGNMENT", byte_count(plan_.base_alignment));
    }
    define("GRAPH_COUNT", plan_.graphs.size());
    write_memories();
    for (const auto& [memory, offset, bytes] : plan_.reserved) {
      heading(fmt::format("No tensor takes the {} bytes from offset {}{}.", bytes, offset,
                          memory.empty() ? "" : " of " + c_literal(memory)));
    }
    write_assumptions();

    const std::string plan_prefix = prefix_;
    const bool has_several = plan_.graphs.size() > 1;
    if (has_several) heading("The graphs run one at a time. Outputs last until the next starts.");
    for (std::size_t i = 0; i < plan_.graphs.size(); ++i) {
      if (has_several) prefix_ = fmt::format("{}_G{}", plan_prefix, i);
      write_graph(plan_.graphs[i]);
    }
    return std::move(text_);
  }

 private:
  void comment(std::string_view text) { text_ += fmt::format("/* {} */\n", text); }

  void heading(std::string_view text) {
    text_ += '\n';
    comment(text);
  }

  template <class Value>
  void define(std::string_view name, const Value& value) {
    text_ += fmt::format("#define {}_{} {}\n", prefix_, name, value);
  }

  /// An initialiser with an item on each line. C has no empty one.
  void define_list(std::string_view name, std::span<const std::string> items) {
    if (items.empty()) return;
    std::string list = "{ \\\n";
    for (const std::string& item : items) list += fmt::format("  {}, \\\n", item);
    define(name, list + '}');
  }

  [[nodiscard]] std::string byte_count(Bytes bytes) const {
    return fmt::format("UINT{}_C({})", is_wide_ ? 64 : 32, bytes);
  }

  void write_memories() {
    if (plan_.memories.empty()) return;
    heading("Each memory has an arena of its own, with its own ARENA_BYTES and ARENA_ALIGNMENT.");
    comment("A tensor's offset is in the arena of its memory, which TENSORS gives.");
    define("MEMORY_COUNT", plan_.memories.size());
    std::vector<std::string_view> names;
    names.reserve(plan_.memories.size());
    for (const PlannedMemory& memory : plan_.memories) names.emplace_back(memory.name);
    const std::vector<std::string> suffixes = c_suffixes(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      define("MEMORY_INDEX_" + suffixes[i], i);
      define("ARENA_BYTES_" + suffixes[i], byte_count(plan_.memories[i].arena_bytes));
      define("ARENA_ALIGNMENT_" + suffixes[i], byte_count(plan_.memories[i].base_alignment));
    }
  }

  void write_assumptions() {
    const auto is_table = [](const PlannedGraph& graph) { return graph.order.empty(); };
    if (std::ranges::all_of(plan_.graphs, is_table)) return;

    heading("What the plan assumes of the executor.");
    define("MAY_USE_VIEWS", int{plan_.aliasing != Aliasing::none});
    define("MAY_RUN_IN_PLACE", int{plan_.aliasing == Aliasing::all});
    define("MAY_OVERWRITE_INPUTS", int{plan_.input_policy == InputPolicy::reuse});
    if (std::ranges::any_of(plan_.graphs, [](const PlannedGraph& graph) {
          return has_slices_or_overlaps(graph);
        })) {
      define("HAS_SLICES_OR_OVERLAPS", 1);
    }
    const LoadRecord& loaded = plan_.loaded_with;
    for (const std::string& type : loaded.overlap_ops) {
      comment(fmt::format("Writes by the {}, in order: {}", spelling(loaded.overlap_by),
                          c_literal(type)));
    }
    for (const std::string& type : loaded.in_place_ops.value_or(std::vector<std::string>())) {
      comment("Can run in place: " + c_literal(type));
    }
    for (const std::string& pattern : loaded.external) {
      comment("Outside the arena: " + c_literal(pattern));
    }
    write_shapes(loaded.shapes);
  }

  void write_shapes(const TensorShapes& shapes) {
    for (const auto& [name, shape] : shapes) {
      std::string extents;
      for (const std::string& extent : extent_texts(shape)) {
        extents += fmt::format("[{}]", is_number_like(extent) ? extent : c_literal(extent));
      }
      if (!shape.dtype.empty()) extents += " of " + c_literal(shape.dtype);
      comment(fmt::format("Given shape: {}{}", c_literal(name), extents));
    }
  }

  void write_graph(const PlannedGraph& graph) {
    heading(fmt::format("==== {} ====", c_literal(graph.name)));
    define("FINGERPRINT", c_literal(graph.fingerprint));
    write_dims(graph.dims, graph.domain);
    write_shapes(graph.shapes);
    write_order(graph);
    if (graph.steps.empty() && !graph.order.empty()) {
      heading("This plan has no steps, so it does not say which streams and waits there are.");
    } else {
      write_streams(graph.steps);
    }
    write_copies(graph);
    write_operands(graph);

    heading("Tensors whose size depends on data. Find room for them outside the arena.");
    define("DYNAMIC_COUNT", graph.dynamic.size());
    for (const std::string& name : graph.dynamic) comment(c_literal(name));
    write_table(graph);
    write_tensors(graph);
  }

  void write_table(const PlannedGraph& graph) {
    std::vector<std::string> rows;
    rows.reserve(graph.tensors.size());
    for (const Placement& tensor : graph.tensors) {
      rows.push_back(fmt::format("{{{}, {}, {}}} /* {}: {} */", tensor.memory,
                                 byte_count(tensor.offset), byte_count(tensor.bytes), rows.size(),
                                 c_literal(tensor.name)));
    }
    heading("Every tensor by its index, as {MEMORY, OFFSET, BYTES}.");
    define("TENSOR_COUNT", rows.size());
    define_list("TENSORS", rows);
  }

  void write_dims(const Dims& dims, const DimDomain& domain) {
    std::vector<std::string_view> names;
    for (const auto& dim : dims) names.emplace_back(dim.first);
    for (const auto& dim : domain.ranges) names.emplace_back(dim.first);
    const std::vector<std::string> suffixes = c_suffixes(names);
    auto suffix = suffixes.begin();
    for (const auto& [name, extent] : dims) {
      define("DIM_" + *suffix++, fmt::format("{}u /* {} */", extent, c_literal(name)));
    }
    if (domain.empty()) return;
    heading("The offsets hold over these ranges, and each tensor's size is its greatest.");
    for (const auto& [name, range] : domain.ranges) {
      define("MIN_" + *suffix, fmt::format("{}u /* {} */", range.least, c_literal(name)));
      define("MAX_" + *suffix++, fmt::format("{}u", range.most));
    }
    for (const auto& [name, expression] : domain.derived) {
      comment(fmt::format("With {} as {}", c_literal(name), c_literal(expression)));
    }
    for (const std::string& condition : domain.where) comment("Only where " + c_literal(condition));
  }

  void write_order(const PlannedGraph& graph) {
    std::vector<std::string> order;
    for (std::size_t i = 0; i < graph.order.size(); ++i) {
      std::string& item = order.emplace_back(std::to_string(graph.order[i]));
      if (!graph.steps.empty()) item += fmt::format(" /* {} */", c_literal(graph.steps[i].name));
    }
    heading("Each step's operator, as an index into the input's own list.");
    define("STEP_COUNT", order.size());
    define("IS_REORDERED", int{!std::ranges::is_sorted(graph.order)});
    define_list("ORDER", order);
  }

  void write_streams(std::span<const Step> steps) {
    if (std::ranges::all_of(steps, [](const Step& step) { return step.stream == 0; })) {
      define("WAIT_COUNT", 0);
      return;
    }
    std::vector<std::string> streams;
    std::vector<std::string> waits;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      streams.push_back(fmt::format("{}u", steps[i].stream));
      for (const std::uint32_t earlier : steps[i].waits) {
        waits.push_back(fmt::format("{{{}, {}}}", i, earlier));
      }
    }
    heading("Each step's stream. In a wait {A, B}, step A may not start until step B has ended.");
    define_list("STREAMS", streams);
    define("WAIT_COUNT", waits.size());
    define_list("WAITS", waits);
  }

  void write_copies(const PlannedGraph& graph) {
    if (graph.tied.empty() && graph.copies.empty()) return;
    std::vector<std::string> copies;
    copies.reserve(graph.copies.size());
    for (const auto& [from, to, after] : graph.copies) {
      copies.push_back(
          fmt::format("{{{}, {}, {}, {}}}", after, byte_count(graph.tensors[from].offset),
                      byte_count(graph.tensors[to].offset), byte_count(graph.tensors[from].bytes)));
    }
    heading("These are tied, so they last from run to run, and through every other graph.");
    for (const auto& [index, home] : graph.tied) {
      comment(c_literal(graph.tensors[index].name) + " in the home of " + c_literal(home));
    }
    heading("For each {STEP, FROM, TO, BYTES}, copy a tied output when that step has ended.");
    define("COPY_COUNT", copies.size());
    define_list("COPIES", copies);
    if (plan_.memories.empty()) return;
    std::vector<std::string> memories;
    memories.reserve(graph.copies.size());
    for (const Copy& copy : graph.copies) {
      memories.push_back(fmt::format("{{{}, {}}}", graph.tensors[copy.from].memory,
                                     graph.tensors[copy.to].memory));
    }
    define_list("COPY_MEMORIES", memories);
  }

  void write_operands(const PlannedGraph& graph) {
    const std::ptrdiff_t reruns = std::ranges::count(find_reruns(graph.order), true);
    if (reruns == 0 || graph.steps.empty()) return;
    std::vector<std::string> starts;
    std::vector<std::string> offsets;
    for (const Step& step : graph.steps) {
      starts.push_back(std::to_string(offsets.size()));
      for (const auto* operands : {&step.inputs, &step.outputs, &step.updates}) {
        for (const std::uint32_t index : *operands) {
          const Placement& tensor = graph.tensors[index];
          offsets.push_back(
              fmt::format("{} /* {} */", byte_count(tensor.offset), c_literal(tensor.name)));
        }
      }
    }
    starts.push_back(std::to_string(offsets.size()));
    heading("Operators run again, so a tensor has several places. From OPERAND_STARTS[STEP] on,");
    comment("OPERANDS has those of the step's inputs, outputs and updates that are in the arena.");
    define("RERUN_COUNT", reruns);
    define_list("OPERAND_STARTS", starts);
    define_list("OPERANDS", offsets);
  }

  void write_tensors(const PlannedGraph& graph) {
    const auto graph_index = static_cast<std::size_t>(&graph - plan_.graphs.data());
    std::vector<std::string_view> names;
    names.reserve(graph.tensors.size());
    for (const Placement& tensor : graph.tensors) names.emplace_back(tensor.name);
    // An output's own name goes to its final instance.
    std::deque<std::string> other_names;
    for (const Copy& copy : graph.copies) {
      names[copy.from] = other_names.emplace_back(graph.tensors[copy.from].name + " before copy");
    }
    if (!find_reruns(graph.order).empty()) {
      std::map<std::string_view, std::size_t> counts;
      for (std::size_t i = 0; i < names.size(); ++i) {
        const std::size_t number = ++counts[names[i]];
        if (&whole_[whole_.id_of(names[i], graph_index)] == &graph.tensors[i]) continue;
        names[i] = other_names.emplace_back(fmt::format("{} run {}", names[i], number));
      }
    }
    const std::vector<std::string> suffixes = c_suffixes(names);
    for (std::size_t i = 0; i < graph.tensors.size(); ++i) {
      const Placement& tensor = graph.tensors[i];
      heading(describe(tensor, graph));
      define("OFFSET_" + suffixes[i], byte_count(tensor.offset));
      define("BYTES_" + suffixes[i], byte_count(tensor.bytes));
      define("INDEX_" + suffixes[i], i);
    }
  }

  const Plan& whole_;
  const detail::PlanData& plan_;
  std::string prefix_;
  bool is_wide_;
  std::string text_;
};

}  // namespace

std::string c_header(const Plan& plan, std::string_view name) {
  // A stored plan may be wrong, and firmware has no later check.
  require_tensors_inside_arena(plan);
  const std::string prefix = c_prefix(name);
  const std::string macros = MacroWriter(plan, prefix).write();
  return std::string(opening) + fmt::format(frame, prefix, short_hash(macros), macros);
}

}  // namespace memplan
