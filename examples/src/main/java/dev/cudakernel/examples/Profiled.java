package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.nvtx.NvtxAttributes;
import dev.cudakernel.runtime.nvtx.NvtxDomain;
import dev.cudakernel.runtime.nvtx.NvtxRange;

/** Names the phases of a program for a profiler. Try {@code ncu --nvtx java …}. */
public final class Profiled {
  private static final NvtxDomain DOMAIN = NvtxDomain.create("example");

  private Profiled() {}

  @CudaKernel
  static void square(@Index int i, long[] out) {
    out[i] = (long) i * i;
  }

  /** Launches one kernel inside two ranges. */
  @SuppressWarnings("try") // A range is only there to be closed.
  public static void main(String[] args) {
    long[] squares = new long[1 << 20];
    try (NvtxRange run = NvtxDomain.global().startRange("run");
        NvtxRange phase =
            DOMAIN.range(
                NvtxAttributes.of("squares").withColor(0xFF76B900).withPayload(squares.length))) {
      ProfiledLauncher.square(Range.of(squares.length), squares);
    }
    if (squares[100_000] != 10_000_000_000L) {
      throw new AssertionError("100000 squared is not " + squares[100_000]);
    }
    System.out.println(
        NvtxDomain.isToolAttached()
            ? "A tool saw the ranges."
            : "No tool is attached, so the ranges went unseen.");
  }
}
