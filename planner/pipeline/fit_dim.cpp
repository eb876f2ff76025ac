#include "memplan/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "base/messages.hpp"
#include "import/load_input.hpp"

namespace memplan {
namespace {

/// No larger value is tried for a dimension that has no range.
constexpr std::uint64_t largest_value = std::uint64_t{1} << 40U;

/// The files at one value.
struct Attempt {
  std::uint64_t value = 0;
  /// Empty if they are invalid there.
  std::optional<Fitted> planned;
  std::vector<Diagnostic> notes;

  [[nodiscard]] bool fits() const { return planned && planned->outcome.plan; }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a refused attempt is never the best
  Fitted& accepted() { return planned.value(); }
};

/// The least value from which on `holds` is true. It is not asked of the last.
std::uint64_t first_that(DimRange range, const std::function<bool(std::uint64_t)>& holds) {
  while (range.least < range.most) {
    const std::uint64_t middle = std::midpoint(range.least, range.most);
    range = holds(middle) ? DimRange{range.least, middle} : DimRange{middle + 1, range.most};
  }
  return range.least;
}

class DimFitter {
 public:
  DimFitter(InputFiles files, std::string name, const PlanOptions& options)
      : name_(std::move(name)), options_(without_notes(options)), files_(std::move(files)) {
    for (Bucket& bucket : files_.buckets) prepare(bucket);
    options_.on_diagnostic = [this](const Diagnostic& note) { notes_.push_back(note); };
    files_.options.on_note = nullptr;
    files_.options.on_diagnostic = options_.on_diagnostic;
    read_ = input_reader(files_);
  }
  DimFitter(const DimFitter&) = delete;
  DimFitter& operator=(const DimFitter&) = delete;

  Attempt find_largest() {
    if (has_range_ && has_conditions_) span_.least = first_covered();
    Attempt best = attempt(span_.least);
    if (!best.fits()) return best;
    std::optional<Attempt> beyond;
    // The steps double until one fails, and then halve.
    while (best.value < (beyond ? beyond->value - 1 : span_.most)) {
      const std::uint64_t value = beyond ? best.value + ((beyond->value - best.value) / 2)
                                         : std::min((2 * best.value) + 1, span_.most);
      Attempt next = attempt(value);
      if (next.fits()) {
        best = std::move(next);
      } else {
        beyond = std::move(next);
      }
    }
    if (has_range_ && has_conditions_) {
      const std::uint64_t last = last_covered(best.value);
      if (last < best.value) best = attempt(last);
    }
    best.accepted().outcome.fitted_dim = {name_, best.value, describe_limit(beyond)};
    if (beyond && !beyond->planned) {
      const std::string point = fmt::format("at {}={}: ", printable(name_), beyond->value);
      best.notes.push_back(reworded(beyond->notes.front(), point));
    }
    return best;
  }

 private:
  void prepare(Bucket& bucket) {
    const LoadOptions bound = options_at(bucket, files_.options);
    const auto fixed = bound.dims.find(name_);
    if (fixed != bound.dims.end()) span_ = {std::min(span_.least, fixed->second), fixed->second};
    has_value_ = has_value_ || fixed != bound.dims.end();
    if (bound.domain.derived.contains(name_) || (has_value_ && files_.buckets.size() > 1)) {
      fail_at({},
              fmt::format("{} chooses that dimension; drop its {}, or give it a range",
                          mention(OptionId::fit, name_), mention(OptionId::dims)),
              Code::bad_option);
    }
    if (const auto range = bound.domain.ranges.find(name_); range != bound.domain.ranges.end()) {
      if (std::exchange(has_range_, true) && span_ != range->second) {
        fail_at({},
                fmt::format("{} needs one range for that dimension, the same in every bucket",
                            mention(OptionId::fit, name_)),
                Code::bad_option);
      }
      span_ = range->second;
      bucket.domain.ranges[name_] = range->second;
    }
    has_conditions_ = has_conditions_ || !bound.domain.where.empty();
  }

  /// Whether the conditions leave any point in that part of the range.
  bool has_point_in(DimRange part) {
    InputFiles files = files_;
    for (Bucket& bucket : files.buckets) bucket.domain.ranges[name_] = part;
    bool has_point = true;
    try {
      read_(files);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::bad_input) throw;
      has_point = error.diagnostic().code != Code::not_covered;
    }
    notes_.clear();
    return has_point;
  }

  /// The top of the range if there is none, which is then refused.
  std::uint64_t first_covered() {
    return first_that({span_.least, span_.most},
                      [&](std::uint64_t value) { return has_point_in({span_.least, value}); });
  }

  std::uint64_t last_covered(std::uint64_t most) {
    return first_that({span_.least, most},
                      [&](std::uint64_t value) { return !has_point_in({value + 1, most}); });
  }

  /// An error at the least value is the user's. At a larger one, it is where the model ends.
  Attempt attempt(std::uint64_t value) {
    for (Bucket& bucket : files_.buckets) {
      if (const auto range = bucket.domain.ranges.find(name_);
          range != bucket.domain.ranges.end()) {
        range->second.most = std::min(value, span_.most);
      } else {
        bucket.dims[name_] = value;
      }
    }
    std::optional<Fitted> planned;
    try {
      Input input = read_(files_);
      Outcome outcome = plan_input(input, options_);
      planned = {std::move(input), std::move(outcome)};
    } catch (const Error& error) {
      if (value == span_.least || error.kind() != ErrorKind::bad_input) throw;
      notes_.assign(1, error.diagnostic());
    }
    return {value, std::move(planned), std::exchange(notes_, {})};
  }

  [[nodiscard]] std::string describe_limit(const std::optional<Attempt>& next) const {
    if (!next && has_range_ && has_conditions_) return "its range and conditions allow no more";
    if (!next && has_value_) return "that is the value that was given";
    if (!next) return has_range_ ? "that is the top of its range" : "no larger value is tried";
    if (!next->planned) return fmt::format("at {} the input is refused", next->value);
    const Outcome& outcome = next->planned->outcome;
    if (outcome.fit == Fit::impossible && outcome.shortage) {
      return fmt::format("{} cannot fit in {}", next->value,
                         join(outcome.shortage->memories, " and "));
    }
    if (outcome.fit == Fit::impossible) {
      return fmt::format("{} needs at least {} bytes", next->value, outcome.lower_bound);
    }
    return fmt::format("no plan was found for {}, though one may exist", next->value);
  }

  std::string name_;
  PlanOptions options_;
  InputFiles files_;
  DimRange span_{1, largest_value};
  bool has_range_ = false;
  bool has_value_ = false;
  bool has_conditions_ = false;
  InputReader read_;
  std::vector<Diagnostic> notes_;
};

}  // namespace

Fitted fit_dim(const InputFiles& files, const std::string& name, const PlanOptions& options) {
  const bool has_memories = !options.memories.empty();
  if (!(has_memories ? options.memories.back().capacity : options.capacity)) {
    fail_at({},
            fmt::format("{} needs something to fit; give {}", mention(OptionId::fit),
                        has_memories ? "the last memory a capacity" : mention(OptionId::capacity)),
            Code::bad_option);
  }
  Attempt best = DimFitter(files, name, options).find_largest();
  for (const Diagnostic& note : best.notes) send_note(options, note);
  return std::move(best.accepted());
}

}  // namespace memplan
