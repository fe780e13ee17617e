package dev.cudakernel.runtime;

import dev.cudakernel.runtime.spi.KernelCall;

/**
 * The arguments of a launch, as a value. The processor generates a record for each signature.
 *
 * @param <S> the parameter list that they fit
 */
public interface KernelArguments<S extends KernelSignature> {
  /** Hands the arguments to the runtime, in order. */
  void writeTo(KernelCall call);
}
