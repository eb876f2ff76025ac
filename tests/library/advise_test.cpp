#include <algorithm>
#include <memplan/advise.hpp>

#include "library/support.hpp"

namespace memplan::testing::advise_test {

TEST_CASE("advice on files finds the load option that fits") {
  const InputFiles files{.files = {InputFile("graphs/cnn.tflite")}};
  const Advice advice = advise(files, {.capacity = 40 * 1024});
  const Lever fitting = advice.fitting.value_or(Lever());
  CHECK(fitting.options == std::vector<OptionValue>{{OptionId::overlap_ops, "ADD,CONV_2D"}});
  CHECK(fitting.arena_bytes <= 40 * 1024);
  check_mentions(advice_text(advice), {"`overlap_ops: ADD,CONV_2D`", "row by row"});
}

TEST_CASE("advice on a graph changes no option that is settled") {
  const Input input = std::vector{load_graph("graphs/resnet50_train.yaml")};
  const auto reorders = [](const Lever& lever) {
    return lever.options.front().option == OptionId::order;
  };
  CHECK(std::ranges::any_of(advise_input(input, {.effort = 0}).levers, reorders));
  const std::vector settled{OptionId::order};
  CHECK(std::ranges::none_of(advise_input(input, {.effort = 0}, settled).levers, reorders));
}

}  // namespace memplan::testing::advise_test
