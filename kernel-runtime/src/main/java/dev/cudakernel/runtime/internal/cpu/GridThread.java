package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.internal.backend.Failure;
import org.jspecify.annotations.Nullable;

/** A JVM thread that stands for one thread of a grid at a time. */
final class GridThread extends CpuThread implements GridPlace {
  private final int[] index = new int[3];
  private @Nullable Block block;
  private int sharedArrays;

  GridThread(CpuLaunch launch) {
    super(launch);
  }

  void run(Block block, int rank) {
    this.block = block;
    sharedArrays = 0;
    Block.locate(rank, launch.blockDim, index);
    callKernel();
  }

  private Block block() {
    return requireNonNull(block);
  }

  @Override
  Failure describe(String kernel, Throwable cause) {
    return Failure.inThread(kernel, block().index, index, cause);
  }

  @Override
  public GridPlace grid() {
    return this;
  }

  @Override
  public int threadIdx(int axis) {
    return index[axis];
  }

  @Override
  public int blockIdx(int axis) {
    return block().index[axis];
  }

  @Override
  public int blockDim(int axis) {
    return side(launch.blockDim, axis);
  }

  @Override
  public int gridDim(int axis) {
    return side(launch.size, axis);
  }

  private static int side(Dim3 size, int axis) {
    return (int) (axis == 0 ? size.x() : axis == 1 ? size.y() : size.z());
  }

  @Override
  public void syncThreads() {
    block().sync();
    exitIfFaulted();
  }

  @Override
  public <A> A shared(Class<A> arrayType, int... lengths) {
    return block().shared(sharedArrays++, arrayType, lengths);
  }
}
