// Faults: how one is reported, and how it ends the launch. docs/formats.md gives the layouts, and
// Prelude.java explains the lines that start a part.

//: FaultLog
// The launches that have faulted, in a ring. A graph's own log has no entries, and only counts.
struct FaultLog {
  struct Entry { unsigned long long launch, position; };
  static constexpr unsigned CAPACITY = 1024;
  unsigned long long size;
  Entry* entries;
};

//: FaultSlot FaultLog
struct FaultReport { int faulted, site; long long values[2]; unsigned thread[3], block[3], index[3]; unsigned long long launch; };
struct FaultSlot { int claimed; unsigned long long barrier; FaultReport* report; FaultLog* log; };

//: Upstream FaultLog
// The unfinished launches that this one's input comes from. Each pair in "launches" is a launch's number divided by 64,
// and a mask of remainders. The host has already looked at the first "checked" entries of the log.
struct Upstream { const FaultLog* log; unsigned long long checked; const unsigned long long* launches; };

//: Fault FaultSlot
// Where a fault is reported. Sites are numbered as if every helper were inlined.
struct Fault {
  FaultSlot* slot;
  int site, originX, originY, originZ;
  unsigned long long assertions;
  Upstream upstream;  //? is_spoiled_after_wait
  bool may_lose_threads;  //? expect_losses
  __device__ Fault at(int call) const { Fault inner = *this; inner.site += call; return inner; }
  __device__ Fault forIndex(unsigned x) const {
    Fault own = *this;
    own.originX = x - blockIdx.x * blockDim.x - threadIdx.x;
    return own;
  }
};

//: is_spoiled Upstream
// Whether an earlier launch has faulted, and so left this one's input unwritten.
__device__ __forceinline__ bool is_spoiled(Upstream upstream, unsigned long long size) {
  if (size == upstream.checked) return false;
  if (!upstream.launches) return true;
#pragma unroll 1
  for (unsigned long long at = upstream.checked; at < size; at++) {
    unsigned long long launch = upstream.log->entries[at % FaultLog::CAPACITY].launch;
#pragma unroll 1
    for (const unsigned long long* pair = upstream.launches; pair[1] != 0; pair += 2) {
      if (pair[0] == launch / 64 && pair[1] >> launch % 64 & 1) return true;
    }
  }
  return false;
}
__device__ __forceinline__ bool is_spoiled(Upstream upstream) { return upstream.log && is_spoiled(upstream, upstream.log->size); }

//: is_spoiled_after_wait is_spoiled Fault
// A kernel that has started early must look again once the kernels before it have ended.
__device__ __forceinline__ bool is_spoiled_after_wait(Fault fault) {
  return fault.upstream.log && is_spoiled(fault.upstream, *(volatile unsigned long long*) &fault.upstream.log->size);
}

//: enter_cluster
__shared__ unsigned staying_threads;
__device__ inline void enter_cluster() {
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) staying_threads = blockDim.x * blockDim.y * blockDim.z;
  __syncthreads();
}

//: leave_cluster enter_cluster FaultSlot
// An access to the shared memory of a block that has ended is fatal to the process. So after a fault, a block's last
// thread keeps the block alive through one more barrier of the cluster, after which every thread sees the fault.
__device__ inline void leave_cluster(FaultSlot* slot) {
#if __CUDA_ARCH__ >= 900
  if (atomicSub(&staying_threads, 1) == 1 && *(volatile int*) &slot->claimed) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  }
#endif
}

//: outlast_copies
// A block must not end while a bulk copy still uses its shared memory. After a fault the copy's barrier may never
// complete, so a faulting thread waits by the clock: a copy takes a few microseconds, and this takes over a hundred.
__device__ inline void outlast_copies() {
  for (long long start = clock64(); clock64() - start < 1 << 18;) __nanosleep(1000);
}

//: raise Fault
// The first thread to come here writes the report. It then exits, and no longer holds up barriers.
__device__ __noinline__ void report(FaultSlot* slot, int site, long long a, long long b, int x, int y, int z) {
  if (!*(volatile int*) &slot->claimed && !atomicExch(&slot->claimed, 1)) {
    unsigned long long launch = slot->report->launch, position = atomicAdd(&slot->log->size, 1);
    *slot->report = {1, site, {a, b},
        {threadIdx.x, threadIdx.y, threadIdx.z}, {blockIdx.x, blockIdx.y, blockIdx.z},
        {x + blockIdx.x * blockDim.x + threadIdx.x, y + blockIdx.y * blockDim.y + threadIdx.y,
         z + blockIdx.z * blockDim.z + threadIdx.z}, launch};
    if (volatile FaultLog::Entry* entries = slot->log->entries) {
      entries[position % FaultLog::CAPACITY].launch = launch;
      __threadfence_system();
      entries[position % FaultLog::CAPACITY].position = position + 1;
    }
  }
  *(volatile int*) &slot->claimed = 1;  //? stop_if_faulted
  __threadfence();  //? stop_if_faulted
  leave_cluster(slot);  //? leave_cluster
  outlast_copies();  //? outlast_copies
}
__device__ __forceinline__ void raise(Fault fault, int site, long long a = 0, long long b = 0) {
  report(fault.slot, fault.site + site, a, b, fault.originX, fault.originY, fault.originZ);
  asm volatile("exit;");
  __builtin_unreachable();
}

//: check raise
__device__ __forceinline__ void check(Fault fault, int site, int index, int length) {
  if ((unsigned) index >= (unsigned) length) raise(fault, site, index, length);
}

//: check_run raise
// Checks "count" neighbouring indices at once, and reports the first that a loop over them would fail at.
__device__ __forceinline__ void check_run(Fault fault, int site, int index, int count, int length) {
  if (index < 0 || index > length - count) raise(fault, site, index < 0 || index > length ? index : length, length);
}

//: Watch raise
// Ends a loop that may be waiting for a thread which has faulted.
struct Watch {
  unsigned passes = 0;
  __device__ void poll(Fault fault) {
    if (++passes % 256 == 0 && *(volatile int*) &fault.slot->claimed) raise(fault, 0);
  }
};

//: stop_if_faulted raise
// Called after a barrier or a warp call. Ends this thread if one that it waited for has faulted instead of arriving.
// Each thread that faults writes the flag and fences, so this load may come from the multiprocessor's own cache.
// A shuffle or a vote does not order memory, so without the warp's barrier ptxas may move the load before one.
__device__ __forceinline__ void stop_if_faulted(Fault fault) {
  int claimed;
  __syncwarp(__activemask());
  asm volatile("ld.relaxed.cta.b32 %0, [%1];" : "=r"(claimed) : "l"(&fault.slot->claimed) : "memory");
  if (claimed) raise(fault, 0);
}
