#include <array>

#include "import/shapes/rules/standard/common.hpp"
#include "import/shapes/rules/standard/tables.hpp"

namespace memplan::shapes::standard {
namespace {

/// The outputs are every step's hidden state, and then `states` final ones.
template <std::size_t states>
void recurrent(Call& call) {
  for (std::size_t i = 0; i <= states; ++i) call.set_type(i, call.dtype(0));
  const Shape& x = call.shape(0, 3, 3);
  const SymInt hidden = call.find_attribute("hidden_size") != nullptr
                            ? call.int_attribute("hidden_size")
                            : call.shape(2, 3, 3)[2];
  const SymInt directions = call.string_attribute("direction", "") == "bidirectional" ? 2 : 1;
  const bool is_batch_first = call.int_attribute("layout", 0) != 0;
  call.set_shape(0, spliced({x[0], x[1], hidden}, is_batch_first ? 2 : 1, 0, {directions}));
  const Shape state =
      is_batch_first ? Shape{x[0], directions, hidden} : Shape{directions, x[1], hidden};
  for (std::size_t i = 1; i <= states; ++i) call.set_shape(i, state);
}

}  // namespace

Family recurrent_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"GRU", recurrent<1>},
      {"LSTM", recurrent<2>},
      {"RNN", recurrent<1>},
  });
  return rules;
}

}  // namespace memplan::shapes::standard
