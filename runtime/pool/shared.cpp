#include <pthread.h>

#include <map>
#include <mutex>
#include <optional>

#include "cuda/driver.hpp"
#include "memplan/pool.hpp"
#include "pool/state.hpp"

namespace memplan {
namespace detail {

/// The shared pool of each device. Its locks are held across `fork`, so that no child inherits one
/// from a thread that is gone.
class SharedPools {
 public:
  static SharedPools& instance() {
    // Never destroyed: at exit the driver may have shut down already.
    static auto* const pools = new SharedPools;
    return *pools;
  }

  Pool& find_or_add(Device device) {
    const std::scoped_lock held(mutex_);
    const auto [entry, is_new] = pools_.try_emplace(device.cuda_index(), device);
    if (is_new) entry->second.state_->is_shared_ = true;
    return entry->second;
  }

 private:
  SharedPools() {
    const auto unlock = [] { instance().unlock_after_fork(); };
    pthread_atfork([] { instance().lock_for_fork(); }, unlock, unlock);
  }

  void lock_for_fork() {
    mutex_.lock();
    // Once CUDA has started, a child refuses a GPU's pool without locking it, and the lock's holder
    // may be waiting for a stream.
    are_gpus_locked_ = !cuda::is_driver_loaded();
    for (auto& [gpu, pool] : pools_) {
      if (!gpu || are_gpus_locked_) pool.state_->mutex_.lock();
    }
  }

  void unlock_after_fork() {
    for (auto& [gpu, pool] : pools_) {
      if (!gpu || are_gpus_locked_) pool.state_->mutex_.unlock();
    }
    mutex_.unlock();
  }

  std::mutex mutex_;
  std::map<std::optional<int>, Pool> pools_;
  bool are_gpus_locked_ = false;
};

/// Made before `main`, so that no fork comes in the middle of that.
[[maybe_unused]] const SharedPools& early_pools = SharedPools::instance();

}  // namespace detail

Pool& Pool::shared(Device device) {
  if (device.cuda_index()) cuda::refuse_forked_child();
  return detail::SharedPools::instance().find_or_add(device);
}

}  // namespace memplan
