#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "cuda/driver.hpp"

namespace test_driver {

using memplan::cuda::Address;

/// One GPU's memory. As with a real one, the host crashes if it dereferences an address. Blocks
/// start poisoned, lie between guards, and are aligned to 256 bytes but never to more.
class DeviceMemory {
 public:
  [[nodiscard]] Address allocate(std::size_t bytes);
  void free(Address address);

  /// The host memory behind `bytes` bytes, which must lie in one block.
  [[nodiscard]] unsigned char* translate(Address address, std::size_t bytes);

  [[nodiscard]] std::size_t block_count() const { return blocks_.size(); }
  [[nodiscard]] std::uint64_t bytes_allocated() const;

 private:
  struct Block {
    std::vector<unsigned char> with_guards;
    std::size_t bytes = 0;
  };

  std::map<Address, Block> blocks_;
  /// Above any address of the host's. None is used twice, so a stale one is always caught.
  Address next_address_ = (Address{1} << 60) + 256;
};

}  // namespace test_driver
