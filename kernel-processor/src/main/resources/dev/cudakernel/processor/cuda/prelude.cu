// Java's semantics in CUDA C. A kernel's source gets only the parts that it uses.
// "//: name needs..." starts a part, which may need only parts above it.

//: Array
template <class T> struct Array {
  T* data;
  int length;
  __device__ T& operator[](int index) const { return data[index]; }
};

//: FaultSlot
struct FaultReport { int faulted, site; long long values[2]; unsigned thread[3], block[3], index[3]; };
struct FaultSlot { int claimed; FaultReport* report; };

//: Fault FaultSlot
// Where a fault is reported. Sites are numbered as if every helper were inlined.
struct Fault {
  FaultSlot* slot;
  int site, originY, originZ;
  unsigned long long assertions;
  __device__ Fault at(int call) const { return {slot, site + call, originY, originZ, assertions}; }
};

//: leave
// A thread that has exited no longer holds up its block's barriers.
__device__ __forceinline__ void leave() {
  asm volatile("exit;");
  __builtin_unreachable();
}

//: raise Fault leave
__device__ __noinline__ void report(FaultSlot* slot, int site, long long a, long long b, int y, int z) {
  if (*(volatile int*) &slot->claimed || atomicExch(&slot->claimed, 1)) return;
  *slot->report = {1, site, {a, b},
      {threadIdx.x, threadIdx.y, threadIdx.z}, {blockIdx.x, blockIdx.y, blockIdx.z},
      {blockIdx.x * blockDim.x + threadIdx.x, y + blockIdx.y * blockDim.y + threadIdx.y,
       z + blockIdx.z * blockDim.z + threadIdx.z}};
}
__device__ __forceinline__ void raise(Fault fault, int site, long long a = 0, long long b = 0) {
  report(fault.slot, fault.site + site, a, b, fault.originY, fault.originZ);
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

//: to_int
// JLS 5.1.3: casts saturate, as these intrinsics do, and NaN becomes 0.
__device__ inline int to_int(float a) { return a != a ? 0 : __float2int_rz(a); }
__device__ inline int to_int(double a) { return a != a ? 0 : __double2int_rz(a); }

//: to_long
__device__ inline long long to_long(float a) { return a != a ? 0 : __float2ll_rz(a); }
__device__ inline long long to_long(double a) { return a != a ? 0 : __double2ll_rz(a); }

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
template <class T> __device__ T min(T a, T b) { return a == b ? from_bits(bits(a) | bits(b)) : a < b || a != a ? a : b; }

//: max bits from_bits
// Unlike fmax, a NaN wins, and 0.0 is greater than -0.0.
template <class T> __device__ T max(T a, T b) { return a == b ? from_bits(bits(a) & bits(b)) : a > b || a != a ? a : b; }

//: round to_int to_long
// Ties go up. Adding 0.5 first would round twice.
__device__ inline int round(float a) { float f = floorf(a); return to_int(a - f >= 0.5f ? f + 1 : f); }
__device__ inline long long round(double a) { double f = floor(a); return to_long(a - f >= 0.5 ? f + 1 : f); }

//: signum
template <class T> __device__ T signum(T a) { return a > 0 ? 1 : a < 0 ? -1 : a; }

//: pow
// C gives 1 for 1 to the power of NaN, and for -1 or 1 to an infinite power. Java gives NaN.
__device__ inline double pow(double a, double b) { return fabs(a) == 1 && !isfinite(b) ? b - b : ::pow(a, b); }

//: hypot
// CUDA's may round the largest double up to infinity, even beside a negligible other side.
__device__ inline double hypot(double a, double b) {
  double x = fabs(a), y = fabs(b);
  return y < x * 0x1p-27 ? x : x < y * 0x1p-27 ? y : ::hypot(x, y);
}

//: floor_div div rem
template <class T> __device__ T floor_div(T a, T b) { return div(a, b) - ((a ^ b) < 0 && rem(a, b) != 0); }

//: floor_mod rem
template <class T> __device__ T floor_mod(T a, T b) { T r = rem(a, b); return (r ^ b) < 0 && r != 0 ? r + b : r; }
