#include "schedule/recompute/starts.hpp"

#include <algorithm>
#include <numeric>

namespace memplan::recompute {

Sequence plain_sequence(const Program& program) {
  Sequence sequence(program.tasks.size());
  std::iota(sequence.begin(), sequence.end(), 0);
  return sequence;
}

Sequence sequence_with(const Program& program, const Cut& cut) {
  Sequence sequence;
  std::vector<bool> is_pending(program.tasks.size());
  for (std::uint32_t index = 0; index < program.tasks.size(); ++index) {
    const Task& task = program.tasks[index];
    const std::size_t first = sequence.size();
    sequence.push_back(index);
    if (cut.has_run[task.op]) {
      is_pending[index] = task.may_rerun && cut.runs_again[task.op];
      continue;
    }
    const auto is_past = [&](std::uint32_t update) { return update < index; };
    for (std::size_t next = first; next < sequence.size(); ++next) {
      for (const Read& read : program.tasks[sequence[next]].reads) {
        const std::uint32_t writer = program.stores[read.store].writer;
        if (writer == none || !is_pending[writer]) continue;
        is_pending[writer] = false;
        if (std::ranges::none_of(program.tasks[writer].deadlines, is_past))
          sequence.push_back(writer);
      }
    }
    std::sort(sequence.begin() + static_cast<std::ptrdiff_t>(first), sequence.end());
  }
  return sequence;
}

}  // namespace memplan::recompute
