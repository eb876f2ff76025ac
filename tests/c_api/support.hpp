#pragma once

#include <doctest/doctest.h>
#include <memplan/memplan.h>

#include <memory>
#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace memplan::testing {

struct Destroy {
  void operator()(memplan_error* error) const { memplan_error_destroy(error); }
  void operator()(memplan_graph* graph) const { memplan_graph_destroy(graph); }
  void operator()(memplan_problem* problem) const { memplan_problem_destroy(problem); }
  void operator()(memplan_plan* plan) const { memplan_plan_destroy(plan); }
  void operator()(memplan_arena* arena) const { memplan_arena_destroy(arena); }
  void operator()(memplan_advice* advice) const { memplan_advice_destroy(advice); }
  void operator()(memplan_bytes* bytes) const { memplan_bytes_destroy(bytes); }
  void operator()(memplan_comparison* comparison) const { memplan_comparison_destroy(comparison); }
  void operator()(memplan_micro_model* model) const { memplan_micro_model_destroy(model); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Destroy>;

/// Calls a function with an error added to its arguments, and returns the error's message.
template <class Function, class... Arguments>
std::string expect(memplan_status expected, Function function, Arguments... arguments) {
  memplan_error* error = nullptr;
  const memplan_status status = function(arguments..., &error);
  const Owned<memplan_error> owned(error);
  std::string message = memplan_error_message(error);
  REQUIRE_MESSAGE(status == expected, message);
  CHECK((error == nullptr) == (status == MEMPLAN_OK));
  return message;
}

template <class Handle, class Function, class... Arguments>
Owned<Handle> make(Function function, Arguments... arguments) {
  Handle* handle = nullptr;
  expect(MEMPLAN_OK, function, arguments..., &handle);
  return Owned<Handle>(handle);
}

template <class Info, class Function, class... Arguments>
Info get(Function function, Arguments... arguments) {
  Info info{sizeof(Info)};
  expect(MEMPLAN_OK, function, arguments..., &info);
  return info;
}

template <class Function, class... Arguments>
std::string bytes_from(Function function, Arguments... arguments) {
  const Owned<memplan_bytes> bytes = make<memplan_bytes>(function, arguments...);
  return {memplan_bytes_data(bytes.get()), memplan_bytes_size(bytes.get())};
}

inline constexpr const char* chain_yaml = R"(
dims: {n: 100}
inputs: [x]
outputs: [y]
tensors: {x: {shape: [n], dtype: u8}, h: 1000, y: 200}
ops:
  - {name: up, in: [x], out: [h]}
  - {name: down, type: Relu, in: [h], out: [y], inplace: {y: h}}
)";

inline Owned<memplan_graph> load_yaml(const char* yaml,
                                      const memplan_load_options* options = nullptr) {
  const Scratch scratch;
  return make<memplan_graph>(memplan_graph_load, scratch.write("g.yaml", yaml).c_str(), options);
}

inline Owned<memplan_plan> plan_graphs(const std::vector<memplan_graph*>& graphs,
                                       const memplan_plan_options* options = nullptr) {
  memplan_plan* plan = nullptr;
  expect(MEMPLAN_OK, memplan_plan_graphs, graphs.data(), graphs.size(), options, &plan, nullptr);
  return Owned<memplan_plan>(plan);
}

inline Owned<memplan_plan> plan_chain(const memplan_plan_options* options = nullptr) {
  return plan_graphs({load_yaml(chain_yaml).get()}, options);
}

inline Owned<memplan_problem> make_problem(const memplan_buffer* buffers, std::uint64_t count) {
  const memplan_problem_parts parts{
      .struct_size = sizeof parts, .buffers = buffers, .buffer_count = count};
  return make<memplan_problem>(memplan_problem_create, &parts);
}

inline Owned<memplan_plan> pack_problem(const memplan_problem* problem,
                                        const memplan_plan_options* options = nullptr) {
  memplan_plan* plan = nullptr;
  expect(MEMPLAN_OK, memplan_pack_problem, problem, options, &plan, nullptr);
  return Owned<memplan_plan>(plan);
}

inline memplan_plan_info info_of(const Owned<memplan_plan>& plan) {
  return get<memplan_plan_info>(memplan_plan_get_info, plan.get());
}

inline memplan_placement_id id_of(const Owned<memplan_plan>& plan, const char* name,
                                  std::uint32_t graph = 0) {
  memplan_placement_id id = 0;
  expect(MEMPLAN_OK, memplan_plan_find, plan.get(), graph, name, &id);
  return id;
}

inline memplan_placement_info placed(const Owned<memplan_plan>& plan, const char* name,
                                     std::uint32_t graph = 0) {
  return get<memplan_placement_info>(memplan_plan_get_placement, plan.get(),
                                     id_of(plan, name, graph));
}

}  // namespace memplan::testing
