package dev.cudakernel.runtime.internal.backend;

import dev.cudakernel.internal.Input;
import dev.cudakernel.internal.KernelDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Refuses a kernel whose helpers have changed since it was translated. */
final class Staleness {
  private static final String PROPERTY = "cudakernel.staleCheck";

  private Staleness() {}

  /** An input that cannot be found has been moved by shading, or was never packaged. */
  static void check(KernelDescriptor kernel, ClassLoader loader) {
    if (System.getProperty(PROPERTY, "true").equalsIgnoreCase("false")) {
      return;
    }
    for (Input built : kernel.inputs()) {
      if (!current(built, loader).orElse(built).equals(built)) {
        throw new IllegalStateException(
            "Kernel "
                + kernel.name()
                + " is stale: "
                + built.resource()
                + " has changed since the kernel was translated. Compile the kernel's class again"
                + " with javac. If a tool has only instrumented that file, set -D"
                + PROPERTY
                + "=false.");
      }
    }
  }

  private static Optional<Input> current(Input built, ClassLoader loader) {
    try {
      return Input.of(
          built.resource(),
          built.methods(),
          path -> {
            try (InputStream in = loader.getResourceAsStream(path)) {
              return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException(built.resource() + " cannot be read.", e);
    }
  }
}
