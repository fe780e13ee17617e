// Just enough of CUDA for g++ to compile generated kernels, and to run them one thread at a time.
#include <cstdio>
#include <cstring>
#include <limits>
#include <math.h>

#define __device__
// So g++ spends no time on the entries that a test does not call.
#define __global__ inline
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(threads)

struct Exit {};
struct Index { unsigned x, y, z; };
struct alignas(16) int4 { int x, y, z, w; };
static Index threadIdx{0, 0, 0}, blockIdx{0, 0, 0}, blockDim{1, 1, 1};

inline int atomicExch(int* at, int value) { int old = *at; *at = value; return old; }
inline unsigned long long atomicAdd(unsigned long long* at, int value) { return (*at += value) - value; }
inline void __threadfence_system() {}
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }

// As on a GPU, a NaN gives the least value, which is not what Java gives.
template <class I> I saturate(double a) {
  using Limits = std::numeric_limits<I>;
  return a != a || a <= (double) Limits::min() ? Limits::min() : a >= (double) Limits::max() ? Limits::max() : (I) a;
}
inline int __double2int_rz(double a) { return saturate<int>(a); }
inline long long __float2ll_rz(float a) { return saturate<long long>(a); }
inline long long __double2ll_rz(double a) { return saturate<long long>(a); }

// HostBuild.java puts these in place of the prelude's assembly.
inline int cvt_rzi(float a) { return a != a ? 0 : saturate<int>(a); }
#ifdef __FLT16_MAX__
inline short to_f16(float a) { return __builtin_bit_cast(short, (_Float16) a); }
inline float from_f16(short a) { return __builtin_bit_cast(_Float16, a); }
#endif
template <class T> T min_nan(T a, T b) { return (a == b && signbit(a)) || a < b || a != a ? a : b; }
template <class T> T max_nan(T a, T b) { return (a == b && !signbit(a)) || a > b || a != a ? a : b; }

inline int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
inline float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
inline long long __double_as_longlong(double a) { return __builtin_bit_cast(long long, a); }
inline double __longlong_as_double(long long a) { return __builtin_bit_cast(double, a); }

inline int __popc(unsigned a) { return __builtin_popcount(a); }
inline int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
inline int __clz(int a) { return a == 0 ? 32 : __builtin_clz(a); }
inline int __clzll(long long a) { return a == 0 ? 64 : __builtin_clzll(a); }
inline unsigned long long __brevll(unsigned long long a) {
  unsigned long long reversed = 0;
  for (int i = 0; i < 64; i++) reversed |= (a >> i & 1) << (63 - i);
  return reversed;
}
inline unsigned __brev(unsigned a) { return __brevll(a) >> 32; }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  unsigned long long bytes = (unsigned long long) high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (picks >> 4 * i & 7) & 255) << 8 * i;
  return result;
}
inline long long __mul64hi(long long a, long long b) { return (__int128) a * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128) a * b >> 64; }

// The fault slot as docs/formats.md lays it out.
struct Report { int faulted, site; long long values[2]; unsigned coordinates[9]; unsigned long long launch; };
static struct Log { unsigned long long size; void* entries; } faultLog;
struct Slot { int claimed; unsigned long long barrier; Report* report; Log* log = &faultLog; };

// The elements of a static field's table, whatever their type.
struct AnyPointer {
  void* address;
  template <class T> operator T*() const { return (T*) address; }
};

static long long inputs[1 << 16];
static int outputs[1 << 15];

// Prints a line for each row of inputs: its result, or its fault's site and values.
inline void runRows(int rows, void (*launch)(void* slot, int rows)) {
  for (blockIdx.x = 0; blockIdx.x < (unsigned) rows; blockIdx.x++) {
    Report report{};
    Slot slot{0, 0, &report};
    try {
      launch(&slot, rows);
      printf("%d %d\n", outputs[2 * blockIdx.x], outputs[2 * blockIdx.x + 1]);
    } catch (Exit) {
      printf("%d %lld %lld\n", report.site, report.values[0], report.values[1]);
    }
  }
}

// One launch of a kernel that works on arrays.
struct Launch {
  void (*call)(void* slot, Launch& launch, int* a, signed char* b, int* out);
  int lanes, coarseAxis, width, height, n, m, k, lengthA, lengthB, lengthOut, shift, aliased;
  // The size along a coarse axis, and the rows that are launched.
  int size, rows;
};

// It ends where its allocation does, so that the sanitizer sees a stray access.
template <class T> struct Filled {
  T *block, *data;
  Filled(int length, int shift) : block(new T[length + shift]), data(block + shift) {
    for (int i = 0; i < length; i++) data[i] = (i * 7 + 3) % 23 - 2;
  }
  ~Filled() { delete[] block; }
};

// Prints the hash of the output, or else the first fault's site, values and index.
inline void runLaunch(Launch& launch, unsigned block) {
  Filled<int> a(launch.lengthA, launch.shift), out(launch.lengthOut, launch.shift);
  Filled<signed char> b(launch.lengthB, launch.shift);
  Report report{};
  Slot slot{0, 0, &report};
  blockDim.x = block;
  int grid[] = {(int) ((launch.width - 1) / (block * launch.lanes) + 1), launch.height};
  if (launch.coarseAxis >= 0) {
    launch.size = grid[launch.coarseAxis];
    grid[launch.coarseAxis] = launch.size / 4 + launch.size % 4;
  }
  launch.rows = grid[1];
  try {
    for (blockIdx.y = 0; blockIdx.y < (unsigned) grid[1]; blockIdx.y++)
      for (blockIdx.x = 0; blockIdx.x < (unsigned) grid[0]; blockIdx.x++)
        for (threadIdx.x = 0; threadIdx.x < block; threadIdx.x++) launch.call(&slot, launch, launch.aliased ? out.data : a.data, b.data, out.data);
    unsigned hash = 1;
    for (int i = 0; i < launch.lengthOut; i++) hash = 31 * hash + out.data[i];
    printf("%d\n", hash);
  } catch (Exit) {
    printf("%d %lld %lld %u %u\n", report.site, report.values[0], report.values[1], report.coordinates[6], report.coordinates[7]);
  }
  fflush(stdout);
}
