#include "import/readers.hpp"

#include <memory>

#include "base/document_node.hpp"
#include "base/json.hpp"
#include "import/graph_file/reader.hpp"
#include "import/graph_file/yaml.hpp"
#include "import/mxnet/reader.hpp"
#include "import/onnx/reader.hpp"
#include "import/profiler_trace/reader.hpp"
#include "import/ranges/bind_graph.hpp"
#include "import/table/reader.hpp"
#include "import/tflite/reader.hpp"
#include "model/plan_json.hpp"

namespace memplan {
namespace {

using detail::ParsedModel;

ParsedModel read_by(const std::string& source, const GraphReader& read) {
  return {source, [source, read](Binding& binding) { return bind_graph(source, read, binding); }};
}

ParsedModel as_graph_file(const std::shared_ptr<const Document>& document) {
  return read_by(document->source(),
                 [document](Binding& binding) { return read_graph_file(*document, binding); });
}

ParsedModel parse_any_json(const InputFile& file) {
  const auto document = std::make_shared<const Document>(read_json(file));
  const auto has_key = [root = Node(*document)](std::string_view key) {
    return root.kind() == NodeKind::map && Record(root).has_key(key);
  };
  if (is_profiler_trace(*document)) {
    const auto bind = [document](const Binding& binding) {
      return read_profiler_trace(*document, binding.options);
    };
    return {.source = document->source(), .binder = bind, .has_devices = true};
  }
  if (has_key("format")) {
    return {document->source(), [plan = read_plan(*document)](const Binding&) { return plan; }};
  }
  if (has_key("nodes")) {
    return read_by(document->source(),
                   [document](Binding& binding) { return read_mxnet(*document, binding); });
  }
  return as_graph_file(document);
}

ParsedModel parse_table(const InputFile& file) {
  const auto table = std::make_shared<const BufferTable>(open_lifetime_csv(file));
  const auto bind = [table](const Binding& binding) {
    return with_code(Code::malformed_file,
                     [&] { return read_lifetime_csv(*table, binding.options); });
  };
  return {table->source(), bind};
}

ParsedModel parse_onnx(const InputFile& file) {
  const auto model = std::make_shared<const onnx::File>(file);
  return read_by(file.path.string(), [model](Binding& binding) { return model->bind(binding); });
}

ParsedModel parse_tflite(const InputFile& file) {
  const auto model = std::make_shared<const tflite::File>(file);
  ParsedModel parsed =
      read_by(file.path.string(), [model](Binding& binding) { return model->bind(binding); });
  parsed.signatures = model->signatures();
  return parsed;
}

}  // namespace

ParsedModel parse_file(const InputFile& file) {
  const std::string source = file.path.string();
  switch (input_format(file.path)) {
    case FileFormat::csv:
    case FileFormat::tsv:
      return parse_table(file);
    case FileFormat::json:
      return parse_any_json(file);
    case FileFormat::onnx:
      return parse_onnx(file);
    case FileFormat::tflite:
      return parse_tflite(file);
    case FileFormat::yaml:
      return as_graph_file(std::make_shared<const Document>(read_yaml(file)));
    case FileFormat::pickle:
      fail_at({source}, "read a CUDA memory snapshot in Python, with memplan.torch.load_snapshot");
    case FileFormat::torch_export:
      fail_at({source},
              "read an exported PyTorch program in Python, with "
              "memplan.torch.to_graph(torch.export.load(path))");
    case FileFormat::executorch:
      fail_at(
          {source},
          "an ExecuTorch program is planned already; plan it as it is exported, in Python, with "
          "memplan.executorch.plan_memory");
    default:
      fail_at({source},
              "the extension names no format that memplan reads; use .onnx, .tflite or .json "
              "for a model, .yaml or .json for a graph, and .csv for lifetimes, with .gz after "
              "it for gzip");
  }
}

}  // namespace memplan
