package dev.cudakernel.suite;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs launches on the CPU devices in one of their two ways. */
public final class CpuThreads {
  private static final String PROPERTY = "cudakernel.cpuThreads";

  private CpuThreads() {}

  /** The step must wait for its launches. */
  public static <T> T with(boolean jvmThreads, Supplier<T> step) {
    String before = System.getProperty(PROPERTY, "false");
    System.setProperty(PROPERTY, String.valueOf(jvmThreads));
    try {
      return step.get();
    } finally {
      System.setProperty(PROPERTY, before);
    }
  }

  /** Whether a kernel threw this while one JVM thread ran its whole block. */
  public static boolean isFromResumableForm(Throwable thrown) {
    return Stream.of(thrown.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".BlockRunner"));
  }

  /** The frames above the runtime's, each as its class, method, file and line. */
  public static List<String> userFrames(Throwable thrown) {
    return Stream.of(thrown.getStackTrace())
        .takeWhile(
            frame ->
                !frame.getClassName().contains("Launcher$")
                    && !frame.getClassName().startsWith("dev.cudakernel.runtime."))
        .map(
            frame ->
                frame.getClassName()
                    + "."
                    + frame.getMethodName()
                    + "("
                    + frame.getFileName()
                    + ":"
                    + frame.getLineNumber()
                    + ")")
        .toList();
  }
}
