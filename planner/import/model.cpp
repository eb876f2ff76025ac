#include "memplan/model.hpp"

#include "base/json.hpp"
#include "import/graph_file/reader.hpp"
#include "import/ranges/bind_graph.hpp"
#include "import/readers.hpp"

namespace memplan {

Model::Contents detail::ParsedModel::bind(Binding binding) const {
  if (!has_devices && !binding.options.trace_device.empty()) {
    fail_at({source}, "this is not a profiler trace; drop " + mention(OptionId::trace_device),
            Code::unused_option);
  }
  if (!signatures && !binding.options.signature.empty()) {
    binding.drop(OptionId::signature, binding.options.signature, {source},
                 "only a TFLite model has signatures; drop " + mention(OptionId::signature));
  }
  return binder(binding);
}

Model::Model(const InputFile& file)
    : parsed_(std::make_shared<const detail::ParsedModel>(
          with_code(Code::malformed_file, [&] { return parse_file(file); }))) {}

std::vector<std::string> Model::signatures() const {
  return parsed_->signatures.value_or(std::vector<std::string>());
}

Model::Contents Model::bind(const LoadOptions& options,
                            const UnusedOptionHandler& on_unused) const {
  return parsed_->bind({.options = options, .on_unused = on_unused});
}

Graph Model::graph(const LoadOptions& options) const {
  const Contents contents = bind(options);
  if (const auto* held = std::get_if<Graph>(&contents)) return *held;
  fail_at({parsed_->source}, "this is not a graph; read it with load_problem or load_plan");
}

Problem Model::problem(const LoadOptions& options) const {
  const Contents contents = bind(options);
  if (const auto* held = std::get_if<Problem>(&contents)) return *held;
  fail_at({parsed_->source}, "this is not a lifetime table; read it with load_graph or load_plan");
}

Graph load_graph(const std::filesystem::path& path, const LoadOptions& options) {
  return Model(path).graph(options);
}

Graph parse_graph(std::string json, const LoadOptions& options) {
  Binding binding{options};
  const Document document = with_code(
      Code::malformed_file, [&] { return read_json(InputFile::in_memory({}, std::move(json))); });
  return bind_graph({}, [&](Binding& each) { return read_graph_file(document, each); }, binding);
}

Problem load_problem(const std::filesystem::path& path, const LoadOptions& options) {
  return Model(path).problem(options);
}

}  // namespace memplan
