package dev.cudakernel.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread's place in a grid on the CPU device. Axes are numbered 0 to 2, for x, y and z. */
public interface GridPlace {
  /** How many barriers a block has. Number 0 is that of {@code syncThreads}. */
  int BARRIERS = 16;

  static GridPlace current() {
    return KernelThread.current().grid();
  }

  /** The threads that meet at a barrier. */
  enum Scope {
    BLOCK,
    CLUSTER,
    GRID
  }

  /** Waits at a barrier, and gives how many threads voted true. */
  static int sync(Scope scope, boolean vote) {
    // The place is asked for each time, so that a resumable form has nothing to save.
    current().arriveAtBarrier(scope, vote);
    current().await();
    return current().leaveBarrier();
  }

  /** Waits for the lanes of the mask that have not returned. */
  static Lanes exchange(int mask, long value) {
    return exchange(mask, value, null);
  }

  /** Waits for the lanes of the mask that have not returned, and takes an object from each too. */
  static Lanes exchange(int mask, long value, @Nullable Object object) {
    current().arriveInWarp(mask, value, object);
    current().await();
    return current().leaveWarpCall();
  }

  int threadIdx(int axis);

  int blockIdx(int axis);

  int blockDim(int axis);

  int gridDim(int axis);

  /** This thread's number in its block, with x varying fastest. */
  default int rank() {
    return threadIdx(0) + blockDim(0) * (threadIdx(1) + blockDim(1) * threadIdx(2));
  }

  default int blockThreads() {
    return blockDim(0) * blockDim(1) * blockDim(2);
  }

  int lane();

  int dynamicSharedBytes();

  /** Whether the launch has taken the form that a kernel with tiles has for Hopper. */
  boolean isHopperForm();

  int clusterRank();

  int clusterSize();

  /** The coordinates of the cluster's first block. */
  List<Integer> clusterOrigin();

  /** Starts a wait at a barrier. {@link #await} and {@link #leaveBarrier} must follow. */
  void arriveAtBarrier(Scope scope, boolean vote);

  /** Starts a wait for some lanes. {@link #await} and {@link #leaveWarpCall} must follow. */
  void arriveInWarp(int mask, long value, @Nullable Object object);

  /**
   * Counts this thread's warp at a named barrier. If the thread waits there, {@link #await} and
   * {@link #leaveNamedBarrier} must follow.
   */
  void arriveAtNamedBarrier(int id, int threads, boolean waits);

  default void leaveNamedBarrier() {}

  /** The one place where a thread waits. A resumable form suspends itself in place of this call. */
  void await();

  /** How many threads voted true at a block's barrier. */
  int leaveBarrier();

  Lanes leaveWarpCall();

  /** Whether an array is a shared array of this block, or a row of one. */
  boolean isShared(Object array);

  /**
   * How many bytes a shared array lies past a multiple of 1,024. A static one is promised only 16.
   */
  long offsetOf(Object array);

  /** The same shared array in another block of the cluster. */
  <A> A ofPeer(A array, int rank);

  /**
   * Like {@link #shared}, from the launch's dynamic shared memory. A null length takes all that is
   * left.
   */
  <A> A dynamicShared(Class<A> arrayType, @Nullable Integer length);

  /** The block's array for this thread's next shared declaration. */
  <A> A shared(Class<A> arrayType, int... lengths);
}
