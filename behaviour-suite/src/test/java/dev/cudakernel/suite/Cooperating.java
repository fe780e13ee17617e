package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncGrid;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.syncThreadsCount;
import static dev.cudakernel.Gpu.threadIdx;
import static dev.cudakernel.suite.Injection.loopOn;

import dev.cudakernel.AsyncCopy;
import dev.cudakernel.Atomic;
import dev.cudakernel.Cluster;
import dev.cudakernel.ClusterShared;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Int4;
import dev.cudakernel.MBarrier;
import dev.cudakernel.Mma;
import dev.cudakernel.NamedBarrier;
import dev.cudakernel.Registers;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.TensorMap;
import dev.cudakernel.Warp;
import dev.cudakernel.Wgmma;
import dev.cudakernel.algorithms.BlockFold;

/**
 * One kernel for each way in which threads work together, with a fault site between any two steps.
 * Each runs as two blocks, loops on all that it gets from other threads, and ends by writing 7.
 * {@code data} starts as zeros, and {@code sevens} and the matrix are all 7.
 */
final class Cooperating {
  static final int THREADS = 64;
  static final int GROUP = 128;

  private Cooperating() {}

  private static int global() {
    return blockIdx.x() * GROUP + threadIdx.x();
  }

  @CudaKernel(blockDim = THREADS)
  static void barriers(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] tile = Shared.ints(THREADS);
    int t = threadIdx.x();
    int value = 7;
    for (int round = 0; round < 2; round++) {
      tile[t] = 0;
      fault.at(0);
      syncThreads();
      fault.at(1);
      tile[t] = value;
      fault.at(2);
      syncThreads();
      value = loopOn(tile[THREADS - 1 - t], 7, runaways);
      fault.at(3);
      loopOn(syncThreadsCount(true), THREADS, runaways);
    }
    out[global()] = value;
  }

  @CudaKernel(blockDim = THREADS)
  static void warps(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] tile = Shared.ints(THREADS);
    int t = threadIdx.x();
    tile[t] = 0;
    fault.at(0);
    int value = loopOn(Warp.shuffleXor(sevens[t], 1), 7, runaways);
    fault.at(1);
    loopOn(Warp.reduceAdd(value), 7 * Warp.SIZE, runaways);
    fault.at(2);
    int half = Warp.ballot(t % 2 == 0) << (t % 2);
    fault.at(3);
    value = loopOn(Warp.shuffleXor(half, value, 2, Warp.SIZE), 7, runaways);
    fault.at(4);
    tile[t] = value;
    Warp.sync();
    out[global()] = loopOn(tile[t ^ 31], 7, runaways);
  }

  @CudaKernel(blockDim = THREADS)
  static void folds(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] scratch = Shared.ints(THREADS / Warp.SIZE);
    fault.at(0);
    int total = BlockFold.reduceInt(sevens[threadIdx.x()], scratch, Integer::sum);
    fault.at(1);
    int before = BlockFold.exclusiveScanInt(total / THREADS, 0, scratch, Integer::sum);
    out[global()] = 7 + loopOn(before - 7 * threadIdx.x(), 0, runaways);
  }

  /** The first warp hands a value to the second, which hands it back. */
  @CudaKernel(blockDim = THREADS)
  static void named(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] tile = Shared.ints(THREADS);
    int t = threadIdx.x();
    tile[t] = 0;
    fault.at(0);
    if (t < Warp.SIZE) {
      tile[t] = 7;
      NamedBarrier.arrive(1, THREADS);
    }
    fault.at(1);
    if (t >= Warp.SIZE) {
      NamedBarrier.sync(1, THREADS);
      tile[t] = loopOn(tile[THREADS - 1 - t], 7, runaways);
    }
    fault.at(2);
    NamedBarrier.sync(2, THREADS);
    fault.at(3);
    out[global()] = loopOn(tile[THREADS - 1 - t], 7, runaways);
  }

  /** The first block fills some data and then raises a flag, which the second waits for. */
  @CudaKernel(blockDim = THREADS)
  static void flags(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int t = threadIdx.x();
    fault.at(0);
    if (blockIdx.x() == 0) {
      data[t] = 7;
    }
    syncThreads();
    fault.at(1);
    if (blockIdx.x() == 0 && t == 0) {
      Atomic.setRelease(data, THREADS, 1);
    }
    while (Atomic.getAcquire(data, THREADS) == 0) {
      // The first block raises it.
    }
    fault.at(2);
    out[global()] = loopOn(data[t], 7, runaways);
  }

  @CudaKernel(blockDim = THREADS)
  static void grid(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    fault.at(0);
    data[global()] = 7;
    fault.at(1);
    syncGrid();
    int value = loopOn(data[global() ^ GROUP], 7, runaways);
    fault.at(2);
    syncGrid();
    fault.at(3);
    out[global()] = value;
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_90")
  static void cluster(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] own = Shared.ints(2 * THREADS);
    int t = threadIdx.x();
    int other = 1 - Cluster.rank();
    own[t] = 0;
    fault.at(0);
    own[t] = 7;
    Cluster.sync();
    fault.at(1);
    int value = 0;
    // So long that a block which has faulted would be gone.
    for (int read = 0; read < 300; read++) {
      value = ClusterShared.get(own, (t + value) % THREADS, other);
    }
    fault.at(2);
    ClusterShared.set(own, THREADS + t, other, loopOn(value, 7, runaways));
    fault.at(3);
    Cluster.sync();
    fault.at(4);
    out[global()] = loopOn(own[THREADS + t], 7, runaways);
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_90")
  static void phases(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    long[] barriers = Shared.longs(2);
    int[] tile = Shared.ints(THREADS);
    int t = threadIdx.x();
    tile[t] = 0;
    fault.at(0);
    if (t == 0) {
      MBarrier.init(barriers, 0, THREADS);
      MBarrier.init(barriers, 1, THREADS);
    }
    Cluster.sync();
    fault.at(1);
    tile[t] = 7;
    MBarrier.arrive(barriers, 0);
    fault.at(2);
    await(barriers, 0);
    fault.at(3);
    MBarrier.arriveAt(barriers, 1, 1 - Cluster.rank());
    fault.at(4);
    await(barriers, 1);
    out[global()] = loopOn(tile[THREADS - 1 - t], 7, runaways);
    Cluster.sync();
  }

  private static void await(long[] barriers, int index) {
    while (!MBarrier.hasEnded(barriers, index, 0)) {
      // Other threads, or a copy, end the phase.
    }
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_90")
  static void boxes(
      Injection fault,
      int[] data,
      int[] sevens,
      int[] runaways,
      int[] out,
      TensorMap<int[]> matrix) {
    int[] box = Shared.dynamicInts(256);
    long[] barrier = Shared.dynamicLongs(1);
    int t = threadIdx.x();
    fault.at(0);
    if (t == 0) {
      MBarrier.init(barrier, 0, 1);
    }
    syncThreads();
    fault.at(1);
    if (t == 0) {
      MBarrier.arriveExpecting(barrier, 0, 1024);
      TensorCopy.load(box, 0, matrix, 0, 8 * blockIdx.x(), barrier, 0);
    }
    fault.at(2);
    await(barrier, 0);
    out[global()] = loopOn(box[t], 7, runaways);
    TensorCopy.fence();
    fault.at(3);
    syncThreads();
    if (t == 0) {
      TensorCopy.store(box, 0, matrix, 0, 8 * blockIdx.x());
    }
    fault.at(4);
    TensorCopy.awaitStores();
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_90a")
  static void multicast(
      Injection fault,
      int[] data,
      int[] sevens,
      int[] runaways,
      int[] out,
      TensorMap<int[]> matrix) {
    int[] box = Shared.dynamicInts(256);
    long[] barrier = Shared.dynamicLongs(1);
    int t = threadIdx.x();
    fault.at(0);
    if (t == 0) {
      MBarrier.init(barrier, 0, 1);
      MBarrier.arriveExpecting(barrier, 0, 1024);
    }
    Cluster.sync();
    fault.at(1);
    if (t == 0 && Cluster.rank() == 0) {
      TensorCopy.multicast(box, 0, matrix, 0, 0, barrier, 0, 3);
    }
    fault.at(2);
    await(barrier, 0);
    fault.at(3);
    out[global()] = loopOn(box[t], 7, runaways);
    Cluster.sync();
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_80")
  static void copies(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] tile = Shared.ints(4 * THREADS);
    int t = threadIdx.x();
    tile[4 * t] = 0;
    fault.at(0);
    AsyncCopy.start(tile, 4 * t, sevens, 4 * t);
    fault.at(1);
    AsyncCopy.commit();
    fault.at(2);
    AsyncCopy.await(0);
    syncThreads();
    out[global()] = loopOn(tile[4 * (THREADS - 1 - t)], 7, runaways);
  }

  @CudaKernel(blockDim = THREADS, architecture = "sm_80")
  static void matrices(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    short[] ones = Shared.shorts(8 * THREADS);
    int t = threadIdx.x();
    fault.at(0);
    for (int i = 0; i < 8; i++) {
      ones[8 * t + i] = Half.of(1).bits();
    }
    Warp.sync();
    fault.at(1);
    Int4 a = Mma.load(ones, 8 * t);
    fault.at(2);
    Mma.Sums sums =
        Mma.multiplyAdd(
            new Mma.HalfA(a.x(), a.y(), a.z(), a.w()),
            new Mma.HalfB(a.x(), a.y()),
            new Mma.Sums(-9, 0, 0, 0));
    fault.at(3);
    out[global()] = loopOn((int) sums.topLeft(), 7, runaways);
  }

  /** The first group gives the second its registers, and then a value. */
  @CudaKernel(blockDim = 2 * GROUP, minBlocks = 2, architecture = "sm_90a")
  static void registers(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    int[] tile = Shared.ints(GROUP);
    int t = threadIdx.x();
    fault.at(0);
    if (t < GROUP) {
      Registers.decreaseTo(40);
      tile[t] = 0;
      fault.at(1);
      tile[t] = 7;
      NamedBarrier.arrive(1, 2 * GROUP);
    } else {
      Registers.increaseTo(216);
      NamedBarrier.sync(1, 2 * GROUP);
      out[global() - GROUP] = loopOn(tile[t - GROUP], 7, runaways);
    }
  }

  @CudaKernel(blockDim = GROUP, architecture = "sm_90a")
  static void groups(Injection fault, int[] data, int[] sevens, int[] runaways, int[] out) {
    short[] ones = Shared.dynamicShorts(Wgmma.BOX * Wgmma.BOX);
    fault.at(0);
    for (int i = threadIdx.x(); i < ones.length; i += GROUP) {
      ones[i] = Half.of(1).bits();
    }
    TensorCopy.fence();
    syncThreads();
    float[] sums = new float[32];
    fault.at(1);
    Wgmma.begin(sums);
    fault.at(2);
    Wgmma.multiplyHalves(sums, ones, 0, ones, 0, 0);
    fault.at(3);
    Wgmma.commit();
    fault.at(4);
    Wgmma.await(sums, 0);
    fault.at(5);
    out[global()] = loopOn((int) sums[0] - 9, 7, runaways);
  }
}
