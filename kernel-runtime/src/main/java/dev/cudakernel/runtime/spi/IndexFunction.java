package dev.cudakernel.runtime.spi;

import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.KernelArguments;
import dev.cudakernel.runtime.KernelSignature;
import dev.cudakernel.runtime.Range;

/**
 * The base of an index kernel's generated function.
 *
 * @param <S> its parameter list
 */
public abstract non-sealed class IndexFunction<S extends KernelSignature> extends GeneratedFunction
    implements IndexKernelFunction<S> {
  /** A function that launches {@code kernel}. */
  protected IndexFunction(GeneratedKernel kernel) {
    super(kernel);
  }

  @Override
  public final void launch(Range range, KernelArguments<S> arguments) {
    KernelCall call = generated.call();
    arguments.writeTo(call);
    call.launch(range);
  }
}
