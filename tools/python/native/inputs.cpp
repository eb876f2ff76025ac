#include "bindings.hpp"
#include "columns.hpp"
#include "common/flags.hpp"
#include "memplan/convert.hpp"
#include "memplan/model.hpp"
#include "memplan/text.hpp"

namespace memplan::python {
namespace {

/// As deep as a graph file may nest, so only a value that holds itself gets there.
constexpr int deepest_value = 64;

/// Spells Python's values as a graph file would, so that one reader serves both.
void append_json(nb::handle value, std::string& json, int depth) {
  if (depth > deepest_value) {
    throw Error("values are nested more than " + std::to_string(deepest_value) +
                " deep; see the graph format");
  }
  const char* separator = "";
  if (value.is_none()) {
    json += "null";
  } else if (nb::hasattr(value, "items")) {
    json += '{';
    for (const nb::handle item : value.attr("items")()) {
      json += std::exchange(separator, ",");
      append_json(nb::str(item[0]), json, depth + 1);
      json += ':';
      append_json(item[1], json, depth + 1);
    }
    json += '}';
  } else if (!nb::isinstance<nb::str>(value) && nb::isinstance<nb::iterable>(value)) {
    json += '[';
    for (const nb::handle item : value) {
      json += std::exchange(separator, ",");
      append_json(item, json, depth + 1);
    }
    json += ']';
  } else {
    json += json_string(view_of(nb::bytes(nb::str(value).attr("encode")())));
  }
}

Graph describe_graph(nb::handle description) {
  std::string json;
  append_json(description, json, 0);
  const Unlocked unlocked;
  return parse_graph(std::move(json));
}

std::vector<std::string_view> names_of(const Graph& graph, std::span<const TensorId> ids) {
  std::vector<std::string_view> names;
  for (const TensorId id : ids) names.emplace_back(graph[id].name);
  return names;
}

/// The columns are equally long, and those that hold bytes are not negative.
Problem make_problem(const Column& lower, const Column& upper, const Column& size,
                     const std::optional<Column>& alignment, const std::optional<Column>& pins,
                     std::vector<std::string> names, std::string name) {
  const Unlocked unlocked;
  std::vector<Buffer> buffers(size.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    Buffer& buffer = buffers[i];
    buffer.lower = lower(i);
    buffer.upper = upper(i);
    buffer.bytes = static_cast<Bytes>(size(i));
    if (!names.empty()) buffer.name = std::move(names[i]);
    if (alignment) buffer.alignment = static_cast<Bytes>((*alignment)(i));
    if (pins && (*pins)(i) >= 0) buffer.offset = static_cast<Bytes>((*pins)(i));
  }
  return Problem(std::move(buffers), std::move(name));
}

Problem with_gaps(const Problem& problem,
                  const std::vector<std::tuple<std::uint32_t, Time, Time, Bytes, Bytes>>& rows) {
  std::vector<Gap> gaps;
  gaps.reserve(rows.size());
  for (const auto& [buffer, lower, upper, begin, end] : rows)
    gaps.push_back({buffer, lower, upper, begin, end});
  return problem.with_gaps(std::move(gaps));
}

Problem with_anchors(const Problem& problem,
                     const std::vector<std::tuple<std::uint32_t, std::uint32_t, Bytes>>& rows) {
  std::vector<Anchor> anchors;
  anchors.reserve(rows.size());
  for (const auto& [buffer, base, distance] : rows) anchors.push_back({buffer, base, distance});
  return problem.with_anchors(std::move(anchors));
}

/// The column holds both indices of each pair in turn.
Problem with_conflicts(const Problem& problem, const Column& pairs) {
  std::vector<Conflict> conflicts;
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    conflicts.push_back(
        {static_cast<std::uint32_t>(pairs(i)), static_cast<std::uint32_t>(pairs(i + 1))});
  }
  return problem.with_conflicts(std::move(conflicts));
}

Problem with_traffic(const Problem& problem, const Column& traffic) {
  return problem.with_traffic({traffic.data(), traffic.data() + traffic.size()});
}

/// Of tensors or of buffers.
template <class Item>
std::vector<std::string_view> all_names(std::span<const Item> items) {
  std::vector<std::string_view> names;
  for (const Item& item : items) names.emplace_back(item.name);
  return names;
}

nb::dict ends_by_name(const DimDomain& domain) {
  nb::dict ends;
  for (const auto& [name, range] : domain.ranges) {
    ends[nb::cast(name)] = nb::make_tuple(range.least, range.most);
  }
  return ends;
}

void bind_files(nb::module_& module) {
  nb::class_<InputFile>(module, "InputFile")
      .def(nb::init<const std::filesystem::path&>())
      .def_static("in_memory", [](const std::filesystem::path& name, const nb::bytes& contents) {
        return InputFile::in_memory(name, std::string(view_of(contents)));
      });

  nb::class_<LoadOptions>(module, "LoadOptions")
      .def(nb::init<>())
      .def_rw("signature", &LoadOptions::signature)
      .def_rw("external", &LoadOptions::external)
      .def_rw("ties", &LoadOptions::ties)
      .def_rw("in_place_ops", &LoadOptions::in_place_ops)
      .def_rw("overlap_ops", &LoadOptions::overlap_ops)
      .def("set", [](LoadOptions& options, std::string_view name,
                     std::string_view text) { set_option(options, option_named(name), text); })
      .def_rw("trace_device", &LoadOptions::trace_device);

  nb::class_<InputFiles>(module, "InputFiles")
      .def(nb::init<std::vector<InputFile>>())
      .def_rw("options", &InputFiles::options)
      .def("zip_dim",
           [](InputFiles& files, const std::string& name, const std::vector<std::string>& texts) {
             zip_dim_texts(name, texts, files.buckets);
           })
      .def("zip_shape", [](InputFiles& files, const std::string& tensor, std::string_view shapes) {
        zip_shape(tensor, parse_shapes(shapes), files.buckets);
      });

  module.def("load_input", load_input, WithoutGil());
  module.def("write_file", [](const std::filesystem::path& path, const nb::bytes& bytes) {
    const Unlocked unlocked;
    write_file(path, view_of(bytes));
  });
}

}  // namespace

void bind_inputs(nb::module_& module) {
  nb::class_<DimDomain>(module, "DimDomain")
      .def("ranges", ends_by_name)
      .def_ro("derived", &DimDomain::derived)
      .def_ro("where", &DimDomain::where);

  nb::class_<Graph>(module, "Graph")
      .def_prop_ro("name", &Graph::name)
      .def_prop_ro("source", [](const Graph& of) { return std::filesystem::path(of.source()); })
      .def_prop_ro("dims", &Graph::dims)
      .def_prop_ro("domain", &Graph::domain)
      .def_prop_ro("inputs", [](const Graph& graph) { return names_of(graph, graph.inputs()); })
      .def_prop_ro("outputs", [](const Graph& graph) { return names_of(graph, graph.outputs()); })
      .def("tensor_names", [](const Graph& graph) { return all_names(graph.tensors()); })
      .def("lifetimes", lifetimes_of, WithoutGil())
      .def(
          "export",
          [](const Graph& graph, const std::filesystem::path& name, const PlanOptions& options) {
            return export_graph(graph, name, options, flag_spelling);
          },
          WithoutGil())
      .def("serialize", [](const Graph& graph) {
        return unlocked_bytes([&] { return serialize_graph(graph); });
      });

  nb::class_<Problem>(module, "Problem")
      .def_prop_ro("name", &Problem::name)
      .def_prop_ro("source", [](const Problem& of) { return std::filesystem::path(of.source()); })
      .def("count", [](const Problem& of) { return of.buffers().size(); })
      .def("names", [](const Problem& of) { return all_names(of.buffers()); })
      .def("lower", [](const Problem& of) { return column_of(of.buffers(), &Buffer::lower); })
      .def("upper", [](const Problem& of) { return column_of(of.buffers(), &Buffer::upper); })
      .def("size", [](const Problem& of) { return column_of(of.buffers(), &Buffer::bytes); })
      .def("with_gaps", with_gaps)
      .def("with_anchors", with_anchors)
      .def("with_conflicts", with_conflicts)
      .def("with_traffic", with_traffic)
      .def("with_memories", &Problem::with_memories);

  bind_files(module);
  module.def("describe_graph", describe_graph);
  module.def("make_problem", make_problem);
  module.def("deserialize_graph", [](const nb::bytes& bytes) {
    const Unlocked unlocked;
    return deserialize_graph(view_of(bytes));
  });
  module.def("parse_count", parse_count);
}

}  // namespace memplan::python
