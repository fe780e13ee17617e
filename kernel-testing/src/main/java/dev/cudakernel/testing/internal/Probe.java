package dev.cudakernel.testing.internal;

import dev.cudakernel.internal.KernelThread;
import org.jspecify.annotations.Nullable;

/**
 * What the twins call. Each method ends with a value that {@link Rewriter} supplies. Outside a
 * checked launch they do nothing.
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

  private static @Nullable Strand strand() {
    return KernelThread.currentOrNull() instanceof Strand strand ? strand : null;
  }

  public static void read(Object array, int index, int site) {
    touch(array, index, 1, Access.Kind.READ, site);
  }

  public static void write(Object array, int index, int site) {
    touch(array, index, 1, Access.Kind.WRITE, site);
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
    Strand strand = strand();
    for (int i = 0; strand != null && array != null && i < count; i++) {
      strand.access(array, first + i, kind, kind == Access.Kind.READ, Site.numbered(site));
    }
  }

  public static void enter(int site) {
    Strand strand = strand();
    if (strand != null) {
      strand.launch.unwritten.step();
      strand.frame = new Frame(site, strand.frame);
      if (strand.frame.site().callee().startsWith("Gpu.threadFence")) {
        strand.fence();
      }
    }
  }

  public static void exit(boolean callerReturns) {
    Strand strand = strand();
    if (strand != null && strand.frame != null) {
      strand.frame = strand.frame.caller();
      // A helper's return is the thread's only if nothing follows it.
      strand.returnedEarly &= callerReturns || strand.frame == null;
    }
  }

  public static void returnEarly(int unused) {
    Strand strand = strand();
    if (strand != null) {
      strand.returnedEarly = true;
    }
  }

  public static void beforeAtomic(Object array, int index, int atomicity) {
    Strand strand = outermostAtomic();
    if (strand != null) {
      strand.beforeAtomic(array, index, ATOMICITIES[atomicity]);
    }
  }

  public static void afterAtomic(Object array, int index, int atomicity) {
    Strand strand = outermostAtomic();
    if (strand != null) {
      strand.afterAtomic(array, index, ATOMICITIES[atomicity]);
    }
  }

  /** Some of Atomic's methods are made of others, which order more than they do. */
  private static @Nullable Strand outermostAtomic() {
    Strand strand = strand();
    Frame caller = strand == null || strand.frame == null ? null : strand.frame.caller();
    return caller != null && caller.site().callee().startsWith("Atomic.") ? null : strand;
  }
}
