#include "import/binding.hpp"

#include <utility>

#include "symbolic/domain.hpp"

namespace memplan {

SymDims Binding::all_dims() const {
  SymDims all = dims;
  all.insert(planned_dims.begin(), planned_dims.end());
  return all;
}

std::string Binding::mention_of_dim(const std::string& name) const {
  const DimDomain& domain = options.domain;
  std::string value = std::to_string(dims.at(name).hint());
  if (domain.ranges.contains(name)) value = symbolic::text_of(domain.ranges.at(name));
  if (domain.derived.contains(name)) value = domain.derived.at(name);
  return mention(OptionId::dims, name + '=' + value);
}

void Binding::drop(OptionId option, std::string name, Place place, std::string_view why) {
  const UnusedOption unused{option, std::move(name), diagnose(place, why, Code::unused_option)};
  if (!on_unused) throw Error(unused.why);
  on_unused(unused);

  if (option == OptionId::dims) {
    dims.erase(unused.name);
    options.dims.erase(unused.name);
    options.domain.ranges.erase(unused.name);
    options.domain.derived.erase(unused.name);
  }
  if (option == OptionId::shapes) options.shapes.erase(unused.name);
  if (option == OptionId::external) std::erase(options.external, unused.name);
  if (option == OptionId::ties) std::erase(options.ties, unused.name);
  if (option == OptionId::signature) options.signature.clear();
  if (option == OptionId::slices) options.slices = false;
  if (option == OptionId::overlap_ops) options.overlap_ops.clear();
}

}  // namespace memplan
