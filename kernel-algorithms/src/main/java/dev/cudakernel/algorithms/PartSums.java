package dev.cudakernel.algorithms;

import dev.cudakernel.BFloat16;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Unroll;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.function.IntFunction;

/** Adds up the parts of a product whose inner dimension was split, in their order. */
final class PartSums {
  private PartSums() {}

  /** Each matrix of C has so many of the partial ones, which are doubles or else floats. */
  static void add(Slice<?> partials, Slice<?> c, int parts, boolean adds, CudaStream stream) {
    Range range = Range.of(Batches.columns(c), Batches.rows(c), c.length()).on(stream);
    if (c.arrayType() == double[][][].class) {
      Slice<double[][][]> from = Batches.of(double[][][].class, partials);
      PartSumsLauncher.doubles(range, from, Batches.of(double[][][].class, c), parts, adds);
      return;
    }
    Slice<float[][][]> from = Batches.of(float[][][].class, partials);
    if (c.arrayType() == float[][][].class) {
      PartSumsLauncher.floats(range, from, Batches.of(float[][][].class, c), parts, adds);
    } else if (c.arrayType() == Half[][][].class) {
      PartSumsLauncher.halves(range, from, Batches.of(Half[][][].class, c), parts, adds);
    } else {
      PartSumsLauncher.bfloats(range, from, Batches.of(BFloat16[][][].class, c), parts, adds);
    }
  }

  @CudaKernel
  static void doubles(
      @Index int x,
      @Index int y,
      @Index int z,
      double[][][] from,
      double[][][] c,
      int parts,
      boolean adds) {
    Numbers sum = new Numbers.Doubles(new double[1]);
    addUp(x, y, part -> new Matrix.Doubles(from[z * parts + part]), parts, sum);
    new Matrix.Doubles(c[z]).put(y, x, sum, 0, adds);
  }

  @CudaKernel
  static void floats(
      @Index int x,
      @Index int y,
      @Index int z,
      float[][][] from,
      float[][][] c,
      int parts,
      boolean adds) {
    new Matrix.Floats(c[z]).put(y, x, sumOfFloats(x, y, z, from, parts), 0, adds);
  }

  @CudaKernel
  static void halves(
      @Index int x,
      @Index int y,
      @Index int z,
      float[][][] from,
      Half[][][] c,
      int parts,
      boolean adds) {
    new Matrix.Halves(c[z]).put(y, x, sumOfFloats(x, y, z, from, parts), 0, adds);
  }

  @CudaKernel(architecture = "sm_80")
  static void bfloats(
      @Index int x,
      @Index int y,
      @Index int z,
      float[][][] from,
      BFloat16[][][] c,
      int parts,
      boolean adds) {
    new Matrix.BFloats(c[z]).put(y, x, sumOfFloats(x, y, z, from, parts), 0, adds);
  }

  private static Numbers sumOfFloats(int x, int y, int z, float[][][] from, int parts) {
    Numbers sum = new Numbers.Floats(new float[1]);
    addUp(x, y, part -> new Matrix.Floats(from[z * parts + part]), parts, sum);
    return sum;
  }

  private static void addUp(int x, int y, IntFunction<Matrix> partial, int parts, Numbers sum) {
    for (@Unroll(4) int part = 0; part < parts; part++) {
      sum.addProduct(0, partial.apply(part).get(y, x), 1);
    }
  }
}
