package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;

/**
 * Four ints that move in one 16-byte access if their address is a multiple of 16, and one by one if
 * it is not. Slices and shared arrays start at such an address.
 *
 * @param x the first
 * @param y the second
 * @param z the third
 * @param w the fourth
 */
public record Int4(int x, int y, int z, int w) {
  private static final String LOAD_WORDS =
      """
      auto v = java::load_words($0 + $1);
      return {v.data[0], v.data[1], v.data[2], v.data[3]};
      """;
  private static final String STORE_WORDS = "java::store_words($0 + $1, {$2.x, $2.y, $2.z, $2.w});";

  /** The elements from {@code index} on. */
  @Intrinsic(
      value =
"""
auto v = java::load_vector($0 + $1);
return {v.data[0], v.data[1], v.data[2], v.data[3]};
""",
      effect = Effect.MEMORY)
  public static Int4 load(@Indexed(count = 4, writes = false) int[] array, int index) {
    return new Int4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** Writes the elements from {@code index} on. */
  @Intrinsic(
      value = "java::store_vector($0 + $1, {$2.x, $2.y, $2.z, $2.w});",
      effect = Effect.MEMORY)
  public static void store(@Indexed(count = 4, reads = false) int[] array, int index, Int4 value) {
    array[index] = value.x;
    array[index + 1] = value.y;
    array[index + 2] = value.z;
    array[index + 3] = value.w;
  }

  /** Sixteen bytes, four to an int, with the first in the lowest bits. */
  @Intrinsic(value = LOAD_WORDS, effect = Effect.MEMORY)
  public static Int4 load(@Indexed(count = 16, writes = false) byte[] array, int index) {
    int[] parts = new int[16];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = array[index + i] & 0xff;
    }
    return joining(parts);
  }

  /** Writes what {@link #load(byte[], int)} reads. */
  @Intrinsic(value = STORE_WORDS, effect = Effect.MEMORY)
  public static void store(
      @Indexed(count = 16, reads = false) byte[] array, int index, Int4 value) {
    for (int i = 0; i < 16; i++) {
      array[index + i] = (byte) value.part(i, 8);
    }
  }

  /** Eight shorts, two to an int, with the first in the lowest bits. */
  @Intrinsic(value = LOAD_WORDS, effect = Effect.MEMORY)
  public static Int4 load(@Indexed(count = 8, writes = false) short[] array, int index) {
    int[] parts = new int[8];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = array[index + i] & 0xffff;
    }
    return joining(parts);
  }

  /** Writes what {@link #load(short[], int)} reads. */
  @Intrinsic(value = STORE_WORDS, effect = Effect.MEMORY)
  public static void store(
      @Indexed(count = 8, reads = false) short[] array, int index, Int4 value) {
    for (int i = 0; i < 8; i++) {
      array[index + i] = (short) value.part(i, 16);
    }
  }

  /** The bits of eight halves, two to an int, with the first in the lowest bits. */
  @Intrinsic(value = LOAD_WORDS, effect = Effect.MEMORY)
  public static Int4 load(@Indexed(count = 8, writes = false) Half[] array, int index) {
    int[] parts = new int[8];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = array[index + i].bits() & 0xffff;
    }
    return joining(parts);
  }

  /** Writes what {@link #load(Half[], int)} reads. */
  @Intrinsic(value = STORE_WORDS, effect = Effect.MEMORY)
  public static void store(@Indexed(count = 8, reads = false) Half[] array, int index, Int4 value) {
    for (int i = 0; i < 8; i++) {
      array[index + i] = new Half((short) value.part(i, 16));
    }
  }

  /** The bits of eight bfloat16s, two to an int, with the first in the lowest bits. */
  @Intrinsic(value = LOAD_WORDS, effect = Effect.MEMORY)
  public static Int4 load(@Indexed(count = 8, writes = false) BFloat16[] array, int index) {
    int[] parts = new int[8];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = array[index + i].bits() & 0xffff;
    }
    return joining(parts);
  }

  /** Writes what {@link #load(BFloat16[], int)} reads. */
  @Intrinsic(value = STORE_WORDS, effect = Effect.MEMORY)
  public static void store(
      @Indexed(count = 8, reads = false) BFloat16[] array, int index, Int4 value) {
    for (int i = 0; i < 8; i++) {
      array[index + i] = new BFloat16((short) value.part(i, 16));
    }
  }

  private static Int4 joining(int[] parts) {
    int[] words = new int[4];
    int bits = words.length * Integer.SIZE / parts.length;
    for (int i = 0; i < parts.length; i++) {
      words[i * bits / Integer.SIZE] |= parts[i] << (i * bits % Integer.SIZE);
    }
    return new Int4(words[0], words[1], words[2], words[3]);
  }

  /** An int whose lowest bits are one of the parts of that many bits. */
  private int part(int number, int bits) {
    return new int[] {x, y, z, w}[number * bits / Integer.SIZE] >> (number * bits % Integer.SIZE);
  }
}
