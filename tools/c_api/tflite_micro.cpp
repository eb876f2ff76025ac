#include "memplan/tflite_micro.hpp"
#include "c_api/arguments.hpp"
#include "c_api/errors.hpp"
#include "c_api/handles.hpp"
#include "c_api/options.hpp"
#include "memplan/verify_files.hpp"

using namespace memplan;
using namespace memplan::c_api;

struct memplan_micro_model {
  MicroModel value;
};

memplan_status memplan_micro_model_parse(const char* name, const void* data, uint64_t size,
                                         const memplan_load_options* loading,
                                         const memplan_plan_options* planning,
                                         memplan_micro_model** model, memplan_error** error) {
  return guarded(error, [&] {
    memplan_micro_model*& result = cleared(model, "model");
    result = new memplan_micro_model{MicroModel(
        file_in_memory(name, data, size), load_options_of(loading), plan_options_of(planning))};
  });
}

void memplan_micro_model_destroy(memplan_micro_model* model) { delete model; }

memplan_status memplan_micro_model_graph(const memplan_micro_model* model, memplan_graph** graph,
                                         memplan_error** error) {
  return guarded(error, [&] {
    memplan_graph*& result = cleared(graph, "graph");
    result = new memplan_graph{required(model, "model").value.graph()};
  });
}

memplan_status memplan_micro_model_bytes_without_plan(const memplan_micro_model* model,
                                                      uint64_t* bytes, memplan_error** error) {
  return guarded(error, [&] {
    required(bytes, "bytes") = required(model, "model").value.bytes_without_plan();
  });
}

memplan_status memplan_micro_model_with_plan(const memplan_micro_model* model,
                                             const memplan_plan* plan, memplan_bytes** bytes,
                                             memplan_error** error) {
  return guarded(error, [&] {
    memplan_bytes*& result = cleared(bytes, "bytes");
    result =
        new memplan_bytes{required(model, "model").value.with_plan(required(plan, "plan").value)};
  });
}

memplan_status memplan_verify_embedded(const char* name, const void* data, uint64_t size,
                                       const memplan_load_options* loading,
                                       const memplan_verify_options* options,
                                       memplan_error** error) {
  return guarded(error, [&] {
    const InputFiles model{.files = {file_in_memory(name, data, size)},
                           .options = load_options_of(loading)};
    refuse_violations(verify_files(model, EmbeddedPlan(), verify_options_of(options)).violations);
  });
}
