/* Loads a plan and binds its arena on the host. It links the runtime alone. */

#include <memplan/memplan.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: bind_only PLAN.json\n");
    return 2;
  }

  memplan_error* error;
  memplan_plan* plan;
  memplan_arena* arena = NULL;
  void* first = NULL;
  memplan_status status = memplan_plan_load(argv[1], &plan, &error);
  if (status == MEMPLAN_OK) status = memplan_arena_create(plan, NULL, &arena, &error);
  if (status == MEMPLAN_OK) status = memplan_arena_get_pointer(arena, 0, &first, &error);

  if (status == MEMPLAN_OK) {
    printf("the first tensor is at %p\n", first);
  } else {
    fprintf(stderr, "%s\n", memplan_error_message(error));
  }
  memplan_error_destroy(error);
  memplan_arena_destroy(arena);
  memplan_plan_destroy(plan);
  return status == MEMPLAN_OK ? 0 : 1;
}
