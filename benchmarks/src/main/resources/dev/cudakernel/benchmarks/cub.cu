// CUB's algorithms, for Java to call. With null for the scratch memory, each gives the size that it needs.
#include <cub/cub.cuh>

#define ALGORITHM(name) extern "C" int name(void* scratch, size_t* bytes, void* in, int* out, int n, cudaStream_t stream)

ALGORITHM(sum) { return cub::DeviceReduce::Sum(scratch, *bytes, (const int*) in, out, n, stream); }

ALGORITHM(scan) { return cub::DeviceScan::ExclusiveSum(scratch, *bytes, (const int*) in, out, n, stream); }

ALGORITHM(histogram) {
  return cub::DeviceHistogram::HistogramEven(scratch, *bytes, (const unsigned char*) in, out, 257, 0, 256, n, stream);
}

ALGORITHM(sort) { return cub::DeviceRadixSort::SortKeys(scratch, *bytes, (const int*) in, out, n, 0, 32, stream); }
