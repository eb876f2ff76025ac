#pragma once

#include <optional>
#include <string>

struct CUstream_st;

namespace memplan {

/// A `cudaStream_t` or `CUstream` of the device's primary context. Null is the legacy default
/// stream. The host ignores it. `cudaStreamPerThread` is refused with `ErrorKind::bad_input`: it
/// names another stream on each thread, and any thread may destroy a block.
using Stream = CUstream_st*;

/// Names a place for memory. Making one never touches the driver, so the GPU need not exist.
class Device {
 public:
  [[nodiscard]] static constexpr Device host() noexcept { return Device(std::nullopt); }
  /// `index` is the driver's, so it counts only the GPUs that `CUDA_VISIBLE_DEVICES` shows.
  [[nodiscard]] static constexpr Device cuda(int index) noexcept { return Device(index); }

  /// Empty for the host.
  [[nodiscard]] constexpr std::optional<int> cuda_index() const noexcept { return cuda_index_; }

  /// "host" or "cuda:0".
  [[nodiscard]] std::string name() const {
    return cuda_index_ ? "cuda:" + std::to_string(*cuda_index_) : "host";
  }

  friend constexpr bool operator==(const Device&, const Device&) = default;

 private:
  explicit constexpr Device(std::optional<int> index) noexcept : cuda_index_(index) {}

  std::optional<int> cuda_index_;
};

}  // namespace memplan
