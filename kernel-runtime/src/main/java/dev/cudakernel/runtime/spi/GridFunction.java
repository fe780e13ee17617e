package dev.cudakernel.runtime.spi;

import dev.cudakernel.runtime.KernelArguments;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.KernelSignature;
import dev.cudakernel.runtime.LaunchConfig;

/**
 * The base of a grid kernel's generated function.
 *
 * @param <S> its parameter list
 */
public abstract non-sealed class GridFunction<S extends KernelSignature> extends GeneratedFunction
    implements KernelFunction<S> {
  /** A function that launches {@code kernel}. */
  protected GridFunction(GeneratedKernel kernel) {
    super(kernel);
  }

  @Override
  public final void launch(LaunchConfig config, KernelArguments<S> arguments) {
    KernelCall call = generated.call();
    arguments.writeTo(call);
    call.launch(config);
  }
}
