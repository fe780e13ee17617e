package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;

/** Arithmetic on the four bytes of an int, as {@link Int4#load(byte[], int)} packs them. */
public final class ByteMath {
  private ByteMath() {}

  /**
   * Adds the four products of two ints' signed bytes to a sum, which wraps. It is one instruction,
   * CUDA's {@code dp4a}.
   */
  @Intrinsic(
      value =
"""
int result;
asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(result) : "r"($0), "r"($1), "r"($2));
return result;
""",
      effect = Effect.NONE)
  public static int dotAdd(int a, int b, int sum) {
    int result = sum;
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      result += (byte) (a >> shift) * (byte) (b >> shift);
    }
    return result;
  }
}
