package dev.cudakernel.runtime.internal.api;

import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.launch.LaunchableKernel;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.spi.KernelCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** A kernel of a raw module. Each launch describes it anew, from its arguments. */
public final class RawFunction {
  /** What a launch has room for. */
  private static final int MAX_ARGUMENTS = 510;

  private static final int MAX_ARGUMENT_BYTES = 4096;

  private final RawModule module;
  private final String name;
  private final PtxEntry prototype;
  private final LoadedKernel loaded;

  RawFunction(RawModule module, String name, PtxEntry prototype, LoadedKernel loaded) {
    long bytes = prototype.parameters().stream().mapToLong(PtxEntry.Parameter::bytes).sum();
    if (prototype.parameters().size() > MAX_ARGUMENTS || bytes > MAX_ARGUMENT_BYTES) {
      throw new IllegalArgumentException(
          "Kernel "
              + name
              + " has "
              + prototype.parameters().size()
              + " parameters of "
              + bytes
              + " bytes, but the limits are "
              + MAX_ARGUMENTS
              + " and "
              + MAX_ARGUMENT_BYTES
              + ". Pass large values in a slice.");
    }
    this.module = module;
    this.name = name;
    this.prototype = prototype;
    this.loaded = loaded;
  }

  public String name() {
    return name;
  }

  public <T> T withKernel(Function<LoadedKernel, T> action) {
    return module.whileLoaded(() -> action.apply(loaded));
  }

  public void launch(LaunchConfig config, List<Object> values, IntPredicate readOnly) {
    requireMatch(values);
    KernelCode code = KernelCode.withoutFiles(describe(values, readOnly));
    var unused =
        module.whileLoaded(
            () -> {
              KernelCall call = Call.begin(new LaunchableKernel(code, loaded, module.self()));
              values.forEach(value -> BoxedArguments.put(value, call));
              call.launch(config);
              return call;
            });
  }

  private void requireMatch(List<Object> values) {
    List<PtxEntry.Parameter> parameters = prototype.parameters();
    if (values.size() != parameters.size()) {
      throw new IllegalArgumentException(
          "Kernel "
              + name
              + " takes "
              + parameters.size()
              + " arguments, "
              + parameters
              + ", but got "
              + values.size()
              + ". A slice is one pointer, without its length.");
    }
    for (int i = 0; i < values.size(); i++) {
      if (!parameters.get(i).accepts(values.get(i))) {
        throw new IllegalArgumentException(
            "Argument "
                + i
                + " of kernel "
                + name
                + " must be a "
                + parameters.get(i)
                + ", but is of type "
                + values.get(i).getClass().getSimpleName()
                + ". Cast it to the parameter's type.");
      }
    }
  }

  private KernelDescriptor describe(List<Object> values, IntPredicate readOnly) {
    List<KernelDescriptor.Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      boolean pointer = BoxedArguments.isPointer(values.get(i));
      ElementType<?> type = BoxedArguments.typeOf(values.get(i));
      parameters.add(
          new KernelDescriptor.Parameter(
              Integer.toString(i),
              pointer ? type.name() : type.elementName(),
              pointer,
              pointer && !readOnly.test(i),
              false));
    }
    return new KernelDescriptor(
        name,
        0,
        List.of(),
        0,
        Set.of(KernelDescriptor.Trait.FOREIGN),
        parameters,
        List.of(),
        List.of(new KernelDescriptor.Entry(prototype.symbol(), Set.of())),
        new FaultTable(List.of()),
        List.of(),
        List.of(),
        new KernelDescriptor.Build(List.of(), 0, List.of()),
        null);
  }
}
