#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "gpu.hpp"

namespace example {
namespace {

__global__ void compute(Launch launch) {
  const int at = blockIdx.x * side + threadIdx.x;
  launch.output[at] = element_of(launch, at);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class Handle>
using Owner = std::unique_ptr<Handle, cudaError_t (*)(Handle*)>;

}  // namespace

std::vector<float> run_on_gpu(const std::vector<Launch>& launches, const float* result) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const Owner<CUstream_st> stream_owner(stream, cudaStreamDestroy);

  // A capture forbids allocating and waiting. The step does neither, and no address ever moves.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  for (const Launch& launch : launches) compute<<<side, side, 0, stream>>>(launch);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream, &graph));
  const Owner<CUgraph_st> graph_owner(graph, cudaGraphDestroy);
  check(cudaGetLastError());

  cudaGraphExec_t step = nullptr;
  check(cudaGraphInstantiateWithFlags(&step, graph, 0));
  const Owner<CUgraphExec_st> step_owner(step, cudaGraphExecDestroy);
  for (int replay = 0; replay < 2; ++replay) check(cudaGraphLaunch(step, stream));
  check(cudaStreamSynchronize(stream));

  std::vector<float> values(elements);
  check(cudaMemcpy(values.data(), result, elements * sizeof(float), cudaMemcpyDeviceToHost));
  return values;
}

}  // namespace example
