package dev.cudakernel.internal;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.Intrinsic.ReadOnly;

/**
 * The instructions by which the library of tiles reads and writes users' matrices. {@code T} is
 * {@link Half} or {@link BFloat16}. As in {@link TileMemory}, a GPU leaves it to the library that a
 * copy stays within both arrays.
 */
public final class TileCopies {
  /** The columns that one bulk copy moves, and the most rows. */
  public static final int BOX = 64;

  /** The elements that one thread's copy moves, which take 16 bytes. */
  public static final int PIECE = 8;

  private static final int ROW_BYTES = BOX * Short.BYTES;

  private TileCopies() {}

  /**
   * The rows that one bulk copy moves, from a matrix with so many. A copy takes several times as
   * long for a row outside the matrix as for one inside, so a box is at most 7 rows higher than it.
   */
  public static int boxRows(int rows) {
    return rows > BOX - 8 ? BOX : rows > 32 - 8 ? 32 : rows > 16 - 8 ? 16 : 8;
  }

  /**
   * Starts a bulk copy of a swizzled box, with zeros for what lies outside the matrix. The launch
   * supplies a tensor map for each argument that may reach this call.
   */
  @Intrinsic(
      value = "java::load_tile_box((char*) $0 + $1, $2, $3, $4, (char*) $0 + $5)",
      effect = Effect.ATOMIC,
      architecture = "sm_90")
  public static <T> void loadBox(
      long[] shared, int to, @ReadOnly T[][] matrix, int row, int column, int barrier) {
    Demands.that(
        (GridPlace.current().offsetOf(shared) + to) % (PIECE * ROW_BYTES) == 0
            && column % PIECE == 0,
        Demands.BOX);
    int rows = boxRows(matrix.length);
    for (int y = 0; y < rows; y++) {
      for (int x = 0; x < BOX; x += PIECE) {
        boolean inside = row + y >= 0 && row + y < matrix.length && column + x >= 0;
        int count = inside ? Math.min(PIECE, matrix[row + y].length - (column + x)) : 0;
        int at = to + y * ROW_BYTES + (x ^ (y % PIECE * PIECE)) * Short.BYTES;
        copyPart(shared, at, matrix, row + y, column + x, count);
      }
    }
    Phases.change(shared, TileMemory.indexOf(barrier), 0, (long) -rows * ROW_BYTES);
  }

  /** Whether each row starts at a multiple of 16 bytes. */
  @Intrinsic(value = "java::has_aligned_rows($0)", effect = Effect.MEMORY)
  public static <T> boolean hasAlignedRows(@ReadOnly T[][] matrix) {
    return matrix.length == 0 || matrix[0].length % PIECE == 0;
  }

  /**
   * Starts an asynchronous copy of a piece that is aligned and lies all inside the matrix, some way
   * down and to the right of a place. The copies from one place share most of their address.
   */
  @Intrinsic(
      value =
          "java::copy_async((char*) $0 + $1, $2[$3].data + $4 + (long long) $5 * $2.stride + $6)",
      effect = Effect.MEMORY,
      architecture = "sm_80")
  public static <T> void copy(
      long[] shared, int to, @ReadOnly T[][] matrix, int row, int column, int down, int right) {
    Demands.aligned(column + right, PIECE);
    copyPart(shared, to, matrix, row + down, column + right, PIECE);
  }

  /** The same at any address, for up to 8 elements, and zeros after them. None may be outside. */
  @Intrinsic(
      value = "java::copy_part((char*) $0 + $1, $2[$3].data + $4, $5)",
      effect = Effect.MEMORY,
      architecture = "sm_80")
  public static <T> void copyPart(
      long[] shared, int to, @ReadOnly T[][] matrix, int row, int column, int count) {
    Demands.aligned(to, PIECE * Short.BYTES);
    for (int first = 0; first < PIECE; first += 4) {
      long four = 0;
      for (int i = first; i < Math.min(count, first + 4); i++) {
        four |= (bitsAt(matrix[row], column + i) & 0xFFFFL) << (i % 4 * Short.SIZE);
      }
      shared[TileMemory.indexOf(to + first * Short.BYTES)] = four;
    }
  }

  /** The encoding of an element. */
  @Intrinsic(value = "($0 + $1)->bits", effect = Effect.MEMORY)
  public static <T> short bitsAt(@Indexed(writes = false) T[] row, int index) {
    T element = row[index];
    return element instanceof Half half ? half.bits() : ((BFloat16) element).bits();
  }

  /** Writes the element whose encoding is the low half of an int. */
  @Intrinsic(value = "($0 + $1)->bits = $2", effect = Effect.MEMORY)
  public static <T> void setBits(@Indexed(reads = false) T[] row, int index, int bits) {
    Object[] elements = row;
    elements[index] = row instanceof Half[] ? new Half((short) bits) : new BFloat16((short) bits);
  }

  /** Whether an element lies at a multiple of 8 bytes. */
  @Intrinsic(value = "java::is_aligned($0 + $1, 8)", effect = Effect.MEMORY)
  public static <T> boolean isAligned(@Indexed(reads = false, writes = false) T[] row, int index) {
    return (row.length | index) % 4 == 0;
  }

  /** Whether an element lies at a multiple of 8 bytes. */
  @Intrinsic(value = "java::is_aligned($0 + $1, 8)", effect = Effect.MEMORY)
  public static boolean isAligned(@Indexed(reads = false, writes = false) float[] row, int index) {
    return (row.length | index) % 2 == 0;
  }

  /** Writes four elements at such a place, in one access. */
  @Intrinsic(value = "java::put_words($0 + $1, $2, $3)", effect = Effect.MEMORY)
  public static <T> void store(
      @Indexed(count = 4, reads = false) T[] row, int index, int low, int high) {
    Demands.aligned(index, 4);
    setBits(row, index, low);
    setBits(row, index + 1, low >> Short.SIZE);
    setBits(row, index + 2, high);
    setBits(row, index + 3, high >> Short.SIZE);
  }

  /** Writes two elements at such a place, in one access. */
  @Intrinsic(
      value = "java::put_words($0 + $1, __float_as_int($2), __float_as_int($3))",
      effect = Effect.MEMORY)
  public static void store(
      @Indexed(count = 2, reads = false) float[] row, int index, float first, float second) {
    Demands.aligned(index, 2);
    row[index] = first;
    row[index + 1] = second;
  }

  /** Whether an element lies at a multiple of 16 bytes. */
  @Intrinsic(value = "java::is_aligned($0 + $1, 16)", effect = Effect.MEMORY)
  public static <T> boolean startsPiece(
      @Indexed(reads = false, writes = false) T[] row, int index) {
    return (row.length | index) % PIECE == 0;
  }

  /** Writes the eight elements from such a place on, in one access. */
  @Intrinsic(value = "java::put_piece($0 + $1, $2, $3, $4, $5)", effect = Effect.MEMORY)
  public static <T> void storePiece(
      @Indexed(count = PIECE, reads = false) T[] row, int index, int a, int b, int c, int d) {
    Demands.aligned(index, PIECE);
    store(row, index, a, b);
    store(row, index + 4, c, d);
  }
}
