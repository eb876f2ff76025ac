#include "verify/home_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "model/addresses.hpp"

namespace memplan {
namespace {

/// A tied tensor's name, and that of its home.
using Tenant = std::pair<std::string_view, std::string_view>;

struct HomePlace {
  Bytes begin = 0;
  Bytes end = 0;
};

class HomeChecker {
 public:
  HomeChecker(std::span<const Graph> graphs, const Plan& plan, Findings& findings)
      : graphs_(graphs), plan_(plan), findings_(findings) {
    for (const Graph& graph : graphs) {
      for (const Tie& tie : graph.ties()) names_.insert(tie.input);
    }
  }

  void check() {
    for (std::size_t i = 0; i < graphs_.size(); ++i) {
      const std::set<Tenant> tenants = tenants_of(graphs_[i]);
      for (const Tenant& tenant : tenants) settle(tenant, i);
      check_list(tenants, i);
    }
    for (std::size_t i = 0; i < graphs_.size() && !places_.empty(); ++i) check_spared(i);
  }

 private:
  [[nodiscard]] std::set<Tenant> tenants_of(const Graph& graph) const {
    std::set<Tenant> tenants;
    for (const TensorId id : graph.inputs()) {
      if (names_.contains(graph[id].name)) tenants.emplace(graph[id].name, graph[id].name);
    }
    for (const Tie& tie : graph.ties()) tenants.emplace(graph[tie.output].name, tie.input);
    return tenants;
  }

  void report(Code code, std::size_t graph, std::vector<std::string> tensors,
              const std::string& problem) {
    const std::string label =
        fmt::format("graph {} ({}): ", graph, quote(plan_.graphs()[graph].name));
    findings_.add(code, std::move(tensors), (graphs_.size() > 1 ? label : "") + problem);
  }

  void settle(const Tenant& tenant, std::size_t graph) {
    const auto& [name, home] = tenant;
    const std::optional<PlacementId> id = plan_.find(name, graph);
    if (!id) {
      report(Code::missing_tensor, graph, {std::string(name)},
             quote(name) + " is tied, but is not in the arena");
      return;
    }
    const Placement& tensor = plan_[*id];
    HomePlace& place = places_.try_emplace(home, tensor.offset, tensor.offset).first->second;
    place.end = std::max(place.end, place.begin + tensor.bytes);
    if (tensor.offset == place.begin) return;
    report(Code::wrong_offset, graph, {tensor.name},
           fmt::format("{} lies at {}, but the home of its tie, {}, is at {}", quote(name),
                       address_text(plan_, tensor.offset), quote(home),
                       address_text(plan_, place.begin)));
  }

  /// An executor that has only the plan learns from this what stays put.
  void check_list(const std::set<Tenant>& tenants, std::size_t graph) {
    const PlannedGraph& planned = plan_.graphs()[graph];
    if (planned.tied.empty() && planned.steps.empty()) return;
    std::set<Tenant> listed;
    for (const auto& [index, home] : planned.tied) {
      const std::string& name = planned.tensors[index].name;
      const bool is_final = plan_.find(name, graph) == plan_.id_at_index(index, graph);
      listed.emplace(is_final ? std::string_view(name) : "", home);
    }
    if (listed == tenants && listed.size() == planned.tied.size()) return;
    report(Code::false_claim, graph, {}, "the plan's list of tied tensors does not match the ties");
  }

  /// A plan without steps need not say which tensors lie on their bases.
  [[nodiscard]] std::set<std::string_view> find_unclaimed_views(std::size_t index) const {
    std::set<std::string_view> views;
    if (!plan_.graphs()[index].steps.empty()) return views;
    for (const Tensor& tensor : graphs_[index].tensors()) {
      if (!tensor.view_of) continue;
      const auto own = plan_.find(tensor.name, index);
      const auto base = plan_.find(graphs_[index][*tensor.view_of].name, index);
      if (own && base && plan_[*own].offset == plan_[*base].offset + tensor.view_offset) {
        views.insert(tensor.name);
      }
    }
    return views;
  }

  void check_spared(std::size_t index) {
    const std::set<std::string_view> unclaimed_views = find_unclaimed_views(index);
    const std::set<Tenant> tenants = tenants_of(graphs_[index]);
    for (const Placement& tensor : plan_.graphs()[index].tensors) {
      // These lie in another tensor, which is judged here. The plan's claims have been checked.
      if (tensor.alias == AliasKind::view || tensor.role == Role::inner) continue;
      if (unclaimed_views.contains(tensor.name)) continue;
      for (const auto& [home, place] : places_) {
        const Bytes end = tensor.offset + tensor.bytes;
        if (std::max(tensor.offset, place.begin) >= std::min(end, place.end)) continue;
        if (tenants.contains({tensor.name, home})) continue;
        report(Code::overlap, index, {tensor.name, std::string(home)},
               fmt::format("{} lies in the home of {}, which is kept for its tie alone",
                           quote(tensor.name), quote(home)));
      }
    }
  }

  std::span<const Graph> graphs_;
  const Plan& plan_;
  Findings& findings_;
  std::set<std::string_view> names_;
  std::map<std::string_view, HomePlace> places_;
};

}  // namespace

void check_homes(std::span<const Graph> graphs, const Plan& plan, Findings& findings) {
  HomeChecker(graphs, plan, findings).check();
}

}  // namespace memplan
