package dev.cudakernel.runtime.internal.fault;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.runtime.KernelFaultException;
import java.util.Arrays;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Something that went wrong in a stream's work, and that later calls must throw. */
public final class Failure {
  private final Function<String, RuntimeException> exception;
  private volatile boolean seen;
  private volatile boolean told;

  private Failure(Function<String, RuntimeException> exception) {
    this.exception = exception;
  }

  /** A fault in one thread of a grid kernel. */
  public static Failure inThread(String kernel, int[] block, int[] thread, Throwable cause) {
    return fault(kernel, inThread(block, thread), cause);
  }

  public static String inThread(int[] block, int[] thread) {
    return "in thread " + tuple(thread, 3) + " of block " + tuple(block, 3);
  }

  /** A fault in one call of an index kernel. */
  public static Failure atIndex(String kernel, int dimensions, int[] index, Throwable cause) {
    return fault(kernel, atIndex(dimensions, index), cause);
  }

  /** A negative first index stands for a call of {@code Combinable.combine}. */
  public static String atIndex(int dimensions, int[] index) {
    return index[0] < 0 ? "while it combined two values" : "at index " + tuple(index, dimensions);
  }

  public static Failure fault(String kernel, String where, Throwable cause) {
    return fault(kernel, where, cause, cause.toString());
  }

  /** A fault whose cause is described by {@code what}, in place of its own text. */
  public static Failure fault(String kernel, String where, Throwable cause, String what) {
    StackTraceElement[] frames = cause.getStackTrace();
    String line =
        frames.length == 0
            ? " (for its line, run with -XX:-OmitStackTraceInFastThrow)"
            : " (" + frames[0].getFileName() + ":" + frames[0].getLineNumber() + ")";
    String message = "Kernel " + kernel + " faulted " + where + ": " + what + line;
    return new Failure(note -> new KernelFaultException(kernel, message + note, cause));
  }

  /** A fault whose cause says where it happened. */
  public static Failure found(String kernel, Throwable cause) {
    String message = "Kernel " + kernel + " faulted: " + cause.getMessage();
    return new Failure(note -> new KernelFaultException(kernel, message + note, cause));
  }

  public static Failure ofHostCode(String subject, Throwable cause) {
    return new Failure(note -> new CompletionException(subject + " threw " + cause, cause));
  }

  private static String tuple(int[] values, int count) {
    String text =
        Arrays.stream(values, 0, count).mapToObj(Integer::toString).collect(joining(", "));
    return count == 1 ? text : "(" + text + ")";
  }

  /** Whether some call has thrown it. */
  public boolean isSeen() {
    return seen;
  }

  public void markSeen() {
    seen = true;
  }

  /** Notes that a callback or the log has been given it, and says whether it was news. */
  boolean markTold() {
    boolean isNews = !seen && !told;
    told = true;
    return isNews;
  }

  /** The exception, for one who only passes it on. */
  public RuntimeException describe() {
    return exception.apply("");
  }

  /** A new exception each time, so that each has its caller's stack and can suppress another. */
  public RuntimeException toException() {
    seen = true;
    return exception.apply("");
  }

  public RuntimeException toSpoiledReadException() {
    seen = true;
    return exception.apply(
        ". The elements being read depend on that launch. Overwrite them first, with fill or"
            + " copyFrom.");
  }
}
