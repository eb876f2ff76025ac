#include "api/input.hpp"

#include "api/load_edits.hpp"
#include "formats/graph_file.hpp"
#include "formats/mxnet/reader.hpp"
#include "formats/onnx/reader.hpp"
#include "formats/profiler_trace.hpp"
#include "formats/tflite/reader.hpp"
#include "formats/yaml.hpp"
#include "planfile/plan_file.hpp"
#include "text/files.hpp"
#include "text/json.hpp"
#include "text/node.hpp"

namespace memplan {
namespace {

Input load_json(const std::filesystem::path& path, const LoadOptions& options,
                const Dims& planned_dims) {
  const Document document = read_json(path);
  if (is_profiler_trace(document)) return read_profiler_trace(document, options);
  refuse_trace_device(path, options);
  const Node root(document);
  if (root.kind() == NodeKind::map && Record(root).has_key("format")) return read_plan(document);
  if (root.kind() == NodeKind::map && Record(root).has_key("nodes")) {
    return finish_loading(read_mxnet(document, options), options);
  }
  return finish_loading(read_graph_file(document, options, planned_dims), options);
}

}  // namespace

Input load_input(const std::filesystem::path& path, const LoadOptions& options,
                 const Dims& planned_dims) {
  const std::string extension = format_extension(path);
  if (extension != ".json") refuse_trace_device(path, options);
  if (extension == ".tflite") return finish_loading(read_tflite(path, options), options);
  if (extension == ".csv" || extension == ".tsv") return read_lifetime_csv(path, options);
  if (extension == ".json") return load_json(path, options, planned_dims);
  if (extension == ".yaml" || extension == ".yml") {
    return finish_loading(read_graph_file(read_yaml(path), options, planned_dims), options);
  }
  if (extension == ".onnx") return finish_loading(read_onnx(path, options, planned_dims), options);
  if (extension == ".pickle" || extension == ".pkl") {
    fail_at({path.string()},
            "read a CUDA memory snapshot in Python, with memplan.torch.load_snapshot");
  }
  fail_at({path.string()},
          "the extension names no format that memplan reads; use .onnx, .tflite or .json for a "
          "model, .yaml or .json for a graph, and "
          ".csv for lifetimes, with .gz after it for gzip");
}

Graph load_graph(const std::filesystem::path& path, const LoadOptions& options) {
  const Input input = load_input(path, options);
  if (const auto* graph = std::get_if<Graph>(&input)) return *graph;
  fail_at({path.string()}, "this is not a graph; read it with load_problem or load_plan");
}

Problem load_problem(const std::filesystem::path& path, const LoadOptions& options) {
  const Input input = load_input(path, options);
  if (const auto* table = std::get_if<LifetimeCsv>(&input)) return table->problem;
  fail_at({path.string()}, "this is not a lifetime table; read it with load_graph or load_plan");
}

}  // namespace memplan
