package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.resumable.ResumableKernel;
import org.jspecify.annotations.Nullable;

/** Decides whether one device runs a kernel that waits as a {@link ResumableKernel}. */
final class FormChoice {
  private static final String PROPERTY = "cudakernel.cpuThreads";

  private final KernelCode code;
  private @Nullable ResumableKernel kernel;
  private volatile boolean isAbandoned;

  FormChoice(KernelCode code) {
    this.code = code;
  }

  /** Null if each of the launch's threads needs a JVM thread. */
  synchronized @Nullable ResumableKernel kernel(Inspector.@Nullable Inspection inspection) {
    if (isAbandoned || !System.getProperty(PROPERTY, "false").equalsIgnoreCase("false")) {
      return null;
    }
    try {
      if (kernel == null) {
        kernel =
            ResumableKernel.of(
                inspection == null ? code.launcher().link() : inspection.link(),
                code.launcher().lookup());
      }
    } catch (RuntimeException | LinkageError e) {
      abandon(String.valueOf(e.getMessage()));
    }
    return kernel;
  }

  boolean isAbandoned() {
    return isAbandoned;
  }

  /** Blocks that start from now on get JVM threads. */
  synchronized void abandon(String reason) {
    if (!isAbandoned) {
      isAbandoned = true;
      System.getLogger("dev.cudakernel")
          .log(
              System.Logger.Level.INFO,
              "Kernel "
                  + code.descriptor().name()
                  + " takes a JVM thread for each of its threads, which is slow, because "
                  + reason
                  + ". See \"Kernels that wait\" in docs/testing.md.");
    }
  }
}
