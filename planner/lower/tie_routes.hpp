#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lower/homes.hpp"
#include "schedule/order.hpp"

namespace memplan {

/// How one graph uses one home.
struct TieRoute {
  enum class Kind : std::uint8_t {
    stays,    ///< It has no output for the home, or that is the input or a view of it.
    written,  ///< The output's operator writes it there.
    copied,   ///< It is made elsewhere, since the input is still needed then.
  };

  std::string home;
  std::optional<TensorId> input;
  std::optional<TensorId> output;
  Kind kind = Kind::stays;
  /// The operator that writes the home, or that the copy follows.
  std::uint32_t op = 0;
  /// Those that must have finished by then.
  std::vector<OperatorId> after = {};
  /// The input, or a view of it, that `op` overwrites in place.
  std::optional<TensorId> overwritten = {};
};

/// The graph, with bytes of their own for those outputs that are optional views of an input which
/// a tie replaces.
[[nodiscard]] Graph with_outputs_off_homes(const Graph& graph);

/// The cheapest way for each output, in this order. Throws `Error` if there is none.
[[nodiscard]] std::vector<TieRoute> find_tie_routes(const Graph& graph, const Order& order,
                                                    const Homes& homes, Aliasing aliasing);

}  // namespace memplan
