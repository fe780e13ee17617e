package dev.cudakernel.runtime;

/**
 * An index kernel, as a value.
 *
 * @param <S> its parameter list
 */
public interface IndexKernelFunction<S extends KernelSignature> extends Kernel {
  /**
   * Launches the kernel on the range's stream, else on the default stream of the slices' device,
   * else on the default device. It waits for the kernel only if a slice is on the heap.
   */
  void launch(Range range, KernelArguments<S> arguments);
}
