package dev.cudakernel.testing.internal;

import dev.cudakernel.Warp;
import dev.cudakernel.runtime.internal.cpu.Inspector.Finding;

/** The findings, each with its likely fix. */
final class Reports {
  private Reports() {}

  /** A race on one array. */
  static final class Race extends Finding {
    private static final long serialVersionUID = 1;

    final String array;

    private Race(String array, String message) {
      super(message);
      this.array = array;
    }
  }

  /** A mistake that could keep another device waiting for ever. */
  static final class Stall extends Finding {
    private static final long serialVersionUID = 1;

    private Stall(String message) {
      super(message);
    }
  }

  static Finding race(String array, int index, Access earlier, Access later) {
    return new Race(
        array,
        "Data race on "
            + array
            + "["
            + index
            + "]: it is "
            + earlier
            + ", and "
            + later
            + ", with nothing to order the two. "
            + remedy(earlier, later));
  }

  private static String remedy(Access earlier, Access later) {
    CheckedBlock block = later.thread().block;
    boolean bothWrite = earlier.kind().writes() && later.kind().writes();
    if (block == null) {
      return "The calls of an index kernel run in any order. "
          + (bothWrite
              ? "Let each write its own element, or use Atomic"
              : "Write the results to another array, or use Atomic or a second launch");
    }
    if (earlier.thread().block != block) {
      return "Blocks run in any order. Use Atomic for both, a second launch, Atomic.setRelease and"
          + " getAcquire on a flag, or threadFence() both before a counter is raised and"
          + " after it is read";
    }
    boolean sameWarp = earlier.thread().rank / Warp.SIZE == later.thread().rank / Warp.SIZE;
    return "Put syncThreads() between them"
        + (sameWarp ? " (Warp.sync() will do if only one warp uses each element)" : "")
        + (bothWrite ? ", let one thread write, or use Atomic" : "");
  }

  static Finding unwritten(String array, int index, Access access) {
    return new Finding(
        "Nothing has written "
            + array
            + "["
            + index
            + "] when it is "
            + access
            + ". Shared memory starts with garbage, so write it first. If another thread is meant"
            + " to, this is a race: put syncThreads() between them");
  }

  static Finding differentBarriers(
      CheckedThread first, Frame ofFirst, CheckedThread second, Frame ofSecond) {
    return new Stall(
        "Threads wait at different barriers: "
            + first
            + " at "
            + ofFirst
            + ", and "
            + second
            + " at "
            + ofSecond
            + ". Move the barrier out of the branch, so that all reach the same one");
  }

  static Finding skippedBarrier(CheckedThread waiting, Frame call, CheckedThread absent) {
    return new Stall(
        "A thread never reaches a barrier: "
            + waiting
            + " is at "
            + call
            + ", but "
            + absent
            + " has gone past it to the kernel's end. Move the barrier out of the branch or loop,"
            + " or let the other threads return before it");
  }

  static Finding closedBarrier(CheckedThread waiting, Frame call, int id, int missingThreads) {
    return new Stall(
        "Named barrier "
            + id
            + " never opens: "
            + waiting
            + " is at "
            + call
            + " and needs "
            + missingThreads
            + " more threads, but all others have returned or wait too. Give the number of threads"
            + " that come to it");
  }

  static Finding absentLane(
      CheckedThread waiting, Frame call, int mask, CheckedThread absent, String instead) {
    return new Stall(
        "A lane never reaches a warp call: "
            + waiting
            + " is at "
            + call
            + " with mask 0x"
            + Integer.toHexString(mask)
            + ", but "
            + absent
            + " "
            + instead
            + ". Move the call out of the branch, or pass a mask of just the lanes that make it");
  }
}
