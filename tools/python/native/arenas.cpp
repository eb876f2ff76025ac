#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "memplan/arena.hpp"
#include "memplan/gpus.hpp"
#include "memplan/text.hpp"

namespace memplan::python {
namespace {

using Code = nb::dlpack::dtype_code;

nb::dlpack::dtype dlpack_type(std::string_view dtype) {
  const std::string_view name = parse_dtype(dtype);
  // Eight elements take as many bytes as one takes bits.
  const auto bits = static_cast<std::uint8_t>(tensor_bytes({8}, name));
  const auto with_code = [&](Code code) {
    return nb::dlpack::dtype{static_cast<std::uint8_t>(code), bits, 1};
  };
  // "f8" names a size, which several encodings share.
  if (bits < 8 || name == "f8") {
    throw Error(quote(name) + " cannot be shared as an array; take the tensor as u8");
  }
  if (name == "bool") return with_code(Code::Bool);
  if (name == "bf16") return with_code(Code::Bfloat);
  if (name.starts_with('i')) return with_code(Code::Int);
  if (name.starts_with('u')) return with_code(Code::UInt);
  return with_code(name.starts_with('c') ? Code::Complex : Code::Float);
}

/// An array over bytes that the caller has checked. It keeps the arena alive.
nb::ndarray<nb::array_api> view(const Arena& arena, std::size_t memory, Bytes offset,
                                std::string_view dtype, const std::vector<std::size_t>& shape) {
  const std::optional<int> gpu = arena.device(memory).cuda_index();
  return {arena.data(memory) + offset,
          shape.size(),
          shape.data(),
          nb::find(arena),
          nullptr,
          dlpack_type(dtype),
          gpu ? nb::device::cuda::value : nb::device::cpu::value,
          gpu.value_or(0)};
}

Arena make_arena(const Plan& plan, const std::vector<std::optional<int>>& gpus) {
  std::vector<MemoryBinding> memories;
  memories.reserve(gpus.size());
  for (const std::optional<int> gpu : gpus)
    memories.push_back({gpu ? Device::cuda(*gpu) : Device::host()});
  return {plan, memories};
}

nb::tuple describe_gpus() {
  const VisibleGpus* visible = nullptr;
  {
    const Unlocked unlocked;
    visible = &visible_gpus();
  }
  nb::list gpus;
  for (const Gpu& gpu : visible->gpus) {
    const auto [major, minor] = gpu.compute_capability;
    gpus.append(nb::make_tuple(gpu.device.name(), gpu.name, gpu.memory_bytes,
                               nb::make_tuple(major, minor)));
  }
  nb::dict failed;
  for (const FailedGpu& gpu : visible->failed) failed[gpu.device.name().c_str()] = gpu.why;
  return nb::make_tuple(gpus, failed, visible->why_none);
}

}  // namespace

void bind_arenas(nb::module_& module) {
  nb::class_<Arena>(module, "Arena")
      .def("address",
           [](const Arena& arena, std::size_t memory) {
             return reinterpret_cast<std::uintptr_t>(arena.data(memory));
           })
      .def("device",
           [](const Arena& arena, std::size_t memory) { return arena.device(memory).name(); })
      .def("view", view);

  module.def("make_arena", make_arena, WithoutGil());
  module.def("element_bytes", [](std::string_view dtype) { return dlpack_type(dtype).bits / 8; });
  module.def("describe_gpus", describe_gpus);
}

}  // namespace memplan::python
