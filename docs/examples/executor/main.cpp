// Runs a residual network in one arena and in separate allocations, and compares the results.
//
//     executor [host|cuda]

#include <algorithm>
#include <functional>
#include <iostream>
#include <memplan/arena.hpp>
#include <memplan/gpus.hpp>
#include <memplan/planner.hpp>
#include <string>
#include <vector>

#include "gpu.hpp"
#include "operators.hpp"

namespace example {
namespace {

using memplan::TensorId;

constexpr memplan::Bytes matrix_bytes = elements * sizeof(float);
constexpr int skipped = 77;

/// Operator `i` writes tensor `i`, and the last is the result.
struct Layer {
  Operation operation;
  std::vector<TensorId> inputs;
};

std::vector<Layer> residual_network() {
  std::vector<Layer> layers;
  const auto add = [&](Operation operation, std::vector<TensorId> inputs = {}) {
    layers.push_back({operation, std::move(inputs)});
    return static_cast<TensorId>(layers.size() - 1);
  };
  TensorId x = add(Operation::generate);
  for (int block = 0; block < 4; ++block) {
    const TensorId product = add(Operation::multiply, {x, add(Operation::generate)});
    x = add(Operation::add, {add(Operation::relu, {product}), x});
  }
  return layers;
}

std::string name_of(TensorId id) { return std::to_string(static_cast<int>(id)); }

memplan::Plan plan_network(const std::vector<Layer>& layers) {
  memplan::GraphBuilder builder("residual");
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = layers[index];
    const std::string name = name_of(static_cast<TensorId>(index));
    const TensorId output = builder.add_tensor({.name = name, .bytes = matrix_bytes});
    memplan::Operator op{.name = name, .inputs = layer.inputs, .outputs = {output}};
    // These read only the element that they write, so they may overwrite their input.
    if (layer.operation == Operation::relu || layer.operation == Operation::add) {
      op.in_place = {{output, layer.inputs.front()}};
    }
    builder.add_operator(std::move(op));
  }
  builder.add_output(static_cast<TensorId>(layers.size() - 1));
  const memplan::Outcome outcome = memplan::plan(builder.build());
  if (!outcome.plan) throw memplan::Error("the network does not fit");
  return *outcome.plan;
}

std::vector<float> run(const std::vector<Launch>& launches, const float* result,
                       [[maybe_unused]] memplan::Device device) {
#ifdef EXAMPLE_HAS_GPU
  if (device.cuda_index()) return run_on_gpu(launches, result);
#endif
  for (const Launch& launch : launches) {
    for (int at = 0; at < elements; ++at) launch.output[at] = element_of(launch, at);
  }
  return {result, result + elements};
}

/// Resolves every pointer before the run, and runs the operators in the plan's order.
std::vector<float> execute(const std::vector<Layer>& layers, const memplan::Plan& plan,
                           memplan::Device device, const std::function<void*(TensorId)>& address) {
  const auto matrix = [&](auto id) { return static_cast<float*>(address(TensorId(id))); };
  std::vector<Launch> launches;
  for (const std::uint32_t index : plan.graphs().front().order) {
    const Layer& layer = layers[index];
    launches.push_back({.operation = layer.operation,
                        .output = matrix(index),
                        .left = layer.inputs.empty() ? nullptr : matrix(layer.inputs.front()),
                        .right = layer.inputs.empty() ? nullptr : matrix(layer.inputs.back()),
                        .seed = static_cast<int>(index)});
  }
  return run(launches, matrix(layers.size() - 1), device);
}

bool results_agree(memplan::Device device) {
  const std::vector<Layer> layers = residual_network();
  const memplan::Plan plan = plan_network(layers);

  const memplan::Arena arena(plan, device);
  const std::vector<float> planned = execute(
      layers, plan, device, [&](TensorId id) { return arena.pointer(plan.id_of(name_of(id))); });

  memplan::Pool separate(device, {.policy = memplan::PoolPolicy::unpooled});
  const std::vector<memplan::BlockRequest> requests(layers.size(), {.bytes = matrix_bytes});
  const std::vector<memplan::Block> blocks = separate.allocate_together(requests, nullptr);
  const std::vector<float> reference = execute(
      layers, plan, device, [&](TensorId id) { return blocks[static_cast<int>(id)].data(); });

  const bool agree = planned == reference && std::ranges::max(reference) > 0;
  std::cout << device.name() << ": the result in an arena of " << arena.size() << " bytes "
            << (agree ? "equals" : "differs from") << " that in "
            << separate.statistics().bytes_in_use << " bytes of separate blocks\n";
  return agree;
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) try {
  const std::string place = argc > 1 ? argv[1] : "host";
  if (place == "host") return example::results_agree(memplan::Device::host()) ? 0 : 1;
  if (place != "cuda") throw memplan::Error("usage: executor [host|cuda]");
#ifdef EXAMPLE_HAS_GPU
  const memplan::VisibleGpus& visible = memplan::visible_gpus();
  if (!visible.gpus.empty()) return example::results_agree(memplan::Device::cuda(0)) ? 0 : 1;
  std::cerr << "skipped: " << visible.why_none << '\n';
#else
  std::cerr << "skipped: this was built without the CUDA Toolkit\n";
#endif
  return example::skipped;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
