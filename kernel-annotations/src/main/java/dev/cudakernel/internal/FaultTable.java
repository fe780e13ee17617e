package dev.cudakernel.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the one number that a faulting thread reports into a Java stack trace.
 *
 * <p>Sites are numbered as if every helper were inlined: a call takes up as many numbers as its
 * callee has. A helper adds its own site to the number that its caller passed in.
 *
 * @param methods the sites of each method that can fault; the kernel's own come last
 */
public record FaultTable(List<List<Site>> methods) {
  /** The site that a kernel reports if it stops at its start, because its input is spoiled. */
  public static final int SPOILED_INPUT = -1;

  /** A place in a method that faults, or that calls a method which may. */
  public sealed interface Site {
    /** The first number that the site takes up, counted from the start of its method. */
    int offset();

    StackTraceElement frame();
  }

  /** Follows a brace that is text. Unicode keeps this character for such use inside programs. */
  private static final String LITERAL = "\uFFFF";

  /** A formatted message, with a value between each two pieces of text. */
  public static String template(List<String> pieces) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < pieces.size(); i++) {
      text.append(i == 0 ? "" : "{" + (i - 1) + "}")
          .append(pieces.get(i).replace("{", "{" + LITERAL));
    }
    return text.toString();
  }

  /** A formatted message, with its values in place. */
  public static String fill(String template, Object first, Object second) {
    return template
        .replace("{0}", first.toString())
        .replace("{1}", second.toString())
        .replace("{" + LITERAL, "{");
  }

  /**
   * A place that throws.
   *
   * @param exception the binary name of the exception's class
   * @param message its message, if it has one
   * @param formatted whether {0} and {1} in the message stand for the thread's two reported values
   */
  public record Throw(
      int offset,
      StackTraceElement frame,
      String exception,
      @Nullable String message,
      boolean formatted)
      implements Site {}

  /** A call of the method at {@code callee} in {@link #methods}. */
  public record Call(int offset, StackTraceElement frame, int callee) implements Site {}

  /** A throwing site, and the frames from it out to the kernel. */
  public record Trace(Throw site, List<StackTraceElement> frames) {}

  public boolean isEmpty() {
    return methods.isEmpty();
  }

  public Trace trace(int number) {
    Deque<StackTraceElement> frames = new ArrayDeque<>();
    List<Site> sites = methods.get(methods.size() - 1);
    int rest = number;
    while (true) {
      Site site = sites.get(0);
      for (Site candidate : sites) {
        if (candidate.offset() <= rest) {
          site = candidate;
        }
      }
      frames.addFirst(site.frame());
      if (site instanceof Throw thrown) {
        return new Trace(thrown, List.copyOf(frames));
      }
      rest -= site.offset();
      sites = methods.get(((Call) site).callee());
    }
  }
}
