#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <utility>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/numbers.hpp"
#include "model/addresses.hpp"
#include "model/boxes.hpp"
#include "model/gap_text.hpp"
#include "model/plan_data.hpp"
#include "model/plan_json.hpp"
#include "model/spellings.hpp"

namespace memplan {
namespace {

/// Text to be written as a JSON string.
struct Quoted {
  std::string_view text;
};

/// The earliest whose readers do not misread the plan.
std::uint64_t version_for(const Plan& plan) {
  const auto needs_second = [](const PlannedGraph& graph) {
    return !graph.domain.empty() || !graph.tied.empty() || !graph.copies.empty() ||
           !graph.bounded.empty() || !find_reruns(graph.order).empty() || !graph.gaps.empty() ||
           !graph.conflicts.empty() || has_slices_or_overlaps(graph);
  };
  return plan.recomputation() || !plan.memories().empty() ||
                 std::ranges::any_of(plan.graphs(), needs_second)
             ? 2
             : 1;
}

/// Streams the JSON, a line to a tensor: a tree of a million tensors would take 700 MiB.
class PlanWriter {
 public:
  /// Without a file, all of the text stays pending.
  explicit PlanWriter(OutputFile* file) : file_(file) {}

  /// Returns the text that is still to be written.
  std::string write(const Plan& plan) {
    version_ = version_for(plan);
    put(R"({"format": )", Quoted{plan_format_name}, R"(, "version": )", version_);
    put(R"(, "strategy": )", Quoted{plan.strategy()});
    put(R"(, "status": )", Quoted{plan.is_optimal() ? "optimal" : "feasible"}, ",\n");
    put(R"( "arena_bytes": )", plan.arena_bytes(), R"(, "lower_bound": )", plan.lower_bound());
    put(R"(, "alignment": )", plan.alignment(), R"(, "base_alignment": )", plan.base_alignment(),
        ",\n");
    if (const auto& paid = plan.recomputation()) write_costs(*paid);
    memories_ = plan.memories();
    if (!memories_.empty()) write_memories(plan);
    write_options(plan);
    write_lines(R"( "graphs")", plan.graphs(), "  ",
                [&](const auto& graph) { write_graph(graph); });
    put("}\n");
    return fmt::to_string(pending_);
  }

 private:
  /// Most pieces are short literals, which take a few instructions each once this is inlined.
  [[gnu::always_inline]] void append(std::string_view text) {
    const std::size_t start = pending_.size();
    pending_.resize(start + text.size());
    text.copy(pending_.data() + start, text.size());
  }

  void append(Quoted quoted) {
    const std::size_t start = pending_.size();
    if (needs_no_escapes(quoted.text)) {
      put("\"", quoted.text, "\"");
    } else {
      put(json_string(quoted.text));
    }
    if (file_ == nullptr || pending_.size() - start - 2 <= max_scalar_bytes) return;
    fail_unreadable(file_->path(), human_bytes(max_scalar_bytes) + " for a name");
  }

  void check_length(std::size_t items) const {
    if (file_ == nullptr || items <= max_items) return;
    fail_unreadable(file_->path(), fmt::format("{} items in a list", max_items));
  }

  template <std::integral Number>
  void append(Number number) {
    const fmt::format_int text(number);
    append(std::string_view(text.data(), text.size()));
  }

  void append(double number) { put(fmt::format("{}", number)); }

  template <class Item>
  void append(const std::vector<Item>& items) {
    check_length(items.size());
    put("[");
    std::string_view separator;
    for (const Item& item : items) {
      if constexpr (std::integral<Item>) {
        put(std::exchange(separator, ", "), item);
      } else {
        put(std::exchange(separator, ", "), Quoted{item});
      }
    }
    put("]");
  }

  template <class... Pieces>
  [[gnu::always_inline]] void put(const Pieces&... pieces) {
    (append(pieces), ...);
  }

  template <class Map, class Spell>
  void write_map(const Map& map, Spell spell) {
    check_length(map.size());
    put("{");
    std::string_view separator;
    for (const auto& [key, value] : map) {
      put(std::exchange(separator, ", "), Quoted{key}, ": ", spell(value));
    }
    put("}");
  }

  template <class Items, class WriteItem>
  void write_lines(std::string_view key, const Items& items, std::string_view indent,
                   WriteItem write_item) {
    constexpr std::size_t most_pending = std::size_t{1} << 16U;
    check_length(items.size());
    put(key, ": [");
    std::string_view separator;
    for (const auto& item : items) {
      put(std::exchange(separator, ","), "\n", indent);
      write_item(item);
      if (file_ == nullptr || pending_.size() < most_pending) continue;
      file_->write({pending_.data(), pending_.size()});
      pending_.clear();
    }
    put("]");
  }

  void write_shapes(const TensorShapes& shapes) {
    if (shapes.empty()) return;
    put(R"(, "shapes": )");
    write_map(shapes, [](const TensorShape& shape) { return json_string(shape_text(shape)); });
  }

  void write_domain(const DimDomain& domain) {
    if (domain.empty()) return;
    put(R"(, "ranges": )");
    write_map(domain.ranges, [](DimRange range) { return std::vector{range.least, range.most}; });
    put(R"(, "derived": )");
    write_map(domain.derived, [](const std::string& expression) { return Quoted{expression}; });
    put(R"(, "where": )", domain.where);
  }

  void write_costs(const Recomputation& paid) {
    put(R"( "extra_cost_percent": )", paid.extra_cost_percent, R"(, "extra_cost_bound": )",
        paid.extra_cost_bound, R"(, "cost_basis": )", Quoted{spelling(paid.cost_basis)});
    put(R"(, "bytes_without_reruns": )", paid.bytes_without, ",\n");
    write_lines(R"( "bound_curve")", paid.bound_curve, "  ", [&](const auto& point) {
      put(R"({"arena_bytes": )", point.arena, R"(, "extra_cost_percent": )",
          point.extra_cost_percent, "}");
    });
    put(",\n");
  }

  void write_reserved(const Plan& plan, std::size_t memory) {
    std::string_view separator = R"(, "reserved": [)";
    for (const ReservedRange& range : plan.reserved()) {
      if (find_memory(memories_, range.memory).value_or(0) != memory) continue;
      put(std::exchange(separator, ", "), R"({"offset": )", range.offset, R"(, "bytes": )",
          range.bytes, "}");
    }
    if (separator == ", ") put("]");
  }

  void write_memories(const Plan& plan) {
    if (const std::optional<Traffic>& traffic = plan.traffic()) {
      put(R"( "traffic": )", traffic->bytes, R"(, "traffic_bound": )", traffic->bound, ",\n");
    }
    write_lines(R"( "memories")", memories_, "  ", [&](const PlannedMemory& memory) {
      put(R"({"name": )", Quoted{memory.name}, R"(, "arena_bytes": )", memory.arena_bytes);
      put(R"(, "alignment": )", memory.alignment, R"(, "base_alignment": )", memory.base_alignment);
      if (memory.capacity) put(R"(, "capacity": )", *memory.capacity);
      write_reserved(plan, static_cast<std::size_t>(&memory - memories_.data()));
      put("}");
    });
    put(",\n");
  }

  void write_options(const Plan& plan) {
    put(R"( "options": {"alias": )", Quoted{spelling(plan.aliasing())});
    put(R"(, "inputs": )", Quoted{spelling(plan.input_policy())}, R"(, "order": )",
        Quoted{spelling(detail::PlanData::of(plan).order)});
    const LoadRecord& loaded = detail::PlanData::of(plan).loaded_with;
    write_shapes(loaded.shapes);
    if (!loaded.external.empty()) put(R"(, "external": )", loaded.external);
    if (!loaded.ties.empty()) put(R"(, "ties": )", loaded.ties);
    if (loaded.dynamic == DynamicPolicy::bound) put(R"(, "dynamic": "bound")");
    if (loaded.in_place_ops) put(R"(, "inplace_ops": )", *loaded.in_place_ops);
    if (loaded.slices) put(R"(, "slices": true)");
    if (!loaded.overlap_ops.empty()) {
      put(R"(, "overlap_ops": )", loaded.overlap_ops, R"(, "overlap_by": )",
          Quoted{spelling(loaded.overlap_by)});
    }
    if (memories_.empty()) write_reserved(plan, 0);
    if (loaded.gaps) put(R"(, "gaps": "used")");
    if (detail::PlanData::of(plan).ignores_gaps) put(R"(, "gaps": "ignored")");
    if (const auto& paid = plan.recomputation()) {
      put(R"(, "recompute": true)");
      if (paid->capacity) put(R"(, "capacity": )", *paid->capacity);
      if (paid->max_extra_cost) put(R"(, "max_extra_cost": )", *paid->max_extra_cost);
    }
    put("},\n");
  }

  void write_graph(const PlannedGraph& graph) {
    put(R"({"name": )", Quoted{graph.name}, R"(, "fingerprint": )", Quoted{graph.fingerprint},
        R"(, "dims": )");
    write_map(graph.dims, [](std::uint64_t value) { return value; });
    write_domain(graph.domain);
    write_shapes(graph.shapes);
    if (!graph.signature.empty()) put(R"(, "signature": )", Quoted{graph.signature});
    put(R"(, "external_bytes": )", graph.external_bytes, ",\n");
    put(R"(   "order": )", graph.order, ",\n");
    write_lines(R"(   "tensors")", graph.tensors, "    ",
                [&](const Placement& tensor) { write_tensor(graph, tensor); });
    put(",\n");
    auto op = graph.order.begin();
    write_lines(R"(   "steps")", graph.steps, "    ",
                [&](const Step& step) { write_step(*op++, step); });
    write_waits(graph);
    write_ties(graph);
    put(",\n", R"(   "dynamic": )", graph.dynamic, "}");
  }

  void write_waits(const PlannedGraph& graph) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> waits;
    const auto named = [&](std::uint32_t at) { return version_ == 1 ? graph.order[at] : at; };
    for (std::uint32_t position = 0; position < graph.steps.size(); ++position) {
      for (const std::uint32_t other : graph.steps[position].waits) {
        waits.emplace_back(named(position), named(other));
      }
    }
    put(",\n");
    write_lines(R"(   "waits")", waits, "    ", [&](const auto& wait) {
      put(R"({"op": )", wait.first, R"(, "after": )", wait.second, "}");
    });
  }

  void write_ties(const PlannedGraph& graph) {
    if (graph.tied.empty() && graph.copies.empty()) return;
    put(",\n");
    write_lines(R"(   "tied")", graph.tied, "    ", [&](const TiedTensor& tied) {
      put(R"({"tensor": )", tied.tensor, R"(, "home": )", Quoted{tied.home}, "}");
    });
    put(",\n");
    write_lines(R"(   "copies")", graph.copies, "    ", [&](const Copy& copy) {
      put(R"({"from": )", copy.from, R"(, "to": )", copy.to, R"(, "after": )", copy.after, "}");
    });
  }

  void write_tensor(const PlannedGraph& graph, const Placement& tensor) {
    put(R"({"name": )", Quoted{tensor.name}, R"(, "bytes": )", tensor.bytes, R"(, "offset": )",
        tensor.offset);
    if (!memories_.empty()) put(R"(, "memory": )", Quoted{memories_[tensor.memory].name});
    const auto index = static_cast<std::size_t>(&tensor - graph.tensors.data());
    if (index < graph.sizes.size() && !graph.sizes[index].empty()) {
      put(R"(, "size": )", Quoted{graph.sizes[index]});
    }
    if (std::ranges::binary_search(graph.bounded, index)) put(R"(, "bounded": true)");
    put(R"(, "lower": )", tensor.lower, R"(, "upper": )", tensor.upper);
    if (tensor.role != Role::intermediate) put(R"(, "role": )", Quoted{spelling(tensor.role)});
    if (tensor.alias != AliasKind::none) {
      put(", ");
      write_alias(graph, {0, tensor.alias, tensor.alias_of, tensor.lead});
    }
    if (version_ > 1) write_shape(graph, static_cast<std::uint32_t>(index));
    put("}");
  }

  void write_alias(const PlannedGraph& graph, const Alias& alias) {
    put(R"("alias_of": )", Quoted{graph.tensors[alias.of].name}, R"(, "alias": )",
        Quoted{spelling(alias.kind)});
    if (version_ > 1) put(R"(, "alias_index": )", alias.of);
    if (alias.kind == AliasKind::overlap) put(R"(, "lead": )", alias.lead);
  }

  /// As in a table, unless a name has a space in it.
  void write_conflicts(const PlannedGraph& graph, std::uint32_t tensor) {
    std::vector<std::string> names;
    for (const Conflict& pair :
         std::ranges::equal_range(graph.conflicts, tensor, {}, &Conflict::buffer)) {
      names.push_back(graph.tensors[pair.other].name);
    }
    if (names.empty()) return;
    const std::string text = join(names, " ");
    if (std::ranges::equal(words_of(text), names)) {
      put(R"(, "conflicts": )", Quoted{text});
    } else {
      put(R"(, "conflicts": )", names);
    }
  }

  void write_shape(const PlannedGraph& graph, std::uint32_t tensor) {
    write_conflicts(graph, tensor);
    if (const std::span<const Gap> gaps = gaps_of(tensor, graph.gaps); !gaps.empty()) {
      put(R"(, "gaps": )", Quoted{gaps_text(gaps)});
    }
    const auto others = std::ranges::equal_range(graph.other_aliases, tensor, {}, &Alias::tensor);
    if (others.empty()) return;
    std::string_view separator = R"(, "other_aliases": [{)";
    for (const Alias& alias : others) {
      put(std::exchange(separator, "}, {"));
      write_alias(graph, alias);
    }
    put("}]");
  }

  void write_step(std::uint32_t op, const Step& step) {
    put(R"({"op": )", op, R"(, "name": )", Quoted{step.name});
    if (!step.type.empty()) put(R"(, "type": )", Quoted{step.type});
    put(R"(, "in": )", step.inputs, R"(, "out": )", step.outputs);
    if (!step.updates.empty()) put(R"(, "updates": )", step.updates);
    if (step.stream != 0) put(R"(, "stream": )", step.stream);
    put("}");
  }

  OutputFile* file_;
  fmt::memory_buffer pending_;
  std::uint64_t version_ = 1;
  std::span<const PlannedMemory> memories_;
};

/// JSON under one of these names would be taken for something else.
void refuse_other_formats(const std::filesystem::path& path) {
  constexpr std::array others{FileFormat::csv,  FileFormat::gzip, FileFormat::c_header,
                              FileFormat::html, FileFormat::svg,  FileFormat::tflite};
  if (std::ranges::count(others, output_format(path)) == 0) return;
  fail_at({path.string()}, "this call writes JSON; end the name in .json");
}

}  // namespace

std::string plan_json(const Plan& plan) { return PlanWriter(nullptr).write(plan); }

void save_plan(const Plan& plan, const std::filesystem::path& path) {
  refuse_other_formats(path);
  OutputFile file(path, max_json_bytes);
  file.write(PlanWriter(&file).write(plan));
  file.commit();
}

}  // namespace memplan
