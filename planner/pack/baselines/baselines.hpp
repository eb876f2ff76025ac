#pragma once

#include "pack/search_options.hpp"

// The rules that frameworks use. docs/reference/strategies.md says how each differs from the
// framework's own.
namespace memplan {

class StreamConflicts;

// These put each buffer in turn into a gap, and throw `Error` once the work passes the effort.

[[nodiscard]] StrategyResult pack_first_fit(const Instance& instance, const SearchOptions& options);
[[nodiscard]] StrategyResult pack_best_fit(const Instance& instance, const SearchOptions& options);
[[nodiscard]] StrategyResult pack_best_fit_by_size(const Instance& instance,
                                                   const SearchOptions& options);
[[nodiscard]] StrategyResult pack_by_breadth(const Instance& instance,
                                             const SearchOptions& options);

// These reserve blocks above the pins, and keep them for the next bucket. They take O(n log n).

[[nodiscard]] StrategyResult pack_no_reuse(const Instance& instance, const SearchOptions& options);
[[nodiscard]] StrategyResult pack_streams_no_reuse(const StreamConflicts& conflicts,
                                                   const SearchOptions& options);
[[nodiscard]] StrategyResult pack_mxnet(const Instance& instance, const SearchOptions& options);
[[nodiscard]] StrategyResult pack_mxnet_graph_order(const Instance& instance,
                                                    const SearchOptions& options);
[[nodiscard]] StrategyResult pack_mxnet_search(const Instance& instance,
                                               const SearchOptions& options);
[[nodiscard]] StrategyResult pack_pytorch(const Instance& instance, const SearchOptions& options);
[[nodiscard]] StrategyResult pack_naive_pool(const Instance& instance,
                                             const SearchOptions& options);
[[nodiscard]] StrategyResult pack_round_pool(const Instance& instance,
                                             const SearchOptions& options);

}  // namespace memplan
