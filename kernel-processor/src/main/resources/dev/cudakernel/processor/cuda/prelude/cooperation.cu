// Warps, clusters and grids. Prelude.java explains the lines that start a part.

//: reduce
// Combining by XOR shuffles needs all 32 lanes, so a warp in which some have exited folds the rest from left to right.
template <class T, class F> __device__ __forceinline__ T reduce(T value, F combine) {
  unsigned lanes = __ballot_sync(~0u, true);
  if (lanes == ~0u) {
    for (int step = 16; step > 0; step /= 2) value = combine(value, __shfl_xor_sync(~0u, value, step));
    return value;
  }
  T total = __shfl_sync(lanes, value, __ffs(lanes) - 1);
  for (unsigned rest = lanes & lanes - 1; rest != 0; rest &= rest - 1) {
    total = combine(total, __shfl_sync(lanes, value, __ffs(rest) - 1));
  }
  return total;
}

//: reduce_add reduce add
// Like reduce, redux.sync leaves out the lanes that have exited.
__device__ __forceinline__ int reduce_add(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0u, value);
#else
  return reduce(value, [](int a, int b) { return add(a, b); });
#endif
}

//: reduce_min reduce
__device__ __forceinline__ int reduce_min(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(~0u, value);
#else
  return reduce(value, [](int a, int b) { return ::min(a, b); });
#endif
}

//: reduce_max reduce
__device__ __forceinline__ int reduce_max(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0u, value);
#else
  return reduce(value, [](int a, int b) { return ::max(a, b); });
#endif
}

//: reduce_and reduce
__device__ __forceinline__ int reduce_and(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_and_sync(~0u, (unsigned) value);
#else
  return reduce(value, [](int a, int b) { return a & b; });
#endif
}

//: reduce_or reduce
__device__ __forceinline__ int reduce_or(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(~0u, (unsigned) value);
#else
  return reduce(value, [](int a, int b) { return a | b; });
#endif
}

//: reduce_xor reduce
__device__ __forceinline__ int reduce_xor(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_xor_sync(~0u, (unsigned) value);
#else
  return reduce(value, [](int a, int b) { return a ^ b; });
#endif
}

//: shuffled
// Moves a value of any size, one word at a time.
template <class T, class F> __device__ __forceinline__ T shuffled(T value, F move) {
  unsigned words[(sizeof value + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
#pragma unroll
  for (unsigned& word : words) word = move(word);
  memcpy(&value, words, sizeof value);
  return value;
}

//: shuffle shuffled
template <class T> __device__ T shuffle(T value, int lane) { return shuffled(value, [=](unsigned word) { return __shfl_sync(~0u, word, lane); }); }

//: shuffle_up shuffled
template <class T> __device__ T shuffle_up(T value, int lane) { return shuffled(value, [=](unsigned word) { return __shfl_up_sync(~0u, word, lane); }); }

//: shuffle_down shuffled
template <class T> __device__ T shuffle_down(T value, int lane) { return shuffled(value, [=](unsigned word) { return __shfl_down_sync(~0u, word, lane); }); }

//: shuffle_xor shuffled
template <class T> __device__ T shuffle_xor(T value, int flip) { return shuffled(value, [=](unsigned word) { return __shfl_xor_sync(~0u, word, flip); }); }

//: match_byte
// Eight votes beat match.any, whose time grows with the number of different values.
__device__ __forceinline__ int agreeing_lanes(int value, int bit) {
  // Multiplying by a -1 that ptxas cannot see keeps the complement off the busy integer unit.
  int ones, lanes;
  asm("{ .reg .b32 a, b; mov.u32 a, %%lanemask_le; mov.u32 b, %%lanemask_gt; or.b32 %0, a, b; }" : "=r"(ones));
  asm volatile("{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.b32 p, t, 0; vote.sync.ballot.b32 t, p, -1;"
      " @!p mad.lo.s32 t, t, %3, %3; mov.b32 %0, t; }" : "=r"(lanes) : "r"(value), "r"(bit), "r"(ones));
  return lanes;
}
__device__ __forceinline__ int match_byte(int value) {
  int lanes = agreeing_lanes(value, 1) & agreeing_lanes(value, 2);
#pragma unroll
  for (int bit = 4; bit < 256; bit *= 4) {
    int low = agreeing_lanes(value, bit), high = agreeing_lanes(value, 2 * bit), both;
    asm("lop3.b32 %0, %1, %2, %3, 0x80;" : "=r"(both) : "r"(lanes), "r"(low), "r"(high));
    lanes = both;
  }
  return lanes;
}

//: compare_and_exchange
// Floats are compared by their bits, as by a VarHandle, so a loop that retries also ends on a NaN.
__device__ inline int raw_bits(float value) { return __float_as_int(value); }
__device__ inline unsigned long long raw_bits(double value) { return __double_as_longlong(value); }
__device__ inline float compare_and_exchange(float* at, float expected, float value) {
  return __int_as_float(atomicCAS((int*) at, raw_bits(expected), raw_bits(value)));
}
__device__ inline double compare_and_exchange(double* at, double expected, double value) {
  return __longlong_as_double(atomicCAS((unsigned long long*) at, raw_bits(expected), raw_bits(value)));
}

//: compare_and_set compare_and_exchange
template <class T> __device__ bool compare_and_set(T* at, T expected, T value) {
  return raw_bits(compare_and_exchange(at, expected, value)) == raw_bits(expected);
}

//: atomic_update compare_and_exchange
// The hardware has no minimum or maximum of floats. Most calls change nothing, and then only load.
template <class T, class F> __device__ __forceinline__ T atomic_update(T* at, F change) {
  for (T old = *(volatile T*) at;;) {
    T wanted = change(old);
    T found = raw_bits(wanted) == raw_bits(old) ? old : compare_and_exchange(at, old, wanted);
    if (raw_bits(found) == raw_bits(old)) return old;
    old = found;
  }
}

//: atomic_min atomic_update min
template <class T> __device__ T atomic_min(T* at, T value) { return atomic_update(at, [=](T old) { return java::min(old, value); }); }

//: atomic_max atomic_update max
template <class T> __device__ T atomic_max(T* at, T value) { return atomic_update(at, [=](T old) { return java::max(old, value); }); }

//: sync_grid raise
// The grid's barrier packs three counts into 64 bits: the blocks that wait, the blocks that have ended, and the times it has opened.
constexpr unsigned long long WAITING = 1, LEFT = 1ull << 24, ROUND = 1ull << 48;
__shared__ unsigned living_threads, tickets;
__device__ inline unsigned long long count_block(FaultSlot* slot, unsigned long long as) {
  __threadfence();
  unsigned long long now = atomicAdd(&slot->barrier, as) + as, waiting = now % LEFT;
  if (waiting + now % ROUND / LEFT == gridDim.x * gridDim.y * gridDim.z) {
    atomicAdd(&slot->barrier, waiting > 0 ? ROUND - waiting : 0 - now);
  }
  return now / ROUND;
}
__device__ inline void enter_grid() {
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) living_threads = blockDim.x * blockDim.y * blockDim.z, tickets = 0;
  __syncthreads();
}
__device__ inline void leave_grid(Fault fault) {
  __threadfence();
  if (atomicSub(&living_threads, 1) == 1) count_block(fault.slot, LEFT);
}
__device__ inline void sync_grid(Fault fault) {
  // Any thread may have returned, so the first to draw a ticket waits at the grid's barrier on behalf of its block.
  unsigned threads = __syncthreads_count(true);
  bool faulted = false;
  if (atomicInc(&tickets, threads - 1) == 0) {
    unsigned long long round = count_block(fault.slot, WAITING);
    while (!faulted && *(volatile unsigned long long*) &fault.slot->barrier / ROUND == round) {
      faulted = *(volatile int*) &fault.slot->claimed;
    }
    __threadfence();
  }
  if (__syncthreads_or(faulted)) raise(fault, 0);
}

//: cluster_rank sm_90
// Before Hopper, each block is a cluster of its own.
__device__ inline int cluster_rank() {
  int rank = 0;
#if __CUDA_ARCH__ >= 900
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
#endif
  return rank;
}

//: cluster_size sm_90
__device__ inline int cluster_size() {
  int size = 1;
#if __CUDA_ARCH__ >= 900
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
#endif
  return size;
}

//: sync_cluster sm_90
__device__ inline void sync_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#else
  __syncthreads();
#endif
}

//: trigger_dependents sm_90
__device__ inline void trigger_dependents() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

//: await_prerequisites sm_90
__device__ inline void await_prerequisites() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
