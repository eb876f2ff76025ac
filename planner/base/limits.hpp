#pragma once

#include <cstddef>

#include "memplan/basics.hpp"

// How large an input may be. docs/reference/limits.md states these, and bench/limits.py times the
// refusals.
// Bounds that the algorithms rest on stay with them: `max_bytes`, `max_streams`, `max_rank`.
namespace memplan {

inline constexpr Bytes max_yaml_bytes = Bytes{128} << 20U;
inline constexpr Bytes max_json_bytes = Bytes{512} << 20U;
inline constexpr Bytes max_csv_bytes = Bytes{512} << 20U;
/// A plain model is mapped, and has no limit.
inline constexpr Bytes max_unpacked_model_bytes = Bytes{1} << 30U;

/// Buffers, tensors or operators, and so the length of any list in a file.
inline constexpr std::size_t max_items = 5'000'000;
/// One name or other value in YAML or JSON.
inline constexpr Bytes max_scalar_bytes = Bytes{16} << 20U;
inline constexpr Bytes max_row_bytes = Bytes{1} << 20U;

/// Of lists and maps, and of YAML's merges.
inline constexpr std::size_t max_document_depth = 64;
inline constexpr std::size_t max_alias_nodes = 10'000'000;

/// Of a model's subgraphs and function calls.
inline constexpr std::size_t max_body_depth = 32;
/// An ONNX model's nodes, or a TFLite model's tables.
inline constexpr std::size_t max_model_nodes = 2'000'000;
/// An ONNX model's attributes, weights, declarations, subgraphs and functions together.
inline constexpr std::size_t max_onnx_parts = 4'000'000;
/// Of an MXNet symbol: the outputs that are not a node's first.
inline constexpr std::size_t max_further_outputs = 500'000;

/// Calls and loops multiply a small file, so the work of reading a model is counted: this much for
/// each node, tensor or use of one, and one for each byte of its name.
inline constexpr std::size_t work_per_item = 64;
/// A body is planned on its own, which costs about as much as sixteen more tensors.
inline constexpr std::size_t work_per_body = 16 * work_per_item;
inline constexpr std::size_t max_tflite_work = 4'000'000 * work_per_item;
inline constexpr std::size_t max_onnx_work = 16'000'000 * work_per_item;
/// For going through ONNX loops again until their shapes settle, and copying callers' attributes.
inline constexpr std::size_t max_repeated_work = 4'000'000 * work_per_item;

inline constexpr std::size_t max_memories = 64;
/// Of one of several memories. Twice this for each of them is still within `max_bytes`.
inline constexpr Bytes max_memory_bytes = Bytes{1} << 55U;
/// Listed pairs, in one problem.
inline constexpr std::size_t max_conflicts = 20'000'000;

/// Of one operator.
inline constexpr std::size_t max_overlaps = 16;

/// Of one operator. Any sum of them is finite.
inline constexpr double max_cost = 1e30;
[[nodiscard]] constexpr bool is_cost(double number) { return number >= 0 && number <= max_cost; }

}  // namespace memplan
