package dev.cudakernel.testing.internal;

import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.cpu.Inspector;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The service that the runtime finds. */
public final class RaceInspector implements Inspector {
  private final Map<ClassLoader, Twins> twins = new ConcurrentHashMap<>();

  @Override
  public Inspection begin(KernelCode code, List<Object> arguments) {
    return new CheckedLaunch(
        code,
        arguments,
        twins.computeIfAbsent(code.launcher().type().getClassLoader(), Twins::new));
  }
}
