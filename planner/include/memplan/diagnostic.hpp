#pragma once

#include "memplan/macros.hpp"

// The header above comes first, because it gives a clear error if the compiler is too old.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace memplan {

/// What a diagnostic is about. Later releases may add codes, and use them where this one gives
/// `other`.
enum class DiagnosticCode : std::uint8_t {
  other,

  // Errors and notes.
  unreadable_file,
  unwritable_file,
  malformed_file,   ///< It is damaged, or breaks a rule or a limit of its format.
  bad_option,       ///< Its value is out of range, or is not a known word.
  missing_size,     ///< A dimension or a shape needs a value.
  unused_option,    ///< An option means nothing to this input.
  invalid_graph,    ///< A tensor, operator or body breaks a rule of graphs.
  invalid_problem,  ///< A buffer breaks a rule of lifetimes.
  cycle,            ///< The operators have no order in which they can run.
  pin_collision,    ///< Two pinned tensors would overlap.
  strategy_limit,   ///< The strategy cannot plan this input.
  does_not_fit,     ///< There is no plan within the capacity.
  dynamic_tensors,  ///< Tensors have sizes that depend on data.

  // Violations.
  stale_plan,  ///< It was made for another input.
  overlap,     ///< One tensor is written over another that is still needed.
  race,        ///< The same may happen between two streams.
  missing_wait,
  misaligned,
  outside_arena,  ///< Or outside the workspace of its body.
  wrong_size,
  wrong_offset,  ///< A pin, a view or shared state is not where it must be.
  missing_tensor,
  unknown_tensor,
  duplicate_tensor,
  wrong_order,
  false_claim,  ///< The plan makes a claim about itself that is false.

  // Errors about ranges of dimensions.
  invalid_point,   ///< The model cannot run at some point of the ranges.
  unproved_range,  ///< A size or a shape could not be proved over the ranges.
  not_covered,     ///< A plan does not hold for these dimensions, or the conditions allow none.

  wrong_rerun,   ///< A violation: an operator runs again, but may not give the same result.
  wrong_memory,  ///< A violation: a tensor lies in a memory that it is not allowed in.
};

/// Names an option. Most are fields of `LoadOptions` or `PlanOptions`. `output` is the file to
/// write, and `fit` is the dimension of `fit_dim`.
enum class OptionId : std::uint8_t {
  output,
  dims,
  shapes,
  signature,
  external,
  in_place_ops,
  trace_device,
  alignment,
  aliasing,
  input_policy,
  order,
  strategy,
  capacity,
  effort,
  time_limit,
  threads,
  seed,
  where,
  fit,
  ties,
  dynamic,
  recompute,
  max_extra_cost,
  slices,
  overlap_ops,
  overlap_by,
  gaps,
  memories,
  reserved,
};

/// Each gives the enumerator's name, which is also how C and Python spell it.
[[nodiscard]] MEMPLAN_API std::string_view name_of(DiagnosticCode code);
[[nodiscard]] MEMPLAN_API std::string_view name_of(OptionId option);

/// An option that a message names, most often as the remedy.
struct OptionMention {
  OptionId option{};
  /// The value that the message gives it, such as "all" or "batch=N". It may be empty.
  std::string value;
  /// Where the option and its value stand in the message.
  std::size_t position = 0;
  std::size_t length = 0;
};

/// An error, a note or a violation, as data.
struct Diagnostic {
  /// Names the place and the remedy, with each option in its `library_spelling`.
  std::string message;
  DiagnosticCode code = DiagnosticCode::other;
  /// The file and the line in it. Either may be unknown, and is then empty or 0.
  std::string source = {};
  std::uint32_t line = 0;
  /// The tensors concerned. For an `overlap` or a `race`, the one that is written comes first.
  std::vector<std::string> tensors = {};
  std::vector<OptionMention> options = {};
};

using DiagnosticHandler = std::function<void(const Diagnostic&)>;

/// How a program writes an option for its own users, such as by a flag of its command line.
using OptionSpeller = std::string (*)(OptionId option, std::string_view value);

/// "`aliasing`" or, with a value, "`aliasing: all`".
[[nodiscard]] MEMPLAN_API std::string library_spelling(OptionId option, std::string_view value);

/// The message with its options in another spelling.
[[nodiscard]] MEMPLAN_API std::string message_of(const Diagnostic& diagnostic, OptionSpeller spell);

enum class ErrorKind : std::uint8_t {
  bad_input,   ///< A file, graph, problem or option has to be corrected.
  wrong_plan,  ///< A plan is not safe to use.
  device,      ///< A device is missing, full or failing.
};

/// The exception that memplan throws for every fault. `what()` is its diagnostic's message.
class MEMPLAN_API Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ErrorKind kind = ErrorKind::bad_input);
  explicit Error(Diagnostic diagnostic, ErrorKind kind = ErrorKind::bad_input);
  Error(const Error&) = default;
  Error& operator=(const Error&) = default;

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  [[nodiscard]] DiagnosticCode code() const noexcept { return diagnostic_->code; }
  [[nodiscard]] const Diagnostic& diagnostic() const noexcept { return *diagnostic_; }

 private:
  ErrorKind kind_;
  /// Shared, since copying an exception must not throw.
  std::shared_ptr<const Diagnostic> diagnostic_;
};

}  // namespace memplan
