// 16-bit floats, tensor cores and asynchronous copies. Prelude.java explains the lines that start a part.

//: fma_f16
__device__ inline short fma_f16(short a, short b, short c) {
  asm("fma.rn.f16 %0, %1, %2, %3;" : "=h"(a) : "h"(a), "h"(b), "h"(c));
  return a;
}

//: fma_f16x2
__device__ inline int fma_f16x2(int a, int b, int c) {
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c));
  return a;
}

//: fma_bf16
__device__ inline short fma_bf16(short a, short b, short c) {
  asm("fma.rn.bf16 %0, %1, %2, %3;" : "=h"(a) : "h"(a), "h"(b), "h"(c));
  return a;
}

//: fma_bf16x2
__device__ inline int fma_bf16x2(int a, int b, int c) {
  asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c));
  return a;
}

//: is_aligned
__device__ inline bool is_aligned(const void* at, unsigned bytes) { return (unsigned long long) at % bytes == 0; }

//: shared_address
__device__ inline unsigned shared_address(const void* at) { return __cvta_generic_to_shared(at); }

//: is_shared shared_address
__device__ inline bool is_shared(const void* at, unsigned alignment) { return __isShared(at) && shared_address(at) % alignment == 0; }

//: is_whole_warp
// False once a lane has faulted and exited. The other lanes then fault too, since a matrix instruction needs all 32.
__device__ inline bool is_whole_warp() { return __ballot_sync(~0u, true) == ~0u; }

//: copy_async shared_address
__device__ inline void copy_async(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)) : "memory");
}

//: await_copies
// The instruction takes its count only as a literal, hence one branch for each.
__device__ __forceinline__ void await_copies(int pending) {
  if (pending <= 0) asm volatile("cp.async.wait_group 0;" : : : "memory");
  else if (pending == 1) asm volatile("cp.async.wait_group 1;" : : : "memory");
  else if (pending == 2) asm volatile("cp.async.wait_group 2;" : : : "memory");
  else if (pending == 3) asm volatile("cp.async.wait_group 3;" : : : "memory");
  else if (pending == 4) asm volatile("cp.async.wait_group 4;" : : : "memory");
  else if (pending == 5) asm volatile("cp.async.wait_group 5;" : : : "memory");
  else if (pending == 6) asm volatile("cp.async.wait_group 6;" : : : "memory");
  else asm volatile("cp.async.wait_group 7;" : : : "memory");
}

//: dynamic_boxes Array
// The same memory as "dynamic" gives, placed so that it can hold swizzled boxes.
extern __shared__ __align__(1024) char box_memory[];
template <class T> __device__ Array<T> dynamic_boxes(int length, int start) { return {(T*) (box_memory + start), length}; }

//: is_peer cluster_size
__device__ inline bool is_peer(const void* array, unsigned rank) { return __isShared(array) && rank < cluster_size(); }

//: are_ranks cluster_size
__device__ inline bool are_ranks(int ranks) { return ranks > 0 && ranks >> cluster_size() == 0; }

//: peer
template <class T> __device__ T* peer(T* own, int rank) {
  asm("mapa.u64 %0, %1, %2;" : "=l"(own) : "l"(own), "r"(rank));
  return own;
}

//: peer_address shared_address
__device__ inline unsigned peer_address(const void* own, int rank) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(own)), "r"(rank));
  return address;
}

//: TensorMap
struct alignas(64) TensorMap { unsigned long long opaque[16]; };

//: holds_box is_shared
template <class T> __device__ bool holds_box(T* array, int index, int length, int box, unsigned column) {
  return is_shared(array + index, 128) && index <= length - box && column * sizeof(T) % 16 == 0;
}

//: load_box shared_address outlast_copies
// On sm_120 a copy to .shared::cluster becomes a system call. One to .shared::cta does not, but needs CUDA 12.8.
// PtxVersion.java turns it back into the former for an older driver.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define JAVA_OWN_SHARED ".shared::cta"
#else
#define JAVA_OWN_SHARED ".shared::cluster"
#endif
__device__ inline void load_box(void* to, const void* map, int column, int row, void* barrier) {
  asm volatile("cp.async.bulk.tensor.2d" JAVA_OWN_SHARED ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
      : : "r"(shared_address(to)), "l"(map), "r"(column), "r"(row), "r"(shared_address(barrier)) : "memory");
}
__device__ inline void load_box(void* to, const void* map, int column, int row, void* barrier, short ranks) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
      "[%0], [%1, {%2, %3}], [%4], %5;"
      : : "r"(shared_address(to)), "l"(map), "r"(column), "r"(row), "r"(shared_address(barrier)), "h"(ranks) : "memory");
}

//: store_box shared_address outlast_copies
__device__ inline void store_box(const void* from, const void* map, int column, int row) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
      : : "l"(map), "r"(column), "r"(row), "r"(shared_address(from)) : "memory");
}

//: load_box_3d load_box
__device__ inline void load_box_3d(void* to, const void* map, int column, int row, int plane, void* barrier) {
  asm volatile("cp.async.bulk.tensor.3d" JAVA_OWN_SHARED ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];"
      : : "r"(shared_address(to)), "l"(map), "r"(column), "r"(row), "r"(plane), "r"(shared_address(barrier)) : "memory");
}

//: store_box_3d shared_address outlast_copies
__device__ inline void store_box_3d(const void* from, const void* map, int column, int row, int plane) {
  asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
      : : "l"(map), "r"(column), "r"(row), "r"(plane), "r"(shared_address(from)) : "memory");
}

//: load_box_4d load_box
__device__ inline void load_box_4d(void* to, const void* map, int column, int row, int plane, int volume, void* barrier) {
  asm volatile("cp.async.bulk.tensor.4d" JAVA_OWN_SHARED ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], [%6];"
      : : "r"(shared_address(to)), "l"(map), "r"(column), "r"(row), "r"(plane), "r"(volume), "r"(shared_address(barrier)) : "memory");
}

//: store_box_4d shared_address outlast_copies
__device__ inline void store_box_4d(const void* from, const void* map, int column, int row, int plane, int volume) {
  asm volatile("cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];"
      : : "l"(map), "r"(column), "r"(row), "r"(plane), "r"(volume), "r"(shared_address(from)) : "memory");
}

//: pin
// Keeps the compiler from moving a use of the accumulators, "sums", across a neighbouring wgmma fence or wait.
__device__ __forceinline__ void pin(float* sums, int count) {
#pragma unroll
  for (int i = 0; i < count; i++) asm volatile("" : "+f"(sums[i]) : : "memory");
}

//: begin_products pin
__device__ __forceinline__ void begin_products(float* sums, int count) {
  pin(sums, count);
  asm volatile("wgmma.fence.sync.aligned;" : : : "memory");
}

//: await_products pin
__device__ __forceinline__ void await_products(float* sums, int count, int pending) {
  if (pending <= 0) asm volatile("wgmma.wait_group.sync.aligned 0;" : : : "memory");
  else if (pending == 1) asm volatile("wgmma.wait_group.sync.aligned 1;" : : : "memory");
  else if (pending == 2) asm volatile("wgmma.wait_group.sync.aligned 2;" : : : "memory");
  else if (pending == 3) asm volatile("wgmma.wait_group.sync.aligned 3;" : : : "memory");
  else if (pending == 4) asm volatile("wgmma.wait_group.sync.aligned 4;" : : : "memory");
  else if (pending == 5) asm volatile("wgmma.wait_group.sync.aligned 5;" : : : "memory");
  else if (pending == 6) asm volatile("wgmma.wait_group.sync.aligned 6;" : : : "memory");
  else asm volatile("wgmma.wait_group.sync.aligned 7;" : : : "memory");
  pin(sums, count);
}

//: is_whole_group is_whole_warp Fault
// wgmma is an illegal instruction once one of a warp group's four warps has exited, so all four go on or none does.
__shared__ unsigned group_arrivals[8];
__device__ inline void enter_groups() {
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) for (unsigned& count : group_arrivals) count = 0;
  __syncthreads();
}
__device__ __forceinline__ bool is_whole_group(Fault fault) {
  unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  bool whole = is_whole_warp() && (thread | 127) < blockDim.x * blockDim.y * blockDim.z;
  if (whole && thread % 32 == 0) {
    unsigned* count = group_arrivals + thread / 128;
    unsigned now = atomicAdd(count, 1) + 1, goal = (now + 3) & ~3u;
    for (unsigned passes = 1; whole && (int) (now - goal) < 0; passes++) {
      // A warp that gives up takes its arrival back, so the others cannot pass.
      // After some seconds, a warp that has not arrived is taken to have returned.
      if (passes % 256 == 0 && (passes >= 1 << 28 || *(volatile int*) &fault.slot->claimed)) whole = atomicCAS(count, now, now - 1) != now;
      now = atomicAdd(count, 0);
    }
  }
  return __all_sync(~0u, whole);
}

//: holds_operands is_shared
__device__ inline bool holds_operands(int sums, short* a, int boxA, int lengthA, short* b, int boxB, int lengthB, unsigned step) {
  return (sums == 32 || sums == 64 || sums == 128) && step < 4 && is_shared(a + boxA, 1024)
      && boxA <= lengthA - 64 * 64 && is_shared(b + boxB, 1024) && boxB <= lengthB - 128 * sums;
}

//: describe_panels shared_address
// A descriptor's low word has the address, and the bytes between panels of 64 columns.
__device__ inline int describe_panels(const void* at, int panelBytes) { return (shared_address(at) & 0x3FFFF) >> 4 | panelBytes >> 4 << 16; }

//: group_products
// Its high word has the bytes between groups of 8 rows, and the swizzle.
__device__ inline unsigned long long descriptor(unsigned low) { return low | (1024ull >> 4) << 32 | 1ull << 62; }
#define JAVA_SUMS_4(I) "+f"(sums[I]), "+f"(sums[I + 1]), "+f"(sums[I + 2]), "+f"(sums[I + 3])
#define JAVA_SUMS_16(I) JAVA_SUMS_4(I), JAVA_SUMS_4(I + 4), JAVA_SUMS_4(I + 8), JAVA_SUMS_4(I + 12)
#define JAVA_SUMS_32(I) JAVA_SUMS_16(I), JAVA_SUMS_16(I + 16)
#define JAVA_SUMS_64(I) JAVA_SUMS_32(I), JAVA_SUMS_32(I + 32)
#define JAVA_SUMS_128(I) JAVA_SUMS_64(I), JAVA_SUMS_64(I + 64)
#define JAVA_LIST_32 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
    ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define JAVA_LIST_64 JAVA_LIST_32 \
    ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
    ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define JAVA_LIST_128 JAVA_LIST_64 \
    ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79" \
    ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95" \
    ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111" \
    ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define JAVA_PRODUCT(N, SUMS, TYPE, OPERANDS, ...) asm volatile( \
    "{ .reg .pred p; setp.ne.b32 p, 1, 0; wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." TYPE "." TYPE \
    " {" JAVA_LIST_##SUMS "}, " OPERANDS "; }" : JAVA_SUMS_##SUMS(0) : __VA_ARGS__ : "memory")
#define JAVA_PRODUCTS(N, SUMS, OPERANDS, ...) \
    if constexpr (COLUMNS == N && BFLOAT) JAVA_PRODUCT(N, SUMS, "bf16", OPERANDS, __VA_ARGS__); \
    if constexpr (COLUMNS == N && !BFLOAT) JAVA_PRODUCT(N, SUMS, "f16", OPERANDS, __VA_ARGS__)

//: multiply_described group_products
// The instruction calls an operand transposed if its rows in memory do not run along the inner dimension.
template <int COLUMNS, bool BFLOAT, int TRANSPOSED_A, int TRANSPOSED_B> __device__ __forceinline__ void multiply_described(float* sums, int a, int b) {
#define JAVA_DESCRIBED "l"(descriptor(a)), "l"(descriptor(b)), "n"(TRANSPOSED_A), "n"(TRANSPOSED_B)
  JAVA_PRODUCTS(64, 32, "%32, %33, p, 1, 1, %34, %35", JAVA_DESCRIBED);
  JAVA_PRODUCTS(128, 64, "%64, %65, p, 1, 1, %66, %67", JAVA_DESCRIBED);
  JAVA_PRODUCTS(256, 128, "%128, %129, p, 1, 1, %130, %131", JAVA_DESCRIBED);
}

//: multiply_held group_products
template <int COLUMNS, bool BFLOAT, int TRANSPOSED_B> __device__ __forceinline__ void multiply_held(float* sums, const int* a, int b) {
#define JAVA_HELD "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor(b)), "n"(TRANSPOSED_B)
  JAVA_PRODUCTS(64, 32, "{%32, %33, %34, %35}, %36, p, 1, 1, %37", JAVA_HELD);
  JAVA_PRODUCTS(128, 64, "{%64, %65, %66, %67}, %68, p, 1, 1, %69", JAVA_HELD);
  JAVA_PRODUCTS(256, 128, "{%128, %129, %130, %131}, %132, p, 1, 1, %133", JAVA_HELD);
}

//: multiply_group describe_panels multiply_described
template <bool BFLOAT, int TRANSPOSED_B = 1> __device__ __forceinline__ void multiply_group(float* sums, int count, const short* a, const short* b) {
  int left = describe_panels(a, 8192), right = describe_panels(b, 8192);
  if (count == 32) multiply_described<64, BFLOAT, 0, TRANSPOSED_B>(sums, left, right);
  if (count == 64) multiply_described<128, BFLOAT, 0, TRANSPOSED_B>(sums, left, right);
  if (count == 128) multiply_described<256, BFLOAT, 0, TRANSPOSED_B>(sums, left, right);
}

//: multiply_fragment describe_panels multiply_held
// A may have been computed since the group's fence, so it gets one of its own.
template <bool BFLOAT, class A> __device__ __forceinline__ void multiply_fragment(float* sums, int count, A a, const short* b, int step, bool transposed) {
  int left[] = {a.topLeft, a.bottomLeft, a.topRight, a.bottomRight}, right = describe_panels(b + step * (transposed ? 16 : 16 * 64), 8192);
  asm volatile("wgmma.fence.sync.aligned;" : "+r"(left[0]), "+r"(left[1]), "+r"(left[2]), "+r"(left[3]) : : "memory");
  if (count == 32) transposed ? multiply_held<64, BFLOAT, 0>(sums, left, right) : multiply_held<64, BFLOAT, 1>(sums, left, right);
  if (count == 64) transposed ? multiply_held<128, BFLOAT, 0>(sums, left, right) : multiply_held<128, BFLOAT, 1>(sums, left, right);
  if (count == 128) transposed ? multiply_held<256, BFLOAT, 0>(sums, left, right) : multiply_held<256, BFLOAT, 1>(sums, left, right);
}
