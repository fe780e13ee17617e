package dev.cudakernel.runtime;

import java.util.Optional;

/**
 * A compiled kernel of either kind. Methods that take a device load the kernel on it.
 *
 * <p>If it has {@code @Constant} parameters, its source, PTX and handle are those for the first
 * listed values, and its registers and occupancy are those of its most demanding variant.
 */
public interface Kernel {
  /** The class and method, such as {@code Blas.sum}. */
  String name();

  /** Loads the kernel now, so that the first launch on this device does not have to. */
  void load(Device device);

  /** The CUDA C that the kernel was translated to. */
  String cudaSource();

  /**
   * The PTX for the oldest GPU that the kernel runs on, unless it was built without NVRTC. A later
   * GPU may be given a form with newer instructions instead.
   */
  Optional<String> ptx();

  /**
   * The {@code CUfunction} of the entry point that accepts any arguments.
   *
   * @throws UnsupportedOperationException on the CPU device
   */
  long handle(Device device);

  /**
   * The registers that each thread uses, in the fastest of its entry points.
   *
   * @throws UnsupportedOperationException on the CPU device
   */
  int registers(Device device);

  /**
   * How many blocks of this size one multiprocessor can run at once.
   *
   * @throws UnsupportedOperationException on the CPU device
   */
  int occupancy(Device device, int blockThreads, int dynamicSharedBytes);

  /**
   * How many blocks of this size the whole device can run at once: the limit for {@code
   * syncGrid()}.
   */
  int maxResidentBlocks(Device device, int blockThreads, int dynamicSharedBytes);
}
