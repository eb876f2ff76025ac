#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "memplan/basics.hpp"
#include "memplan/memory.hpp"
#include "memplan/problem.hpp"
#include "memplan/ranges.hpp"

namespace memplan {

/// Numbers a plan's placements from 0, through all of its graphs in turn.
enum class PlacementId : std::uint32_t {};

enum class Role : std::uint8_t {
  intermediate,
  input,
  output,
  input_output,
  state,
  workspace,
  inner,  ///< A tensor of a body. It is a view of its operator's workspace or output.
};

enum class AliasKind : std::uint8_t {
  none,
  view,      ///< A window on the other tensor's bytes. Its operator writes nothing.
  in_place,  ///< Written over the other tensor by the operator that last reads that one.
  slice,     ///< It lies inside the other tensor, so the join or split does not copy it.
  overlap,   ///< Written in order over the other tensor, starting at least `lead` bytes below it.
};

/// Where one tensor lies, and when.
struct Placement {
  std::string name;
  Bytes bytes = 0;
  Bytes offset = 0;
  /// It is live during [lower, upper). These are positions in the graph's order, or a problem's own
  /// times.
  Time lower = 0;
  Time upper = 0;
  Role role = Role::intermediate;
  AliasKind alias = AliasKind::none;
  /// An index into the graph's `tensors`. It has a meaning only when there is an `alias`.
  std::uint32_t alias_of = 0;
  /// For an `overlap`: how far below the other tensor it has to start.
  Bytes lead = 0;
  /// An index into the plan's `memories`, if it has any. The offset is in that one's arena.
  std::uint32_t memory = 0;
};

/// One way in which a tensor shares another's bytes. `tensor` and `of` index the graph's `tensors`.
struct Alias {
  std::uint32_t tensor = 0;
  AliasKind kind = AliasKind::none;
  std::uint32_t of = 0;
  Bytes lead = 0;
};

/// One operator as it runs. The lists index the graph's `tensors`, and omit external tensors.
struct Step {
  std::string name;
  std::string type;
  std::vector<std::uint32_t> inputs;
  /// Its workspace, if it has one, comes last.
  std::vector<std::uint32_t> outputs;
  std::vector<std::uint32_t> updates;
  /// Steps on one stream run in the plan's order. Those on different streams may run at once.
  std::uint32_t stream = 0;
  /// The positions of steps on other streams that must finish first. The plan is safe only if they
  /// do.
  std::vector<std::uint32_t> waits;
};

/// A copy of a tied output to its home. The source and the target both have the output's name, and
/// do not overlap.
struct Copy {
  /// Indices into the graph's `tensors`. Copy as many bytes as the tensor has in that run.
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  /// The position of the step that it follows, on that step's stream. Whatever waits for that step
  /// waits for the copy too.
  std::uint32_t after = 0;
};

/// A tied input, or the final instance of a tied output.
struct TiedTensor {
  /// An index into the graph's `tensors`.
  std::uint32_t tensor = 0;
  /// The name of the tie's input, which is the same in every graph.
  std::string home;
};

struct PlannedGraph {
  std::string name;
  /// A hash of the structure and sizes that were planned. Another tool's plan may have none.
  std::string fingerprint;
  Dims dims;
  /// Indices into the graph's operators, or the model's nodes, in the order that they must run. A
  /// problem has none. A recomputed operator appears once for each run.
  std::vector<std::uint32_t> order;
  /// The operators of `order`. Another tool's plan may have none.
  std::vector<Step> steps;
  /// Everything in the arena. A problem's buffers keep their order. A tensor that is made several
  /// times has one *instance* here for each time, all with the same name.
  std::vector<Placement> tensors;
  /// Tensors whose size depends on data. The executor finds room for them as it runs.
  std::vector<std::string> dynamic;
  Bytes external_bytes = 0;
  /// The shapes that this bucket was given, where they differ between buckets.
  TensorShapes shapes;
  /// The signature of a TFLite model, if one was asked for.
  std::string signature;
  /// The ranges of its dimensions. The offsets hold throughout them, and `dims` has only the
  /// dimensions that are constant.
  DimDomain domain = {};
  /// An expression for the size of each of `tensors`, or "" for a fixed size. The list may be
  /// empty. A placement's own `bytes` is its largest size.
  std::vector<std::string> sizes = {};
  std::vector<TiedTensor> tied = {};
  /// The executor must make these, or the plan is not safe.
  std::vector<Copy> copies = {};
  /// The tensors whose size depends on data, as sorted indices into `tensors`. Each takes at most
  /// its `bytes`.
  std::vector<std::uint32_t> bounded = {};
  /// A placement holds only one alias, so any others are here, sorted by tensor. For example, a
  /// slice may also be written in place.
  std::vector<Alias> other_aliases = {};
  /// Only the plan of a problem has gaps and conflicts.
  std::vector<Gap> gaps = {};
  std::vector<Conflict> conflicts = {};
};

/// What a plan pays for running operators again. Costs are in percent of running each one once.
/// With several graphs, they are those of the costliest.
struct Recomputation {
  struct Point {
    Bytes arena = 0;
    double extra_cost_percent = 0;
  };

  double extra_cost_percent = 0;
  /// No plan that fits the capacity costs less. Without a capacity, this plan's arena is the limit.
  double extra_cost_bound = 0;
  CostBasis cost_basis = CostBasis::given;
  /// The options that it was planned with.
  std::optional<Bytes> capacity = {};
  std::optional<double> max_extra_cost = {};
  /// A lower bound on the arena without reruns, for the order that was found.
  Bytes bytes_without = 0;
  /// A lower bound on the trade between arena and cost, as the corners of a line, sorted by arena.
  /// No plan lies below the line or to its left. It is empty if the capacity needed no rerun.
  std::vector<Point> bound_curve = {};
};

namespace detail {
struct PlanData;
}

/// An offset for every tensor. Immutable: copies are cheap and any thread may read one. `plan` and
/// `pack` return verified plans; one from `load_plan` is not verified. What a plan returns lasts as
/// long as some copy of that plan does. A move copies, so none is ever empty.
class Plan {
 public:
  Plan(const Plan&) = default;
  Plan& operator=(const Plan&) = default;

  /// With several memories, the sum of their arenas.
  [[nodiscard]] MEMPLAN_API Bytes arena_bytes() const noexcept;
  /// No plan that the options allowed has a smaller arena. This covers every choice of aliases,
  /// every order with `OrderPolicy::min_peak`, and every choice of reruns with `recompute`.
  [[nodiscard]] MEMPLAN_API Bytes lower_bound() const noexcept;
  /// Whether the arena equals its lower bound. For a plan that recomputes to fit a capacity, it
  /// says whether the cost equals its bound. With memories, it is `Traffic::is_optimal`.
  [[nodiscard]] MEMPLAN_API bool is_optimal() const noexcept;
  /// Present if `PlanOptions::recompute` was set, even where no operator had to run again.
  [[nodiscard]] MEMPLAN_API const std::optional<Recomputation>& recomputation() const noexcept;
  /// The memories, fastest first. The list is empty unless `PlanOptions::memories` was set.
  [[nodiscard]] MEMPLAN_API std::span<const PlannedMemory> memories() const noexcept;
  /// Present with memories, unless another tool's plan does not say.
  [[nodiscard]] MEMPLAN_API const std::optional<Traffic>& traffic() const noexcept;
  [[nodiscard]] MEMPLAN_API std::span<const ReservedRange> reserved() const noexcept;
  /// Divides the arena's size and every offset except a view's.
  [[nodiscard]] MEMPLAN_API Bytes alignment() const noexcept;
  /// The arena must start at a multiple of this power of two.
  [[nodiscard]] MEMPLAN_API Bytes base_alignment() const noexcept;
  [[nodiscard]] MEMPLAN_API const std::string& strategy() const noexcept;

  /// The assumptions that the plan's safety rests on.
  [[nodiscard]] MEMPLAN_API Aliasing aliasing() const noexcept;
  [[nodiscard]] MEMPLAN_API InputPolicy input_policy() const noexcept;

  [[nodiscard]] MEMPLAN_API std::span<const PlannedGraph> graphs() const noexcept;

  /// Looks a tensor up by name in one of the graphs. External tensors are not in a plan. If the
  /// tensor has several instances, this gives the last for an output and the first otherwise.
  [[nodiscard]] MEMPLAN_API std::optional<PlacementId> find(std::string_view name,
                                                            std::size_t graph = 0) const;
  /// The same, but throws `Error` if there is none.
  [[nodiscard]] MEMPLAN_API PlacementId id_of(std::string_view name, std::size_t graph = 0) const;
  /// The id of `graphs()[graph].tensors[index]`, for the indices in a `Step` and in `alias_of`.
  /// Throws `Error` if there is none.
  [[nodiscard]] MEMPLAN_API PlacementId id_at_index(std::size_t index, std::size_t graph = 0) const;
  /// The old name of `id_at_index`. Its index is not a `TensorId`, which counts differently.
  MEMPLAN_DEPRECATED("use id_at_index")
  [[nodiscard]] MEMPLAN_API PlacementId id_of(std::size_t index, std::size_t graph = 0) const;
  [[nodiscard]] MEMPLAN_API const Placement& operator[](PlacementId id) const;

 private:
  friend struct detail::PlanData;
  struct Shared;
  explicit Plan(std::shared_ptr<const Shared> shared) noexcept : shared_(std::move(shared)) {}

  std::shared_ptr<const Shared> shared_;
};

/// The aliases of the graph's placements together with its `other_aliases`, sorted by tensor.
[[nodiscard]] MEMPLAN_API std::vector<Alias> all_aliases(const PlannedGraph& graph);

/// Whether the graph's offsets hold for these dimensions: each range has a value, the conditions
/// are met, and no value contradicts the graph's own. Dimensions that the graph lacks are ignored.
[[nodiscard]] MEMPLAN_API bool covers(const PlannedGraph& graph, const Dims& dims);

/// The size of each of the graph's `tensors` at these dimensions. Throws `Error` unless the graph
/// `covers` them.
[[nodiscard]] MEMPLAN_API std::vector<Bytes> sizes_at(const PlannedGraph& graph, const Dims& dims);

/// A plan of only the graphs that cover these dimensions, with their sizes at them. It keeps the
/// offsets and the arena, and claims no lower bound. Throws `Error` if no graph covers them, or if
/// one of the dimensions is in no graph.
[[nodiscard]] MEMPLAN_API Plan plan_at(const Plan& plan, const Dims& dims);

/// Reads a plan's JSON. Throws `Error` if it is malformed or from a later format version.
[[nodiscard]] MEMPLAN_API Plan load_plan(const std::filesystem::path& path);

/// Writes a plan's JSON, whole or not at all. Throws `Error` if the name promises another format.
MEMPLAN_API void save_plan(const Plan& plan, const std::filesystem::path& path);

/// Like `load_plan` and `save_plan`, but with the JSON in a string.
[[nodiscard]] MEMPLAN_API Plan parse_plan(std::string json);
[[nodiscard]] MEMPLAN_API std::string plan_json(const Plan& plan);

}  // namespace memplan
