package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.CudaException;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.driver.CUresult;

/** The one place where the driver's status codes become exceptions. */
final class Status {
  private static final int HIGHEST_CODE = 999;

  private Status() {}

  static void call(String name, IntSupplier call) {
    check(name, of(call));
  }

  /** Another library may have switched JCuda to throwing, which keeps only the code's name. */
  static int of(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (jcuda.CudaException e) {
      return IntStream.rangeClosed(1, HIGHEST_CODE)
          .filter(code -> CUresult.stringFor(code).equals(e.getMessage()))
          .findFirst()
          .orElse(CUresult.CUDA_ERROR_UNKNOWN);
    }
  }

  static void check(String name, int code) {
    if (code != CUresult.CUDA_SUCCESS) {
      throw failure(name, code, remedy(code));
    }
  }

  /** Whether the driver is sound, but will not load a module in this form. */
  static boolean refusesImage(int code) {
    return switch (code) {
      case CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
          CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU,
          CUresult.CUDA_ERROR_INVALID_IMAGE,
          CUresult.CUDA_ERROR_INVALID_PTX,
          CUresult.CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
          CUresult.CUDA_ERROR_JIT_COMPILATION_DISABLED ->
          true;
      default -> false;
    };
  }

  static CudaException failure(String name, int code, String remedy) {
    return new CudaException(
        name,
        code,
        name + " failed with " + CUresult.stringFor(code) + " (" + code + "). " + remedy,
        null);
  }

  /** Whether the context is lost for the rest of the process. */
  static boolean isSticky(int code) {
    return switch (code) {
      case CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,
          CUresult.CUDA_ERROR_LAUNCH_TIMEOUT,
          CUresult.CUDA_ERROR_ASSERT,
          CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR,
          CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION,
          CUresult.CUDA_ERROR_MISALIGNED_ADDRESS,
          CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE,
          CUresult.CUDA_ERROR_INVALID_PC,
          CUresult.CUDA_ERROR_ECC_UNCORRECTABLE,
          CUresult.CUDA_ERROR_LAUNCH_FAILED ->
          true;
      default -> false;
    };
  }

  static String remedy(int code) {
    if (code == CUresult.CUDA_ERROR_ECC_UNCORRECTABLE) {
      return "The GPU's memory has failed. Restart the process, and check the card with nvidia-smi"
          + " -q.";
    }
    if (code == CUresult.CUDA_ERROR_LAUNCH_TIMEOUT) {
      return "The display's watchdog ended a kernel. Restart the process, and launch less at a"
          + " time.";
    }
    if (isSticky(code)) {
      return "A kernel crashed, and CUDA cannot be used again in this process. Restart it, and turn"
          + " the kernel's checks on to find the line.";
    }
    return switch (code) {
      case CUresult.CUDA_ERROR_OUT_OF_MEMORY -> "Close slices that are no longer needed.";
      case CUresult.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ->
          "Use a smaller block, or declare blockDim in @CudaKernel.";
      case CUresult.CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ->
          "Not all blocks can run at once. Launch fewer, or smaller clusters.";
      case CUresult.CUDA_ERROR_INVALID_CLUSTER_SIZE ->
          "Use a smaller cluster or less shared memory, or the cluster that the kernel declares.";
      case CUresult.CUDA_ERROR_STREAM_CAPTURE_INVALIDATED,
          CUresult.CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ->
          "A call has broken the capture, such as another library's wait for the stream or for the"
              + " whole device. Capture again without it.";
      case CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ->
          "The driver's library and kernel module differ. Reboot, or reinstall the driver.";
      case CUresult.CUDA_ERROR_DEVICE_UNAVAILABLE ->
          "Another process holds the GPU exclusively. Choose another with"
              + " -Dcudakernel.device=cuda:N.";
      default -> "Check with nvidia-smi that the GPU works, and look the code up in cuda.h.";
    };
  }
}
