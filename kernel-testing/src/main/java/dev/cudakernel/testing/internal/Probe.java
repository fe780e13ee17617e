package dev.cudakernel.testing.internal;

import dev.cudakernel.internal.KernelThread;
import org.jspecify.annotations.Nullable;

/**
 * The hooks that instrumented code calls. Each takes as its last argument a value that {@link
 * Instrumenter} supplies. Outside a checked launch they do nothing.
 */
public final class Probe {
  private static final Atomicity[] ATOMICITIES = Atomicity.values();

  /** What an atomic operation does. */
  enum Atomicity {
    GET(true, false, false),
    ACQUIRE(true, false, true),
    SET(false, true, false),
    RELEASE(false, true, true),
    UPDATE(true, true, false),
    ARRIVE(true, true, true);

    final boolean reads;
    final boolean writes;
    final boolean orders;

    Atomicity(boolean reads, boolean writes, boolean orders) {
      this.reads = reads;
      this.writes = writes;
      this.orders = orders;
    }
  }

  private Probe() {}

  private static @Nullable CheckedThread thread() {
    return KernelThread.currentOrNull() instanceof CheckedThread thread ? thread : null;
  }

  public static void read(Object array, int index, int site) {
    touch(array, index, 1, Access.Kind.READ, site);
  }

  public static void write(Object array, int index, int site) {
    touch(array, index, 1, Access.Kind.WRITE, site);
  }

  public static void readField(Object object, String field, int site) {
    touchField(object, field, Access.Kind.READ, site);
  }

  public static void writeField(Object object, String field, int site) {
    touchField(object, field, Access.Kind.WRITE, site);
  }

  private static void touchField(Object object, String field, Access.Kind kind, int site) {
    CheckedThread thread = thread();
    if (thread != null) {
      thread.accessField(object, field, kind, Site.numbered(site));
    }
  }

  public static void fill(Object array, int site) {
    touch(array, 0, java.lang.reflect.Array.getLength(array), Access.Kind.WRITE, site);
  }

  public static void copy(Object source, int from, Object target, int to, int count, int site) {
    System.arraycopy(source, from, target, to, count);
    touch(source, from, count, Access.Kind.READ, site);
    touch(target, to, count, Access.Kind.WRITE, site);
  }

  private static void touch(
      @Nullable Object array, int first, int count, Access.Kind kind, int site) {
    CheckedThread thread = thread();
    for (int i = 0; thread != null && array != null && i < count; i++) {
      thread.access(array, first + i, kind, kind == Access.Kind.READ, Site.numbered(site));
    }
  }

  public static void enter(int site) {
    CheckedThread thread = thread();
    if (thread != null) {
      thread.launch.unwritten.step();
      thread.frame = new Frame(site, thread.frame);
      if (thread.frame.site().callee().startsWith("Gpu.threadFence")) {
        thread.fence();
      }
    }
  }

  public static void exit(boolean callerReturns) {
    CheckedThread thread = thread();
    if (thread != null && thread.frame != null) {
      thread.frame = thread.frame.caller();
      // A helper's return is the thread's only if nothing follows it.
      thread.returnedEarly &= callerReturns || thread.frame == null;
    }
  }

  public static void returnEarly(int unused) {
    CheckedThread thread = thread();
    if (thread != null) {
      thread.returnedEarly = true;
    }
  }

  public static void beforeAtomic(Object array, int index, int atomicity) {
    CheckedThread thread = outermostAtomic();
    if (thread != null) {
      thread.beforeAtomic(array, index, ATOMICITIES[atomicity]);
    }
  }

  public static void afterAtomic(Object array, int index, int atomicity) {
    CheckedThread thread = outermostAtomic();
    if (thread != null) {
      thread.afterAtomic(array, index, ATOMICITIES[atomicity]);
    }
  }

  /**
   * The current thread, or null inside another method of Atomic, whose Java body may order more
   * than a GPU does.
   */
  private static @Nullable CheckedThread outermostAtomic() {
    CheckedThread thread = thread();
    Frame caller = thread == null || thread.frame == null ? null : thread.frame.caller();
    return caller != null && caller.site().callee().startsWith("Atomic.") ? null : thread;
  }
}
