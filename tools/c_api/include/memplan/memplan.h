/* memplan's C API, for C99 and later and for any C++. It mirrors the C++ headers beside it, which
 * say more about each field.
 *
 * Errors. A call that can fail returns a status. Its last argument may be null; otherwise it
 * receives null on success, and on failure an error that the caller destroys. A call that fails
 * sets the handle that it would have made to null. No exception leaves the library.
 *
 * Owners. The caller owns each handle that it receives, and frees it with its `_destroy` function,
 * which accepts null. No handle that it owns depends on another, and any number of threads may read
 * one. Arguments are borrowed only for the call, except an arena's `memory`. Pointers in an `_info`
 * struct last as long as the handle that filled it. Text is UTF-8 and ends with a zero byte. Null
 * text is empty, and an array may be null if its count is 0.
 *
 * Versions. A struct that starts with `struct_size` may gain fields at its end. Zero it, set
 * `struct_size` to its `sizeof`, then set what you need: zero always means the default, and null
 * options mean all the defaults. The elements of an array must all have the same `struct_size`.
 *  - A smaller struct, from an older header, works. The library touches no byte past its size.
 *  - A larger one, from a newer header, is refused if it sets a field that the library lacks. In a
 *    struct that the library fills, such fields become zero.
 * The other structs never change. Lists of constants may grow.
 *
 * Where zero is a real value, a `has_` field says that the value is given. A value other than zero
 * without its `has_` is refused. */

#ifndef MEMPLAN_MEMPLAN_H
#define MEMPLAN_MEMPLAN_H

#include <stdint.h>

#include "memplan/version.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct memplan_error memplan_error;
typedef struct memplan_graph memplan_graph;
typedef struct memplan_problem memplan_problem;
typedef struct memplan_plan memplan_plan;
typedef struct memplan_arena memplan_arena;
typedef struct memplan_bytes memplan_bytes;
typedef struct memplan_comparison memplan_comparison;
typedef struct memplan_advice memplan_advice;
typedef struct memplan_micro_model memplan_micro_model;

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Errors: in both libraries ---- */

typedef uint32_t memplan_status;
enum {
  MEMPLAN_OK = 0,
  MEMPLAN_BAD_INPUT = 1,      /* A file, graph, problem or argument has to be corrected. */
  MEMPLAN_WRONG_PLAN = 2,     /* A plan is not safe to use. */
  MEMPLAN_DEVICE_FAILURE = 3, /* A device is missing, full or failing. */
  MEMPLAN_NO_SUCH_TENSOR = 4, /* From looking a tensor up in a plan. */
  MEMPLAN_OUT_OF_MEMORY = 5,
  MEMPLAN_OTHER_FAILURE = 6
};

/* Names the place and the remedy, and lasts as long as the error. `error` may be null, as it is
 * when a failed call had no memory left even for an error. */
const char* memplan_error_message(const memplan_error* error);
void memplan_error_destroy(memplan_error* error);

/* A fault as data. Codes and options are named as in <memplan/diagnostic.hpp>. */
typedef struct memplan_diagnostic_info {
  uint64_t struct_size;
  const char* message;
  /* Such as "overlap". A later release may replace "other" with an exact code. */
  const char* code;
  const char* source; /* The file and the line in it, or empty and 0. */
  uint64_t line;
  const char* const* tensors; /* The tensors concerned. */
  uint64_t tensor_count;
  const char* const* options; /* The options that the message names, such as "aliasing". */
  uint64_t option_count;
} memplan_diagnostic_info;

/* An error from verifying has a diagnostic for each violation, and any other error has one. */
uint64_t memplan_error_diagnostic_count(const memplan_error* error);
memplan_status memplan_error_get_diagnostic(const memplan_error* from, uint64_t index,
                                            memplan_diagnostic_info* info, memplan_error** error);

/* ---- A file in memory: in both libraries ---- */

/* A zero byte follows the data, and is not counted, so text needs no size. Each accepts null. */
const char* memplan_bytes_data(const memplan_bytes* bytes);
uint64_t memplan_bytes_size(const memplan_bytes* bytes);
void memplan_bytes_destroy(memplan_bytes* bytes);

/* ---- Reading a plan: in both libraries ---- */

enum {
  MEMPLAN_ALIASING_DEFAULT = 0,
  MEMPLAN_ALIASING_ALL = 1, /* Views, in-place operators, and a graph's slices and overlaps. */
  MEMPLAN_ALIASING_VIEWS = 2,
  MEMPLAN_ALIASING_NONE = 3
};

enum {
  MEMPLAN_INPUTS_DEFAULT = 0,
  MEMPLAN_INPUTS_KEEP = 1, /* They survive the run. */
  MEMPLAN_INPUTS_REUSE = 2 /* They may be overwritten after their last read. */
};

enum {
  MEMPLAN_ROLE_INTERMEDIATE = 0,
  MEMPLAN_ROLE_INPUT = 1,
  MEMPLAN_ROLE_OUTPUT = 2,
  MEMPLAN_ROLE_INPUT_OUTPUT = 3,
  MEMPLAN_ROLE_STATE = 4,
  MEMPLAN_ROLE_WORKSPACE = 5,
  MEMPLAN_ROLE_INNER = 6 /* A tensor of an operator's body. */
};

enum {
  MEMPLAN_ALIAS_KIND_NONE = 0,
  MEMPLAN_ALIAS_KIND_VIEW = 1,
  MEMPLAN_ALIAS_KIND_IN_PLACE = 2,
  MEMPLAN_ALIAS_KIND_SLICE = 3, /* A part that lies in its whole, and is not copied. */
  /* Written in order over its input, starting `lead` or more below. */
  MEMPLAN_ALIAS_KIND_OVERLAP = 4
};

/* Numbers a plan's tensors from 0, through all of its graphs in turn. External tensors have none,
 * so these are not the indices of a graph's `tensors`. A problem's buffers keep their indices. */
typedef uint32_t memplan_placement_id;

typedef struct memplan_dim {
  const char* name;
  uint64_t value;
} memplan_dim;

/* The range includes both of its ends. */
typedef struct memplan_dim_range {
  const char* name;
  uint64_t least;
  uint64_t most;
} memplan_dim_range;

typedef struct memplan_named_text {
  const char* name;
  const char* text;
} memplan_named_text;

/* Copies a tied output to its home. It follows the step at position `after`, on the same stream. */
typedef struct memplan_copy {
  memplan_placement_id from;
  memplan_placement_id to;
  uint32_t after;
} memplan_copy;

/* One way in which a tensor shares another's bytes. */
typedef struct memplan_alias {
  memplan_placement_id tensor;
  memplan_placement_id of;
  uint64_t kind; /* MEMPLAN_ALIAS_KIND_ */
  uint64_t lead;
} memplan_alias;

/* One of a plan's several memories. Each has an arena of its own. */
typedef struct memplan_planned_memory {
  const char* name;
  uint64_t arena_bytes;
  uint64_t alignment;
  uint64_t base_alignment;
  uint64_t capacity;
  uint64_t has_capacity;
} memplan_planned_memory;

/* A range of an arena that no tensor may take. `memory` is needed only if there are several. */
typedef struct memplan_reserved_range {
  const char* memory;
  uint64_t offset;
  uint64_t bytes;
} memplan_reserved_range;

typedef struct memplan_plan_info {
  uint64_t struct_size;
  uint64_t arena_bytes; /* With several memories, the sum of their arenas. */
  uint64_t lower_bound; /* No plan that the options allowed has a smaller arena. */
  uint64_t alignment;
  uint64_t base_alignment; /* The arena must start at a multiple of this. */
  uint64_t graph_count;
  const char* strategy;
  uint32_t aliasing;     /* MEMPLAN_ALIASING_ */
  uint32_t input_policy; /* MEMPLAN_INPUTS_ */
  /* The cost that reruns add, in percent, and a lower bound on it. 0 without `recompute`. */
  double extra_cost_percent;
  double extra_cost_bound;
  const char* cost_basis; /* "given", "measured", "bytes" or "operations", or else empty. */
  uint64_t is_optimal;    /* The arena, extra cost or traffic is proved to be the least. */
  const memplan_planned_memory* memories; /* Fastest first, if any were asked for. */
  uint64_t memory_count;
  uint64_t traffic; /* The bytes that are read and written outside the first memory. */
  /* A lower bound on `traffic`. Both are 0 if another tool's plan omits them. */
  uint64_t traffic_bound;
  const memplan_reserved_range* reserved;
  uint64_t reserved_count;
} memplan_plan_info;

typedef struct memplan_graph_info {
  uint64_t struct_size;
  const char* name;
  const char* fingerprint;
  const memplan_dim* dims;
  uint64_t dim_count;
  const uint32_t* order; /* Indices of the operators, in the order that they must run. */
  uint64_t order_count;
  uint64_t step_count;        /* `order_count`, or 0 if another tool's plan has no steps. */
  const char* const* dynamic; /* Tensors whose size depends on data. They are not in the arena. */
  uint64_t dynamic_count;
  uint64_t external_bytes;
  memplan_placement_id first_placement; /* The graph's other ids follow in sequence. */
  uint32_t placement_count;
  const char* signature;           /* Of a TFLite model, or empty if none was asked for. */
  const memplan_dim_range* ranges; /* The offsets hold at each of their points. */
  uint64_t range_count;
  const memplan_named_text* derived; /* Dimensions that follow from others, by an expression. */
  uint64_t derived_count;
  const char* const* where; /* Conditions that leave points out. */
  uint64_t where_count;
  const memplan_copy* copies; /* The executor must make these, or the plan is not safe. */
  uint64_t copy_count;
  const memplan_alias* aliases; /* Every alias. One tensor may have several. */
  uint64_t alias_count;
} memplan_graph_info;

typedef struct memplan_step_info {
  uint64_t struct_size;
  const char* name;
  const char* type;
  const memplan_placement_id* inputs; /* These lists leave out external tensors. */
  uint64_t input_count;
  const memplan_placement_id* outputs; /* A workspace comes last. */
  uint64_t output_count;
  const memplan_placement_id* updates;
  uint64_t update_count;
  const uint32_t* waits; /* The positions of steps on other streams that must finish first. */
  uint64_t wait_count;
  uint32_t operator_index; /* Its entry in `order`. */
  uint32_t stream;
} memplan_step_info;

typedef struct memplan_placement_info {
  uint64_t struct_size;
  const char* name;
  uint64_t bytes;
  uint64_t offset;
  int64_t lower; /* Live during [lower, upper): positions in `order`, or a problem's own times. */
  int64_t upper;
  uint32_t graph;
  uint32_t role;                 /* MEMPLAN_ROLE_ */
  uint32_t alias;                /* MEMPLAN_ALIAS_KIND_ */
  memplan_placement_id alias_of; /* Its own id if it is not an alias. */
  /* An expression, if the size varies. `bytes` is then the largest. */
  const char* size;
  const char* home;    /* The name of its tie's input, or empty if it does not lie in a home. */
  uint64_t is_bounded; /* Its size depends on data, and is at most `bytes`. */
  uint64_t lead;       /* For an overlap: how far below `alias_of` it has to start. */
  uint64_t memory;     /* An index into the plan's `memories`. `offset` is in that one's arena. */
} memplan_placement_info;

/* Reads a plan's JSON, without verifying the plan. */
memplan_status memplan_plan_load(const char* path, memplan_plan** plan, memplan_error** error);
/* Writes JSON, whole or not at all. */
memplan_status memplan_plan_save(const memplan_plan* plan, const char* path, memplan_error** error);
/* Like the two above, but with the JSON in memory. */
memplan_status memplan_plan_parse(const void* json, uint64_t size, memplan_plan** plan,
                                  memplan_error** error);
memplan_status memplan_plan_json(const memplan_plan* plan, memplan_bytes** json,
                                 memplan_error** error);
void memplan_plan_destroy(memplan_plan* plan);

/* Each fills a struct whose `struct_size` the caller has set. */
memplan_status memplan_plan_get_info(const memplan_plan* plan, memplan_plan_info* info,
                                     memplan_error** error);
memplan_status memplan_plan_get_graph(const memplan_plan* plan, uint32_t graph,
                                      memplan_graph_info* info, memplan_error** error);
memplan_status memplan_plan_get_step(const memplan_plan* plan, uint32_t graph, uint32_t position,
                                     memplan_step_info* info, memplan_error** error);
memplan_status memplan_plan_get_placement(const memplan_plan* plan, memplan_placement_id id,
                                          memplan_placement_info* info, memplan_error** error);

/* Gives MEMPLAN_NO_SUCH_TENSOR for a name that is external, dynamic or unknown. */
memplan_status memplan_plan_find(const memplan_plan* plan, uint32_t graph, const char* name,
                                 memplan_placement_id* id, memplan_error** error);

/* Sets `covers` to 1 if the graph's offsets hold for these dimensions, and otherwise to 0. */
memplan_status memplan_plan_covers(const memplan_plan* plan, uint32_t graph,
                                   const memplan_dim* dims, uint64_t dim_count, uint32_t* covers,
                                   memplan_error** error);
/* Fills in the size of each of the graph's tensors at these dimensions. `size_count` must equal its
 * `placement_count`. Dimensions that it does not cover give MEMPLAN_BAD_INPUT. */
memplan_status memplan_plan_sizes_at(const memplan_plan* plan, uint32_t graph,
                                     const memplan_dim* dims, uint64_t dim_count, uint64_t* sizes,
                                     uint64_t size_count, memplan_error** error);
/* Makes a plan of only the graphs that cover these dimensions, with their sizes at them. It keeps
 * the offsets and the arena. */
memplan_status memplan_plan_at(const memplan_plan* plan, const memplan_dim* dims,
                               uint64_t dim_count, memplan_plan** at_point, memplan_error** error);

/* ---- Arenas: in libmemplan-runtime ---- */

enum { MEMPLAN_DEVICE_HOST = 0, MEMPLAN_DEVICE_CUDA = 1 };

typedef struct memplan_arena_options {
  uint64_t struct_size;
  uint32_t device; /* MEMPLAN_DEVICE_ */
  int32_t cuda_index;
  /* The caller's memory on that device, which must outlive the arena. It holds `arena_bytes` and
   * starts at a multiple of `base_alignment`. With both zero, the arena allocates its own. */
  void* memory;
  uint64_t memory_bytes;
} memplan_arena_options;

/* The arena's bytes start undefined, and its addresses never change. A plan with several memories
 * is refused. */
memplan_status memplan_arena_create(const memplan_plan* plan, const memplan_arena_options* options,
                                    memplan_arena** arena, memplan_error** error);
/* Creates an arena for any plan. Give options for each of its memories, or one if it names none. */
memplan_status memplan_arena_create_memories(const memplan_plan* plan,
                                             const memplan_arena_options* memories,
                                             uint64_t memory_count, memplan_arena** arena,
                                             memplan_error** error);
/* If it allocated on a GPU, this waits for all of that device's work, but breaks no graph
 * capture. */
void memplan_arena_destroy(memplan_arena* arena);

/* These give the address of the arena's first memory, of any of its memories, and of a tensor. The
 * addresses last as long as the arena. */
memplan_status memplan_arena_get_base(const memplan_arena* arena, void** base,
                                      memplan_error** error);
memplan_status memplan_arena_get_memory_base(const memplan_arena* arena, uint64_t memory,
                                             void** base, memplan_error** error);
memplan_status memplan_arena_get_pointer(const memplan_arena* arena, memplan_placement_id id,
                                         void** pointer, memplan_error** error);

/* ---- Graphs and problems: in libmemplan ---- */

enum {
  MEMPLAN_TENSOR_TRANSIENT = 0,
  MEMPLAN_TENSOR_STATE = 1,   /* In the arena, and kept between runs. */
  MEMPLAN_TENSOR_EXTERNAL = 2 /* The caller's memory, such as a weight. */
};

typedef struct memplan_tensor {
  uint64_t struct_size;
  const char* name;
  uint64_t bytes;
  uint64_t alignment;
  uint64_t offset; /* Pins it in the arena. */
  uint32_t has_offset;
  uint32_t kind;    /* MEMPLAN_TENSOR_ */
  uint32_t view_of; /* Makes it a window on that tensor, `view_offset` into it. */
  uint32_t has_view_of;
  uint64_t view_offset;
  uint64_t line;               /* In the graph's `source`, for messages. */
  uint64_t is_view_optional;   /* Its operator copies, unless the plan lays it on its base. */
  const char* const* memories; /* Where it may lie. An empty list allows any memory. */
  uint64_t memory_count;
} memplan_tensor;

/* Permits an output to take an input's place. It is used only where that is safe. */
typedef struct memplan_in_place {
  uint32_t output;
  uint32_t input;
} memplan_in_place;

/* `part` equals the bytes of `whole` from `offset` on. A plan may put it there to save a copy. */
typedef struct memplan_slice {
  uint32_t whole;
  uint32_t part;
  uint64_t offset;
} memplan_slice;

/* Permits an output to share bytes with an input that nothing needs later, if it starts at least
 * `lead` bytes below that input. */
typedef struct memplan_overlap {
  uint32_t output;
  uint32_t input;
  uint64_t lead;
} memplan_overlap;

typedef struct memplan_operator {
  uint64_t struct_size;
  const char* name;
  const char* type;
  const uint32_t* inputs;
  uint64_t input_count;
  const uint32_t* outputs;
  uint64_t output_count;
  const uint32_t* updates; /* Tensors that it modifies where they are. */
  uint64_t update_count;
  const memplan_in_place* in_place;
  uint64_t in_place_count;
  const uint32_t* after; /* Operators that must finish first, beyond those that it reads from. */
  uint64_t after_count;
  uint64_t workspace; /* Scratch bytes, needed only while it runs. */
  uint32_t stream;
  uint32_t line;
  const memplan_slice* slices;
  uint64_t slice_count;
  const memplan_overlap* overlaps;
  uint64_t overlap_count;
  /* The time of one run, in the same unit for all operators. If none has a cost, all are
   * estimated. Otherwise an operator without one is free. */
  double cost;
  uint32_t has_cost;
  /* Set this for an operator that `recompute` must not run again, such as a random one. Such
   * operators keep their order among themselves. */
  uint32_t runs_once;
  const char* module; /* The part of the model that it belongs to. Only reports use it. */
} memplan_operator;

/* An external output of a body that is written straight into an output of its operator. */
typedef struct memplan_direct_output {
  const char* name;
  uint64_t bytes;
  const char* outer_name;
} memplan_direct_output;

/* A graph that runs within one operator's step, such as a branch or a loop's body. */
typedef struct memplan_body {
  uint64_t struct_size;
  const memplan_graph* graph;
  const memplan_direct_output* direct_outputs;
  uint32_t direct_output_count;
  uint32_t op;
} memplan_body;

/* Makes an output end up in an input's place, ready for the next run. The input may belong to
 * another graph. */
typedef struct memplan_tie {
  const char* input;
  uint64_t output;
} memplan_tie;

/* Tensors and operators refer to one another by their indices in these arrays. */
typedef struct memplan_graph_parts {
  uint64_t struct_size;
  const char* name;
  const char* source; /* The file that it came from. */
  const memplan_tensor* tensors;
  uint64_t tensor_count;
  const memplan_operator* operators;
  uint64_t operator_count;
  const uint32_t* inputs;
  uint64_t input_count;
  const uint32_t* outputs;
  uint64_t output_count;
  const memplan_dim* dims; /* The values that the sizes assume. The plan records them. */
  uint64_t dim_count;
  const memplan_body* bodies;
  uint64_t body_count;
  const char* state_owner; /* Graphs share state of the same name if they have the same owner. */
  const memplan_tie* ties;
  uint64_t tie_count;
} memplan_graph_parts;

typedef struct memplan_buffer {
  uint64_t struct_size;
  const char* name; /* The default is its index. */
  int64_t lower;    /* Live during [lower, upper). */
  int64_t upper;
  uint64_t bytes;
  uint64_t alignment;
  uint64_t offset; /* Pins it in the arena. */
  uint32_t has_offset;
  uint32_t line;
  const char* const* memories; /* Where it may lie. An empty list allows any memory. */
  uint64_t memory_count;
  uint64_t traffic; /* The bytes that are read from and written to it. The default is its size. */
  uint64_t has_traffic;
} memplan_buffer;

/* During [lower, upper), the buffer with this index needs only its bytes [begin, end), or none. */
typedef struct memplan_gap {
  uint64_t buffer;
  int64_t lower;
  int64_t upper;
  uint64_t begin;
  uint64_t end;
} memplan_gap;

/* Fixes a buffer `distance` bytes above its base, wherever that lies. */
typedef struct memplan_anchor {
  uint32_t buffer;
  uint32_t base;
  uint64_t distance;
} memplan_anchor;

/* Two buffers that may not overlap, whatever their lifetimes. To use conflicts alone, leave the
 * lifetimes at 0. */
typedef struct memplan_conflict {
  uint32_t buffer;
  uint32_t other;
} memplan_conflict;

typedef struct memplan_problem_parts {
  uint64_t struct_size;
  const char* name;
  const char* source;
  const memplan_buffer* buffers;
  uint64_t buffer_count;
  const memplan_gap* gaps;
  uint64_t gap_count;
  const memplan_anchor* anchors;
  uint64_t anchor_count;
  const memplan_conflict* conflicts;
  uint64_t conflict_count;
} memplan_problem_parts;

typedef struct memplan_shape {
  const char* tensor;
  const char* dtype; /* Empty keeps the tensor's own. */
  const uint64_t* extents;
  uint64_t rank;
} memplan_shape;

/* Callbacks run on the calling thread, and must return. `note` lasts until then. */
typedef void (*memplan_note_callback)(void* user_data, const char* note);
/* Called several times a second. Returning 0 ends the search with the best plan so far. Both
 * sizes are 0 while the order is still being chosen. */
typedef uint32_t (*memplan_progress_callback)(void* user_data, uint64_t best_arena,
                                              uint64_t lower_bound);

/* What becomes of a model's tensors whose size depends on data. */
enum {
  MEMPLAN_DYNAMIC_LIST = 0,  /* They are left out of the arena, and the plan lists them. */
  MEMPLAN_DYNAMIC_BOUND = 1, /* Each is planned at its worst case, if one is proved. */
  MEMPLAN_DYNAMIC_REFUSE = 2 /* Loading fails if there is one. */
};

enum { MEMPLAN_OVERLAP_BY_ROW = 0, MEMPLAN_OVERLAP_BY_PIXEL = 1 };

typedef struct memplan_load_options {
  uint64_t struct_size;
  const memplan_dim* dims;
  uint64_t dim_count;
  const memplan_shape* shapes; /* Shapes that the file lacks or has wrong. */
  uint64_t shape_count;
  const char* const* external; /* Glob patterns for inputs and outputs that the caller owns. */
  uint64_t external_count;
  const char* const* in_place_ops; /* The operator types that the executor can run in place. */
  uint32_t in_place_op_count;
  uint32_t has_in_place_ops;
  const char* trace_device; /* The device to read from a profiler trace: "cpu" or "cuda:N". */
  memplan_note_callback on_note;
  void* user_data;
  const char* signature; /* Which signature of a TFLite model to read. The default is the first. */
  const memplan_named_text* dim_texts; /* Dimensions as text: "8", "1..2048" or "past+seq". */
  uint64_t dim_text_count;
  const char* const* where; /* Conditions on the ranges, such as "total<=2048". */
  uint64_t where_count;
  const memplan_named_text* shape_texts; /* Shapes as text, such as "1x(seq)x8". */
  uint64_t shape_text_count;
  const char* const* ties; /* Each is "OUTPUT=INPUT", as in "present.*=past.*". */
  uint64_t tie_count;
  uint64_t dynamic;               /* MEMPLAN_DYNAMIC_ */
  const char* const* overlap_ops; /* Operator types that write their output in order. */
  uint64_t overlap_op_count;
  uint64_t overlap_by; /* MEMPLAN_OVERLAP_BY_ */
  uint32_t slices;     /* The executor can skip copying contiguous joins and splits. */
  uint32_t gaps;       /* Use a table's column "gaps". */
} memplan_load_options;

/* The size of a dense tensor. `dtype` is a name such as "f32" or "i4". */
memplan_status memplan_tensor_bytes(const uint64_t* extents, uint64_t rank, const char* dtype,
                                    uint64_t* bytes, memplan_error** error);

memplan_status memplan_graph_create(const memplan_graph_parts* parts, memplan_graph** graph,
                                    memplan_error** error);
/* Reads a graph file, or an ONNX, MXNet or TFLite model. */
memplan_status memplan_graph_load(const char* path, const memplan_load_options* options,
                                  memplan_graph** graph, memplan_error** error);
/* The same, from memory. The name's extension tells the format, and messages use the name. */
memplan_status memplan_graph_parse(const char* name, const void* data, uint64_t size,
                                   const memplan_load_options* options, memplan_graph** graph,
                                   memplan_error** error);
/* The whole graph as bytes, for a cache or another process. Later releases can restore them. */
memplan_status memplan_graph_serialize(const memplan_graph* graph, memplan_bytes** bytes,
                                       memplan_error** error);
memplan_status memplan_graph_deserialize(const void* data, uint64_t size, memplan_graph** graph,
                                         memplan_error** error);
void memplan_graph_destroy(memplan_graph* graph);

memplan_status memplan_problem_create(const memplan_problem_parts* parts, memplan_problem** problem,
                                      memplan_error** error);
/* Reads a lifetime CSV or a PyTorch profiler trace. */
memplan_status memplan_problem_load(const char* path, const memplan_load_options* options,
                                    memplan_problem** problem, memplan_error** error);
memplan_status memplan_problem_parse(const char* name, const void* data, uint64_t size,
                                     const memplan_load_options* options, memplan_problem** problem,
                                     memplan_error** error);
void memplan_problem_destroy(memplan_problem* problem);

/* ---- Planning and verifying: in libmemplan ---- */

/* The name of the strategy at this index, or null past the last. The text is never freed. */
const char* memplan_strategy_name(uint64_t index);

enum { MEMPLAN_ORDER_GIVEN = 0, MEMPLAN_ORDER_MIN_PEAK = 1 };

/* One of several memories to plan for. Every memory but the last needs a capacity. */
typedef struct memplan_memory {
  const char* name;
  uint64_t capacity;
  uint64_t has_capacity;
  uint64_t alignment; /* The default is the plan's. */
} memplan_memory;

typedef struct memplan_plan_options {
  uint64_t struct_size;
  const char* strategy; /* The default is "auto". */
  uint64_t alignment;   /* The default is 256 for a graph, 16 for TFLite and 1 for a problem. */
  uint64_t capacity;    /* Stop at the first plan whose arena is no larger. */
  double effort;        /* Multiplies the work that the search may do. 0 uses only heuristics. */
  double time_limit;    /* Search for this many seconds instead. */
  uint32_t has_capacity;
  uint32_t has_effort;
  uint32_t has_time_limit;
  uint32_t aliasing;     /* MEMPLAN_ALIASING_ */
  uint32_t input_policy; /* MEMPLAN_INPUTS_ */
  uint32_t order;        /* MEMPLAN_ORDER_ */
  int64_t threads;       /* The default is 1, and -1 is one for each core. */
  uint64_t seed;
  memplan_progress_callback on_progress;
  memplan_note_callback on_note; /* If there is no plan, it also receives the reason. */
  void* user_data;
  /* With `recompute`, operators may run again. With a capacity, the aim is to fit at the least
   * extra cost. Without one, it is the smallest arena within `max_extra_cost`, in percent. */
  double max_extra_cost;
  uint32_t has_max_extra_cost;
  uint32_t recompute;
  /* The memories, fastest first. The aim is then the least traffic outside the first, then outside
   * the first two and so on, and last the smallest arena in the slowest. Do not also give a
   * `capacity`. */
  const memplan_memory* memories;
  uint64_t memory_count;
  const memplan_reserved_range* reserved;
  uint64_t reserved_count;
} memplan_plan_options;

enum {
  MEMPLAN_FIT_FOUND = 0,      /* There is a plan. Without a capacity there always is. */
  MEMPLAN_FIT_IMPOSSIBLE = 1, /* Proved: the lower bound exceeds the capacity. */
  MEMPLAN_FIT_NOT_FOUND = 2   /* The search ended above the capacity, but a plan may exist. */
};

typedef struct memplan_outcome {
  uint64_t struct_size;
  uint64_t lower_bound;
  uint64_t best_arena; /* The smallest that was reached, fitting or not. 0 if it is impossible. */
  uint32_t fit;        /* MEMPLAN_FIT_ */
  uint32_t peak_graph; /* Where and when the most bytes are live, and how many. */
  int64_t peak_time;
  uint64_t peak_bytes;
  uint64_t packing_bound; /* A lower bound for the order and aliases that were chosen. */
} memplan_outcome;

/* Each makes a verified plan. It is not a failure if nothing fits: the status is MEMPLAN_OK, the
 * plan is null, and `outcome` says why. `outcome` may be null; otherwise set its `struct_size`.
 * Several graphs run one at a time in one arena, and share state of the same name. */
memplan_status memplan_plan_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                   const memplan_plan_options* options, memplan_plan** plan,
                                   memplan_outcome* outcome, memplan_error** error);
memplan_status memplan_pack_problem(const memplan_problem* problem,
                                    const memplan_plan_options* options, memplan_plan** plan,
                                    memplan_outcome* outcome, memplan_error** error);
/* Plans the files at the largest `value` of a dimension that fits the capacity. If `loading` gives
 * it a range, `value` is the new top of that range. If `loading` gives it a value, no larger one is
 * tried. If none fits, `plan` is null and `value` is 0. */
memplan_status memplan_fit_dim(const char* const* paths, uint64_t path_count, const char* dim,
                               const memplan_load_options* loading,
                               const memplan_plan_options* planning, uint64_t* value,
                               memplan_plan** plan, memplan_outcome* outcome,
                               memplan_error** error);

/* Where a plan puts the tensor with this index in a graph's parts. `graph_index` says which of the
 * plan's graphs that is. An external tensor, or a view of one, gives MEMPLAN_NO_SUCH_TENSOR. */
memplan_status memplan_plan_find_placement(const memplan_plan* plan, uint32_t graph_index,
                                           const memplan_graph* graph, uint32_t tensor,
                                           memplan_placement_id* id, memplan_error** error);

/* What the executor guarantees. A field that is left at zero takes its value from the plan. */
typedef struct memplan_verify_options {
  uint64_t struct_size;
  uint64_t alignment;
  uint32_t aliasing;     /* MEMPLAN_ALIASING_ */
  uint32_t input_policy; /* MEMPLAN_INPUTS_ */
  memplan_note_callback on_note;
  void* user_data;
  const memplan_memory* memories;
  uint64_t memory_count;
  const memplan_reserved_range* reserved; /* These add to the plan's own. */
  uint64_t reserved_count;
} memplan_verify_options;

/* Each checks a plan from any tool. An unsafe one gives MEMPLAN_WRONG_PLAN, and the error's message
 * has a line for each of its first violations. */
memplan_status memplan_verify_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                     const memplan_plan* plan,
                                     const memplan_verify_options* options, memplan_error** error);
memplan_status memplan_verify_problem(const memplan_problem* problem, const memplan_plan* plan,
                                      const memplan_verify_options* options, memplan_error** error);

/* ---- Another planner's plan: in libmemplan ---- */

typedef struct memplan_placement {
  uint64_t struct_size;
  const char* name; /* A tensor, a buffer, a tensor of a body, or "OPERATOR:workspace". */
  uint64_t offset;
  uint64_t bytes; /* Defaults to the size in the input. Required for a body's workspace. */
  uint32_t has_bytes;
  uint32_t graph;
  uint64_t memory; /* An index into the parts' `memories`, if there are any. */
} memplan_placement;

typedef struct memplan_order {
  const uint32_t* operators;
  uint64_t operator_count;
} memplan_order;

typedef struct memplan_plan_parts {
  uint64_t struct_size;
  memplan_graph* const* graphs; /* Give graphs or a problem. */
  uint64_t graph_count;
  const memplan_problem* problem;
  const memplan_placement* placements;
  uint64_t placement_count;
  const memplan_order* orders; /* One for each graph. Without them, the operators run as listed. */
  uint64_t order_count;
  const char* strategy; /* The planner's name. */
  uint64_t alignment;   /* The default is 1. */
  uint64_t arena_bytes; /* Defaults to the end of the highest tensor, rounded up to `alignment`. */
  uint64_t has_arena_bytes;
  uint32_t aliasing;              /* MEMPLAN_ALIASING_ */
  uint32_t input_policy;          /* MEMPLAN_INPUTS_ */
  const memplan_memory* memories; /* Each arena then ends with its highest tensor. */
  uint64_t memory_count;
} memplan_plan_parts;

/* Makes a plan from another planner's offsets. The plan has no steps, and is not checked for
 * safety, so verify it. */
memplan_status memplan_plan_create(const memplan_plan_parts* parts, memplan_plan** plan,
                                   memplan_error** error);

/* ---- Comparing strategies: in libmemplan ---- */

typedef struct memplan_compare_options {
  uint64_t struct_size;
  const char* const* strategies; /* The default is all of them. */
  uint64_t strategy_count;
  const char* baseline; /* The strategy that savings are measured against. It is always run. */
  const memplan_plan_options* planning; /* Given to each strategy. `strategy` is not used. */
  const char* label;                    /* What the tables call the input. */
} memplan_compare_options;

typedef struct memplan_comparison_info {
  uint64_t struct_size;
  uint64_t lower_bound; /* The highest lower bound that holds for every trial. */
  uint64_t trial_count;
  uint64_t traffic_bound; /* With several memories. Each trial's plan has its own traffic. */
} memplan_comparison_info;

typedef struct memplan_trial_info {
  uint64_t struct_size;
  const char* strategy;
  const memplan_plan* plan;   /* Verified. It is null if the strategy failed. */
  const memplan_error* error; /* Why it failed or missed the capacity, or else null. */
  double seconds;
} memplan_trial_info;

enum {
  MEMPLAN_FORMAT_TEXT = 0,
  MEMPLAN_FORMAT_JSON = 1,
  MEMPLAN_FORMAT_CSV = 2,
  MEMPLAN_FORMAT_HTML = 3 /* The plans' maps, side by side. */
};

/* If a strategy fails, its trial has an error and the others still run. */
memplan_status memplan_compare_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                      const memplan_compare_options* options,
                                      memplan_comparison** comparison, memplan_error** error);
memplan_status memplan_compare_problem(const memplan_problem* problem,
                                       const memplan_compare_options* options,
                                       memplan_comparison** comparison, memplan_error** error);
void memplan_comparison_destroy(memplan_comparison* comparison);

memplan_status memplan_comparison_get_info(const memplan_comparison* comparison,
                                           memplan_comparison_info* info, memplan_error** error);
/* The trial's plan and error belong to the comparison, so do not destroy them. */
memplan_status memplan_comparison_get_trial(const memplan_comparison* comparison, uint64_t index,
                                            memplan_trial_info* info, memplan_error** error);
memplan_status memplan_comparison_export(const memplan_comparison* comparison, uint32_t format,
                                         memplan_bytes** bytes, memplan_error** error);

/* ---- Advice: in libmemplan ---- */

typedef struct memplan_advice_info {
  uint64_t struct_size;
  uint64_t arena_bytes; /* With the caller's own options, and without a capacity. */
  uint64_t lever_count;
  uint64_t has_fitting; /* 1 if there was a capacity, and options were found that fit it. */
} memplan_advice_info;

/* Options that may shrink the arena, and the plan that they gave. */
typedef struct memplan_lever_info {
  uint64_t struct_size;
  const char* const* options; /* Their names, such as "order". */
  const char* const* values;  /* As typed, such as "min-peak". A switch has an empty value. */
  uint64_t option_count;
  const char* const* duties; /* What the executor must do for that plan to be safe. */
  uint64_t duty_count;
  uint64_t arena_bytes;
  double extra_cost_percent;
} memplan_lever_info;

/* Each plans with every option that could shrink the arena and that the caller left at its default.
 * Ties, slices, overlaps and smaller dimensions are tried only for files. */
memplan_status memplan_advise_files(const char* const* paths, uint64_t path_count,
                                    const memplan_load_options* loading,
                                    const memplan_plan_options* planning, memplan_advice** advice,
                                    memplan_error** error);
memplan_status memplan_advise_graphs(memplan_graph* const* graphs, uint64_t graph_count,
                                     const memplan_plan_options* options, memplan_advice** advice,
                                     memplan_error** error);
void memplan_advice_destroy(memplan_advice* advice);

memplan_status memplan_advice_get_info(const memplan_advice* advice, memplan_advice_info* info,
                                       memplan_error** error);
/* Levers are sorted by arena, smallest first. If a combination saves more, it comes last. */
memplan_status memplan_advice_get_lever(const memplan_advice* advice, uint64_t index,
                                        memplan_lever_info* info, memplan_error** error);
/* The options that fit the capacity. There are none if the input fits as it is. */
memplan_status memplan_advice_get_fitting(const memplan_advice* advice, memplan_lever_info* info,
                                          memplan_error** error);
/* The format is text or HTML. */
memplan_status memplan_advice_export(const memplan_advice* advice, uint32_t format,
                                     memplan_bytes** bytes, memplan_error** error);

/* ---- Reports and other formats: in libmemplan ---- */

/* Gives the contents for a file of this name: .json, a C header (.h), a page (.html) or a picture
 * (.svg). Nothing is written. */
memplan_status memplan_plan_export(const memplan_plan* plan, const char* name,
                                   memplan_bytes** bytes, memplan_error** error);
/* The same for a graph: a graph file (.yaml), or the lifetimes of its blocks (.csv). Only the
 * options for alignment, aliasing and inputs are used. */
memplan_status memplan_graph_export(const memplan_graph* graph, const char* name,
                                    const memplan_plan_options* options, memplan_bytes** bytes,
                                    memplan_error** error);
/* Writes a problem's rows as CSV, with the offsets of its plan. */
memplan_status memplan_save_offsets(const memplan_problem* problem, const memplan_plan* plan,
                                    const char* path, memplan_error** error);

/* ---- TFLite Micro: in libmemplan ---- */

/* Reads a TFLite model that is to carry its own plan. The name is for messages. The options are
 * those that you will plan with, and any that the interpreter cannot honour is refused. */
memplan_status memplan_micro_model_parse(const char* name, const void* data, uint64_t size,
                                         const memplan_load_options* loading,
                                         const memplan_plan_options* planning,
                                         memplan_micro_model** model, memplan_error** error);
void memplan_micro_model_destroy(memplan_micro_model* model);

/* The graph to plan: the model as the interpreter runs it. */
memplan_status memplan_micro_model_graph(const memplan_micro_model* model, memplan_graph** graph,
                                         memplan_error** error);
/* What the interpreter's own planner needs for the same tensors. A plan helps only if its arena is
 * smaller. */
memplan_status memplan_micro_model_bytes_without_plan(const memplan_micro_model* model,
                                                      uint64_t* bytes, memplan_error** error);
/* The model's bytes, with a plan of that graph embedded. An unsafe one is refused. */
memplan_status memplan_micro_model_with_plan(const memplan_micro_model* model,
                                             const memplan_plan* plan, memplan_bytes** bytes,
                                             memplan_error** error);
/* Checks the plan that a model carries, as `memplan_verify_graphs` would. The name must end in
 * .tflite. The file does not record its `overlap_ops`, so `loading` gives them. */
memplan_status memplan_verify_embedded(const char* name, const void* data, uint64_t size,
                                       const memplan_load_options* loading,
                                       const memplan_verify_options* options,
                                       memplan_error** error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
