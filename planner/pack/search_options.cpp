#include "pack/search_options.hpp"

#include <memory>
#include <thread>

#include "base/diagnostics.hpp"

namespace memplan {

SearchOptions SearchOptions::with_share_of_effort(double share) const {
  SearchOptions part = *this;
  part.effort *= share;
  part.deadline.reset();
  part.on_progress = [this](const Progress& /*of_the_part*/) { return go_on({}); };
  return part;
}

std::function<bool()> SearchOptions::permit(double share) const {
  SearchOptions stage{.on_progress = on_progress};
  if (deadline) {
    const Clock::time_point now = Clock::now();
    stage.deadline = now + std::chrono::duration_cast<Clock::duration>(share * (*deadline - now));
  }
  return [stage] { return stage.go_on({}); };
}

SearchOptions search_options_of(const PlanOptions& options) {
  SearchOptions search{
      .capacity = options.capacity,
      .effort = options.effort,
      .threads = options.threads > 0 ? options.threads : std::thread::hardware_concurrency(),
      .seed = options.seed};
  constexpr double most_seconds = 1e9;
  const double seconds = options.time_limit ? options.time_limit->count() : 0;
  if (!(options.effort >= 0) || !(seconds >= 0)) {
    fail_at({}, "the effort and the time limit must be 0 or more; use 0 for no search",
            Code::bad_option);
  }
  if (options.time_limit) {
    const std::chrono::duration<double> limit(std::min(seconds, most_seconds));
    search.deadline = SearchOptions::Clock::now() +
                      std::chrono::duration_cast<SearchOptions::Clock::duration>(limit);
  }
  if (options.on_progress) {
    // A request to stop holds for every later stage, and for every copy of these options.
    search.on_progress = [&options,
                          may_go_on = std::make_shared<bool>(true)](const Progress& progress) {
      return *may_go_on = *may_go_on && options.on_progress(progress);
    };
  }
  return search;
}

}  // namespace memplan
