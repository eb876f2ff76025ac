#include "import/tflite/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/mapped_file.hpp"
#include "base/messages.hpp"
#include "import/tflite/builtins.hpp"
#include "import/tflite/micro_graph.hpp"
#include "import/tflite/vela.hpp"
#include "import/tflite/walker.hpp"

namespace memplan::tflite {
namespace {

void note(const Context& context, std::string_view message) {
  send_note(context.options, {context.source}, message);
}

/// "Nx96x96x3".
std::string extents_text(std::span<const std::int32_t> shape) {
  std::vector<std::string> extents;
  for (const std::int32_t extent : shape) {
    extents.push_back(extent == open_extent ? "N" : std::to_string(extent));
  }
  return join(extents, "x");
}

/// A batch of 1 is what the interpreters run unless told otherwise. A picture of 1x1 is not meant.
bool has_placeholder_past_batch(const Tensor& tensor) {
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    const std::int32_t least_meant = axis == 0 ? 1 : 2;
    if (tensor.signature[axis] == open_extent && tensor.shape[axis] < least_meant) return true;
  }
  return false;
}

/// Whether the user gave the input a shape, which must be one that the model accepts.
bool override_input(Context& context, const Tensor& record, NamedValue& input) {
  if (!context.overrides.apply(input.name, input.value)) return false;
  check_override(input, context.source);
  const bool fits = lacks_rank(context.model, record, false) ||
                    drift_of(input.value, record) != Drift::beyond_signature;
  if (fits && shapes::bits_of(input.value.dtype) == shapes::bits_of(record.dtype)) return true;
  fail_at({context.source},
          fmt::format(
              "input {} was converted as '{}:{}', and the model holds no sizes for any "
              "other shape or type; correct {}, or convert the model again with the input you need",
              quote(input.name), extents_text(record.signature), shapes::name_of(record.dtype),
              mention(OptionId::shapes)));
}

void define_inputs(Walker& walker) {
  Context& context = walker.context();
  std::string missing_shapes;
  std::vector<std::string> unsized;
  for (const std::int32_t tensor : walker.subgraph().inputs) {
    const Tensor& record = walker.record(tensor);
    const bool is_unranked = lacks_rank(context.model, record, false);
    const bool is_open = (is_unranked || has_open_extent(record)) && !record.is_variable &&
                         shapes::bits_of(record.dtype) > 0;
    context.has_open_inputs = context.has_open_inputs || is_open;

    NamedValue input{walker.name_of(tensor), {.dtype = record.dtype}};
    const bool is_given = !record.is_variable && override_input(context, record, input);
    const std::string remedy = shape_option(
        input.name, is_unranked ? open_extents(std::nullopt) : extents_text(record.signature));
    if (!is_given && is_open && (is_unranked || has_placeholder_past_batch(record))) {
      missing_shapes += " " + remedy;
      unsized.push_back(input.name);
      continue;
    }
    if (!is_given) input.value = walker.recorded_value(tensor);
    if (!is_given && is_open) {
      note(context, fmt::format("input {} is planned as {}; for another size give {}",
                                quote(input.name), extents_text(record.shape), remedy));
    }
    walker.define_input(tensor, std::move(input.value));
  }
  if (missing_shapes.empty()) return;
  fail_at({context.source},
          "the model leaves the size of an input open; give each N a value in" + missing_shapes,
          Code::missing_size, unsized);
}

std::string signature_list(const Model& model) {
  std::vector<std::string> keys;
  keys.reserve(model.signatures.size());
  for (const Signature& signature : model.signatures) keys.push_back(quote(signature.key));
  return join(keys, ", ");
}

/// The subgraph in which a run of the chosen signature starts.
std::size_t starting_subgraph(const Context& context, Binding& binding) {
  const std::vector<Signature>& signatures = context.model.signatures;
  const std::string& key = context.options.signature;
  if (key.empty()) return 0;
  const auto found = std::ranges::find(signatures, key, &Signature::key);
  if (found != signatures.end()) return found->subgraph;

  const std::string remedy =
      signatures.empty() ? "the model has none, so leave " + mention(OptionId::signature) + " out"
                         : "choose from " + signature_list(context.model);
  binding.drop(OptionId::signature, key, {context.source},
               fmt::format("there is no signature {}; {}", quote(key), remedy));
  return 0;
}

void note_what_is_left_out(const Context& context, std::size_t start) {
  const Model& model = context.model;
  const auto is_left_out = [&](const Signature& other) { return other.subgraph != start; };
  if (context.options.signature.empty() && std::ranges::any_of(model.signatures, is_left_out)) {
    note(context, fmt::format("the model has the signatures {}, and only its first subgraph is "
                              "planned; give {}, or {}",
                              signature_list(model), mention(OptionId::signature, "NAME"),
                              mention(OptionId::signature, "all")));
  }
  if (!context.first_without_data.empty()) {
    note(context, fmt::format("{} has neither data nor a writer; such tensors count as weights "
                              "that were stripped from the file",
                              quote(context.first_without_data)));
  }
  if (!context.first_stale.empty()) {
    note(context, fmt::format("the shape that the file records for {} is stale; such tensors are "
                              "planned as their operators make them",
                              quote(context.first_stale)));
  }
  const auto makes_resource = [](const Operator& op) {
    return is_one_of(op, "VAR_HANDLE HASHTABLE");
  };
  if (find_operator(model, makes_resource) != nullptr) {
    note(context, "resource variables and hash tables are the interpreter's, so not in the arena");
  }
  const auto is_new = [](const Operator& op) {
    return op.builtin.empty() && op.code != custom_code;
  };
  if (const Operator* op = find_operator(model, is_new)) {
    note(context, fmt::format("builtin operator {} is newer than this release, so it counts as "
                              "custom, and any subgraph that it calls is not planned",
                              op->code));
  }
}

detail::GraphData read_model(const Model& model, std::string_view file,
                             const std::filesystem::path& path, Binding& binding) {
  const LoadOptions& options = binding.options;
  Context context{path.string(), options, model, ShapeOverrides(path.string(), binding)};
  const std::size_t start = starting_subgraph(context, binding);
  const bool is_chosen = !options.signature.empty();
  const std::string name = bare_name(path) + (is_chosen ? ":" + options.signature : "");
  if (is_compiled_by_vela(model)) {
    detail::GraphData graph = read_vela(model, start, file, context.source, options);
    graph.name = name;
    return graph;
  }

  Walker walker(context, start, name);
  define_inputs(walker);
  walker.walk();
  context.overrides.finish(binding);
  note_what_is_left_out(context, start);

  detail::GraphData graph = walker.builder().finish();
  graph.defaults.alignment = micro_alignment;
  graph.defaults.input_policy = InputPolicy::reuse;
  return graph;
}

}  // namespace

MappedFile map_model(const InputFile& file) {
  MappedFile mapped(file);
  if (has_identifier(mapped.bytes())) return mapped;
  fail_at({file.path.string()},
          "this is not a TFLite model: it lacks the identifier 'TFL3'; check that the "
          "file is whole and has the right extension");
}

void fail_damaged(std::string_view source, const Damage& damage) {
  fail_at({source},
          fmt::format("the model is truncated or corrupt: {}; download or convert it again",
                      damage.what()));
}

File::File(const InputFile& file) : path_(file.path), bytes_(map_model(file)) {
  try {
    model_ = parse_model(bytes_.bytes(), path_.string());
  } catch (const Damage& damage) {
    fail_damaged(path_.string(), damage);
  }
}

detail::GraphData File::bind(Binding& binding) const {
  bytes_.require_unchanged();
  const std::string source = path_.string();
  // A copy, since dropping one changes the binding.
  for (const auto& [name, value] : SymDims(binding.dims)) {
    if (binding.names_in_options.contains(name)) continue;
    binding.drop(
        OptionId::dims, name, {source},
        fmt::format("a TFLite model has no named dimensions; use {} instead of {}, or name "
                    "the dimension in a shape, as in 1x({})x8",
                    mention(OptionId::shapes), mention(OptionId::dims), printable(name)));
  }
  try {
    return read_model(model_, bytes_.bytes(), path_, binding);
  } catch (const Damage& damage) {
    fail_damaged(source, damage);
  }
}

std::vector<std::string> File::signatures() const {
  std::vector<std::string> keys;
  keys.reserve(model_.signatures.size());
  for (const Signature& signature : model_.signatures) keys.emplace_back(signature.key);
  return keys;
}

}  // namespace memplan::tflite
