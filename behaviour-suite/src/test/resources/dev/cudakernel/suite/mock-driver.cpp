// Stands in for libcuda.so.1, so that the runtime's CUDA back end can be tested without a GPU.
//
// It is compiled against cuda.h, so its symbols and prototypes are the real driver's. Memory is the
// host's, streams run their work in order, and handles are checked, but a kernel does nothing,
// unless MOCK_DRIVER_KERNELS names a library that has it; see mock-launch.h.
// With MOCK_DRIVER_TRACE naming a file, each call and its plain arguments are written there.
#include <cuda.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

// The runtime calls the first version, which is the only one that drivers before 12.8 have.
#undef cuEventElapsedTime

using Clock = std::chrono::steady_clock;
using Guard = std::lock_guard<std::mutex>;
using Work = std::function<void()>;

enum Kind { CONTEXT, STREAM, EVENT, MODULE, FUNCTION, GRAPH, EXECUTABLE, POOL, KINDS };

static std::atomic<int> live[KINDS], peak[KINDS], failNextWith, watched, lastAttributes;
static std::atomic<long long> lastParameters[32];
static thread_local CUcontext current;
static thread_local std::string lastTensorMap;

// A handle that is destroyed keeps its memory, so that a later use is found and does no harm.
template <Kind K> struct Handle {
  Kind kind = K;
  Handle() { if (++live[K] > peak[K]) peak[K] = live[K].load(); }
  bool valid() const { return kind == K; }
  CUresult destroy() { kind = KINDS; live[K]--; return CUDA_SUCCESS; }
};
struct CUctx_st : Handle<CONTEXT> {};
struct CUmod_st : Handle<MODULE> {};
struct CUfunc_st : Handle<FUNCTION> { std::string name; };
struct CUgraph_st : Handle<GRAPH> { std::vector<Work> steps; };
struct CUgraphExec_st : Handle<EXECUTABLE> { std::vector<Work> steps; };
struct CUmemPoolHandle_st : Handle<POOL> { std::atomic<cuuint64_t> values[9] = {}; };
// As on a GPU, even an idle stream takes a moment to fire an event.
struct Firing {
  std::atomic<bool> reached{false};
  Clock::time_point at;
  bool done() const { return reached && Clock::now() - at > std::chrono::microseconds(20); }
};
struct CUevent_st : Handle<EVENT> { std::shared_ptr<Firing> latest; };
struct CUstream_st : Handle<STREAM> {
  unsigned flags = 0;
  int priority = 0;
  std::map<int, CUstreamAttrValue> attributes;
  CUgraph capture = nullptr;
  std::mutex lock;
  std::deque<Work> queue;
};

struct Block { size_t bytes; CUmemorytype type; CUmemoryPool pool; };
static const size_t TOTAL = size_t{8} << 30;
static std::mutex &memoryLock = *new std::mutex;
static std::map<CUdeviceptr, Block> &blocks = *new std::map<CUdeviceptr, Block>;
static std::atomic<size_t> taken;
static CUstream legacy = new CUstream_st;
static CUcontext primary = new CUctx_st;

static void trace(const char *call, std::initializer_list<long long> values, const char *text = "") {
  static FILE *file = getenv("MOCK_DRIVER_TRACE") ? fopen(getenv("MOCK_DRIVER_TRACE"), "a") : nullptr;
  if (file) {
    std::string line = std::string(call) + " " + text;
    for (long long value : values) line += " " + std::to_string(value);
    fprintf(file, "%s\n", line.c_str());
    fflush(file);
  }
}

#pragma GCC diagnostic ignored "-Wnarrowing"
#define CALL(...) trace(__func__, {__VA_ARGS__})
#define IN_CONTEXT(...) CALL(__VA_ARGS__); if (current != primary) return CUDA_ERROR_INVALID_CONTEXT
#define VALID(handle) if (!(handle) || !(handle)->valid()) return CUDA_ERROR_INVALID_HANDLE
#define ON_STREAM(stream, ...) \
  IN_CONTEXT(__VA_ARGS__); if (!stream || stream == CU_STREAM_LEGACY) stream = legacy; VALID(stream)

template <class T> static CUresult give(T *result, T value) { *result = value; return CUDA_SUCCESS; }

static void waitUntil(const std::function<bool()> &condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

static bool isIdle(CUstream stream) { Guard guard(stream->lock); return stream->queue.empty(); }

static void drain(CUstream stream) {
  for (bool more = true; more;) {
    Work *next;
    { Guard guard(stream->lock); next = &stream->queue.front(); }
    (*next)();
    Guard guard(stream->lock);
    stream->queue.pop_front();
    more = !stream->queue.empty();
  }
}

// Work that cannot block runs at once on an idle stream, so most streams never need a thread.
static CUresult enqueue(CUstream stream, bool mayBlock, Work work) {
  Guard guard(stream->lock);
  if (stream->capture) {
    stream->capture->steps.push_back(work);
  } else if (stream->queue.empty() && !mayBlock) {
    work();
  } else {
    stream->queue.push_back(work);
    if (stream->queue.size() == 1) std::thread(drain, stream).detach();
  }
  return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *address, size_t bytes, CUmemorytype type, CUmemoryPool pool) {
  Guard guard(memoryLock);
  if (bytes > TOTAL - taken) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = (CUdeviceptr) aligned_alloc(256, (bytes + 255) & ~size_t{255});
  blocks[*address] = {bytes, type, pool};
  taken += bytes;
  if (pool) pool->values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] += bytes;
  return CUDA_SUCCESS;
}

static CUresult release(CUdeviceptr address) {
  Guard guard(memoryLock);
  auto found = blocks.find(address);
  if (found == blocks.end()) return CUDA_ERROR_INVALID_VALUE;
  Block block = found->second;
  if (block.pool) block.pool->values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] -= block.bytes;
  taken -= block.bytes;
  blocks.erase(found);
  free((void *) address);
  return CUDA_SUCCESS;
}

template <class T> static CUresult fill(CUstream stream, CUdeviceptr target, T value, size_t count) {
  return enqueue(stream, false, [=] { std::fill_n((T *) target, count, value); });
}

template <class T> static CUresult await(CUstream stream, CUdeviceptr source, T value, unsigned flags) {
  return enqueue(stream, true, [=] {
    waitUntil([=] {
      T now = *(volatile T *) source;
      if (flags == CU_STREAM_WAIT_VALUE_EQ) return now == value;
      if (flags == CU_STREAM_WAIT_VALUE_AND) return (now & value) != 0;
      if (flags == CU_STREAM_WAIT_VALUE_NOR) return T(~(now | value)) != 0;
      return std::make_signed_t<T>(now - value) >= 0;
    });
  });
}

extern "C" {

// For the tests: how many handles of a Kind there are and have been, and an error to inject.
int mockLive(int kind) { return live[kind]; }
int mockPeak(int kind) { return peak[kind]; }
int mockFailNextLaunch(int code) { return failNextWith.exchange(code); }
// The first eight bytes of the first so many parameters, of the launch that ran last.
int mockWatchParameters(int count) { return watched.exchange(count); }
int mockLaunchAttributes() { return lastAttributes; }
const char *mockTensorMap() { return lastTensorMap.c_str(); }
long long mockParameter(int position) { return lastParameters[position]; }

CUresult cuInit(unsigned flags) { CALL(flags); return CUDA_SUCCESS; }
// NVRTC asks an installed driver for its cache this way.
CUresult cuGetExportTable(const void **, const CUuuid *) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuDriverGetVersion(int *version) {
  CALL();
  return give(version, getenv("MOCK_DRIVER_VERSION") ? atoi(getenv("MOCK_DRIVER_VERSION")) : 13000);
}
CUresult cuDeviceGetCount(int *count) { CALL(); return give(count, 1); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { CALL(ordinal); return give(device, ordinal); }
CUresult cuDeviceGetName(char *name, int bytes, CUdevice device) {
  CALL(bytes, device);
  snprintf(name, bytes, "Mock GPU");
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) { CALL(device); return give(uuid, CUuuid{{1, 2}}); }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) { CALL(device); return give(bytes, TOTAL); }
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  CALL(attribute, device);
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return give(value, 9);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: case CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT: return give(value, 4);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return give(value, 227 << 10);
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: case CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH: return give(value, 1);
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: case CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE:
    case CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE: return give(value, 32 << 20);
    default: return attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX ? give(value, 0) : CUDA_ERROR_INVALID_VALUE;
  }
}

static size_t persistingBytes;
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { CALL(device); return give(context, primary); }
CUresult cuCtxSetCurrent(CUcontext context) { CALL(); VALID(context); return give(&current, context); }
CUresult cuCtxSetLimit(CUlimit limit, size_t value) { IN_CONTEXT(limit, value); return give(&persistingBytes, value); }
CUresult cuCtxGetLimit(size_t *value, CUlimit limit) { IN_CONTEXT(limit); return give(value, persistingBytes); }
CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) { IN_CONTEXT(); *least = 0; return give(greatest, -5); }

// Like the real driver, it refuses PTX that is newer than itself: 12.0 knows 8.0, and 13.0 knows 9.0.
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  IN_CONTEXT();
  int driver, major = 0, minor = 0;
  cuDriverGetVersion(&driver);
  if (const char *line = strstr((const char *) image, ".version ")) sscanf(line, ".version %d.%d", &major, &minor);
  if ((major + 4) * 1000 + minor * 10 > driver) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  return give(module, new CUmod_st);
}
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
  IN_CONTEXT(count, options[0], options[1]);
  snprintf((char *) values[0], (size_t) values[1], "the mock's log");
  return cuModuleLoadData(module, image);
}
CUresult cuModuleUnload(CUmodule module) { IN_CONTEXT(); VALID(module); return module->destroy(); }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  IN_CONTEXT(); VALID(module);
  return give(function, new CUfunc_st{{}, name});
}
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  IN_CONTEXT(attribute); VALID(function);
  return give(value, attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? 24 : 0);
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  IN_CONTEXT(attribute, value); VALID(function);
  return CUDA_SUCCESS;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *count, CUfunction function, int threads, size_t shared) {
  IN_CONTEXT(threads, shared); VALID(function);
  return give(count, 2048 / threads);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *c, CUfunction function, void **parameters, void **) {
  VALID(function);
  trace(__func__, {c->gridDimX, c->gridDimY, c->gridDimZ, c->blockDimX, c->blockDimY, c->blockDimZ, c->sharedMemBytes, c->numAttrs}, function->name.c_str());
  lastAttributes = c->numAttrs;
  if (!c->hStream && current != primary) return CUDA_ERROR_INVALID_CONTEXT;
  VALID(c->hStream ? c->hStream : legacy);
  static void *kernels = getenv("MOCK_DRIVER_KERNELS") ? dlopen(getenv("MOCK_DRIVER_KERNELS"), RTLD_NOW) : nullptr;
  if (auto bind = kernels ? (Work *(*) (const unsigned *, void **)) dlsym(kernels, ("bind_" + function->name).c_str()) : nullptr) {
    enqueue(c->hStream ? c->hStream : legacy, false, *std::unique_ptr<Work>(bind(&c->gridDimX, parameters)));
  }
  if (watched) {
    std::vector<long long> values;
    for (int i = 0; i < watched; i++) values.push_back(*(long long *) parameters[i]);
    enqueue(c->hStream ? c->hStream : legacy, false, [=] { std::copy(values.begin(), values.end(), lastParameters); });
  }
  return failNextWith ? (CUresult) failNextWith.exchange(0) : CUDA_SUCCESS;
}
// Only the runtime's own kernels come this way. All their parameters have eight bytes.
CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                        unsigned shared, CUstream stream, void **parameters, void **extra) {
  ON_STREAM(stream, gx, gy, gz, bx, by, bz, shared, extra != nullptr); VALID(function);
  auto parameter = [=](int position) { return *(cuuint64_t *) parameters[position]; };
  bool wide = parameter(1) == 8;
  if (function->name == "write_value") {
    return wide ? fill(stream, parameter(0), parameter(2), 1) : fill<cuuint32_t>(stream, parameter(0), parameter(2), 1);
  }
  if (function->name == "wait_value") {
    return wide ? await(stream, parameter(0), parameter(2), parameter(3)) : await<cuuint32_t>(stream, parameter(0), parameter(2), parameter(3));
  }
  return CUDA_SUCCESS;
}
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
  ON_STREAM(stream);
  return enqueue(stream, true, [=] { function(data); });
}
CUresult cuTensorMapEncodeTiled(CUtensorMap *, CUtensorMapDataType type, cuuint32_t rank, void *address, const cuuint64_t *sizes,
                                const cuuint64_t *strides, const cuuint32_t *box, const cuuint32_t *steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill beyond) {
  IN_CONTEXT(type, rank, sizes[0], sizes[1], strides[0], box[0], box[1], steps[0], steps[1], interleave, swizzle, promotion, beyond);
  if (rank < 1 || rank > 5 || (size_t) address % 16 != 0) return CUDA_ERROR_INVALID_VALUE;
  lastTensorMap = "type " + std::to_string(type) + " at " + std::to_string((size_t) address) + " swizzle " + std::to_string(swizzle);
  for (unsigned i = 0; i < rank; i++) {
    if (sizes[i] == 0 || box[i] < 1 || box[i] > 256 || steps[i] != 1 || (i > 0 && strides[i - 1] % 16 != 0)) return CUDA_ERROR_INVALID_VALUE;
    lastTensorMap += ", " + std::to_string(box[i]) + " of " + std::to_string(sizes[i]) + (i > 0 ? " by " + std::to_string(strides[i - 1]) : "");
  }
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *unused, size_t *total) { IN_CONTEXT(); *total = TOTAL; return give(unused, TOTAL - taken); }
CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) { IN_CONTEXT(bytes); return allocate(address, bytes, CU_MEMORYTYPE_DEVICE, nullptr); }
CUresult cuMemFree(CUdeviceptr address) { IN_CONTEXT(); return release(address); }
CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
  IN_CONTEXT(bytes, flags);
  return allocate((CUdeviceptr *) address, bytes, CU_MEMORYTYPE_HOST, nullptr);
}
CUresult cuMemFreeHost(void *address) { IN_CONTEXT(); return release((CUdeviceptr) address); }
CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *p) {
  IN_CONTEXT(p->allocType, p->location.type, p->location.id);
  return give(pool, new CUmemPoolHandle_st);
}
CUresult cuMemPoolDestroy(CUmemoryPool pool) { IN_CONTEXT(); VALID(pool); return pool->destroy(); }
CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes) { IN_CONTEXT(bytes); VALID(pool); return CUDA_SUCCESS; }
CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  IN_CONTEXT(attribute, *(long long *) value); VALID(pool);
  pool->values[attribute] = *(cuuint64_t *) value;
  return CUDA_SUCCESS;
}
CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  IN_CONTEXT(attribute); VALID(pool);
  return give((cuuint64_t *) value, pool->values[attribute].load());
}
CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) {
  ON_STREAM(stream, bytes); VALID(pool);
  return allocate(address, bytes, CU_MEMORYTYPE_DEVICE, pool);
}
CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  ON_STREAM(stream);
  return enqueue(stream, false, [=] { if (release(address) != CUDA_SUCCESS) abort(); });
}
CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  IN_CONTEXT(attribute);
  Guard guard(memoryLock);
  auto found = blocks.upper_bound(address);
  if (found == blocks.begin() || (--found, address >= found->first + found->second.bytes)) return CUDA_ERROR_INVALID_VALUE;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: return give((CUmemorytype *) value, found->second.type);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return give((CUmemoryPool *) value, found->second.pool);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give((CUdeviceptr *) value, found->first);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return give((size_t *) value, found->second.bytes);
    default: return give((int *) value, 0);
  }
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  ON_STREAM(stream, bytes);
  return enqueue(stream, false, [=] { memcpy((void *) to, (void *) from, bytes); });
}
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *given, CUstream stream) {
  CUDA_MEMCPY3D c = *given;
  ON_STREAM(stream, c.WidthInBytes, c.Height);
  if (c.srcMemoryType != CU_MEMORYTYPE_UNIFIED || c.dstMemoryType != CU_MEMORYTYPE_UNIFIED || c.Depth != 1 ||
      c.WidthInBytes > std::min(c.srcPitch, c.dstPitch) || c.Height > std::min(c.srcHeight, c.dstHeight)) return CUDA_ERROR_INVALID_VALUE;
  return enqueue(stream, false, [=] {
    for (size_t row = 0; row < c.Height; row++) memcpy((char *) c.dstDevice + row * c.dstPitch, (char *) c.srcDevice + row * c.srcPitch, c.WidthInBytes);
  });
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t n, CUstream stream) { ON_STREAM(stream, value, n); return fill(stream, to, value, n); }
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t n, CUstream stream) { ON_STREAM(stream, value, n); return fill(stream, to, value, n); }
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t n, CUstream stream) { ON_STREAM(stream, value, n); return fill(stream, to, value, n); }

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
  IN_CONTEXT(flags, priority);
  *stream = new CUstream_st;
  (*stream)->flags = flags;
  return give(&(*stream)->priority, std::max(-5, std::min(0, priority)));
}
CUresult cuStreamDestroy(CUstream stream) { IN_CONTEXT(); VALID(stream); return stream->destroy(); }
CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) { ON_STREAM(stream); return give(flags, stream->flags); }
CUresult cuStreamGetPriority(CUstream stream, int *priority) { ON_STREAM(stream); return give(priority, stream->priority); }
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) { ON_STREAM(stream); return give(context, primary); }
CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID id, const CUstreamAttrValue *value) {
  ON_STREAM(stream, id, *(long long *) value);
  return give(&stream->attributes[id], *value);
}
CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID id, CUstreamAttrValue *value) {
  ON_STREAM(stream, id);
  return stream->attributes.count(id) ? give(value, stream->attributes[id]) : CUDA_SUCCESS;
}
CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
  ON_STREAM(from, to->attributes.size()); VALID(to);
  return give(&to->attributes, from->attributes);
}
CUresult cuStreamQuery(CUstream stream) { ON_STREAM(stream); return isIdle(stream) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; }
CUresult cuStreamSynchronize(CUstream stream) { ON_STREAM(stream); waitUntil([=] { return isIdle(stream); }); return CUDA_SUCCESS; }
CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr to, cuuint32_t value, unsigned flags) { ON_STREAM(stream, value, flags); return fill(stream, to, value, 1); }
CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr to, cuuint64_t value, unsigned flags) { ON_STREAM(stream, value, flags); return fill(stream, to, value, 1); }
CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr at, cuuint32_t value, unsigned flags) { ON_STREAM(stream, value, flags); return await(stream, at, value, flags); }
CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr at, cuuint64_t value, unsigned flags) { ON_STREAM(stream, value, flags); return await(stream, at, value, flags); }

CUresult cuEventCreate(CUevent *event, unsigned flags) { IN_CONTEXT(flags); return give(event, new CUevent_st); }
CUresult cuEventRecord(CUevent event, CUstream stream) {
  ON_STREAM(stream); VALID(event);
  auto firing = event->latest = std::make_shared<Firing>();
  return enqueue(stream, false, [=] { firing->at = Clock::now(); firing->reached = true; });
}
CUresult cuEventQuery(CUevent event) { IN_CONTEXT(); VALID(event); return !event->latest || event->latest->done() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; }
// As the real one does for an event without CU_EVENT_BLOCKING_SYNC, it keeps a core busy.
CUresult cuEventSynchronize(CUevent event) {
  IN_CONTEXT(); VALID(event);
  for (auto firing = event->latest; firing && !firing->done();) std::this_thread::yield();
  return CUDA_SUCCESS;
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  ON_STREAM(stream, flags); VALID(event);
  auto firing = event->latest;
  return !firing || firing->reached ? CUDA_SUCCESS : enqueue(stream, true, [=] { waitUntil([=] { return firing->reached.load(); }); });
}
CUresult cuEventElapsedTime(float *millis, CUevent start, CUevent end) {
  IN_CONTEXT(); VALID(start); VALID(end);
  return give(millis, std::chrono::duration<float, std::milli>(end->latest->at - start->latest->at).count());
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) { ON_STREAM(stream, mode); return give(&stream->capture, new CUgraph_st); }
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) { ON_STREAM(stream); *graph = stream->capture; return give<CUgraph>(&stream->capture, nullptr); }
CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
  IN_CONTEXT(flags); VALID(graph);
  return give(executable, new CUgraphExec_st{{}, graph->steps});
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  ON_STREAM(stream); VALID(executable);
  return enqueue(stream, true, [=] { for (Work &step : executable->steps) step(); });
}
CUresult cuGraphExecDestroy(CUgraphExec executable) { IN_CONTEXT(); VALID(executable); return executable->destroy(); }
CUresult cuGraphDestroy(CUgraph graph) { IN_CONTEXT(); VALID(graph); return graph->destroy(); }
}
