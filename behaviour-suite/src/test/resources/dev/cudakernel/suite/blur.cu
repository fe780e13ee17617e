#include <cuda_runtime.h>
#include <stdint.h>
#include "blur/weights.cuh"

__global__ void blur(const float* __restrict__ in, float* __restrict__ out, Weights weights, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = weights.centre * in[i] + weights.side * (in[max(i - 1, 0)] + in[min(i + 1, n - 1)]);
}

extern "C" __global__ void popcount(const uint64_t* words, uint8_t* counts, bool invert) {
  counts[threadIdx.x] = __popcll(invert ? ~words[threadIdx.x] : words[threadIdx.x]);
}
