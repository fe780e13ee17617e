package dev.cudakernel.testing;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Index;
import dev.cudakernel.Int4;
import dev.cudakernel.Shared;
import dev.cudakernel.Warp;
import java.util.Arrays;

/** Kernels that each have one mistake. A and B mark the lines that its report must name. */
final class Faulty {
  private Faulty() {}

  @CudaKernel(blockDim = 64)
  static void missingBarrier(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t; // A
    out[t] = s[63 - t]; // B
  }

  @CudaKernel(blockDim = 64)
  static void missingSecondBarrier(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    for (int round = 0; round < 2; round++) {
      s[t] = round; // A
      syncThreads();
      out[t] += s[63 - t]; // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void treeWithoutBarriers(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = 1;
    syncThreads();
    for (int step = 32; step > 0; step /= 2) {
      if (t < step) {
        s[t] += s[t + step]; // A B
      }
    }
    out[t] = s[t];
  }

  @CudaKernel(blockDim = 64)
  static void scanInPlace(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = 1;
    for (int step = 1; step < 64; step *= 2) {
      syncThreads();
      if (t >= step) {
        s[t] += s[t - step]; // A B
      }
    }
    out[t] = s[t];
  }

  @CudaKernel(blockDim = 64)
  static void allWriteOne(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[0] = t; // A B
    syncThreads();
    out[t] = s[0];
  }

  @CudaKernel(blockDim = 64)
  static void allWriteTheSame(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[0] = 1; // A B
    syncThreads();
    out[t] = s[0];
  }

  @CudaKernel(blockDim = 64)
  static void plainHistogram(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = 0;
    syncThreads();
    s[t % 5]++; // A B
    syncThreads();
    out[t] = s[t];
  }

  @CudaKernel(blockDim = 64)
  static void clearedWhileCounting(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = 0; // A
    Atomic.add(s, 63 - t, 1); // B
    syncThreads();
    out[t] = s[t];
  }

  @CudaKernel(blockDim = 64)
  static void readWhileCounting(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = 0;
    syncThreads();
    Atomic.add(s, 0, 1); // A
    out[t] = s[0]; // B
  }

  @CudaKernel(blockDim = 64)
  static void lockstepAssumed(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t; // A
    out[t] = s[t ^ 1]; // B
  }

  @CudaKernel(blockDim = 64)
  static void shuffleAsBarrier(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t; // A
    int other = Warp.shuffleXor(t, 1);
    out[t] = s[other]; // B
  }

  @CudaKernel(blockDim = 64)
  static void warpSyncAcrossWarps(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t; // A
    Warp.sync();
    out[t] = s[t ^ 32]; // B
  }

  @CudaKernel(blockDim = 64)
  static void halfWarpSync(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t; // A
    Warp.sync(t % 32 < 16 ? 0xFFFF : 0xFFFF0000);
    out[t] = s[t ^ 16]; // B
  }

  @CudaKernel(blockDim = 64)
  static void fenceAsBarrier(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    s[t] = t; // A
    Gpu.threadFence();
    out[t] = s[63 - t]; // B
  }

  @CudaKernel(blockDim = 64)
  static void wideStoresOverlap(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    if (t < 30) {
      Int4.store(s, 2 * t, new Int4(t, t, t, t)); // A B
    }
    syncThreads();
    out[t] = s[t % 60];
  }

  @CudaKernel(blockDim = 64)
  static void filledByAll(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    Arrays.fill(s, t); // A B
    syncThreads();
    out[t] = s[t];
  }

  @CudaKernel(blockDim = 64)
  static void transposedTile(int[] out) {
    int t = threadIdx.x();
    int[][] tile = Shared.ints(8, 9);
    tile[t / 8][t % 8] = t; // A
    out[t] = tile[t % 8][t / 8]; // B
  }

  @CudaKernel(blockDim = 64)
  static void neverWritten(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    out[t] = s[t]; // A
  }

  @CudaKernel(blockDim = 64)
  static void halfWritten(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    if (t < 32) {
      s[t] = t;
    }
    syncThreads();
    out[t] = s[t]; // A
  }

  @CudaKernel(blockDim = 64)
  static void loopsOnGarbage(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    int rounds = s[t] | 1 << 30; // A
    for (int i = 0; i < rounds; i++) {
      out[t]++;
    }
  }

  @CudaKernel(blockDim = 64)
  static void indexesByGarbage(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    out[s[t]] = t; // A
  }

  @CudaKernel(blockDim = 64)
  static void countedFromGarbage(int[] out) {
    int[] s = Shared.ints(64);
    int t = threadIdx.x();
    Atomic.add(s, 0, 1); // A
    syncThreads();
    out[t] = s[0];
  }

  @CudaKernel(blockDim = 64)
  static void barrierInEachBranch(int[] out) {
    int t = threadIdx.x();
    if (t < 32) {
      syncThreads(); // A
    } else {
      syncThreads(); // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void helperInEachBranch(int[] out) {
    int t = threadIdx.x();
    if (t < 32) {
      meet(); // A
    } else {
      meet(); // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void unevenLoop(int[] out) {
    int t = threadIdx.x();
    for (int i = 0; i <= t / 32; i++) {
      syncThreads(); // A
    }
    syncThreads(); // B
  }

  @CudaKernel(blockDim = 64)
  static void barrierInBranch(int[] out) {
    int t = threadIdx.x();
    if (t < 32) {
      syncThreads(); // A
    }
    out[t] = t;
  }

  @CudaKernel(blockDim = 64)
  static void lambdaInEachBranch(int[] out) {
    Runnable meet = Gpu::syncThreads;
    if (threadIdx.x() < 32) {
      meet.run(); // A
    } else {
      meet.run(); // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void shuffleAfterHelperReturns(int[] out) {
    int t = threadIdx.x();
    markOnce(out, t);
    if (t % 32 < 16) {
      out[t] = Warp.shuffleDown(t, 1); // A
    }
  }

  @CudaKernel(blockDim = 64)
  static void raceInHelpers(int[] out) {
    int t = threadIdx.x();
    if (t == 0) {
      markOnce(out, 0); // A
    } else if (t == 1) {
      markOnce(out, 0); // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void spinsOnPlainRead(int[] out) {
    int t = threadIdx.x();
    syncThreads();
    if (t == 32) {
      out[0] = 1; // A
    }
    while (t != 32 && out[0] == 0) { // B
      // That thread sets it.
    }
  }

  @CudaKernel(blockDim = 64)
  static void shuffleInBranch(int[] out) {
    int t = threadIdx.x();
    if (t % 32 < 16) {
      out[t] = Warp.shuffleDown(t, 1); // A
    }
  }

  @CudaKernel(blockDim = 64)
  static void shuffleBeforeBarrier(int[] out) {
    int t = threadIdx.x();
    if (t % 32 < 16) {
      out[t] = Warp.shuffleDown(t, 1); // A
    }
    syncThreads(); // B
  }

  @CudaKernel(blockDim = 64)
  static void shuffleInEachBranch(int[] out) {
    int t = threadIdx.x();
    if (t % 2 == 0) {
      out[t] = Warp.shuffleDown(t, 1); // A
    } else {
      out[t] = Warp.shuffleUp(t, 1); // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void globalWithinBlock(int[] out) {
    int t = threadIdx.x();
    out[t] = t; // A
    out[64 + t] = out[63 - t]; // B
  }

  @CudaKernel(blockDim = 64)
  static void blocksShareAnElement(int[] out) {
    int t = threadIdx.x();
    if (t == 0) {
      out[0] += 1; // A B
    }
  }

  @CudaKernel(blockDim = 64)
  static void barrierAcrossBlocks(int[] out) {
    int t = threadIdx.x();
    out[blockIdx.x() * 64 + t] = t; // A
    syncThreads();
    out[128 + blockIdx.x() * 64 + t] = out[(1 - blockIdx.x()) * 64 + t]; // B
  }

  @CudaKernel(blockDim = 64)
  static void counterWithoutFence(int[] out) {
    int t = threadIdx.x();
    if (t == 0) {
      out[1 + blockIdx.x()] = 7; // A
      if (Atomic.add(out, 0, 1) == 1) {
        out[3] = out[1] + out[2]; // B
      }
    }
  }

  @CudaKernel(blockDim = 64)
  static void flagWithoutOrder(int[] out) {
    int t = threadIdx.x();
    if (t == 0 && blockIdx.x() == 0) {
      out[1] = 7; // A
      Atomic.setOpaque(out, 0, 1);
    } else if (t == 0) {
      while (Atomic.getOpaque(out, 0) == 0) {
        // The first block sets it.
      }
      out[2] = out[1]; // B
    }
  }

  @CudaKernel(blockDim = 64)
  static void writtenAfterRelease(int[] out) {
    int t = threadIdx.x();
    if (t == 0 && blockIdx.x() == 0) {
      Atomic.setRelease(out, 0, 1);
      out[1] = 7; // A
    } else if (t == 0) {
      while (Atomic.getAcquire(out, 0) == 0) {
        // The first block sets it.
      }
      out[2] = out[1]; // B
    }
  }

  @CudaKernel
  static void sumOfAllCalls(@Index int i, int[] out) {
    out[0] += i; // A B
  }

  @CudaKernel
  static void shiftedInPlace(@Index int i, int[] out) {
    int next = out[i + 1]; // A
    out[i] = next; // B
  }

  @CudaKernel
  static void scatterCollides(@Index int i, int[] out) {
    out[i * 2 % 62] = i; // A B
  }

  private static void markOnce(int[] out, int t) {
    if (t != 0) {
      return;
    }
    out[255] = 1;
  }

  private static void meet() {
    syncThreads();
  }
}
