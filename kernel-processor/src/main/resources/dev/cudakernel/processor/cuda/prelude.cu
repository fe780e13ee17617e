// Java's semantics in CUDA C. A kernel's source gets only the parts that it uses.
// "//: name needs..." starts a part, which may need only parts above it. A need such as sm_90 says
// that the part means something else in PTX for an older architecture.

//: Array
template <class T> struct Array {
  T* data;
  int length;
  __device__ T& operator[](int index) const { return data[index]; }
};

//: FaultSlot
struct FaultReport { int faulted, site; long long values[2]; unsigned thread[3], block[3], index[3]; };
struct FaultSlot { int claimed; unsigned long long barrier; FaultReport* report; };

//: Fault FaultSlot
// Where a fault is reported. Sites are numbered as if every helper were inlined.
struct Fault {
  FaultSlot* slot;
  int site, originX, originY, originZ;
  unsigned long long assertions;
  __device__ Fault at(int call) const { return {slot, site + call, originX, originY, originZ, assertions}; }
  __device__ Fault forIndex(unsigned x) const {
    return {slot, site, (int) (x - blockIdx.x * blockDim.x - threadIdx.x), originY, originZ, assertions};
  }
};

//: leave
// A thread that has exited no longer holds up its block's barriers.
__device__ __forceinline__ void leave() {
  asm volatile("exit;");
  __builtin_unreachable();
}

//: raise Fault leave
__device__ __noinline__ void report(FaultSlot* slot, int site, long long a, long long b, int x, int y, int z) {
  if (*(volatile int*) &slot->claimed || atomicExch(&slot->claimed, 1)) return;
  *slot->report = {1, site, {a, b},
      {threadIdx.x, threadIdx.y, threadIdx.z}, {blockIdx.x, blockIdx.y, blockIdx.z},
      {x + blockIdx.x * blockDim.x + threadIdx.x, y + blockIdx.y * blockDim.y + threadIdx.y,
       z + blockIdx.z * blockDim.z + threadIdx.z}};
}
__device__ __forceinline__ void raise(Fault fault, int site, long long a = 0, long long b = 0) {
  report(fault.slot, fault.site + site, a, b, fault.originX, fault.originY, fault.originZ);
  leave();
}

//: check raise
__device__ __forceinline__ void check(Fault fault, int site, int index, int length) {
  if ((unsigned) index >= (unsigned) length) raise(fault, site, index, length);
}

//: check_run raise
// Reports the first index that a loop over the elements would fail at.
__device__ __forceinline__ void check_run(Fault fault, int site, int index, int count, int length) {
  if (index < 0 || index > length - count) raise(fault, site, index < 0 || index > length ? index : length, length);
}

//: Watch Fault leave
// Ends a loop that may be waiting for a thread which has faulted.
struct Watch {
  unsigned passes = 0;
  __device__ void poll(Fault fault) {
    if (++passes % 256 == 0 && *(volatile int*) &fault.slot->claimed) leave();
  }
};

//: as_unsigned
// Signed overflow is undefined in C and wraps in Java, as unsigned arithmetic does.
__device__ inline unsigned as_unsigned(int a) { return a; }
__device__ inline unsigned long long as_unsigned(long long a) { return a; }

//: add as_unsigned
template <class T> __device__ T add(T a, T b) { return as_unsigned(a) + as_unsigned(b); }

//: sub as_unsigned
template <class T> __device__ T sub(T a, T b) { return as_unsigned(a) - as_unsigned(b); }

//: mul as_unsigned
template <class T> __device__ T mul(T a, T b) { return as_unsigned(a) * as_unsigned(b); }

//: neg as_unsigned
template <class T> __device__ T neg(T a) { return 0 - as_unsigned(a); }

//: div neg
// JLS 15.17.2: MIN_VALUE / -1 is MIN_VALUE.
template <class T> __device__ T div(T a, T b) { return b == -1 ? neg(a) : a / b; }

//: rem
template <class T> __device__ T rem(T a, T b) { return b == -1 ? 0 : a % b; }

//: shl as_unsigned
template <class T> __device__ T shl(T a, int n) { return as_unsigned(a) << (n & (8 * sizeof a - 1)); }

//: shr
template <class T> __device__ T shr(T a, int n) { return a >> (n & (8 * sizeof a - 1)); }

//: ushr as_unsigned
template <class T> __device__ T ushr(T a, int n) { return as_unsigned(a) >> (n & (8 * sizeof a - 1)); }

//: eq
// NVRTC 12 and 13 take a NaN that they have computed from constants to equal itself. isnan is safe.
template <class T> __device__ bool eq(T a, T b) { return a == b && !isnan(a); }

//: le
// isnan, because NVRTC may take a NaN that it has computed from constants to equal itself.
template <class T> __device__ bool le(T a, T b) { return a <= b && !isnan(a); }

//: to_int
// JLS 5.1.3: casts saturate, as these intrinsics do, and NaN becomes 0.
__device__ inline int to_int(float a) { return isnan(a) ? 0 : __float2int_rz(a); }
__device__ inline int to_int(double a) { return isnan(a) ? 0 : __double2int_rz(a); }

//: to_long
__device__ inline long long to_long(float a) { return isnan(a) ? 0 : __float2ll_rz(a); }
__device__ inline long long to_long(double a) { return isnan(a) ? 0 : __double2ll_rz(a); }

//: abs neg
template <class T> __device__ T abs(T a) { return a < 0 ? neg(a) : a; }

//: bits
__device__ inline int bits(float a) { return __float_as_int(a); }
__device__ inline long long bits(double a) { return __double_as_longlong(a); }

//: from_bits
__device__ inline float from_bits(int a) { return __int_as_float(a); }
__device__ inline double from_bits(long long a) { return __longlong_as_double(a); }

//: min bits from_bits
// Unlike fmin, a NaN wins, and -0.0 is less than 0.0.
template <class T> __device__ T min(T a, T b) { return a == b ? from_bits(bits(a) | bits(b)) : a < b || isnan(a) ? a : b; }
#if __CUDA_ARCH__ >= 800
__device__ inline float min(float a, float b) { asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
#endif

//: max bits from_bits
// Unlike fmax, a NaN wins, and 0.0 is greater than -0.0.
template <class T> __device__ T max(T a, T b) { return a == b ? from_bits(bits(a) & bits(b)) : a > b || isnan(a) ? a : b; }
#if __CUDA_ARCH__ >= 800
__device__ inline float max(float a, float b) { asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
#endif

//: round to_int to_long
// Ties go up. Adding 0.5 first would round twice.
__device__ inline int round(float a) { float f = floorf(a); return to_int(a - f >= 0.5f ? f + 1 : f); }
__device__ inline long long round(double a) { double f = floor(a); return to_long(a - f >= 0.5 ? f + 1 : f); }

//: signum
template <class T> __device__ T signum(T a) { return a > 0 ? 1 : a < 0 ? -1 : a; }

//: pow
// C gives 1 for 1 to the power of NaN, and for -1 or 1 to an infinite power. Java gives NaN.
__device__ inline double pow(double a, double b) { return fabs(a) == 1 && !isfinite(b) ? b - b : ::pow(a, b); }
__device__ inline float pow(float a, float b) { return fabsf(a) == 1 && !isfinite(b) ? b - b : powf(a, b); }

//: hypot
// CUDA's may round the largest value up to infinity, even beside a negligible other side.
template <class T> __device__ T hypot(T a, T b) {
  T x = fabs(a), y = fabs(b), negligible = 0x1p-27;
  return y < x * negligible ? x : x < y * negligible ? y : ::hypot(x, y);
}

//: floor_div div rem
template <class T> __device__ T floor_div(T a, T b) { return div(a, b) - ((a ^ b) < 0 && rem(a, b) != 0); }

//: floor_mod rem
template <class T> __device__ T floor_mod(T a, T b) { T r = rem(a, b); return (r ^ b) < 0 && r != 0 ? r + b : r; }

//: add_overflows add
template <class T> __device__ bool add_overflows(T a, T b) { return ((a ^ add(a, b)) & (b ^ add(a, b))) < 0; }

//: sub_overflows sub
template <class T> __device__ bool sub_overflows(T a, T b) { return ((a ^ b) & (a ^ sub(a, b))) < 0; }

//: rotate shl ushr neg
template <class T> __device__ T rotate(T a, int n) { return shl(a, n) | ushr(a, neg(n)); }

//: reverse_bytes
__device__ inline int reverse_bytes(int a) { return __byte_perm(a, 0, 0x0123); }
__device__ inline long long reverse_bytes(long long a) {
  return (unsigned long long) reverse_bytes((int) a) << 32 | (unsigned) reverse_bytes((int) (a >> 32));
}

//: compare_unsigned as_unsigned
template <class T> __device__ int compare_unsigned(T a, T b) { return as_unsigned(a) < as_unsigned(b) ? -1 : a != b; }

//: compare_floats bits
// A total order: -0.0 comes before 0.0, and NaN after everything.
template <class T> __device__ int compare_floats(T a, T b) {
  return a < b ? -1 : a > b ? 1 : a == b ? (bits(a) > bits(b)) - (bits(a) < bits(b)) : isnan(a) - isnan(b);
}

//: fold
__device__ inline int fold(long long a) { return a ^ a >> 32; }

//: next_up bits from_bits
template <class T> __device__ T next_up(T a) {
  return isnan(a) || (a > 0 && isinf(a)) ? a : from_bits(a == 0 ? 1 : a > 0 ? bits(a) + 1 : bits(a) - 1);
}

//: next_after next_up
template <class T> __device__ T next_after(T a, double b) { return a < b ? next_up(a) : a > b ? -next_up(-a) : a == b ? b : a + b; }

//: ulp next_up
template <class T> __device__ T ulp(T a) {
  T size = a < 0 ? -a : a;
  return !isfinite(a) ? size : isinf(next_up(size)) ? size + next_up(-size) : next_up(size) - size;
}

//: scalb from_bits
// The odd part of the factor comes first, so that a subnormal result is rounded once.
__device__ inline double scalb(double a, int n) {
  n = n < -2200 ? -2200 : n > 2200 ? 2200 : n;
  a *= from_bits((1023LL + n % 512) << 52);
  for (int steps = n / 512; steps != 0; steps += n < 0 ? 1 : -1) a *= n < 0 ? 0x1p-512 : 0x1p512;
  return a;
}

//: Row Array
// The storage of an array whose length is constant.
template <class T, int N> struct Row { T data[N > 0 ? N : 1]; };
template <class T, int N> __device__ Array<T> view(const Row<T, N>& row) { return {(T*) row.data, N}; }

//: view Row

//: Aligned
// __builtin_assume_aligned would do, but it makes the compiler forget __restrict__.
template <int N, class T> struct alignas(N) Aligned { T value; };

//: load Array Aligned
template <int N, class T> __device__ T load(Array<T> array, int index) {
  Aligned<N, T> whole = ((const Aligned<N, T>*) array.data)[index];
  return whole.value;
}

//: store Array Aligned
template <int N, class T> __device__ void store(Array<T> array, int index, T value) {
  ((Aligned<N, T>*) array.data)[index] = {value};
}

//: Run Array
// The elements of an array that a block reaches from "start" on, of which each thread has N.
template <class T, int N> struct Run {
  struct alignas(sizeof(T) * N) Wide { T data[N]; };
  Array<T> array;
  int start;
  Wide values;
  bool written[N];
  __device__ bool fits() const {
    return start >= 0 && start <= array.length - N * (int) blockDim.x && (unsigned long long) (array.data + start) % sizeof(Wide) == 0;
  }
  __device__ T* own() const { return array.data + start + N * threadIdx.x; }
  __device__ void load() { values = *(const Wide*) own(); }
  __device__ Array<T> element(int lane) { return {values.data + lane, 1}; }
  __device__ Array<bool> flag(int lane) { return {written + lane, 1}; }
  __device__ void store() const {
    bool all = true;
#pragma unroll
    for (int lane = 0; lane < N; lane++) all &= written[lane];
    if (all) *(Wide*) own() = values;
#pragma unroll
    for (int lane = 0; lane < N; lane++) if (!all && written[lane]) own()[lane] = values.data[lane];
  }
};

//: clear Array
template <class T> __device__ __forceinline__ void clear(Array<T> array) {
  for (int i = 0; i < array.length; i++) array[i] = T{};
}

//: dynamic Array
extern __shared__ __align__(16) char dynamic_memory[];
template <class T> __device__ Array<T> dynamic(int length, int start) { return {(T*) (dynamic_memory + start), length}; }

//: reduce
// A butterfly needs every lane, so a warp that lacks some folds the rest from left to right.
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

//: sync_grid Watch
// The grid's barrier counts blocks: those that wait, those that have left, and its own rounds.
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
  // Any thread may have returned, so a ticket decides which one waits for the block.
  unsigned threads = __syncthreads_count(true);
  bool faulted = false;
  if (atomicInc(&tickets, threads - 1) == 0) {
    unsigned long long round = count_block(fault.slot, WAITING);
    while (!faulted && *(volatile unsigned long long*) &fault.slot->barrier / ROUND == round) {
      faulted = *(volatile int*) &fault.slot->claimed;
    }
    __threadfence();
  }
  if (__syncthreads_or(faulted)) leave();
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
