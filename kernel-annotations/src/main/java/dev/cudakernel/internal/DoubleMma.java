package dev.cudakernel.internal;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;

/**
 * A warp's product of doubles on the tensor cores: A of 16 × 4 times B of 4 × 8. Below, a lane has
 * {@code g = lane / 4} and {@code t = lane % 4}.
 */
public final class DoubleMma {
  private DoubleMma() {}

  /** A lane's part of the result: rows g and g + 8, in columns 2t and 2t + 1. */
  public record Sums(double topLeft, double topRight, double bottomLeft, double bottomRight) {}

  /** A × B + C. A lane gives column t of A's rows g and g + 8, and row t of B's column g. */
  @Intrinsic(
      value =
"""
asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
    "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
    : "+d"($3.topLeft), "+d"($3.topRight), "+d"($3.bottomLeft), "+d"($3.bottomRight)
    : "d"($0), "d"($1), "d"($2));
return $3;
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90",
      requires = "java::is_whole_warp()",
      otherwise = Demands.WHOLE_WARP)
  public static Sums multiplyAdd(double topOfA, double bottomOfA, double ofB, Sums c) {
    Object[] lanes = Demands.fromWholeWarp(new double[] {topOfA, bottomOfA, ofB});
    int lane = GridPlace.current().lane();
    double[] sums = {c.topLeft, c.topRight, c.bottomLeft, c.bottomRight};
    for (int i = 0; i < sums.length; i++) {
      int column = 2 * (lane % 4) + i % 2;
      for (int k = 0; k < 4; k++) {
        double a = ((double[]) lanes[lane / 4 * 4 + k])[i / 2];
        sums[i] = Math.fma(a, ((double[]) lanes[column * 4 + k])[2], sums[i]);
      }
    }
    return new Sums(sums[0], sums[1], sums[2], sums[3]);
  }
}
