#include "import/ranges/bind_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/messages.hpp"
#include "base/numbers.hpp"
#include "import/finish_loading.hpp"
#include "import/ranges/invalid_point.hpp"
#include "import/ranges/merge_parts.hpp"
#include "import/shape_overrides.hpp"
#include "symbolic/domain.hpp"

namespace memplan {
namespace {

Dims constants_of(const Binding& binding) {
  Dims constants = binding.options.dims;
  constants.insert(binding.planned_dims.begin(), binding.planned_dims.end());
  return constants;
}

void find_names_in_options(Binding& binding) {
  const LoadOptions& options = binding.options;
  std::erase_if(binding.planned_dims,
                [&](const auto& dim) { return options.domain.binds(dim.first); });
  binding.names_in_options = symbolic::check_domain(options.domain, constants_of(binding));

  const SymDims names = symbolic::names_bound_by(options.domain, constants_of(binding));
  for (const auto& [tensor, shape] : options.shapes) {
    for (const auto& [axis, text] : shape.named_extents) {
      const std::string option = shape_option(tensor, shape_text(shape));
      binding.names_in_options.merge(symbolic::checked_names(text, option, names));
    }
  }
}

/// Says whether the conditions let the point in.
bool bind_point(SymDims ranged, Binding& binding) {
  const LoadOptions& options = binding.options;
  ranged.merge(symbolic::as_symbolic(constants_of(binding)));
  std::optional<SymDims> all = symbolic::with_derived(std::move(ranged), options.domain);
  if (!all) return false;
  // Neither the plan's own, nor one that was dropped in an earlier region.
  std::erase_if(*all, [&](const auto& dim) {
    return !options.dims.contains(dim.first) && !options.domain.binds(dim.first);
  });
  binding.dims = *std::move(all);
  return true;
}

[[noreturn]] void fail_no_point(const std::string& source, const DimDomain& domain) {
  std::vector<std::string> conditions;
  conditions.reserve(domain.where.size());
  for (const std::string& each : domain.where) conditions.push_back(mention(OptionId::where, each));
  fail_at({source},
          fmt::format("no values of the dimensions meet {}; change that, or {}",
                      join(conditions, " with "), mention(OptionId::dims)),
          Code::not_covered);
}

/// What is written in the dimensions becomes numbers, so the plan needs no later format.
detail::GraphData read_at_point(const std::string& source, const GraphReader& read,
                                Binding& binding) {
  LoadOptions& options = binding.options;
  if (!bind_point({}, binding)) fail_no_point(source, options.domain);
  for (auto& [tensor, shape] : options.shapes) {
    if (shape.named_extents.empty()) continue;
    const shapes::Shape extents = given_extents(tensor, shape, binding.all_dims());
    std::ranges::transform(extents, shape.extents.begin(), &SymInt::as_index);
    shape.named_extents.clear();
  }
  return read(binding);
}

/// Every region has the same notes, or nearly, so each is told once at the end.
class NoteCollector {
 public:
  explicit NoteCollector(LoadOptions& options) : options_(options), given_(options) {
    options.on_note = nullptr;
    options.on_diagnostic = [this](const Diagnostic& note) {
      const auto [known, is_new] = indices_.try_emplace(note.message, notes_.size());
      if (is_new) notes_.push_back({note, point_});
      notes_[known->second].regions.insert(point_);
    };
  }
  NoteCollector(const NoteCollector&) = delete;
  NoteCollector& operator=(const NoteCollector&) = delete;
  ~NoteCollector() {
    options_.on_note = std::move(given_.on_note);
    options_.on_diagnostic = std::move(given_.on_diagnostic);
  }

  void enter(std::string point) { point_ = std::move(point); }

  void send(std::size_t region_count) const {
    for (const auto& [note, point, regions] : notes_) {
      const std::string remark = " (only in part of the ranges, such as " + point + ')';
      send_note(given_, regions.size() == region_count ? note : reworded(note, "", remark));
    }
  }

 private:
  struct Note {
    Diagnostic note;
    std::string first_point;
    std::set<std::string> regions = {};
  };

  LoadOptions& options_;
  LoadOptions given_;
  std::string point_;
  std::vector<Note> notes_;
  std::map<std::string, std::size_t> indices_;
};

detail::GraphData read_over_ranges(const std::string& source, const GraphReader& read,
                                   Binding& binding) {
  symbolic::Exploration exploration(binding.options.domain.ranges);
  NoteCollector notes(binding.options);
  Partition valid(exploration);
  std::vector<detail::GraphData> graphs;
  std::optional<InvalidPoint> invalid;
  const auto read_region = [&](const SymDims& ranged) {
    const std::string point = point_text(ranged);
    notes.enter(point);
    try {
      if (!bind_point(ranged, binding)) return;
      graphs.push_back(read(binding));
      check_rules(graphs.back());
      valid.add(exploration.region(), point);
    } catch (const Error& error) {
      // The other regions are read all the same, to find a condition that spares them.
      if (!invalid) invalid.emplace(error, exploration.region(), point);
    }
  };

  try {
    exploration.for_each_region(read_region);
    if (invalid) throw explain(*invalid, valid);
    if (graphs.empty()) fail_no_point(source, binding.options.domain);
    notes.send(graphs.size());
    return merge_parts(graphs, valid);
  } catch (const symbolic::Unprovable& limit) {
    if (invalid) throw explain(*invalid, Partition(exploration));
    fail_at({source},
            fmt::format("the sizes cannot be proved over these ranges: {}; narrow them, or give {} "
                        "numbers",
                        printable(limit.why), mention(OptionId::dims)),
            Code::unproved_range);
  }
}

}  // namespace

Graph bind_graph(const std::string& source, const GraphReader& read, Binding& binding) {
  const DimDomain& domain = binding.options.domain;
  find_names_in_options(binding);
  detail::GraphData graph = domain.ranges.empty() ? read_at_point(source, read, binding)
                                                  : read_over_ranges(source, read, binding);
  // A reader records only the dimensions that its file has.
  for (const auto& [name, value] : binding.all_dims()) {
    if (binding.names_in_options.contains(name)) graph.dims.emplace(name, value.hint());
  }
  binding.dims.clear();
  if (!domain.ranges.empty()) {
    graph.domain = domain;
    std::erase_if(graph.dims, [&](const auto& dim) { return domain.binds(dim.first); });
  }
  return finish_loading(std::move(graph), binding);
}

}  // namespace memplan
