#include "cuda/visibility.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>
#include <string_view>

#include "model/messages.hpp"
#include "text/numbers.hpp"

namespace memplan::cuda {
namespace {

bool repeats_an_entry(std::string_view list) {
  std::set<std::string> seen;
  std::istringstream entries{std::string(list)};
  for (std::string entry; std::getline(entries, entry, ',');) {
    if (!seen.emplace(trimmed(entry)).second) return true;
  }
  return false;
}

/// The driver stops at the first entry that it cannot use, so with no GPU that is the first.
std::string explain_list(std::string_view list) {
  const std::string_view first = trimmed(list.substr(0, list.find(',')));
  if (first.empty() || first.starts_with('-')) {
    return "which hides every GPU; unset it, or list GPUs as in 0,1";
  }
  if (repeats_an_entry(list)) return "which names a GPU twice; list each once";
  if (first.starts_with("MIG-")) {
    return fmt::format("and {} is no MIG instance here; copy one from `nvidia-smi -L`",
                       quote(first));
  }
  if (first.starts_with("GPU-")) {
    return fmt::format(
        "and {} does not start exactly one GPU's UUID; copy one from `nvidia-smi -L`",
        quote(first));
  }
  if (first.front() >= '0' && first.front() <= '9') {
    return fmt::format("and there is no GPU {}; unset it, or see `nvidia-smi -L`", quote(first));
  }
  return fmt::format("and {} is neither an index nor a UUID; unset it, or list GPUs as in 0,1",
                     quote(first));
}

}  // namespace

std::string explain_no_gpu(const char* visible) {
  if (visible == nullptr) {
    return "the NVIDIA driver sees no GPU, and CUDA_VISIBLE_DEVICES is unset; check with "
           "nvidia-smi, and start a container with --gpus all";
  }
  return fmt::format("the NVIDIA driver sees no GPU: CUDA_VISIBLE_DEVICES is {}, {}",
                     *visible == '\0' ? "empty" : quote(visible), explain_list(visible));
}

}  // namespace memplan::cuda
