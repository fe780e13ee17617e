package dev.cudakernel.runtime;

/**
 * A grid kernel, as a value.
 *
 * @param <S> its parameter list
 */
public interface KernelFunction<S extends KernelSignature> extends Kernel {
  /**
   * Launches the kernel on the configuration's stream, else on the default stream of the slices'
   * device, else on the default device. It waits for the kernel only if a slice is on the heap.
   */
  void launch(LaunchConfig config, KernelArguments<S> arguments);
}
