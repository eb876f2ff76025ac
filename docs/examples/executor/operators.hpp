#pragma once

// The network's arithmetic, written for one output element so that the host and a GPU share it.

#include <cstdint>

#ifdef __CUDACC__
#define ON_HOST_AND_GPU __host__ __device__
#else
#define ON_HOST_AND_GPU
#endif

namespace example {

/// Every tensor is a square matrix of floats.
inline constexpr int side = 64;
inline constexpr int elements = side * side;

enum class Operation : std::uint8_t { generate, multiply, relu, add };

/// An operator with its tensors resolved to pointers.
struct Launch {
  Operation operation = Operation::generate;
  float* output = nullptr;
  const float* left = nullptr;
  const float* right = nullptr;
  /// Makes each generated tensor different.
  int seed = 0;
};

ON_HOST_AND_GPU inline float element_of(const Launch& launch, int at) {
  switch (launch.operation) {
    case Operation::generate:
      return static_cast<float>((at * at + 31 * launch.seed * at) % 201 - 100) / 400;
    case Operation::relu:
      return launch.left[at] > 0 ? launch.left[at] : 0;
    case Operation::add:
      return launch.left[at] + launch.right[at];
    case Operation::multiply:
      break;
  }
  const int column = at % side;
  float sum = 0;
  for (int inner = 0; inner < side; ++inner) {
    sum += launch.left[at - column + inner] * launch.right[inner * side + column];
  }
  return sum;
}

}  // namespace example
