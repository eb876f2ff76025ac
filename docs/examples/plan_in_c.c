/* Builds a graph in memory, plans it, and prints each tensor's offset. */

#include <inttypes.h>
#include <memplan/memplan.h>
#include <stdio.h>
#include <stdlib.h>

static memplan_error* error;

static void check(memplan_status status) {
  if (status == MEMPLAN_OK) return;
  fprintf(stderr, "%s\n", memplan_error_message(error));
  memplan_error_destroy(error);
  exit(EXIT_FAILURE);
}

static memplan_graph* build_layer(void) {
  const uint32_t x = 0, h = 1, y = 2;
  const memplan_tensor tensors[] = {
      {.struct_size = sizeof(memplan_tensor), .name = "x", .bytes = 16384},
      {.struct_size = sizeof(memplan_tensor), .name = "h", .bytes = 16384},
      {.struct_size = sizeof(memplan_tensor), .name = "y", .bytes = 16384},
  };
  const memplan_in_place y_over_h = {.output = y, .input = h};
  const memplan_operator operators[] = {
      {.struct_size = sizeof(memplan_operator),
       .name = "linear",
       .inputs = &x,
       .input_count = 1,
       .outputs = &h,
       .output_count = 1},
      {.struct_size = sizeof(memplan_operator),
       .name = "relu",
       .inputs = &h,
       .input_count = 1,
       .outputs = &y,
       .output_count = 1,
       .in_place = &y_over_h,
       .in_place_count = 1},
  };
  const memplan_graph_parts parts = {
      .struct_size = sizeof parts,
      .tensors = tensors,
      .tensor_count = 3,
      .operators = operators,
      .operator_count = 2,
      .inputs = &x,
      .input_count = 1,
      .outputs = &y,
      .output_count = 1,
  };
  memplan_graph* graph;
  check(memplan_graph_create(&parts, &graph, &error));
  return graph;
}

int main(void) {
  memplan_graph* graph = build_layer();
  const memplan_plan_options options = {
      .struct_size = sizeof options, .capacity = 32768, .has_capacity = 1};
  memplan_outcome outcome = {.struct_size = sizeof outcome};
  memplan_plan* plan;
  check(memplan_plan_graphs(&graph, 1, &options, &plan, &outcome, &error));
  memplan_graph_destroy(graph);
  if (plan == NULL) {
    fprintf(stderr, "it needs at least %" PRIu64 " bytes\n", outcome.lower_bound);
    return EXIT_FAILURE;
  }

  memplan_graph_info layer = {.struct_size = sizeof layer};
  check(memplan_plan_get_graph(plan, 0, &layer, &error));
  printf("the arena has %" PRIu64 " bytes\n", outcome.best_arena);
  for (uint32_t i = 0; i < layer.placement_count; ++i) {
    memplan_placement_info tensor = {.struct_size = sizeof tensor};
    check(memplan_plan_get_placement(plan, layer.first_placement + i, &tensor, &error));
    printf("%s is at offset %" PRIu64 "\n", tensor.name, tensor.offset);
  }
  memplan_plan_destroy(plan);
  return EXIT_SUCCESS;
}
