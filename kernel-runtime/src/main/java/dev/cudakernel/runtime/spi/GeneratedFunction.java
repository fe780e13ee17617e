package dev.cudakernel.runtime.spi;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Kernel;
import dev.cudakernel.runtime.internal.api.Bridge;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.launch.GridLimits;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the generated functions of both kinds share. Two are equal if they run the same kernel. */
public abstract sealed class GeneratedFunction implements Kernel
    permits GridFunction, IndexFunction {
  final GeneratedKernel generated;

  GeneratedFunction(GeneratedKernel generated) {
    this.generated = generated;
  }

  @Override
  public final String name() {
    return generated.kernel.name();
  }

  @Override
  public final void load(Device device) {
    on(device);
  }

  @Override
  public final String cudaSource() {
    return generated.kernel.code().source();
  }

  @Override
  public final Optional<String> ptx() {
    return generated.kernel.code().ptx();
  }

  @Override
  public final long handle(Device device) {
    return on(device).get(0).handle();
  }

  @Override
  public final int registers(Device device) {
    return on(device).stream().mapToInt(LoadedKernel::registers).max().orElseThrow();
  }

  @Override
  public final int occupancy(Device device, int blockThreads, int dynamicSharedBytes) {
    GridLimits.requireBlock(blockThreads, dynamicSharedBytes);
    return on(device).stream()
        .mapToInt(variant -> variant.occupancy(blockThreads, dynamicSharedBytes))
        .min()
        .orElseThrow();
  }

  @Override
  public final int maxResidentBlocks(Device device, int blockThreads, int dynamicSharedBytes) {
    GridLimits.requireBlock(blockThreads, dynamicSharedBytes);
    return on(device).stream()
        .mapToInt(variant -> variant.maxResidentBlocks(blockThreads, dynamicSharedBytes))
        .min()
        .orElseThrow();
  }

  /** Loads every variant. */
  private List<LoadedKernel> on(Device device) {
    DeviceContext context = Bridge.get().context(device);
    context.requireUsable();
    return generated.kernel.variants().stream()
        .map(variant -> variant.bestFormOn(context).on(context))
        .toList();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof GeneratedFunction that && generated == that.generated;
  }

  @Override
  public final int hashCode() {
    return generated.hashCode();
  }

  @Override
  public final String toString() {
    return name();
  }
}
