// Builds a graph in memory, plans it, and finds a tensor in the arena.

#include <iostream>
#include <memplan/arena.hpp>
#include <memplan/planner.hpp>

namespace {

memplan::Graph build_layer() {
  const memplan::Bytes bytes = memplan::tensor_bytes({8, 1024}, "f16");
  memplan::GraphBuilder builder("layer");
  const auto x = builder.add_tensor({.name = "x", .bytes = bytes});
  const auto h = builder.add_tensor({.name = "h", .bytes = bytes});
  const auto y = builder.add_tensor({.name = "y", .bytes = bytes});
  builder.add_operator({.name = "linear", .inputs = {x}, .outputs = {h}});
  builder.add_operator({.name = "relu", .inputs = {h}, .outputs = {y}, .in_place = {{y, h}}});
  builder.add_input(x);
  builder.add_output(y);
  return builder.build();
}

}  // namespace

int main() try {
  const memplan::Outcome outcome = memplan::plan(build_layer(), {.capacity = 32 * 1024});
  if (!outcome.plan) {
    std::cerr << "it needs at least " << outcome.lower_bound << " bytes\n";
    return 1;
  }

  // Look each name up once. From then on a pointer is one addition.
  const memplan::Arena arena(*outcome.plan, memplan::Device::host());
  const memplan::PlacementId y = outcome.plan->id_of("y");
  std::cout << "y is at " << arena.pointer(y) << " in an arena of " << arena.size() << " bytes\n";
  return 0;
} catch (const memplan::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
