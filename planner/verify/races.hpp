#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "memplan/graph.hpp"
#include "memplan/plan.hpp"
#include "verify/findings.hpp"

namespace memplan {

/// Follows a run in one order, and knows which earlier operators are finished in every order that
/// the streams allow. A plan that is safe in one order is safe in all if nothing is overwritten
/// while an earlier user of it may be unfinished.
class RaceDetector {
 public:
  /// Values are numbered as the graph's tensors, and then as its operators' workspaces.
  RaceDetector(const Graph& graph, std::span<const std::size_t> roots, const Plan& plan,
               Findings& findings);

  /// The next operator of the order starts. Reports a wait that it needs and the plan does not
  /// list.
  void start(std::uint32_t index);
  /// An earlier operator that uses the value and may not have finished.
  [[nodiscard]] const Operator* unfinished_user(std::size_t value) const;
  /// The same for any name of a storage, which is quicker than asking for each.
  [[nodiscard]] bool has_unfinished_user(std::size_t root) const;
  void finish();

 private:
  using Position = std::uint32_t;
  /// How many positions must have passed on each stream.
  using Clock = std::vector<Position>;
  /// The last user on each stream that has one.
  using Users = std::vector<Position>;

  [[nodiscard]] std::vector<Position> dependencies(const Operator& op);
  [[nodiscard]] Clock clock_after(std::span<const Position> waits,
                                  const std::vector<Clock>& clocks) const;
  [[nodiscard]] std::optional<Position> first_unfinished(const Users& users) const;
  void add_user(Users& users) const;

  const Graph& graph_;
  std::span<const std::size_t> roots_;
  const Plan& plan_;
  Findings& findings_;
  std::map<std::uint32_t, std::size_t> stream_numbers_;

  // For each position so far.
  std::vector<std::uint32_t> operators_;
  std::vector<std::size_t> streams_;
  std::vector<Clock> guaranteed_;
  std::vector<Clock> listed_;

  std::vector<std::optional<Position>> last_on_stream_;
  std::optional<Position> last_single_run_;
  std::vector<Position> position_of_operator_;
  std::vector<std::optional<Position>> writers_;
  std::vector<std::optional<Position>> last_updates_;
  std::vector<Users> users_;
  std::vector<Users> storage_users_;
};

}  // namespace memplan
