// Kernels that return a value. Prelude.java explains the lines that start a part.
//
// The values are the leaves of one binary tree: neighbours are joined in pairs, round after round, and one that is left
// over goes on to the next round. Any aligned stretch of a power of two is a subtree. So a thread, a warp and a block may
// each take such a stretch of whatever size suits them, and floats still get the same bits.

//: Place
struct Place { unsigned x, y, z; };

//: Indices Place
// A range, whose indices are numbered with x varying fastest.
template <int AXES> struct Indices {
  unsigned width, height, depth;
  __device__ unsigned long long count() const { return (unsigned long long) width * height * depth; }
  __device__ Place at(unsigned long long number) const {
    if (AXES == 1) return {(unsigned) number, 0, 0};
    unsigned long long row = number / width, plane = AXES == 2 ? 0 : row / height;
    return {(unsigned) (number - row * width), (unsigned) (row - plane * height), (unsigned) plane};
  }
  // The place that is a short way on, for which 32-bit divisions do.
  __device__ Place after(Place from, unsigned distance) const {
    unsigned x = from.x + distance, rows = AXES == 1 ? 0 : x / width;
    unsigned y = from.y + rows, planes = AXES < 3 ? 0 : y / height;
    return {x - rows * width, y - planes * height, from.z + planes};
  }
  __device__ bool inOneRow(Place from, unsigned count) const { return AXES == 1 || from.x + count <= width; }
};

//: fault_at Fault Place
// Makes a fault name the given index. The blocks of these kernels have one dimension.
__device__ __forceinline__ Fault fault_at(Fault fault, Place place) {
  fault.originY = place.y;
  fault.originZ = place.z;
  return fault.forIndex(place.x);
}

//: Tree Aligned
// Joins values in the tree's order. Wherever a count is given, the values from there on do not exist.
template <class R, class Combine> struct Tree {
  static constexpr int WARPS = 8;
  // Enough for the steps of a block, if 2^63 indices are shared among the most blocks.
  static constexpr int LEVELS = 44;
  Combine combine;

  static __device__ __forceinline__ int lane() { return threadIdx.x % 32; }

  static __device__ __forceinline__ R fromLane(R value, int from) {
    int words[(sizeof(R) + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (int& word : words) word = __shfl_sync(~0u, word, from);
    memcpy(&value, words, sizeof value);
    return value;
  }

  // Joins one thread's own values.
  template <int N> __device__ __forceinline__ R ofOwn(R (&values)[N], int count = N) const {
    if constexpr (N == 1) {
      return values[0];
    } else {
      R pairs[N / 2];
#pragma unroll
      for (int i = 0; i < N / 2; i++) pairs[i] = 2 * i + 1 < count ? combine(values[2 * i], values[2 * i + 1]) : values[2 * i];
      return ofOwn(pairs, (count + 1) >> 1);
    }
  }

  // Joins one value from each of the first N lanes, or fewer. Here and below, the whole warp calls and lane 0 gets the result.
  template <int N> __device__ __forceinline__ R ofLanes(R value, int count) const {
#pragma unroll
    for (int distance = 1; distance < N; distance *= 2) {
      R later = fromLane(value, lane() + distance);
      if (lane() % (2 * distance) == 0 && lane() + distance < count) value = combine(value, later);
    }
    return value;
  }

  // Joins values that lie as coalesced loads leave them: item j of a lane is number 32 * j + lane. They first trade
  // places in shared memory, so that a lane has neighbours and one round of shuffles serves all its items.
  template <int ITEMS> __device__ __forceinline__ R ofItems(R (&items)[ITEMS], int count) const {
    if constexpr (ITEMS > 1) {
      __shared__ Aligned<16, R[WARPS][32 * ITEMS]> traded;
      R* own = traded.value[threadIdx.x / 32];
#pragma unroll
      for (int j = 0; j < ITEMS; j++) own[32 * j + lane()] = items[j];
      __syncwarp();
#pragma unroll
      for (int j = 0; j < ITEMS; j++) items[j] = own[ITEMS * lane() + j];
      __syncwarp();
    }
    return ofLanes<32>(ofOwn(items, count - ITEMS * lane()), (count + ITEMS - 1) / ITEMS);
  }

  // Joins "count" values, at most 32 * ITEMS, which a function gives by their numbers from "first" on.
  template <int ITEMS, class Value> __device__ __forceinline__ R ofCalls(int first, int count, Value value) const {
    R items[ITEMS] = {};
    if (ITEMS > 1 && count == 32 * ITEMS) {
      // With no test between the calls, their loads are in flight together.
#pragma unroll
      for (int j = 0; j < ITEMS; j++) items[j] = value(first + 32 * j + lane());
    } else {
#pragma unroll 1
      for (int j = 0; 32 * j + lane() < count; j++) {
        R item = value(first + 32 * j + lane());
        // An index that varies would put the items into local memory.
#pragma unroll
        for (int k = 0; k < ITEMS; k++) if (k == j) items[k] = item;
      }
    }
    return ofItems(items, count);
  }

  // The same for up to PARTS times as many values.
  template <int ITEMS, int PARTS, class Value> __device__ __forceinline__ R ofCallsInParts(int count, Value value) const {
    constexpr int PART = 32 * ITEMS;
    R kept = {};
#pragma unroll 1
    for (int first = 0; first < count; first += PART) {
      R part = fromLane(ofCalls<ITEMS>(first, count - first < PART ? count - first : PART, value), 0);
      if (lane() == first / PART) kept = part;
    }
    return ofLanes<PARTS>(kept, (count + PART - 1) / PART);
  }

  // Joins at least one value, in steps in which each warp takes a stretch of 32 * EACH. The function is given such a
  // stretch's first number and its count. The whole block calls, and thread 0 gets the result.
  template <int EACH, class OfWarp> __device__ __forceinline__ R ofBlock(unsigned long long count, OfWarp ofWarp) const {
    constexpr int STRETCH = 32 * EACH, STEP = WARPS * STRETCH;
    // Steps use the two rows in turn, so that one barrier a step is enough.
    __shared__ R ofWarps[2][WARPS];
    // A binary counter of the steps: where bit k of their number is set, a subtree of 2^k steps awaits its neighbour.
    __shared__ R waiting[LEVELS];
    int warp = threadIdx.x / 32;
    unsigned long long step = 0;
    for (; step * STEP < count; step++) {
      int present = count - step * STEP < STEP ? count - step * STEP : STEP, own = present - warp * STRETCH;
      if (own > 0) {
        R value = ofWarp(step * STEP + warp * STRETCH, own < STRETCH ? own : STRETCH);
        if (lane() == 0) ofWarps[step % 2][warp] = value;
      }
      __syncthreads();
      if (warp == 0) {
        R value = ofLanes<WARPS>(ofWarps[step % 2][lane() % WARPS], (present + STRETCH - 1) / STRETCH);
        if (lane() == 0) {
          int level = 0;
#pragma unroll 1
          for (; step >> level & 1; level++) value = combine(waiting[level], value);
          waiting[level] = value;
        }
      }
    }
    R value = {};
    if (threadIdx.x == 0) {
      bool any = false;
#pragma unroll 1
      for (int level = 0; step >> level != 0; level++) {
        if (step >> level & 1) {
          value = any ? combine(waiting[level], value) : waiting[level];
          any = true;
        }
      }
    }
    return value;
  }

  // Joins the results of an earlier launch's blocks. A thread loads many, so that small values need only one step. It may
  // load beyond the count, for which the buffer has room.
  __device__ __forceinline__ R ofPartials(const R* partials, unsigned long long count) const {
    constexpr int EACH = sizeof(R) <= 8 ? 32 : sizeof(R) <= 32 ? 8 : 1;
    return ofBlock<EACH>(count, [&](unsigned long long first, int present) {
      using Own = Aligned<EACH * sizeof(R) % 16 == 0 ? 16 : alignof(R), R[EACH]>;
      Own own = {};
      if (EACH * lane() < present) own = *(const Own*) (partials + first + EACH * lane());
#pragma unroll
      for (int i = 0; i < EACH; i++) if (EACH * lane() + i >= present) own.value[i] = {};
      return ofLanes<32>(ofOwn(own.value, present - EACH * lane()), (present + EACH - 1) / EACH);
    });
  }
};
template <class R, class Combine> __device__ __forceinline__ Tree<R, Combine> tree(Combine combine) { return {combine}; }

//: tree Tree
