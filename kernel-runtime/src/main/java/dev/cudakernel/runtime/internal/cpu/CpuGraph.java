package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.backend.BackendGraph;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.Recording;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A list of steps, which is a recording first and a graph once it is finished. */
final class CpuGraph extends CpuCommands implements Recording {
  private final List<Supplier<@Nullable Failure>> steps = new ArrayList<>();

  @Override
  void addLaunch(Supplier<@Nullable Failure> launch, int slot) {
    steps.add(launch);
  }

  @Override
  public void runOnHost(Runnable task) {
    steps.add(
        () -> {
          task.run();
          return null;
        });
  }

  @Override
  public BackendGraph finish() {
    return new Finished(steps);
  }

  @Override
  public void discard() {}

  record Finished(List<Supplier<@Nullable Failure>> steps) implements BackendGraph {
    /** Runs every step, as a GPU does, and returns the first fault. */
    @Nullable Failure run() {
      Failure first = null;
      for (Supplier<@Nullable Failure> step : steps) {
        Failure fault = step.get();
        first = first == null ? fault : first;
      }
      return first;
    }

    @Override
    public long handle() {
      throw CpuBackend.gpuOnly("A graph's handle");
    }

    @Override
    public void free() {
      steps.clear();
    }
  }
}
