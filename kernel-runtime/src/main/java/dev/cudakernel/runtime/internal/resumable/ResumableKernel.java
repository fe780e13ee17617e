package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.runtime.spi.CpuCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A grid kernel whose threads can suspend themselves where they would wait. */
public final class ResumableKernel {
  /** As many as the JVM itself keeps in a stack trace. */
  private static final int MAX_FRAMES = 1024;

  /** Takes a {@link CpuCall}. */
  private final MethodHandle enter;

  private ResumableKernel(MethodHandle enter) {
    this.enter = enter;
  }

  /**
   * Rewrites a kernel, from the {@code run} method of its launcher's link on.
   *
   * @param lookup the launcher's, or any other if its package is open
   * @throws LinkageError or a runtime exception, with the reason, if that cannot be done
   */
  public static ResumableKernel of(Object link, Lookup lookup) {
    Lookups lookups = new Lookups(lookup);
    Form form = new Translator(lookups).translate(named(link.getClass(), "run"));
    try {
      MethodHandle enter =
          requireNonNull(lookups.in(form.type())).unreflect(named(form.type(), FormWriter.ENTER));
      // The outermost call has no caller, and entering needs no scheduler.
      return new ResumableKernel(MethodHandles.insertArguments(enter.bindTo(link), 1, null, null));
    } catch (IllegalAccessException e) {
      throw new LinkageError("its form cannot be entered", e);
    }
  }

  private static Method named(Class<?> type, String name) {
    return Stream.of(type.getDeclaredMethods())
        .filter(method -> method.getName().equals(name))
        .findAny()
        .orElseThrow();
  }

  /**
   * The outermost call of a new thread. A launcher assigns none of its parameters, so the call can
   * be made again by setting its state to 0.
   */
  public Activation newThread(CpuCall call) {
    try {
      return (Activation) enter.invokeExact(call);
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("Entering a form only allocates, and cannot throw this", e);
    }
  }

  /** Gives an exception the stack trace that it would have had without the forms. */
  public static void restoreStack(Throwable thrown, Activation innermost) {
    Form form = Form.of(innermost);
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable each = thrown; each != null && seen.add(each); each = each.getCause()) {
      List<StackTraceElement> frames = new ArrayList<>();
      for (StackTraceElement frame : each.getStackTrace()) {
        if (!frame.getClassName().equals(form.type().getName())) {
          frames.add(frame);
        } else if (frame.getLineNumber() > 0) {
          frames.addAll(form.lines().get(frame.getLineNumber()));
          for (Activation call = innermost.caller;
              call != null && frames.size() < MAX_FRAMES;
              call = call.caller) {
            Form outer = Form.of(call);
            frames.addAll(outer.lines().get(outer.stateLines().get(call.state)));
          }
        }
      }
      each.setStackTrace(frames.toArray(StackTraceElement[]::new));
    }
  }
}
