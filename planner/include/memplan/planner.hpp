#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/graph.hpp"
#include "memplan/plan.hpp"
#include "memplan/problem.hpp"

namespace memplan {

/// Receives remarks that are worth showing to a user but stop nothing.
using NoteHandler = std::function<void(const std::string&)>;

struct LoadOptions {
  /// Binds symbolic dimensions, overriding the file's defaults.
  Dims dims;
  /// Shapes that the file lacks or has wrong, by tensor.
  TensorShapes shapes;
  /// Glob patterns for the graph's inputs and outputs that the caller owns, such as a KV cache.
  std::vector<std::string> external;
  /// The operator types that the executor can run in place. The default is a fixed list for an
  /// imported model, and every `inplace` of a graph file.
  std::optional<std::vector<std::string>> in_place_ops;
  /// Whose memory to take from a profiler trace: "cpu" or "cuda:N".
  std::string trace_device;
  NoteHandler on_note;
  /// Which signature of a TFLite model to read. The default is the first.
  std::string signature;
  /// Receives the same notes as `on_note`, as data.
  DiagnosticHandler on_diagnostic = {};
  /// Ranges of dimensions. The graph then has each tensor's greatest size, proved over all points.
  DimDomain domain = {};
  /// Each is "OUTPUT=INPUT", where a * stands for the same text on both sides.
  std::vector<std::string> ties = {};
  DynamicPolicy dynamic = DynamicPolicy::list;
  /// For a model, whatever the aliasing: the executor skips each contiguous copy of a join, a split
  /// or a slice whose two ends the plan has laid on each other.
  bool slices = false;
  /// For a model, whatever the aliasing: the types whose kernels finish their output in order, an
  /// `overlap_by` at a time, and read only the input that each needs.
  std::vector<std::string> overlap_ops = {};
  OverlapUnit overlap_by = OverlapUnit::row;
  /// For a table: use its column `gaps`.
  bool gaps = false;
};

/// Reads a graph file, or an ONNX, MXNet or TFLite model, plain or gzipped.
[[nodiscard]] MEMPLAN_API Graph load_graph(const std::filesystem::path& path,
                                           const LoadOptions& options = {});

/// Reads the graph format from JSON that a program made, and so has no file. `Model` reads any
/// format from memory.
[[nodiscard]] MEMPLAN_API Graph parse_graph(std::string json, const LoadOptions& options = {});

/// Reads a lifetime CSV or a PyTorch profiler trace, plain or gzipped.
[[nodiscard]] MEMPLAN_API Problem load_problem(const std::filesystem::path& path,
                                               const LoadOptions& options = {});

struct Progress {
  Bytes best_arena = 0;  ///< Both are 0 while the order is still being chosen.
  Bytes lower_bound = 0;
  /// While reruns are being chosen: what those under trial add.
  std::optional<double> extra_cost_percent = {};
};

struct PlanOptions {
  /// One of `strategy_names()`.
  std::string strategy = "auto";
  /// A power of two that divides every offset; sizes round up to it. The default is 256 for a
  /// graph, 16 for a TFLite model and 1 for a problem.
  std::optional<Bytes> alignment;
  /// Stop at the first plan whose arena is no larger.
  std::optional<Bytes> capacity;
  /// For graphs. The default is `views` for an imported model, and otherwise `all`.
  std::optional<Aliasing> aliasing;
  /// For graphs. The default is `reuse` for a TFLite model, and otherwise `keep`.
  std::optional<InputPolicy> input_policy;
  /// For graphs.
  OrderPolicy order = OrderPolicy::given;
  /// Multiplies the work that search may do: 1 is a few seconds at most, and 0 is heuristics alone.
  double effort = 1;
  /// Search for this long instead. Only then does the plan depend on the machine.
  std::optional<std::chrono::duration<double>> time_limit;
  /// 0 is one for each core. The plan is the same for any number.
  unsigned threads = 1;
  std::uint64_t seed = 0;
  /// Called on the calling thread several times a second during a search. Returning false ends the
  /// search with the best plan so far.
  std::function<bool(const Progress&)> on_progress;
  NoteHandler on_note;
  DiagnosticHandler on_diagnostic = {};
  /// Operators may run again, so that their results need not be kept. The aim is the least extra
  /// cost within the `capacity` or, without one, the least arena within `max_extra_cost`.
  bool recompute = false;
  /// In percent of the cost of running each operator once.
  std::optional<double> max_extra_cost = {};
  /// From the fastest on. The aim is then the least traffic outside the first, then outside the
  /// first two and so on, and then the least arena in the last. It excludes `capacity`.
  std::vector<Memory> memories = {};
  std::vector<ReservedRange> reserved = {};
};

[[nodiscard]] MEMPLAN_API std::vector<std::string> strategy_names();

/// Each reads a value as people type it, such as "4 MiB", "min-peak", "10s" or "true", in any case.
/// A list, which is `external`, `in_place_ops`, `overlap_ops`, `where`, `ties`, `memories` or
/// `reserved`, gains one item. Throws `Error` for a bad value, or for an option that is not one of
/// these fields. `dims` and `shapes` have `set_dim` and `parse_shapes`.
MEMPLAN_API void set_option(LoadOptions& options, OptionId option, std::string_view text);
MEMPLAN_API void set_option(PlanOptions& options, OptionId option, std::string_view text);

/// The first moment at which the most bytes are live.
struct Peak {
  struct Resident {
    std::string name;
    Bytes bytes = 0;
  };

  /// With each size rounded up to the alignment.
  Bytes bytes = 0;
  /// Which of the plan's graphs.
  std::size_t graph = 0;
  /// A position in the order or, for a problem, one of its own times.
  Time time = 0;
  /// Empty for a problem, and before the first operator.
  std::string operator_name;
  /// Largest first. Tensors that share bytes count once.
  std::vector<Resident> residents;
};

enum class Fit : std::uint8_t {
  found,       ///< There is a plan. Without a capacity there always is.
  impossible,  ///< Proved: the lower bound exceeds the capacity.
  not_found,   ///< Planning ended above the capacity, but a plan may exist.
};

/// What `fit_dim` found.
struct FittedDim {
  std::string name;
  std::uint64_t value = 0;
  /// Why the next value is not taken, as a clause.
  std::string limit;
};

/// Memories that are too small for what has to lie in them.
struct Shortage {
  std::vector<std::string> memories;
  /// Of all those together.
  Bytes capacity = 0;
  /// What they need at least or, if that is not proved, what the best plan took. It is 0 if only
  /// trying every choice showed that nothing fits.
  Bytes bytes = 0;
  /// Present if one tensor is too large for each of them. `bytes` is then its size.
  std::optional<std::string> tensor = {};
};

struct Outcome {
  Fit fit = Fit::not_found;
  /// Present exactly when `fit` is `found`, and then verified.
  std::optional<Plan> plan;
  /// As `Plan::lower_bound`.
  Bytes lower_bound = 0;
  /// The smallest arena that was reached, fitting or not. 0 when `fit` is `impossible`.
  Bytes best_arena = 0;
  Peak peak;
  /// With `OrderPolicy::min_peak`: what the given order would need at least, if its pins allow it.
  std::optional<Bytes> given_order_bound;
  /// What the chosen order and aliases need at least, so where the search stops. It is never below
  /// `lower_bound`.
  Bytes packing_bound = 0;
  std::optional<FittedDim> fitted_dim = {};
  /// With `PlanOptions::memories`: why there is no plan.
  std::optional<Shortage> shortage = {};
};

/// Works out the lifetimes and aliases of a graph's tensors, and packs them.
/// Throws `Error` for a cycle, colliding pins or a bad option.
[[nodiscard]] MEMPLAN_API Outcome plan(const Graph& graph, const PlanOptions& options = {});

/// Plans graphs that run one at a time in one arena, which costs their state plus the hungriest.
/// They share state of the same name and `state_owner`. Its size may differ only between
/// graphs with the same `source` or, if they have none, the same `name`.
[[nodiscard]] MEMPLAN_API Outcome plan(std::span<const Graph> graphs,
                                       const PlanOptions& options = {});

/// Packs lifetimes that the caller already has.
[[nodiscard]] MEMPLAN_API Outcome pack(const Problem& problem, const PlanOptions& options = {});

/// What one plan is for: graphs that share an arena, or lifetimes.
using Input = std::variant<std::vector<Graph>, Problem>;

/// `plan` or `pack`, whichever the input needs.
[[nodiscard]] MEMPLAN_API Outcome plan_input(const Input& input, const PlanOptions& options = {});

/// Where a plan puts one of a graph's tensors. An external tensor has no placement, and nor has a
/// view of one. `index` says which of the plan's graphs this one is. Throws `Error` if that one
/// has other dimensions, or no room for the tensor.
[[nodiscard]] MEMPLAN_API std::optional<PlacementId> find_placement(const Plan& plan,
                                                                    const Graph& graph,
                                                                    TensorId tensor,
                                                                    std::size_t index = 0);

/// What the executor guarantees. Each field left empty takes the plan's word for it.
struct VerifyOptions {
  std::optional<Bytes> alignment;
  std::optional<Aliasing> aliasing;
  std::optional<InputPolicy> input_policy;
  NoteHandler on_note;
  DiagnosticHandler on_diagnostic = {};
  std::vector<Memory> memories = {};
  /// These add to the plan's own.
  std::vector<ReservedRange> reserved = {};
};

/// Its message names the tensors and the operator involved.
using Violation = Diagnostic;

/// Judges any tool's plan against the input, trusting nothing that the plan says of it. Returns
/// nothing for a safe one, and otherwise the first violations, at most 20.
[[nodiscard]] MEMPLAN_API std::vector<Violation> verify(const Graph& graph, const Plan& plan,
                                                        const VerifyOptions& options = {});
[[nodiscard]] MEMPLAN_API std::vector<Violation> verify(std::span<const Graph> graphs,
                                                        const Plan& plan,
                                                        const VerifyOptions& options = {});
[[nodiscard]] MEMPLAN_API std::vector<Violation> verify(const Problem& problem, const Plan& plan,
                                                        const VerifyOptions& options = {});
[[nodiscard]] MEMPLAN_API std::vector<Violation> verify_input(const Input& input, const Plan& plan,
                                                              const VerifyOptions& options = {});

}  // namespace memplan
