// CUB's and Thrust's algorithms, for Java to call. Each takes the addresses and lengths of its arrays, inputs first.
// With null for the scratch memory, each gives the size that it needs.
#include <cub/cub.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/scatter.h>

#define ALGORITHM(name) extern "C" int name(void* scratch, size_t& bytes, void** at, const int* n, cudaStream_t stream)
#define IN(T, i) ((const T*) at[i])
#define OUT(T, i) ((T*) at[i])
#define THRUST(call, ...) \
  if (scratch) thrust::call(thrust::cuda::par_nosync.on(stream), __VA_ARGS__); else bytes = 1; \
  return cudaGetLastError();

using namespace cub;

#define OF_TYPE(T) \
  ALGORITHM(reduce_##T##_sum) { return DeviceReduce::Sum(scratch, bytes, IN(T, 0), OUT(T, 1), n[0], stream); } \
  ALGORITHM(reduce_##T##_min) { return DeviceReduce::Min(scratch, bytes, IN(T, 0), OUT(T, 1), n[0], stream); } \
  ALGORITHM(reduce_##T##_max) { return DeviceReduce::Max(scratch, bytes, IN(T, 0), OUT(T, 1), n[0], stream); } \
  ALGORITHM(scan_##T##_sum) { return DeviceScan::InclusiveSum(scratch, bytes, IN(T, 0), OUT(T, 1), n[0], stream); } \
  ALGORITHM(scan_##T##_min) { \
    return DeviceScan::InclusiveScan(scratch, bytes, IN(T, 0), OUT(T, 1), cuda::minimum<>{}, n[0], stream); \
  } \
  ALGORITHM(scan_##T##_max) { \
    return DeviceScan::InclusiveScan(scratch, bytes, IN(T, 0), OUT(T, 1), cuda::maximum<>{}, n[0], stream); \
  } \
  ALGORITHM(sort_##T) { return DeviceRadixSort::SortKeys(scratch, bytes, IN(T, 0), OUT(T, 1), n[0], 0, 8 * sizeof(T), stream); } \
  ALGORITHM(sort_##T##_pairs) { \
    return DeviceRadixSort::SortPairs(scratch, bytes, IN(T, 0), OUT(T, 2), IN(int, 1), OUT(int, 3), n[0], 0, 8 * sizeof(T), stream); \
  }

OF_TYPE(int)
OF_TYPE(long)
OF_TYPE(float)
OF_TYPE(double)

ALGORITHM(exclusive_scan) { return DeviceScan::ExclusiveSum(scratch, bytes, IN(int, 0), OUT(int, 1), n[0], stream); }

struct Affine {
  unsigned scale, shift;
};

struct Then {
  __device__ Affine operator()(Affine a, Affine b) const { return {a.scale * b.scale, a.shift * b.scale + b.shift}; }
};

ALGORITHM(scan_affine) { return DeviceScan::InclusiveScan(scratch, bytes, IN(Affine, 0), OUT(Affine, 1), Then{}, n[0], stream); }

struct Product {
  template <class Pair> __device__ float operator()(Pair pair) const { return thrust::get<0>(pair) * thrust::get<1>(pair); }
};

ALGORITHM(dot) {
  auto pairs = thrust::make_zip_iterator(IN(float, 0), IN(float, 1));
  return DeviceReduce::TransformReduce(scratch, bytes, pairs, OUT(float, 2), n[0], cuda::std::plus<>{}, Product{}, 0.0f, stream);
}

ALGORITHM(argmax) { return DeviceReduce::ArgMax(scratch, bytes, IN(float, 0), OUT(float, 1), OUT(int, 1) + 1, n[0], stream); }

ALGORITHM(histogram) {
  return DeviceHistogram::HistogramEven(scratch, bytes, IN(unsigned char, 0), OUT(int, 1), 257, 0, 256, n[0], stream);
}

ALGORITHM(sort_descending) { return DeviceRadixSort::SortKeysDescending(scratch, bytes, IN(int, 0), OUT(int, 1), n[0], 0, 32, stream); }

ALGORITHM(sort_long_values) {
  return DeviceRadixSort::SortPairs(scratch, bytes, IN(int, 0), OUT(int, 2), IN(long, 1), OUT(long, 3), n[0], 0, 32, stream);
}

struct ByLowBits {
  __device__ bool operator()(int a, int b) const { return (a & 0xFFFFFF) < (b & 0xFFFFFF); }
};

ALGORITHM(sort_by_comparator) { return DeviceMergeSort::StableSortKeys(scratch, bytes, OUT(int, 0), n[0], ByLowBits{}, stream); }

ALGORITHM(reduce_segments) {
  return DeviceSegmentedReduce::Sum(scratch, bytes, IN(int, 0), OUT(int, 2), n[1] - 1, IN(int, 1), IN(int, 1) + 1, stream);
}

ALGORITHM(sort_segments) {
  return DeviceSegmentedSort::SortKeys(scratch, bytes, IN(int, 0), OUT(int, 2), n[0], n[1] - 1, IN(int, 1), IN(int, 1) + 1, stream);
}

ALGORITHM(sort_segments_pairs) {
  return DeviceSegmentedSort::StableSortPairs(
      scratch, bytes, IN(int, 0), OUT(int, 3), IN(int, 1), OUT(int, 4), n[0], n[2] - 1, IN(int, 2), IN(int, 2) + 1, stream);
}

ALGORITHM(scan_by_key) {
  return DeviceScan::InclusiveSumByKey(scratch, bytes, IN(int, 0), IN(int, 1), OUT(int, 2), n[0], cuda::std::equal_to<>{}, stream);
}

ALGORITHM(reduce_by_key) {
  return DeviceReduce::ReduceByKey(
      scratch, bytes, IN(int, 0), OUT(int, 2), IN(int, 1), OUT(int, 3), OUT(int, 4), cuda::std::plus<>{}, n[0], stream);
}

ALGORITHM(run_lengths) { return DeviceRunLengthEncode::Encode(scratch, bytes, IN(int, 0), OUT(int, 1), OUT(int, 2), OUT(int, 3), n[0], stream); }

ALGORITHM(unique) { return DeviceSelect::Unique(scratch, bytes, IN(int, 0), OUT(int, 1), OUT(int, 2), n[0], stream); }

struct IsPositive {
  __device__ bool operator()(int x) const { return x > 0; }
};

ALGORITHM(select_if) { return DeviceSelect::If(scratch, bytes, IN(int, 0), OUT(int, 1), OUT(int, 2), n[0], IsPositive{}, stream); }

ALGORITHM(partition_if) { return DevicePartition::If(scratch, bytes, IN(int, 0), OUT(int, 1), OUT(int, 2), n[0], IsPositive{}, stream); }

ALGORITHM(merge_keys) { return DeviceMerge::MergeKeys(scratch, bytes, IN(int, 0), n[0], IN(int, 1), n[1], OUT(int, 2), cuda::std::less<>{}, stream); }

ALGORITHM(merge_pairs) {
  return DeviceMerge::MergePairs(
      scratch, bytes, IN(int, 0), IN(int, 1), n[0], IN(int, 2), IN(int, 3), n[2], OUT(int, 4), OUT(int, 5), cuda::std::less<>{}, stream);
}

ALGORITHM(lower_bounds) { THRUST(lower_bound, IN(int, 0), IN(int, 0) + n[0], IN(int, 1), IN(int, 1) + n[1], OUT(int, 2)) }

ALGORITHM(upper_bounds) { THRUST(upper_bound, IN(int, 0), IN(int, 0) + n[0], IN(int, 1), IN(int, 1) + n[1], OUT(int, 2)) }

ALGORITHM(gather) { THRUST(gather, IN(int, 1), IN(int, 1) + n[1], IN(int, 0), OUT(int, 2)) }

ALGORITHM(scatter) { THRUST(scatter, IN(int, 0), IN(int, 0) + n[0], IN(int, 1), OUT(int, 2)) }
