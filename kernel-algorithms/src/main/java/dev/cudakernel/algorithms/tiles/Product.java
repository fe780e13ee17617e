package dev.cudakernel.algorithms.tiles;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Int4;
import dev.cudakernel.Mma;
import dev.cudakernel.Unroll;
import dev.cudakernel.Wgmma;
import dev.cudakernel.internal.TileProducts;
import dev.cudakernel.internal.TileRuleViolation;

/**
 * Adds A × B to a tile in registers. It ends before it returns, and meanwhile another warp group
 * keeps the tensor cores busy.
 */
@DeviceFunction
final class Product {
  /** The inner dimension of one instruction. */
  private static final int DEPTH = 16;

  /** The rows of one {@code wgmma}. */
  private static final int GROUP_ROWS = 64;

  private final float[] sums;
  private final Fragments fragments;
  private final Block block;
  private final int depth;

  /** B is held transposed, so that both operands have the inner dimension along their rows. */
  private final SharedTile<?> right;

  Product(FloatTile result, int rowsOfA, int columnsOfA, SharedTile<?> b) {
    this.sums = result.values;
    this.fragments = result.fragments;
    this.block = fragments.block;
    this.depth = columnsOfA;
    this.right = b.transposed();
    if (columnsOfA != b.rows()) {
      throw new TileRuleViolation(
          "a tile of " + columnsOfA + " columns cannot multiply one of " + b.rows() + " rows");
    }
    fragments.requireSize(rowsOfA, b.columns());
  }

  void add(SharedTile<?> a) {
    if (a.bfloats != right.bfloats) {
      throw new TileRuleViolation("a tile of Half cannot multiply one of BFloat16");
    }
    if (!block.isHopper) {
      addInWarps((band, k) -> a.square(fragments.warpRow(band), k));
      return;
    }
    int left = a.descriptor() + a.advance(block.group * GROUP_ROWS, 0);
    addInGroups(
        (band, k, first, b) ->
            TileProducts.multiply(
                sums,
                first,
                width(),
                right.bfloats,
                block.shared,
                left + a.advance(band * fragments.bandRows(), k),
                !a.isTransposed,
                b,
                !right.isTransposed));
  }

  /** The sums of 16 columns lie in a thread's registers just as an A of 16 × 16 does. */
  void add(FloatTile a) {
    int[] pairs = new int[a.values.length / 2];
    for (@Unroll int i = 0; i < pairs.length; i++) {
      pairs[i] = a.pair(2 * i, right.bfloats);
    }
    if (!block.isHopper) {
      addInWarps(
          (band, k) -> {
            int at = (band * depth + k) / 4;
            return new Int4(pairs[at], pairs[at + 1], pairs[at + 2], pairs[at + 3]);
          });
      return;
    }
    TileProducts.pin(pairs);
    addInGroups(
        (band, k, first, b) ->
            TileProducts.multiplyHeld(
                sums,
                first,
                width(),
                right.bfloats,
                block.shared,
                pairs,
                (band * depth + k) / 4,
                b,
                !right.isTransposed));
  }

  /** Starts one {@code wgmma}, for the sums from {@code first} on, and B's descriptor. */
  private interface GroupStep {
    void start(int band, int k, int first, int b);
  }

  /** The most columns of one {@code wgmma} that divide the tile's. */
  private int width() {
    int columns = fragments.columns;
    return columns % 256 == 0 ? 256 : columns % 128 == 0 ? 128 : 64;
  }

  private void addInGroups(GroupStep step) {
    int b = right.descriptor();
    Wgmma.begin(sums);
    for (@Unroll int k = 0; k < depth; k += DEPTH) {
      for (@Unroll int band = 0; band < fragments.bands(); band++) {
        for (@Unroll int x = 0; x < fragments.columns; x += width()) {
          step.start(band, k, fragments.register(2 * band, x / 4), b + right.advance(x, k));
        }
      }
    }
    Wgmma.commit();
    right.whileMultiplying.run();
    Wgmma.await(sums, 0);
  }

  /** This lane's part of the square of A in a band, from a column on. */
  private interface Squares {
    Int4 at(int band, int k);
  }

  private void addInWarps(Squares a) {
    for (@Unroll int k = 0; k < depth; k += DEPTH) {
      Int4[] left = new Int4[fragments.bands()];
      for (@Unroll int band = 0; band < left.length; band++) {
        left[band] = a.at(band, k);
      }
      for (@Unroll int x = 0; x < fragments.columns / 16; x++) {
        Int4 b = right.square(16 * x, k);
        for (@Unroll int band = 0; band < left.length; band++) {
          int first = fragments.register(2 * band, 4 * x);
          addInWarp(left[band], b.x(), b.z(), first);
          addInWarp(left[band], b.y(), b.w(), first + 4);
        }
      }
    }
  }

  private void addInWarp(Int4 a, int top, int bottom, int first) {
    Mma.Sums old = new Mma.Sums(sums[first], sums[first + 1], sums[first + 2], sums[first + 3]);
    Mma.Sums next =
        right.bfloats
            ? Mma.multiplyAdd(
                new Mma.BFloatA(a.x(), a.y(), a.z(), a.w()), new Mma.BFloatB(top, bottom), old)
            : Mma.multiplyAdd(
                new Mma.HalfA(a.x(), a.y(), a.z(), a.w()), new Mma.HalfB(top, bottom), old);
    sums[first] = next.topLeft();
    sums[first + 1] = next.topRight();
    sums[first + 2] = next.bottomLeft();
    sums[first + 3] = next.bottomRight();
  }
}
