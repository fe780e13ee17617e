package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.AsyncCopy;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Int4;
import dev.cudakernel.Mma;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;

/**
 * The portable product of 16-bit floats. Asynchronous copies fill a ring of slabs, and each warp
 * makes 64 rows and 32 columns with {@link Mma}.
 */
@DeviceFunction
final class WarpTiles {
  static final int SIDE = 128;
  static final int THREADS = 256;

  private static final int DEPTH = 32;
  private static final int STAGES = 3;

  /** The elements of one copy. Rows are padded by as many, which spreads them over the banks. */
  private static final int PIECE = 8;

  private static final int PITCH_A = DEPTH + PIECE;
  private static final int PITCH_B = SIDE + PIECE;
  private static final int START_B = SIDE * PITCH_A;
  private static final int SLAB = START_B + DEPTH * PITCH_B;
  static final int SHARED = STAGES * SLAB;

  private WarpTiles() {}

  static void run(
      Product product,
      short[] a,
      short[] b,
      float[] c,
      short[] shared,
      boolean bfloat,
      Epilogue epilogue) {
    Product.Corner corner = product.corner(blockIdx.x(), SIDE, SIDE);
    int lane = threadIdx.x() % Warp.SIZE;
    int row = threadIdx.x() / 128 * 64;
    int column = threadIdx.x() / Warp.SIZE % 4 * 32;
    Mma.Sums[] sums = new Mma.Sums[4 * 4];
    for (@Unroll int i = 0; i < sums.length; i++) {
      sums[i] = new Mma.Sums(0, 0, 0, 0);
    }
    int slabs = product.k() == 0 ? 0 : (product.k() - 1) / DEPTH + 1;
    for (@Unroll(1) int slab = 1 - STAGES; slab < slabs; slab++) {
      AsyncCopy.await(STAGES - 2);
      syncThreads();
      int ahead = slab + STAGES - 1;
      if (ahead < slabs) {
        fetch(product, a, b, corner, ahead * DEPTH, shared, ahead % STAGES * SLAB);
      }
      AsyncCopy.commit();
      if (slab >= 0) {
        int start = slab % STAGES * SLAB + lane / 16 * PIECE;
        for (@Unroll int step = 0; step < DEPTH; step += 16) {
          multiply(
              shared,
              start + (row + lane % 16) * PITCH_A + step,
              start + START_B + (step + lane % 16) * PITCH_B + column,
              bfloat,
              sums);
        }
      }
    }
    boolean whole = product.holds(corner, SIDE, SIDE);
    for (@Unroll int i = 0; i < sums.length; i++) {
      int y = corner.row() + row + i / 4 * 16 + lane / 4;
      int x = corner.column() + column + i % 4 * 8 + lane % 4 * 2;
      product.store(c, whole, y, x, sums[i].topLeft(), sums[i].topRight(), epilogue);
      product.store(c, whole, y + 8, x, sums[i].bottomLeft(), sums[i].bottomRight(), epilogue);
    }
  }

  private static void multiply(short[] shared, int atA, int atB, boolean bfloat, Mma.Sums[] sums) {
    Int4 left = Mma.loadTransposed(shared, atB);
    Int4 right = Mma.loadTransposed(shared, atB + 16);
    for (@Unroll int i = 0; i < 4; i++) {
      Int4 a = Mma.load(shared, atA + i * 16 * PITCH_A);
      sums[4 * i] = add(bfloat, a, left.x(), left.y(), sums[4 * i]);
      sums[4 * i + 1] = add(bfloat, a, left.z(), left.w(), sums[4 * i + 1]);
      sums[4 * i + 2] = add(bfloat, a, right.x(), right.y(), sums[4 * i + 2]);
      sums[4 * i + 3] = add(bfloat, a, right.z(), right.w(), sums[4 * i + 3]);
    }
  }

  private static Mma.Sums add(boolean bfloat, Int4 a, int top, int bottom, Mma.Sums sums) {
    return bfloat
        ? Mma.multiplyAdd(
            new Mma.BFloatA(a.x(), a.y(), a.z(), a.w()), new Mma.BFloatB(top, bottom), sums)
        : Mma.multiplyAdd(
            new Mma.HalfA(a.x(), a.y(), a.z(), a.w()), new Mma.HalfB(top, bottom), sums);
  }

  private static void fetch(
      Product product,
      short[] a,
      short[] b,
      Product.Corner corner,
      int depth,
      short[] shared,
      int slab) {
    for (@Unroll int i = 0; i < SIDE * DEPTH; i += THREADS * PIECE) {
      int at = i + threadIdx.x() * PIECE;
      copy(
          a,
          corner.row() + at / DEPTH,
          depth + at % DEPTH,
          product.m(),
          product.k(),
          product.aligned(),
          shared,
          slab + at / DEPTH * PITCH_A + at % DEPTH);
      copy(
          b,
          depth + at / SIDE,
          corner.column() + at % SIDE,
          product.k(),
          product.n(),
          product.aligned(),
          shared,
          slab + START_B + at / SIDE * PITCH_B + at % SIDE);
    }
  }

  private static void copy(
      short[] matrix,
      int row,
      int column,
      int rows,
      int columns,
      boolean aligned,
      short[] shared,
      int to) {
    int count = row < rows ? columns - column : 0;
    if (aligned && count > 0) {
      AsyncCopy.start(shared, to, matrix, row * columns + column);
    } else {
      for (int i = 0; i < PIECE; i++) {
        shared[to + i] = i < count ? matrix[row * columns + column + i] : 0;
      }
    }
  }
}
