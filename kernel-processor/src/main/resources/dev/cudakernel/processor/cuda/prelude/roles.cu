// Warps that have different roles in a block. Prelude.java explains the lines that start a part.

//: is_named_barrier
__device__ inline bool is_named_barrier(int id, int threads) {
  return id > 0 && id < 16 && threads > 0 && threads % 32 == 0 && threads <= blockDim.x * blockDim.y * blockDim.z;
}

//: sync_named
__device__ __forceinline__ void sync_named(int id, int threads) { asm volatile("bar.sync %0, %1;" : : "r"(id), "r"(threads) : "memory"); }

//: arrive_named
// An arrival alone does not order memory among the lanes of its warp, as every other barrier does.
__device__ __forceinline__ void arrive_named(int id, int threads) {
  __syncwarp();
  asm volatile("bar.arrive %0, %1;" : : "r"(id), "r"(threads) : "memory");
}

//: expect_losses Fault
// An entry starts with this if its threads may exit because of a fault. Its helpers may also serve entries whose threads cannot.
__shared__ unsigned named_barriers[16];  //? meet_watched
__device__ __forceinline__ void expect_losses(Fault& fault) {
  fault.may_lose_threads = true;
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) for (unsigned& state : named_barriers) state = 0;  //? meet_watched
  __syncthreads();  //? meet_watched
}

//: meet_watched expect_losses sync_named arrive_named raise
// The hardware's barrier would wait for ever for a warp that has exited, so this one is a word of shared memory.
// Its low six bits count the warps that have come, and the others count the times it has opened.
__device__ __forceinline__ void meet_watched(Fault fault, int id, int threads, bool waits) {
  if (!fault.may_lose_threads) return waits ? sync_named(id, threads) : arrive_named(id, threads);
  __syncwarp();
  unsigned lanes = __ballot_sync(~0u, true), lower;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
  bool faulted = false;
  if ((lanes & lower) == 0) {
    volatile unsigned& state = named_barriers[id];
    __threadfence_block();
    unsigned old, found = state;
    do {
      old = found;
      found = atomicCAS(named_barriers + id, old, old % 64 + 1 >= threads / 32u ? (old | 63) + 1 : old + 1);
    } while (found != old);
    for (unsigned passes = 1; waits && !faulted && state / 64 == old / 64; passes++) {
      faulted = passes % 256 == 0 && *(volatile int*) &fault.slot->claimed;
    }
    if (waits) __threadfence_block();
  }
  __syncwarp();
  if (waits && __any_sync(~0u, faulted)) raise(fault, 0);
}

//: decrease_registers
template <int COUNT> __device__ __forceinline__ void decrease_registers() { asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(COUNT)); }

//: increase_registers
template <int COUNT> __device__ __forceinline__ void increase_registers() { asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(COUNT)); }

//: stop_unless_whole expect_losses raise
// A warp that has faulted would never give up its registers, and others would wait for them. So all threads go on, or none does.
__device__ __forceinline__ void stop_unless_whole(Fault fault) {
  if (fault.may_lose_threads && __syncthreads_count(true) != blockDim.x * blockDim.y * blockDim.z) raise(fault, 0);
}
