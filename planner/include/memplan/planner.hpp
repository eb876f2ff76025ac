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
  /// Glob patterns for the graph's inputs and outputs that the caller keeps outside the arena.
  std::vector<std::string> external;
  /// The operator types that the executor can run in place. The default is a fixed list for an
  /// imported model, and every `inplace` of a graph file.
  std::optional<std::vector<std::string>> in_place_ops;
  /// The device whose allocations are read from a profiler trace: "cpu" or "cuda:N".
  std::string trace_device;
  NoteHandler on_note;
  /// Which signature of a TFLite model to read. The default is the first.
  std::string signature;
  /// Receives the same notes as `on_note`, as data.
  DiagnosticHandler on_diagnostic = {};
  /// Ranges of dimensions. The graph then has each tensor's greatest size, proved over all points.
  DimDomain domain = {};
  /// Outputs that end up in an input's place for the next run, as for a KV cache. Each is
  /// "OUTPUT=INPUT", where a * stands for the same text on both sides.
  std::vector<std::string> ties = {};
  DynamicPolicy dynamic = DynamicPolicy::list;
  /// Promises that the executor skips the contiguous copy of a join, a split or a slice when the
  /// plan puts its source and target on the same bytes. It applies to a model, with any aliasing.
  bool slices = false;
  /// Operator types whose kernels write their output in order, one `overlap_by` at a time, and read
  /// only the input that this unit needs. It applies to a model, with any aliasing.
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
  /// While reruns are being chosen, the cost that the current choice adds.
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
  /// Multiplies the work that the search may do. 1 takes a few seconds at most, and 0 uses only
  /// heuristics.
  double effort = 1;
  /// Limits the search by time instead of by `effort`. Only then does the plan depend on the
  /// machine.
  std::optional<std::chrono::duration<double>> time_limit;
  /// 0 means one thread for each core. The plan is the same for any number.
  unsigned threads = 1;
  std::uint64_t seed = 0;
  /// Called on the calling thread several times a second during a search. Returning false ends the
  /// search with the best plan so far.
  std::function<bool(const Progress&)> on_progress;
  NoteHandler on_note;
  DiagnosticHandler on_diagnostic = {};
  /// Operators may run again, so that their results need not be kept. With a `capacity`, the aim is
  /// to fit at the least extra cost. Without one, it is the smallest arena within `max_extra_cost`.
  bool recompute = false;
  /// In percent of the cost of running each operator once.
  std::optional<double> max_extra_cost = {};
  /// The memories, fastest first. The aim is then the least traffic outside the first, then outside
  /// the first two and so on, and last the smallest arena in the slowest. Do not also give a
  /// `capacity`.
  std::vector<Memory> memories = {};
  std::vector<ReservedRange> reserved = {};
};

[[nodiscard]] MEMPLAN_API std::vector<std::string> strategy_names();

/// Each reads a value as people type it, such as "4 MiB", "min-peak", "10s" or "true", in any case.
/// A call adds one item to an option that is a list: `external`, `in_place_ops`, `overlap_ops`,
/// `where`, `ties`, `memories` or `reserved`. Throws `Error` for a bad value, or for an option that
/// the struct lacks. For `dims` and `shapes`, use `set_dim` and `parse_shapes`.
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
  /// A clause that says why the next larger value was not chosen.
  std::string limit;
};

/// Memories that are too small for what has to lie in them.
struct Shortage {
  std::vector<std::string> memories;
  /// The sum of their capacities.
  Bytes capacity = 0;
  /// The least that they need, if that is proved, and otherwise what the best plan took. It is 0 if
  /// the proof came only from trying every choice.
  Bytes bytes = 0;
  /// Present if one tensor is too large for each of them. `bytes` is then its size.
  std::optional<std::string> tensor = {};
};

struct Outcome {
  Fit fit = Fit::not_found;
  /// Present exactly when `fit` is `found`, and then verified.
  std::optional<Plan> plan;
  /// No plan that the options allow has a smaller arena.
  Bytes lower_bound = 0;
  /// The smallest arena that was reached, fitting or not. 0 when `fit` is `impossible`.
  Bytes best_arena = 0;
  Peak peak;
  /// With `OrderPolicy::min_peak`, a lower bound for the given order. It is absent if pins would
  /// collide in that order.
  std::optional<Bytes> given_order_bound;
  /// A lower bound for the order and aliases that were chosen. The search stops if it reaches this.
  /// It is never below `lower_bound`.
  Bytes packing_bound = 0;
  std::optional<FittedDim> fitted_dim = {};
  /// With `PlanOptions::memories`: why there is no plan.
  std::optional<Shortage> shortage = {};
};

/// Works out the lifetimes and aliases of a graph's tensors, and packs them.
/// Throws `Error` for a cycle, colliding pins or a bad option.
[[nodiscard]] MEMPLAN_API Outcome plan(const Graph& graph, const PlanOptions& options = {});

/// Plans graphs that run one at a time in one arena. The arena holds all their state, plus room for
/// the graph that needs most. The graphs share state of the same name and `state_owner`. The size
/// of shared state may differ only between graphs with the same `source`, or with no source and the
/// same `name`.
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

/// What the executor guarantees. A field that is left empty takes its value from the plan.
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

/// Checks any tool's plan against the input, without trusting what the plan says about the input.
/// Returns the first violations, at most 20. The list is empty if the plan is safe.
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
