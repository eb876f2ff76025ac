#include "import/load_input.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "import/readers.hpp"
#include "model/plan_data.hpp"
#include "model/title.hpp"

namespace memplan {
namespace {

constexpr std::string_view every_signature = "all";

/// Whatever the options bind or require themselves wins over the plan's word.
void add_planned_domain(const DimDomain& planned, LoadOptions& options) {
  DimDomain& domain = options.domain;
  const auto is_open = [&](const auto& dim) {
    return !options.dims.contains(dim.first) && !domain.binds(dim.first);
  };
  std::ranges::copy_if(planned.ranges, std::inserter(domain.ranges, domain.ranges.end()), is_open);
  std::ranges::copy_if(planned.derived, std::inserter(domain.derived, domain.derived.end()),
                       is_open);
  if (domain.where.empty()) domain.where = planned.where;
}

/// Binds the parts of one plan: its files or, with the signature "all", each signature of each.
class PartLoader {
 public:
  explicit PartLoader(InputFiles files) : given_(std::move(files)), parsed_(given_.files.size()) {
    if (given_.files.empty()) throw Error("there is no file to read; give at least one");
    if (given_.buckets.empty()) throw Error("there is no bucket; give at least one, even if empty");
    for (std::size_t file = 0; file < given_.files.size(); ++file) {
      for (const std::string& signature : signatures_of(file)) parts_.push_back({file, signature});
    }
    const auto has_signature = [](const Part& part) { return !part.signature.empty(); };
    if (takes_all() && std::ranges::none_of(parts_, has_signature)) {
      const std::string all = mention(OptionId::signature, every_signature);
      send_note(given_.options, diagnose({}, all + " has no effect, as no input has signatures",
                                         Code::unused_option));
    }
  }

  [[nodiscard]] std::size_t part_count() const { return parts_.size(); }

  /// Its file's path, and its signature if the file has several parts.
  [[nodiscard]] std::string label(std::size_t part) const {
    const auto& [file, signature] = parts_[part];
    const bool is_one_of_several = takes_all() && !signature.empty();
    return given_.files[file].path.string() + (is_one_of_several ? ":" + signature : "");
  }

  /// For a caller that goes through the parts several times.
  void start_again(const LoadOptions& options) {
    keeps_files_ = true;
    given_.options = options;
    refusals_.clear();
  }

  /// The parts come in their order, so only one file need be in memory.
  [[nodiscard]] Model::Contents load(std::size_t part, const Bucket& bucket,
                                     const PlannedGraph* planned = nullptr) {
    const std::size_t file = parts_[part].file;
    if (file > 0 && !keeps_files_) parsed_[file - 1].reset();
    Binding binding{options_at(bucket, given_.options), planned != nullptr ? planned->dims : Dims(),
                    [this, part](const UnusedOption& unused) { count_refusal(part, unused); }};
    if (planned != nullptr) add_planned_domain(planned->domain, binding.options);
    binding.options.signature = parts_[part].signature;
    return parsed(file).bind(std::move(binding));
  }

 private:
  struct Part {
    std::size_t file = 0;
    std::string signature;
  };

  [[nodiscard]] bool takes_all() const { return given_.options.signature == every_signature; }

  const detail::ParsedModel& parsed(std::size_t file) {
    std::optional<detail::ParsedModel>& model = parsed_[file];
    return model ? *model : model.emplace(parse_file(given_.files[file]));
  }

  std::vector<std::string> signatures_of(std::size_t file) {
    if (!takes_all()) return {given_.options.signature};
    if (input_format(given_.files[file].path) != FileFormat::tflite) return {""};
    const auto& signatures = parsed(file).signatures;
    return signatures && !signatures->empty() ? *signatures : std::vector<std::string>{""};
  }

  /// An option is a fault only once the last part too has no use for it.
  void count_refusal(std::size_t part, const UnusedOption& unused) {
    std::map<std::size_t, Diagnostic>& refusals = refusals_[{unused.option, unused.name}];
    refusals[part] = unused.why;
    if (refusals.size() < parts_.size()) return;
    Diagnostic all = refusals.extract(refusals.begin()).mapped();
    for (const auto& [index, why] : refusals)
      all = reworded(all, "", '\n' + message_of(why, mention));
    throw Error(std::move(all));
  }

  InputFiles given_;
  std::vector<std::optional<detail::ParsedModel>> parsed_;
  std::vector<Part> parts_;
  bool keeps_files_ = false;
  /// For each option, what each part that has no use for it said.
  std::map<std::pair<OptionId, std::string>, std::map<std::size_t, Diagnostic>> refusals_;
};

std::variant<Input, Plan> as_input_or_plan(const Model::Contents& contents) {
  if (const auto* graph = std::get_if<Graph>(&contents)) return Input(std::vector{*graph});
  if (const auto* problem = std::get_if<Problem>(&contents)) return Input(*problem);
  return std::get<Plan>(contents);
}

Input require_input(std::variant<Input, Plan> loaded, std::string_view source,
                    std::string_view remedy = "give its graph, or run or verify it") {
  if (auto* input = std::get_if<Input>(&loaded)) return std::move(*input);
  fail_at({source}, "this is a plan already; " + std::string(remedy));
}

/// `planned` holds the graphs of a plan that is being verified.
std::variant<Input, Plan> load_all(PartLoader& loader, std::span<const Bucket> buckets,
                                   std::span<const PlannedGraph> planned = {}) {
  std::vector<Graph> graphs;
  for (std::size_t part = 0; part < loader.part_count(); ++part) {
    for (Bucket bucket : buckets) {
      const PlannedGraph* own = graphs.size() < planned.size() ? &planned[graphs.size()] : nullptr;
      if (own != nullptr) bucket.shapes.merge(TensorShapes(own->shapes));
      const Model::Contents contents = loader.load(part, bucket, own);
      if (const auto* graph = std::get_if<Graph>(&contents)) {
        graphs.push_back(*graph);
      } else if (loader.part_count() > 1) {
        fail_at({loader.label(part)},
                "only graphs and models can share an arena; give this file alone or, if it is to "
                "be written, after " +
                    mention(OptionId::output));
      } else {
        return as_input_or_plan(contents);
      }
    }
  }
  return Input(std::move(graphs));
}

/// The option that gives the plan's graphs.
std::string signature_of(const Plan& plan) {
  std::set<std::string_view> names;
  for (const PlannedGraph& graph : plan.graphs()) {
    if (!graph.signature.empty()) names.insert(graph.signature);
  }
  if (names.empty()) return {};
  return std::string(names.size() == 1 ? *names.begin() : every_signature);
}

}  // namespace

LoadOptions options_at(const Bucket& bucket, LoadOptions options) {
  const auto is_replaced = [&](const auto& dim) {
    return bucket.dims.contains(dim.first) || bucket.domain.binds(dim.first);
  };
  const auto replace = [&](auto& dims, const auto& own) {
    std::erase_if(dims, is_replaced);
    dims.insert(own.begin(), own.end());
  };
  replace(options.dims, bucket.dims);
  replace(options.domain.ranges, bucket.domain.ranges);
  replace(options.domain.derived, bucket.domain.derived);
  std::ranges::copy(bucket.domain.where, std::back_inserter(options.domain.where));
  for (const auto& [name, shape] : bucket.shapes) options.shapes[name] = shape;
  return options;
}

std::variant<Input, Plan> load_input_or_plan(const InputFiles& files) {
  PartLoader loader(files);
  return load_all(loader, files.buckets);
}

Input load_input(const InputFiles& files) {
  const std::variant<Input, Plan> loaded = load_input_or_plan(files);
  return require_input(loaded, files.files.front().path.string());
}

std::vector<SeparateInput> separate_inputs(const InputFiles& files) {
  const auto loader = std::make_shared<PartLoader>(files);
  std::vector<SeparateInput> inputs;
  for (std::size_t part = 0; part < loader->part_count(); ++part) {
    for (const Bucket& bucket : files.buckets) {
      std::string label = loader->label(part);
      if (files.buckets.size() > 1) {
        label = title_of(
            {.name = label, .dims = bucket.dims, .shapes = bucket.shapes, .domain = bucket.domain});
      }
      const auto load = [loader, part, bucket, label] {
        return require_input(as_input_or_plan(loader->load(part, bucket)), label);
      };
      inputs.push_back({label, load});
    }
  }
  return inputs;
}

InputReader input_reader(const InputFiles& files) {
  const auto loader = std::make_shared<PartLoader>(files);
  return [loader](const InputFiles& changed) {
    loader->start_again(changed.options);
    return require_input(load_all(*loader, changed.buckets), loader->label(0));
  };
}

Input load_as_planned(InputFiles files, const Plan& plan) {
  const LoadRecord& recorded = detail::PlanData::of(plan).loaded_with;
  LoadOptions& options = files.options;
  // What the caller gives must win over the shapes of the plan's own buckets.
  for (Bucket& bucket : files.buckets) bucket.shapes.merge(TensorShapes(options.shapes));
  options.shapes = recorded.shapes;
  if (options.external.empty()) options.external = recorded.external;
  if (options.ties.empty()) options.ties = recorded.ties;
  if (options.dynamic == DynamicPolicy::list) options.dynamic = recorded.dynamic;
  if (!options.in_place_ops) options.in_place_ops = recorded.in_place_ops;
  options.slices = options.slices || recorded.slices;
  options.gaps = options.gaps || recorded.gaps;
  if (options.overlap_ops.empty()) {
    options.overlap_ops = recorded.overlap_ops;
    options.overlap_by = recorded.overlap_by;
  }
  if (options.signature.empty()) options.signature = signature_of(plan);

  PartLoader loader(files);
  if (files.buckets.size() == 1) {
    const std::size_t count = plan.graphs().size() / loader.part_count();
    files.buckets.resize(std::max<std::size_t>(count, 1), Bucket(files.buckets.front()));
  }
  return require_input(load_all(loader, files.buckets, plan.graphs()),
                       files.files.front().path.string(), "give the input first, then the plan");
}

}  // namespace memplan
