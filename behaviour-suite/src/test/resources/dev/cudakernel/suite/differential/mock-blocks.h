// Like mock-launch.h, but for one-dimensional launches whose threads wait for each other: each has a stack of its own.
#include <setjmp.h>
#include <ucontext.h>

#include <cstdlib>
#include <functional>
#include <mutex>
#include <tuple>

#define __shared__ static

enum State { READY, AT_WARP_CALL, AT_BARRIER, ENDED };
struct Thread {
  jmp_buf resume;
  State state;
  // What it brings to its present wait, and what it brought to the last that is complete.
  int offered, given;
  bool started;
  char stack[1 << 16];
};

static Index gridDim;
static Thread threads[1024];
static jmp_buf scheduler;
static std::function<void()> kernel;
static bool anyAtBarrier;
static std::mutex oneLaunchAtATime;

// Unlike swapcontext, these jumps make no system call.
static void suspend(State state, int offered) {
  Thread& own = threads[threadIdx.x];
  own.state = state;
  own.offered = offered;
  if (!_setjmp(own.resume)) _longjmp(scheduler, 1);
}

static void runThread() {
  while (true) {
    try {
      kernel();
    } catch (Exit) {
    }
    // What a GPU reads from a lane that has ended is undefined.
    suspend(ENDED, -1);
  }
}

static void resume(unsigned number) {
  Thread& thread = threads[threadIdx.x = number];
  if (_setjmp(scheduler)) return;
  if (thread.started) _longjmp(thread.resume, 1);
  thread.started = true;
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack = {thread.stack, 0, sizeof thread.stack};
  makecontext(&start, runThread, 0);
  setcontext(&start);
}

// Runs a warp until each lane has ended or is at the block's barrier.
static void runWarp(unsigned first) {
  for (bool again = true; again;) {
    bool atBarrier = again = false;
    for (unsigned t = first; t < first + 32; t++) if (threads[t].state == READY) resume(t);
    for (unsigned t = first; t < first + 32; t++) {
      threads[t].given = threads[t].offered;
      atBarrier |= threads[t].state == AT_BARRIER;
      if (threads[t].state == AT_WARP_CALL) threads[t].state = READY, again = true;
    }
    // Lanes that wait at different places would hang a GPU.
    if (again && atBarrier) abort();
  }
}

static void runBlock() {
  for (unsigned t = 0; t < blockDim.x; t++) threads[t].state = READY;
  for (bool again = true; again;) {
    for (unsigned first = 0; first < blockDim.x; first += 32) runWarp(first);
    anyAtBarrier = again = false;
    for (unsigned t = 0; t < blockDim.x; t++) {
      if (threads[t].state == AT_BARRIER) threads[t].state = READY, again = true, anyAtBarrier |= threads[t].offered;
    }
  }
}

inline int __syncthreads_or(int value) { suspend(AT_BARRIER, value); return anyAtBarrier; }
inline void __syncthreads() { __syncthreads_or(0); }
inline void __threadfence() {}
// Only one lane runs at a time.
inline unsigned __activemask() { return 1u << threadIdx.x % 32; }
inline void __syncwarp(unsigned mask = ~0u) { if (mask == ~0u) suspend(AT_WARP_CALL, 0); }
inline int __shfl_sync(unsigned, int value, int lane) {
  suspend(AT_WARP_CALL, value);
  return threads[threadIdx.x / 32 * 32 + lane % 32].given;
}
inline bool __all_sync(unsigned, bool value) {
  suspend(AT_WARP_CALL, value);
  for (int lane = 0; lane < 32; lane++) value &= threads[threadIdx.x / 32 * 32 + lane].given != 0;
  return value;
}

// The sizes are those of the grid and then of the block.
template <class... A, size_t... I>
std::function<void()>* bindLaunch(void (*entry)(A...), const unsigned* sizes, void** parameters, std::index_sequence<I...>) {
  Index grid{sizes[0], 1, 1}, block{sizes[3], 1, 1};
  std::tuple<A...> arguments{*(A*) parameters[I]...};
  return new std::function<void()>([=] {
    std::lock_guard<std::mutex> guard(oneLaunchAtATime);
    gridDim = grid;
    blockDim = block;
    kernel = [&] { std::apply(entry, arguments); };
    for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++) runBlock();
  });
}

template <class... A> std::function<void()>* bindLaunch(void (*entry)(A...), const unsigned* sizes, void** parameters) {
  return bindLaunch(entry, sizes, parameters, std::index_sequence_for<A...>());
}

#define EXPORT(space, entry) \
  extern "C" void* bind_##entry(const unsigned* sizes, void** parameters) { return bindLaunch(space::entry, sizes, parameters); }
