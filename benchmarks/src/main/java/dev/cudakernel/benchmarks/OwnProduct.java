package dev.cudakernel.benchmarks;

import static dev.cudakernel.Gpu.blockIdx;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.tiles.FloatTile;
import dev.cudakernel.algorithms.tiles.Tiles;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;

/** The manual's matrix product, as a user writes it with tiles. */
final class OwnProduct {
  private OwnProduct() {}

  @CudaKernel(blockDim = 256, architecture = "sm_80")
  static void multiply(Half[][] a, Half[][] b, Half[][] c) {
    Tiles tiles = Tiles.of(Shared.dynamicLongs());
    multiplyWith(tiles, a, b, c);
  }

  @CudaKernel(blockDim = 256, architecture = "sm_80")
  static void multiplyPortably(Half[][] a, Half[][] b, Half[][] c) {
    Tiles tiles = Tiles.portable(Shared.dynamicLongs());
    multiplyWith(tiles, a, b, c);
  }

  private static void multiplyWith(Tiles tiles, Half[][] a, Half[][] b, Half[][] c) {
    int row = blockIdx.x() * 256;
    int column = blockIdx.y() * 128;
    FloatTile sums = tiles.zeros(256, 128);
    tiles.pipeline(
        (b.length + 63) / 64,
        tiles.across(a, row, 0, 256, 64),
        tiles.down(b, 0, column, 64, 128),
        (step, left, right) -> sums.addProduct(left, right));
    sums.store(c, row, column);
  }

  static LaunchConfig config(Slice<Half[][]> c, CudaStream stream) {
    return LaunchConfig.builder()
        .gridDim((c.shape()[0] + 255) / 256, (c.shape()[1] + 127) / 128)
        .blockDim(256)
        .dynamicSharedBytes(Tiles.sharedBytes(stream.device()))
        .stream(stream)
        .build();
  }
}
