package dev.cudakernel.testing;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Index;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;

/** Kernels that look much like the faulty ones, and are right. */
final class Sound {
  private Sound() {}

  @CudaKernel(blockDim = 64)
  static void withBarrier(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t;
    syncThreads();
    out[t] = s[63 - t];
  }

  @CudaKernel(blockDim = 64)
  static void withWarpSync(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t;
    Warp.sync();
    out[t] = s[t ^ 1];
  }

  @CudaKernel(blockDim = 64)
  static void warpSyncsInBranches(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t;
    if (t % 2 == 0) {
      Warp.sync();
    } else {
      Warp.sync();
    }
    out[t] = s[t ^ 1];
  }

  @CudaKernel(blockDim = 64)
  static void withAtomics(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = 0;
    syncThreads();
    Atomic.add(s, t % 5, 1);
    Atomic.max(s, 9, t);
    syncThreads();
    out[t] = s[t];
  }

  @CudaKernel(blockDim = 64)
  static void someReturnFirst(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t;
    if (t >= 40) {
      return;
    }
    syncThreads();
    out[t] = Warp.reduceAdd(s[63 - t]);
  }

  @CudaKernel(blockDim = 64)
  static void withMask(int[] out) {
    int t = threadIdx.x();
    if (t % 32 < 16) {
      out[t] = Warp.shuffleXor(0xFFFF, t, 1, 32);
    }
  }

  @CudaKernel(blockDim = 64)
  static void lastBlockWithFences(int[] out) {
    int t = threadIdx.x();
    out[64 + blockIdx.x() * 64 + t] = t;
    syncThreads();
    if (t == 0) {
      Gpu.threadFence();
      if (Atomic.add(out, 0, 1) == 1) {
        Gpu.threadFence();
        out[1] = out[100] + out[160];
      }
    }
  }

  @CudaKernel(blockDim = 64)
  static void lastBlockWithFencesOfAll(int[] out) {
    boolean[] last = Shared.booleans(1);
    int t = threadIdx.x();
    out[64 + blockIdx.x() * 64 + t] = t;
    Gpu.threadFence();
    syncThreads();
    if (t == 0) {
      last[0] = Atomic.add(out, 0, 1) == 1;
    }
    syncThreads();
    if (last[0]) {
      Gpu.threadFence();
      out[192 + t] = out[64 + t] + out[128 + t];
    }
  }

  @CudaKernel(blockDim = 64)
  static void returnsInItsLastCall(int[] out) {
    if (out.length > 0) {
      sumOfFirst(out, 40);
    } else {
      sumOfFirst(out, 50);
    }
  }

  private static void sumOfFirst(int[] out, int threads) {
    int t = threadIdx.x();
    if (t >= threads) {
      return;
    }
    syncThreads();
    out[t] = Warp.reduceAdd(t);
  }

  @CudaKernel(blockDim = 64)
  static void withRelease(int[] out) {
    int t = threadIdx.x();
    if (t == 0 && blockIdx.x() == 0) {
      out[1] = 7;
      Atomic.setRelease(out, 0, 1);
    } else if (t == 0) {
      while (Atomic.getAcquire(out, 0) == 0) {
        // The first block sets it.
      }
      out[2] = out[1];
    }
  }

  @CudaKernel(blockDim = 64)
  static void withGridSync(int[] out) {
    int t = threadIdx.x();
    out[blockIdx.x() * 64 + t] = t;
    Gpu.syncGrid();
    out[128 + blockIdx.x() * 64 + t] = out[(1 - blockIdx.x()) * 64 + t];
  }

  @CudaKernel
  static void callsReadTheSame(@Index int i, int[] out) {
    out[i] = out[200] + out[201 + i % 2];
    Atomic.add(out, 255, 1);
  }
}
