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
  inner,  ///< Of an operator's body. It is a view of that operator's workspace or output.
};

enum class AliasKind : std::uint8_t {
  none,
  view,      ///< A window on the other tensor's bytes. Its operator writes nothing.
  in_place,  ///< Written over the other tensor by the operator that last reads that one.
  slice,     ///< A part that lies in its whole, so the operator between the two does not copy it.
  overlap,   ///< Written in order over the other tensor, from at least its lead below that one.
};

/// Where one tensor lies, and when.
struct Placement {
  std::string name;
  Bytes bytes = 0;
  Bytes offset = 0;
  /// Positions in the graph's order or, for a packed problem, its own times.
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

/// One way in which a tensor shares another's bytes. Both are indices into the graph's `tensors`.
struct Alias {
  std::uint32_t tensor = 0;
  AliasKind kind = AliasKind::none;
  std::uint32_t of = 0;
  Bytes lead = 0;
};

/// One operator as it runs. The lists index the graph's `tensors`, so leave out external ones.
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

/// Takes a tied output to its home. Both instances have the output's name, and do not overlap.
struct Copy {
  /// Indices into the graph's `tensors`. What is copied is the tensor's size in that run.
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
  /// Of the structure and sizes that were planned. Another tool's plan may have none.
  std::string fingerprint;
  Dims dims;
  /// Indices into the graph's operators, or the model's nodes, in the order that they must run. A
  /// problem has none. An operator that is recomputed is there again.
  std::vector<std::uint32_t> order;
  /// The operators of `order`. Another tool's plan may have none.
  std::vector<Step> steps;
  /// Everything in the arena. A problem's buffers keep their order. A tensor that is made again has
  /// an *instance* here for each time, all with its name.
  std::vector<Placement> tensors;
  /// Tensors whose size depends on data. The executor finds room for them as it runs.
  std::vector<std::string> dynamic;
  Bytes external_bytes = 0;
  /// Where buckets differ in the shapes that they were given: this one's.
  TensorShapes shapes;
  /// The signature of a TFLite model, if one was asked for.
  std::string signature;
  /// If it has ranges, the offsets hold at each of their points, and `dims` has only constants.
  DimDomain domain = {};
  /// Empty, or for each of `tensors` an expression for its size, which is empty if that is fixed.
  /// A placement's own `bytes` is the most that it takes.
  std::vector<std::string> sizes = {};
  std::vector<TiedTensor> tied = {};
  /// The executor must make these, or the plan is not safe.
  std::vector<Copy> copies = {};
  /// Rising indices into `tensors`: those whose size depends on data, and is at most their `bytes`.
  std::vector<std::uint32_t> bounded = {};
  /// By rising tensor: the further aliases of those whose placement has one already,
  /// such as a part that is written in place.
  std::vector<Alias> other_aliases = {};
  /// Those of a problem.
  std::vector<Gap> gaps = {};
  std::vector<Conflict> conflicts = {};
};

/// What a plan pays for running operators again. Costs are in percent of running each one once and,
/// among several graphs, are those of the dearest.
struct Recomputation {
  struct Point {
    Bytes arena = 0;
    double extra_cost_percent = 0;
  };

  double extra_cost_percent = 0;
  /// No plan within the capacity costs less or, if none was given, no plan within this arena.
  double extra_cost_bound = 0;
  CostBasis cost_basis = CostBasis::given;
  /// The options that it was planned with.
  std::optional<Bytes> capacity = {};
  std::optional<double> max_extra_cost = {};
  /// What the order that was found with no rerun needs at least.
  Bytes bytes_without = 0;
  /// Corners of a line, by rising arena, that no plan lies below or to the left of. It is empty if
  /// the capacity needed no rerun.
  std::vector<Point> bound_curve = {};
};

namespace detail {
struct PlanData;
}

/// An offset for every tensor. Immutable: copies are cheap and any thread may read one.
/// `plan` and `pack` return verified plans; one from `load_plan` is as safe as its file.
/// What it returns lasts as long as some copy of it does. A move copies, so none is ever empty.
class Plan {
 public:
  Plan(const Plan&) = default;
  Plan& operator=(const Plan&) = default;

  /// With several memories, the sum of their arenas.
  [[nodiscard]] MEMPLAN_API Bytes arena_bytes() const noexcept;
  /// No plan that the options allowed has a smaller arena, whatever its aliases or, with
  /// `OrderPolicy::min_peak`, its order or, with `recompute`, its reruns.
  [[nodiscard]] MEMPLAN_API Bytes lower_bound() const noexcept;
  /// The arena equals its bound or, for a plan that recomputes to fit a capacity, the cost does.
  /// With memories, it is as `Traffic::is_optimal`.
  [[nodiscard]] MEMPLAN_API bool is_optimal() const noexcept;
  /// Present if `PlanOptions::recompute` was set, even where no operator had to run again.
  [[nodiscard]] MEMPLAN_API const std::optional<Recomputation>& recomputation() const noexcept;
  /// From the fastest on. It is empty unless `PlanOptions::memories` was set.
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

  /// Looks a tensor up by name in one of the graphs. External tensors are not in a plan. Of an
  /// output's instances this gives the final one, and of any other tensor's the first.
  [[nodiscard]] MEMPLAN_API std::optional<PlacementId> find(std::string_view name,
                                                            std::size_t graph = 0) const;
  /// The same, but throws `Error` if there is none.
  [[nodiscard]] MEMPLAN_API PlacementId id_of(std::string_view name, std::size_t graph = 0) const;
  /// The id of `graphs()[graph].tensors[index]`, for the indices in a `Step` and in `alias_of`.
  /// Throws `Error` if there is none.
  [[nodiscard]] MEMPLAN_API PlacementId id_at_index(std::size_t index, std::size_t graph = 0) const;
  /// The old name of `id_at_index`. It reads as if it took a `TensorId`, which counts otherwise.
  MEMPLAN_DEPRECATED("use id_at_index")
  [[nodiscard]] MEMPLAN_API PlacementId id_of(std::size_t index, std::size_t graph = 0) const;
  [[nodiscard]] MEMPLAN_API const Placement& operator[](PlacementId id) const;

 private:
  friend struct detail::PlanData;
  struct Shared;
  explicit Plan(std::shared_ptr<const Shared> shared) noexcept : shared_(std::move(shared)) {}

  std::shared_ptr<const Shared> shared_;
};

/// Those of the graph's placements and its `other_aliases`, by rising tensor.
[[nodiscard]] MEMPLAN_API std::vector<Alias> all_aliases(const PlannedGraph& graph);

/// Whether the graph's offsets hold for these dimensions: each range has a value, the conditions
/// are met, and no value contradicts the graph's own. Names that it does not have are ignored.
[[nodiscard]] MEMPLAN_API bool covers(const PlannedGraph& graph, const Dims& dims);

/// The bytes of each of the graph's `tensors` there. Throws `Error` unless it `covers` them.
[[nodiscard]] MEMPLAN_API std::vector<Bytes> sizes_at(const PlannedGraph& graph, const Dims& dims);

/// The graphs that cover these dimensions, with their sizes there and the same offsets and arena.
/// It claims no lower bound. Throws `Error` if there is none, or no graph has one of the names.
[[nodiscard]] MEMPLAN_API Plan plan_at(const Plan& plan, const Dims& dims);

/// Reads a plan's JSON. Throws `Error` if it is malformed or from a later format version.
[[nodiscard]] MEMPLAN_API Plan load_plan(const std::filesystem::path& path);

/// Writes a plan's JSON, whole or not at all. Throws `Error` if the name promises another format.
MEMPLAN_API void save_plan(const Plan& plan, const std::filesystem::path& path);

/// The same two, from and to memory.
[[nodiscard]] MEMPLAN_API Plan parse_plan(std::string json);
[[nodiscard]] MEMPLAN_API std::string plan_json(const Plan& plan);

}  // namespace memplan
