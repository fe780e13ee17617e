package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.memory.ElementType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JVM thread that stands for one thread of a grid at a time, and answers for its place there. */
abstract class PlacedThread extends CpuThread implements GridPlace {
  PlacedThread(CpuLaunch launch) {
    super(launch);
  }

  abstract Block block();

  @Override
  public abstract int rank();

  /** Counts the thread's declarations of shared arrays, from 0. */
  abstract int nextSharedOrdinal();

  @Override
  final Failure describe(String kernel, Throwable cause) {
    return Failure.inThread(
        kernel, block().index, new int[] {threadIdx(0), threadIdx(1), threadIdx(2)}, cause);
  }

  @Override
  public final GridPlace grid() {
    return this;
  }

  @Override
  public final int threadIdx(int axis) {
    return launch.threadIndices[3 * rank() + axis];
  }

  @Override
  public final int blockIdx(int axis) {
    return block().index[axis];
  }

  @Override
  public final int blockDim(int axis) {
    return side(launch.blockDim, axis);
  }

  @Override
  public final int gridDim(int axis) {
    return side(launch.size, axis);
  }

  private static int side(Dim3 size, int axis) {
    return (int) (axis == 0 ? size.x() : axis == 1 ? size.y() : size.z());
  }

  @Override
  public final int dynamicSharedBytes() {
    return launch.dynamicSharedBytes;
  }

  @Override
  public final boolean isHopperForm() {
    return launch.code.descriptor().traits().contains(KernelDescriptor.Trait.IS_HOPPER_FORM);
  }

  @Override
  public final int clusterRank() {
    return block().rankInCluster;
  }

  @Override
  public final int clusterSize() {
    return launch.clusterBlocks();
  }

  @Override
  public final List<Integer> clusterOrigin() {
    return Arrays.stream(block().cluster[0].index).boxed().toList();
  }

  final void requireOwnLaneIn(int mask) {
    if ((mask >>> lane() & 1) == 0) {
      throw new IllegalArgumentException(
          "Lane "
              + lane()
              + " is not in its own mask, 0x"
              + Integer.toHexString(mask)
              + ". Keep it from making the call.");
    }
  }

  @Override
  public final <A> A dynamicShared(Class<A> arrayType, @Nullable Integer length) {
    int ordinal = nextSharedOrdinal();
    int size = ElementType.of(arrayType).size();
    long start =
        (block().dynamicBytesBefore(ordinal) + KernelDescriptor.SHARED_ALIGNMENT - 1)
            & -KernelDescriptor.SHARED_ALIGNMENT;
    long room = Math.max(0, dynamicSharedBytes() - start) / size;
    long count = length == null ? room : length;
    if (count < 0 || count > room) {
      throw new IllegalArgumentException(
          KernelDescriptor.NO_DYNAMIC_ROOM
              .replace("{0}", Long.toString(count))
              .replace("{1}", Long.toString(room)));
    }
    Object known = block().shared(ordinal);
    return arrayType.cast(
        known != null
            ? known
            : block()
                .declare(ordinal, arrayType, new int[] {(int) count}, start, start + count * size));
  }

  @Override
  public final <A> A shared(Class<A> arrayType, int... lengths) {
    int ordinal = nextSharedOrdinal();
    Object known = block().shared(ordinal);
    return arrayType.cast(
        known != null
            ? known
            : block()
                .declare(ordinal, arrayType, lengths, -1, block().dynamicBytesBefore(ordinal)));
  }

  @Override
  public final boolean isShared(Object array) {
    return block().placeOf(array) >= 0;
  }

  @Override
  @SuppressWarnings("unchecked") // All blocks declare the same arrays.
  public final <A> A ofPeer(A array, int rank) {
    return (A) block().cluster[rank].arrayAt(block().placeOf(array));
  }

  @Override
  public final long offsetOf(Object array) {
    return block().offsetOf(array);
  }
}
