package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cudakernel.runtime.KernelFaultException;
import java.util.Arrays;
import java.util.List;

/** Assertions about faults. */
final class Faults {
  private Faults() {}

  /**
   * The launch must fault just as the same code does when the JVM runs it: class, message and
   * frames.
   */
  static KernelFaultException assertSameAsJava(Runnable onJvm, Runnable launch) {
    Throwable expected = catchThrowableOfType(Throwable.class, onJvm::run);
    KernelFaultException fault = catchThrowableOfType(KernelFaultException.class, launch::run);
    assertThat(expected).as("what Java throws").isNotNull();
    assertThat(fault).as("what the launch throws").isNotNull();
    assertThat(fault.getCause())
        .isExactlyInstanceOf(expected.getClass())
        .hasMessage(expected.getMessage());
    assertThat(kernelFrames(fault.getCause())).isNotEmpty().isEqualTo(kernelFrames(expected));
    assertThat(place(fault.getCause().getStackTrace()[0])).isEqualTo(kernelFrames(expected).get(0));
    return fault;
  }

  /** The frames from the first of the suite's own out to the kernel. */
  private static List<String> kernelFrames(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .dropWhile(frame -> !frame.getClassName().startsWith(Faults.class.getPackageName()))
        .takeWhile(
            frame ->
                !frame.getMethodName().startsWith("lambda$")
                    && !frame.getClassName().contains("Launcher"))
        .map(Faults::place)
        .toList();
  }

  private static String place(StackTraceElement frame) {
    return frame.getClassName()
        + "."
        + frame.getMethodName()
        + " "
        + frame.getFileName()
        + ":"
        + frame.getLineNumber();
  }
}
