#pragma once

#include <optional>

#include "import/load_input.hpp"
#include "pipeline/advice/levers.hpp"

namespace memplan {

/// The options with no limit on any arena, and so with no reruns that only a limit asked for.
[[nodiscard]] PlanOptions without_limit(PlanOptions options);

/// Plans a question's input with levers. Each returns the lever with its result filled in, and
/// nothing if there is no plan or the input refuses those options.
class LeverTrials {
 public:
  /// `read` gives the question's files with other load options. The question must outlive this.
  LeverTrials(const Question& question, InputReader read)
      : question_(question), read_(std::move(read)) {}

  /// With no limit to fit. It also returns nothing if the lever can have no effect.
  [[nodiscard]] std::optional<Lever> measure(Lever lever);
  /// Within the question's limit.
  [[nodiscard]] std::optional<Lever> fit(Lever lever);
  /// At the largest value of the dimension that fits.
  [[nodiscard]] std::optional<Lever> fit(const Dimension& dimension);

  /// False if a lower bound shows at once that the lever cannot go down to this arena.
  [[nodiscard]] bool may_reach(const Lever& lever, Bytes arena);

 private:
  /// Null if the files cannot be read with the lever's load options.
  const Input* input_with(const Lever& lever);
  std::optional<Lever> plan_with(Lever lever, const PlanOptions& options);

  const Question& question_;
  InputReader read_;
  /// The last one that was read, as the next lever often has the same load options.
  std::vector<OptionValue> read_with_;
  std::optional<Input> last_read_;
  /// For each lever that has been planned.
  std::vector<std::pair<std::vector<OptionValue>, Bytes>> lower_bounds_;
};

}  // namespace memplan
