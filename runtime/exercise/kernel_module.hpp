#pragma once

#include "cuda/context.hpp"
#include "cuda/driver.hpp"

namespace memplan {

/// A fresh copy of kernels.cu on one GPU. The context must be current, and must outlive this.
class KernelModule {
 public:
  /// Throws `ErrorKind::device` if this build has no kernels, or none that the GPU can run.
  explicit KernelModule(const cuda::PrimaryContext& context);
  KernelModule(const KernelModule&) = delete;
  KernelModule& operator=(const KernelModule&) = delete;
  ~KernelModule();

  [[nodiscard]] cuda::Function fill_kernel() const;
  [[nodiscard]] cuda::Function check_kernel() const;
  /// Of a `pattern::Damage`.
  [[nodiscard]] cuda::Address damage_address() const;

 private:
  [[nodiscard]] cuda::Function kernel(const char* name) const;

  const cuda::Driver& driver_ = cuda::driver();
  const cuda::PrimaryContext& context_;
  cuda::Module module_ = nullptr;
};

}  // namespace memplan
