package dev.cudakernel.internal;

import dev.cudakernel.Atomic;
import dev.cudakernel.Gpu;
import dev.cudakernel.Int4;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.ReadOnly;

/**
 * The instructions by which the library of tiles works on its shared array. Places there are given
 * in bytes. A GPU checks none of them, since the library hands out only memory that it has found to
 * be there. The CPU devices check all, and so test the library.
 */
public final class TileMemory {
  private TileMemory() {}

  /** The bytes from the array's start to the first multiple of a power of two in shared memory. */
  @Intrinsic(value = "-java::shared_address($0) & $1 - 1", effect = Effect.MEMORY)
  public static int padding(@ReadOnly long[] shared, int alignment) {
    return (int) -GridPlace.current().offsetOf(shared) & (alignment - 1);
  }

  /** Writes the bits of four 16-bit floats, of which the first is the lowest. */
  @Intrinsic(value = "java::put_words((char*) $0 + $1, $2, $3)", effect = Effect.MEMORY)
  public static void put(long[] shared, int at, int low, int high) {
    shared[indexOf(at)] = (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
  }

  /** Writes 16 bytes of zeros, at a multiple of that. */
  @Intrinsic(value = "java::put_piece((char*) $0 + $1, 0, 0, 0, 0)", effect = Effect.MEMORY)
  public static void clearPiece(long[] shared, int at) {
    Demands.aligned(at, 16);
    put(shared, at, 0, 0);
    put(shared, at + Long.BYTES, 0, 0);
  }

  /** Reads 16 bytes, at a multiple of that. */
  @Intrinsic(
      value =
"""
int4 v = *(const int4*) ((const char*) $0 + $1);
return {v.x, v.y, v.z, v.w};
""",
      effect = Effect.MEMORY)
  public static Int4 get(@ReadOnly long[] shared, int at) {
    Demands.aligned(at, 16);
    long low = shared[indexOf(at)];
    long high = shared[indexOf(at) + 1];
    return new Int4(
        (int) low, (int) (low >> Integer.SIZE), (int) high, (int) (high >> Integer.SIZE));
  }

  /** As {@code Mma.load} and {@code Mma.loadTransposed}. {@code transposed} is a constant. */
  @Intrinsic(
      value =
"""
int4 v = java::load_matrices((char*) $0 + $1, $2);
return {v.x, v.y, v.z, v.w};
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_80",
      requires = "java::is_whole_warp()",
      otherwise = Demands.WHOLE_WARP)
  public static Int4 loadMatrices(@ReadOnly long[] shared, int at, boolean transposed) {
    Demands.aligned(at, 16);
    Object[] rows = Demands.fromWholeWarp(new Piece(shared[indexOf(at)], shared[indexOf(at) + 1]));
    int lane = GridPlace.current().lane();
    return new Int4(
        pairOf(rows, 0, lane, transposed),
        pairOf(rows, 8, lane, transposed),
        pairOf(rows, 16, lane, transposed),
        pairOf(rows, 24, lane, transposed));
  }

  /** A row of eight elements. */
  private record Piece(long low, long high) {
    int element(int column) {
      return (int) ((column < 4 ? low : high) >> (column % 4 * Short.SIZE)) & 0xFFFF;
    }
  }

  private static int pairOf(Object[] rows, int firstLane, int lane, boolean transposed) {
    int pair = 0;
    for (int i = 0; i < 2; i++) {
      int along = lane % 4 * 2 + i;
      Piece row = (Piece) rows[firstLane + (transposed ? along : lane / 4)];
      pair |= row.element(transposed ? lane / 4 : along) << (i * Short.SIZE);
    }
    return pair;
  }

  /** Makes an mbarrier whose phases end with one arrival, and the bytes that it announces. */
  @Intrinsic(
      value = "java::init_tile_barrier((char*) $0 + $1)",
      effect = Effect.ATOMIC,
      architecture = "sm_90")
  public static void initBarrier(long[] shared, int at) {
    Phases.init(shared, indexOf(at), 1);
  }

  /** As {@code MBarrier.arriveExpecting}. */
  @Intrinsic(
      value = "java::expect_tile((char*) $0 + $1, $2)",
      effect = Effect.ATOMIC,
      architecture = "sm_90")
  public static void expect(long[] shared, int at, int bytes) {
    Phases.change(shared, indexOf(at), 1, bytes);
  }

  /** As {@code MBarrier.hasEnded}. */
  @Intrinsic(
      value = "java::has_tile((char*) $0 + $1, $2)",
      effect = Effect.ATOMIC,
      architecture = "sm_90")
  public static boolean hasEnded(long[] shared, int at, int phase) {
    return Phases.hasEnded(shared, indexOf(at), phase);
  }

  /**
   * Counts one of so many arrivals at a counter that starts at 0, and tells whether it is the last.
   * That one sees all that came before the others, and the count starts again.
   */
  @Intrinsic(value = "java::arrives_last((char*) $0 + $1, $2)", effect = Effect.ATOMIC)
  public static boolean arrivesLast(long[] shared, int at, int arrivals) {
    Gpu.threadFenceBlock();
    long earlier = Atomic.add(shared, indexOf(at), 1);
    Gpu.threadFenceBlock();
    return earlier % arrivals == arrivals - 1;
  }

  /**
   * True in one lane of a whole warp. The assembler then knows that one thread starts a bulk copy,
   * and otherwise puts a loop over the lanes around each.
   */
  @Intrinsic(
      value =
"""
int elected;
asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.b32 %0, 1, 0, p; }" : "=r"(elected));
return elected;
""",
      effect = Effect.COLLECTIVE,
      architecture = "sm_90")
  public static boolean isElected() {
    return GridPlace.current().lane() == 0;
  }

  /**
   * Orders the ordinary accesses that this thread has seen before later bulk copies. One fence for
   * both memories would also wait for the whole device.
   */
  @Intrinsic(
      value =
"""
asm volatile("fence.proxy.async.shared::cta; fence.proxy.async.global;" : : : "memory");
""",
      effect = Effect.MEMORY,
      architecture = "sm_90")
  public static void fenceCopies() {}

  static int indexOf(int bytes) {
    Demands.aligned(bytes, Long.BYTES);
    return bytes / Long.BYTES;
  }
}
