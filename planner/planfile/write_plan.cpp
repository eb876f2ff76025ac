#include <fmt/format.h>

#include <utility>

#include "model/plan_data.hpp"
#include "model/spellings.hpp"
#include "planfile/plan_file.hpp"
#include "text/files.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

namespace memplan {
namespace {

/// Streams the JSON, a line to a tensor: a tree of a million tensors would take 700 MiB.
class PlanWriter {
 public:
  explicit PlanWriter(OutputFile& file) : file_(file) {}

  void write(const Plan& plan) {
    print(R"({{"format": "{}", "version": {}, "strategy": {}, "status": "{}",)"
          "\n",
          plan_format_name, plan_format_version, json_string(plan.strategy()),
          plan.is_optimal() ? "optimal" : "feasible");
    print(R"( "arena_bytes": {}, "lower_bound": {}, "alignment": {}, "base_alignment": {},)"
          "\n",
          plan.arena_bytes(), plan.lower_bound(), plan.alignment(), plan.base_alignment());
    write_options(plan);
    write_list(R"( "graphs")", plan.graphs(), "  ", [&](const auto& graph) { write_graph(graph); });
    print("}}\n");
  }

 private:
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    line_.clear();
    fmt::format_to(fmt::appender(line_), format, std::forward<Args>(args)...);
    file_.write({line_.data(), line_.size()});
  }

  template <class Items, class WriteItem>
  void write_list(std::string_view key, const Items& items, std::string_view indent,
                  WriteItem write_item) {
    print("{}: [", key);
    std::string_view separator;
    for (const auto& item : items) {
      print("{}\n{}", std::exchange(separator, ","), indent);
      write_item(item);
    }
    print("]");
  }

  static std::string json_strings(std::span<const std::string> texts) {
    std::vector<std::string> strings;
    for (const std::string& text : texts) strings.push_back(json_string(text));
    return fmt::format("[{}]", fmt::join(strings, ", "));
  }

  void write_options(const Plan& plan) {
    print(R"( "options": {{"alias": "{}", "inputs": "{}", "order": "given")",
          spelling(plan.aliasing()), spelling(plan.input_policy()));
    const LoadRecord& loaded = detail::PlanData::of(plan).loaded_with;
    std::vector<std::string> shapes;
    for (const auto& [name, shape] : loaded.shapes) {
      shapes.push_back(fmt::format("{}: {}", json_string(name), json_string(shape_text(shape))));
    }
    if (!shapes.empty()) print(R"(, "shapes": {{{}}})", fmt::join(shapes, ", "));
    if (!loaded.external.empty()) print(R"(, "external": {})", json_strings(loaded.external));
    if (loaded.in_place_ops) print(R"(, "inplace_ops": {})", json_strings(*loaded.in_place_ops));
    print("}},\n");
  }

  void write_graph(const PlannedGraph& graph) {
    std::vector<std::string> dims;
    for (const auto& [name, value] : graph.dims) {
      dims.push_back(fmt::format("{}: {}", json_string(name), value));
    }
    print(R"({{"name": {}, "fingerprint": {}, "dims": {{{}}}, "external_bytes": {},)"
          "\n",
          json_string(graph.name), json_string(graph.fingerprint), fmt::join(dims, ", "),
          graph.external_bytes);
    print(R"(   "order": [{}],)"
          "\n",
          fmt::join(graph.order, ", "));
    write_list(R"(   "tensors")", graph.tensors, "    ",
               [&](const Placement& tensor) { write_tensor(graph, tensor); });
    print(",\n");
    write_list(
        R"(   "steps")", graph.steps, "    ",
        [&, op = graph.order.begin()](const Step& step) mutable { write_step(*op++, step); });
    print(
        ",\n"
        R"(   "dynamic": {}}})",
        json_strings(graph.dynamic));
  }

  void write_tensor(const PlannedGraph& graph, const Placement& tensor) {
    print(R"({{"name": {}, "bytes": {}, "offset": {}, "lower": {}, "upper": {})",
          json_string(tensor.name), tensor.bytes, tensor.offset, tensor.lower, tensor.upper);
    if (tensor.role != Role::intermediate) print(R"(, "role": "{}")", spelling(tensor.role));
    if (tensor.alias != AliasKind::none) {
      print(R"(, "alias_of": {}, "alias": "{}")", json_string(graph.tensors[tensor.alias_of].name),
            spelling(tensor.alias));
    }
    print("}}");
  }

  void write_step(std::uint32_t op, const Step& step) {
    print(R"({{"op": {}, "name": {})", op, json_string(step.name));
    if (!step.type.empty()) print(R"(, "type": {})", json_string(step.type));
    print(R"(, "in": [{}], "out": [{}])", fmt::join(step.inputs, ", "),
          fmt::join(step.outputs, ", "));
    if (!step.updates.empty()) print(R"(, "updates": [{}])", fmt::join(step.updates, ", "));
    print("}}");
  }

  OutputFile& file_;
  fmt::memory_buffer line_;
};

}  // namespace

void save_plan(const Plan& plan, const std::filesystem::path& path) {
  OutputFile file(path);
  PlanWriter(file).write(plan);
  file.commit();
}

}  // namespace memplan
