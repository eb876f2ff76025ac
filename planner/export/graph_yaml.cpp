#include "export/graph_yaml.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"
#include "import/graph_file/yaml_limits.hpp"
#include "model/graph_data.hpp"
#include "model/spellings.hpp"

namespace memplan {
namespace {

/// Whether every YAML reader takes the word for text, and not for a number, a boolean or nothing.
bool reads_as_text(const std::string& word) {
  constexpr auto keywords =
      std::to_array<std::string_view>({"null", "true", "false", "yes", "no", "on", "off"});
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz_/";
  const std::string lower = lower_case(word);
  return lower.find_first_of(letters) == 0 &&
         lower.find_first_not_of(std::string(letters) + "0123456789.-") == std::string::npos &&
         std::ranges::find(keywords, lower) == keywords.end();
}

/// yaml-cpp replaces what is not UTF-8, and Unicode's non-characters.
bool survives_yaml(const std::string& name) {
  constexpr std::string_view replacement = "\ufffd";
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; })) return true;
  YAML::Emitter trial;
  trial << YAML::DoubleQuoted << name;
  return std::string_view(trial.c_str()).find(replacement) == std::string_view::npos ||
         name.find(replacement) != std::string::npos;
}

class GraphWriter {
 public:
  GraphWriter(const Graph& graph, const std::filesystem::path& path) : graph_(graph), path_(path) {}

  std::string write(std::string_view comment) {
    out_ << YAML::Comment(std::string(comment)) << YAML::Newline << YAML::BeginMap << "name";
    write_name(graph_.name());
    if (!graph_.dims().empty()) {
      out_ << "dims" << YAML::Flow << YAML::BeginMap;
      for (const auto& [name, value] : graph_.dims()) write_name(name) << value;
      out_ << YAML::EndMap;
    }
    if (const CostBasis basis = detail::GraphData::of(graph_).cost_basis;
        basis != CostBasis::given) {
      out_ << "cost_basis" << std::string(spelling(basis));
    }
    write_names("inputs", graph_.inputs());
    write_names("outputs", graph_.outputs());
    if (!graph_.ties().empty()) {
      out_ << "ties" << YAML::BeginMap;
      for (const Tie& tie : graph_.ties()) {
        write_name(graph_[tie.output].name);
        write_name(tie.input);
      }
      out_ << YAML::EndMap;
    }
    out_ << "tensors" << YAML::BeginMap;
    for (std::size_t i = 0; i < graph_.tensors().size(); ++i) write_tensor(i);
    out_ << YAML::EndMap << "ops" << YAML::BeginSeq;
    for (const Operator& op : graph_.operators()) write_operator(op);
    out_ << YAML::EndSeq << YAML::EndMap;
    return std::string(out_.c_str()) + '\n';
  }

 private:
  YAML::Emitter& write_name(const std::string& name) {
    if (name.size() > max_scalar_bytes) {
      fail_unreadable(path_, human_bytes(max_scalar_bytes) + " for a name");
    }
    if (name == "<<" || !survives_yaml(name)) {
      fail_at({graph_.source()}, "YAML cannot hold the name " + quote(name) + "; rename it");
    }
    if (!reads_as_text(name)) out_ << YAML::DoubleQuoted;
    return out_ << name;
  }

  template <class Ids>
  void write_names(const char* key, const Ids& ids) {
    if (ids.empty()) return;
    out_ << key << YAML::Flow << YAML::BeginSeq;
    for (const auto id : ids) write_name(graph_[id].name);
    out_ << YAML::EndSeq;
  }

  void write_tensor(std::size_t index) {
    const Tensor& tensor = graph_.tensors()[index];
    write_name(tensor.name) << YAML::Flow << YAML::BeginMap;
    const std::vector<TensorShape>& shapes = origin_of(graph_).shapes;
    if (!shapes.empty() && !shapes[index].dtype.empty() && shapes[index].named_extents.empty()) {
      out_ << "shape" << YAML::BeginSeq;
      for (const std::uint64_t extent : shapes[index].extents) out_ << extent;
      out_ << YAML::EndSeq << "dtype" << shapes[index].dtype;
    } else {
      out_ << "bytes" << tensor.bytes;
    }
    if (tensor.kind != TensorKind::transient) out_ << "kind" << std::string(spelling(tensor.kind));
    if (tensor.alignment > 1) out_ << "align" << tensor.alignment;
    if (tensor.offset) out_ << "offset" << *tensor.offset;
    if (tensor.view_of) {
      out_ << "view_of";
      write_name(graph_[*tensor.view_of].name);
    }
    if (tensor.view_offset > 0) out_ << "view_offset" << tensor.view_offset;
    if (!tensor.memories.empty()) {
      out_ << "memory" << YAML::BeginSeq;
      for (const std::string& memory : tensor.memories) write_name(memory);
      out_ << YAML::EndSeq;
    }
    out_ << YAML::EndMap;
  }

  void write_operator(const Operator& op) {
    out_ << YAML::Flow << YAML::BeginMap << "name";
    write_name(op.name);
    if (!op.type.empty()) {
      out_ << "type";
      write_name(op.type);
    }
    if (!op.module.empty()) {
      out_ << "module";
      write_name(op.module);
    }
    write_names("in", op.inputs);
    write_names("out", op.outputs);
    write_names("updates", op.updates);
    write_permissions(op);
    write_distances("slices", op.slices);
    write_distances("overlap", op.overlaps);
    write_names("after", op.after);
    if (op.workspace > 0) out_ << "workspace" << op.workspace;
    if (op.stream > 0) out_ << "stream" << op.stream;
    if (op.cost) out_ << "cost" << fmt::format("{}", *op.cost);
    if (!op.may_recompute) out_ << "recompute" << false;
    out_ << YAML::EndMap;
  }

  void write_permissions(const Operator& op) {
    std::map<TensorId, std::vector<TensorId>> inputs_by_output;
    for (const InPlace& pair : op.in_place) {
      if (!graph_[pair.output].view_of) inputs_by_output[pair.output].push_back(pair.input);
    }
    if (inputs_by_output.empty()) return;
    out_ << "inplace" << YAML::BeginMap;
    for (const auto& [output, inputs] : inputs_by_output) {
      write_name(graph_[output].name) << YAML::BeginSeq;
      for (const TensorId input : inputs) write_name(graph_[input].name);
      out_ << YAML::EndSeq;
    }
    out_ << YAML::EndMap;
  }

  /// Takes slices or overlaps, which both have two tensors and a number of bytes.
  template <class Permission>
  void write_distances(const char* key, const std::vector<Permission>& permissions) {
    std::map<TensorId, std::map<TensorId, Bytes>> by_first;
    for (const auto& [first, second, bytes] : permissions) by_first[first][second] = bytes;
    if (by_first.empty()) return;
    out_ << key << YAML::BeginMap;
    for (const auto& [first, others] : by_first) {
      write_name(graph_[first].name) << YAML::BeginMap;
      for (const auto& [second, bytes] : others) write_name(graph_[second].name) << bytes;
      out_ << YAML::EndMap;
    }
    out_ << YAML::EndMap;
  }

  const Graph& graph_;
  const std::filesystem::path& path_;
  YAML::Emitter out_;
};

std::string comment_on(const Graph& graph, OptionSpeller spell) {
  const detail::GraphData& data = detail::GraphData::of(graph);
  const PlanningDefaults& assumed = data.defaults;
  const std::string file = std::filesystem::path(graph.source()).filename().string();
  std::string comment = fmt::format(
      "Converted from {} with {}. Its sizes are fixed.\n"
      "To get that model's arena, plan it with {} {}.",
      printable(file.empty() ? graph.name() : file),
      spell(OptionId::aliasing, spelling(assumed.aliasing)),
      spell(OptionId::alignment, std::to_string(assumed.alignment)),
      spell(OptionId::input_policy, spelling(assumed.input_policy)));
  if (!data.origin.dynamic.empty()) {
    comment += "\nThese are left out, as their sizes depend on data:";
    for (const std::string& name : data.origin.dynamic) comment += "\n  " + printable(name);
  }
  if (!data.origin.bounded.empty()) {
    comment += "\nThese have their worst cases, as their sizes depend on data:";
    for (const std::string& name : data.origin.bounded) comment += "\n  " + printable(name);
  }
  return comment;
}

}  // namespace

std::string graph_yaml(const Graph& graph, const std::filesystem::path& path, OptionSpeller spell) {
  std::string text = GraphWriter(graph, path).write(comment_on(graph, spell));
  if (text.size() > max_yaml_bytes)
    fail_unreadable(path, human_bytes(max_yaml_bytes) + " for this format");
  check_yaml_limits(text, path.string());
  return text;
}

}  // namespace memplan
