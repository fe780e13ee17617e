package dev.cudakernel.runtime.internal.cuda.driver;

/** The constants of cuda.h that the runtime uses, under their names there. */
public final class Cuda {
  public static final int CUDA_SUCCESS = 0;
  public static final int CUDA_ERROR_INVALID_VALUE = 1;
  public static final int CUDA_ERROR_OUT_OF_MEMORY = 2;
  public static final int CUDA_ERROR_STUB_LIBRARY = 34;
  public static final int CUDA_ERROR_DEVICE_UNAVAILABLE = 46;
  public static final int CUDA_ERROR_NO_DEVICE = 100;
  public static final int CUDA_ERROR_INVALID_IMAGE = 200;
  public static final int CUDA_ERROR_INVALID_CONTEXT = 201;
  public static final int CUDA_ERROR_NO_BINARY_FOR_GPU = 209;
  public static final int CUDA_ERROR_ECC_UNCORRECTABLE = 214;
  public static final int CUDA_ERROR_INVALID_PTX = 218;
  public static final int CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221;
  public static final int CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222;
  public static final int CUDA_ERROR_JIT_COMPILATION_DISABLED = 223;
  public static final int CUDA_ERROR_CONTAINED = 226;
  public static final int CUDA_ERROR_SHARED_OBJECT_INIT_FAILED = 303;
  public static final int CUDA_ERROR_INVALID_HANDLE = 400;
  public static final int CUDA_ERROR_NOT_READY = 600;
  public static final int CUDA_ERROR_ILLEGAL_ADDRESS = 700;
  public static final int CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701;
  public static final int CUDA_ERROR_LAUNCH_TIMEOUT = 702;
  public static final int CUDA_ERROR_CONTEXT_IS_DESTROYED = 709;
  public static final int CUDA_ERROR_ASSERT = 710;
  public static final int CUDA_ERROR_HARDWARE_STACK_ERROR = 714;
  public static final int CUDA_ERROR_ILLEGAL_INSTRUCTION = 715;
  public static final int CUDA_ERROR_MISALIGNED_ADDRESS = 716;
  public static final int CUDA_ERROR_INVALID_ADDRESS_SPACE = 717;
  public static final int CUDA_ERROR_INVALID_PC = 718;
  public static final int CUDA_ERROR_LAUNCH_FAILED = 719;
  public static final int CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720;
  public static final int CUDA_ERROR_TENSOR_MEMORY_LEAK = 721;
  public static final int CUDA_ERROR_NOT_SUPPORTED = 801;
  public static final int CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803;
  public static final int CUDA_ERROR_MPS_CLIENT_TERMINATED = 810;
  public static final int CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900;
  public static final int CUDA_ERROR_STREAM_CAPTURE_INVALIDATED = 901;
  public static final int CUDA_ERROR_EXTERNAL_DEVICE = 911;
  public static final int CUDA_ERROR_INVALID_CLUSTER_SIZE = 912;
  public static final int CUDA_ERROR_UNKNOWN = 999;

  public static final int CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
  public static final int CU_DEVICE_ATTRIBUTE_PCI_BUS_ID = 33;
  public static final int CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID = 34;
  public static final int CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38;
  public static final int CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID = 50;
  public static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
  public static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
  public static final int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  public static final int CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES = 98;
  public static final int CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE = 108;
  public static final int CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE = 109;
  public static final int CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115;
  public static final int CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH = 120;
  public static final int CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT = 126;

  public static final int CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
  public static final int CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
  public static final int CU_FUNC_ATTRIBUTE_NUM_REGS = 4;
  public static final int CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;

  public static final int CU_JIT_ERROR_LOG_BUFFER = 5;
  public static final int CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;

  public static final int CU_LIMIT_PERSISTING_L2_CACHE_SIZE = 6;

  public static final int CU_MEMHOSTALLOC_DEVICEMAP = 2;
  public static final int CU_MEMHOSTALLOC_PORTABLE = 1;
  public static final int CU_MEMORYTYPE_DEVICE = 2;
  public static final int CU_MEMORYTYPE_UNIFIED = 4;
  public static final int CU_MEM_ALLOCATION_TYPE_PINNED = 1;
  public static final int CU_MEM_LOCATION_TYPE_DEVICE = 1;

  public static final int CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17;

  public static final int CU_EVENT_BLOCKING_SYNC = 1;
  public static final int CU_EVENT_DISABLE_TIMING = 2;

  public static final int CU_STREAM_CAPTURE_MODE_RELAXED = 2;
  public static final int CU_STREAM_DEFAULT = 0;
  public static final int CU_STREAM_NON_BLOCKING = 1;
  public static final int CU_STREAM_WAIT_VALUE_AND = 2;
  public static final int CU_STREAM_WAIT_VALUE_EQ = 1;
  public static final int CU_STREAM_WAIT_VALUE_FLUSH = 1 << 30;
  public static final int CU_STREAM_WAIT_VALUE_GEQ = 0;
  public static final int CU_STREAM_WAIT_VALUE_NOR = 3;
  public static final int CU_STREAM_WRITE_VALUE_DEFAULT = 0;

  private Cuda() {}
}
