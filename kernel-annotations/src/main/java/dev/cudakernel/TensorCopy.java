package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.Intrinsic.Indexed;
import dev.cudakernel.Intrinsic.ReadOnly;
import dev.cudakernel.internal.Demands;
import dev.cudakernel.internal.TensorView;

/**
 * Bulk copies of one box of a matrix, by Hopper's tensor memory accelerator. One thread starts
 * each. A box may reach past the matrix: there a load gives zeros, and a store writes nothing. Its
 * first column must lie at a multiple of 16 bytes.
 *
 * <p>In shared memory a box lies row by row, from a multiple of 128 bytes on. A swizzled one lies
 * at a multiple of 1,024, and the 16-byte piece {@code p} of its row {@code r} is at {@code p ^ (r
 * % 8)}. In a kernel for sm_90 or later, the first dynamic shared array starts at such an address.
 * The CPU device copies at once.
 *
 * <p>An array of three or four dimensions is copied in the same way. Coordinates are given from the
 * last index to the first, and a box's rows follow each other in the order of their indices.
 */
public final class TensorCopy {
  private static final String HOLDS_BOX = "java::holds_box($0, $1, $0.length, $2.length, $3)";

  private TensorCopy() {}

  /**
   * Starts to load the box whose first element has this column and row. Its bytes count at an
   * {@link MBarrier}.
   */
  @Intrinsic(
      value = "java::load_box($0 + $1, $2, $3, $4, $5 + $6)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::holds_box($0, $1, $0.length, $2.length, $3) && java::is_shared($5 + $6, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) short[] shared,
      int to,
      @ReadOnly TensorMap<short[]> matrix,
      int column,
      int row,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(matrix).load(shared, to, barriers, barrier, column, row);
  }

  /**
   * Like {@code load}, into the same place and barrier of each block of the cluster whose rank's
   * bit is set.
   */
  @Intrinsic(
      value = "java::load_box($0 + $1, $2, $3, $4, $5 + $6, $7)",
      effect = Effect.ATOMIC,
      architecture = "sm_90a",
      requires =
          "java::holds_box($0, $1, $0.length, $2.length, $3) && java::is_shared($5 + $6, 8) &&"
              + " java::are_ranks($7)",
      otherwise = Demands.BOX)
  public static void multicast(
      @Indexed(reads = false) short[] shared,
      int to,
      @ReadOnly TensorMap<short[]> matrix,
      int column,
      int row,
      @Indexed long[] barriers,
      int barrier,
      int ranks) {
    TensorView.of(matrix).multicast(shared, to, barriers, barrier, ranks, column, row);
  }

  /**
   * Starts to store a box. Each thread that wrote it must have called {@link #fence}, and then met
   * this one at a barrier.
   */
  @Intrinsic(
      value = "java::store_box($0 + $1, $2, $3, $4)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::holds_box($0, $1, $0.length, $2.length, $3) && $3 >= 0 && $4 >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) short[] shared,
      int from,
      TensorMap<short[]> matrix,
      int column,
      int row) {
    TensorView.of(matrix).store(shared, from, column, row);
  }

  /**
   * Starts to load the box whose first element has this column and row. Its bytes count at an
   * {@link MBarrier}.
   */
  @Intrinsic(
      value = "java::load_box($0 + $1, $2, $3, $4, $5 + $6)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::holds_box($0, $1, $0.length, $2.length, $3) && java::is_shared($5 + $6, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) int[] shared,
      int to,
      @ReadOnly TensorMap<int[]> matrix,
      int column,
      int row,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(matrix).load(shared, to, barriers, barrier, column, row);
  }

  /**
   * Like {@code load}, into the same place and barrier of each block of the cluster whose rank's
   * bit is set.
   */
  @Intrinsic(
      value = "java::load_box($0 + $1, $2, $3, $4, $5 + $6, $7)",
      effect = Effect.ATOMIC,
      architecture = "sm_90a",
      requires =
          "java::holds_box($0, $1, $0.length, $2.length, $3) && java::is_shared($5 + $6, 8) &&"
              + " java::are_ranks($7)",
      otherwise = Demands.BOX)
  public static void multicast(
      @Indexed(reads = false) int[] shared,
      int to,
      @ReadOnly TensorMap<int[]> matrix,
      int column,
      int row,
      @Indexed long[] barriers,
      int barrier,
      int ranks) {
    TensorView.of(matrix).multicast(shared, to, barriers, barrier, ranks, column, row);
  }

  /**
   * Starts to store a box. Each thread that wrote it must have called {@link #fence}, and then met
   * this one at a barrier.
   */
  @Intrinsic(
      value = "java::store_box($0 + $1, $2, $3, $4)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::holds_box($0, $1, $0.length, $2.length, $3) && $3 >= 0 && $4 >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) int[] shared,
      int from,
      TensorMap<int[]> matrix,
      int column,
      int row) {
    TensorView.of(matrix).store(shared, from, column, row);
  }

  /**
   * Starts to load the box whose first element has this column and row. Its bytes count at an
   * {@link MBarrier}.
   */
  @Intrinsic(
      value = "java::load_box($0 + $1, $2, $3, $4, $5 + $6)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::holds_box($0, $1, $0.length, $2.length, $3) && java::is_shared($5 + $6, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) float[] shared,
      int to,
      @ReadOnly TensorMap<float[]> matrix,
      int column,
      int row,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(matrix).load(shared, to, barriers, barrier, column, row);
  }

  /**
   * Like {@code load}, into the same place and barrier of each block of the cluster whose rank's
   * bit is set.
   */
  @Intrinsic(
      value = "java::load_box($0 + $1, $2, $3, $4, $5 + $6, $7)",
      effect = Effect.ATOMIC,
      architecture = "sm_90a",
      requires =
          "java::holds_box($0, $1, $0.length, $2.length, $3) && java::is_shared($5 + $6, 8) &&"
              + " java::are_ranks($7)",
      otherwise = Demands.BOX)
  public static void multicast(
      @Indexed(reads = false) float[] shared,
      int to,
      @ReadOnly TensorMap<float[]> matrix,
      int column,
      int row,
      @Indexed long[] barriers,
      int barrier,
      int ranks) {
    TensorView.of(matrix).multicast(shared, to, barriers, barrier, ranks, column, row);
  }

  /**
   * Starts to store a box. Each thread that wrote it must have called {@link #fence}, and then met
   * this one at a barrier.
   */
  @Intrinsic(
      value = "java::store_box($0 + $1, $2, $3, $4)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = "java::holds_box($0, $1, $0.length, $2.length, $3) && $3 >= 0 && $4 >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) float[] shared,
      int from,
      TensorMap<float[]> matrix,
      int column,
      int row) {
    TensorView.of(matrix).store(shared, from, column, row);
  }

  /** Starts to load the box whose first element is {@code [plane][row][column]}. */
  @Intrinsic(
      value = "java::load_box_3d($0 + $1, $2, $3, $4, $5, $6 + $7)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && java::is_shared($6 + $7, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) short[] shared,
      int to,
      @ReadOnly TensorMap<short[][][]> tensor,
      int column,
      int row,
      int plane,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(tensor).load(shared, to, barriers, barrier, column, row, plane);
  }

  /** Starts to store the box whose first element is {@code [plane][row][column]}. */
  @Intrinsic(
      value = "java::store_box_3d($0 + $1, $2, $3, $4, $5)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && ($3 | $4 | $5) >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) short[] shared,
      int from,
      TensorMap<short[][][]> tensor,
      int column,
      int row,
      int plane) {
    TensorView.of(tensor).store(shared, from, column, row, plane);
  }

  /** Starts to load the box whose first element is {@code [volume][plane][row][column]}. */
  @Intrinsic(
      value = "java::load_box_4d($0 + $1, $2, $3, $4, $5, $6, $7 + $8)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && java::is_shared($7 + $8, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) short[] shared,
      int to,
      @ReadOnly TensorMap<short[][][][]> tensor,
      int column,
      int row,
      int plane,
      int volume,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(tensor).load(shared, to, barriers, barrier, column, row, plane, volume);
  }

  /** Starts to store the box whose first element is {@code [volume][plane][row][column]}. */
  @Intrinsic(
      value = "java::store_box_4d($0 + $1, $2, $3, $4, $5, $6)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && ($3 | $4 | $5 | $6) >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) short[] shared,
      int from,
      TensorMap<short[][][][]> tensor,
      int column,
      int row,
      int plane,
      int volume) {
    TensorView.of(tensor).store(shared, from, column, row, plane, volume);
  }

  /** Starts to load the box whose first element is {@code [plane][row][column]}. */
  @Intrinsic(
      value = "java::load_box_3d($0 + $1, $2, $3, $4, $5, $6 + $7)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && java::is_shared($6 + $7, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) int[] shared,
      int to,
      @ReadOnly TensorMap<int[][][]> tensor,
      int column,
      int row,
      int plane,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(tensor).load(shared, to, barriers, barrier, column, row, plane);
  }

  /** Starts to store the box whose first element is {@code [plane][row][column]}. */
  @Intrinsic(
      value = "java::store_box_3d($0 + $1, $2, $3, $4, $5)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && ($3 | $4 | $5) >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) int[] shared,
      int from,
      TensorMap<int[][][]> tensor,
      int column,
      int row,
      int plane) {
    TensorView.of(tensor).store(shared, from, column, row, plane);
  }

  /** Starts to load the box whose first element is {@code [volume][plane][row][column]}. */
  @Intrinsic(
      value = "java::load_box_4d($0 + $1, $2, $3, $4, $5, $6, $7 + $8)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && java::is_shared($7 + $8, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) int[] shared,
      int to,
      @ReadOnly TensorMap<int[][][][]> tensor,
      int column,
      int row,
      int plane,
      int volume,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(tensor).load(shared, to, barriers, barrier, column, row, plane, volume);
  }

  /** Starts to store the box whose first element is {@code [volume][plane][row][column]}. */
  @Intrinsic(
      value = "java::store_box_4d($0 + $1, $2, $3, $4, $5, $6)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && ($3 | $4 | $5 | $6) >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) int[] shared,
      int from,
      TensorMap<int[][][][]> tensor,
      int column,
      int row,
      int plane,
      int volume) {
    TensorView.of(tensor).store(shared, from, column, row, plane, volume);
  }

  /** Starts to load the box whose first element is {@code [plane][row][column]}. */
  @Intrinsic(
      value = "java::load_box_3d($0 + $1, $2, $3, $4, $5, $6 + $7)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && java::is_shared($6 + $7, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) float[] shared,
      int to,
      @ReadOnly TensorMap<float[][][]> tensor,
      int column,
      int row,
      int plane,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(tensor).load(shared, to, barriers, barrier, column, row, plane);
  }

  /** Starts to store the box whose first element is {@code [plane][row][column]}. */
  @Intrinsic(
      value = "java::store_box_3d($0 + $1, $2, $3, $4, $5)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && ($3 | $4 | $5) >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) float[] shared,
      int from,
      TensorMap<float[][][]> tensor,
      int column,
      int row,
      int plane) {
    TensorView.of(tensor).store(shared, from, column, row, plane);
  }

  /** Starts to load the box whose first element is {@code [volume][plane][row][column]}. */
  @Intrinsic(
      value = "java::load_box_4d($0 + $1, $2, $3, $4, $5, $6, $7 + $8)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && java::is_shared($7 + $8, 8)",
      otherwise = Demands.BOX)
  public static void load(
      @Indexed(reads = false) float[] shared,
      int to,
      @ReadOnly TensorMap<float[][][][]> tensor,
      int column,
      int row,
      int plane,
      int volume,
      @Indexed long[] barriers,
      int barrier) {
    TensorView.of(tensor).load(shared, to, barriers, barrier, column, row, plane, volume);
  }

  /** Starts to store the box whose first element is {@code [volume][plane][row][column]}. */
  @Intrinsic(
      value = "java::store_box_4d($0 + $1, $2, $3, $4, $5, $6)",
      effect = Effect.ATOMIC,
      architecture = "sm_90",
      requires = HOLDS_BOX + " && ($3 | $4 | $5 | $6) >= 0",
      otherwise = Demands.BOX)
  public static void store(
      @Indexed(writes = false) float[] shared,
      int from,
      TensorMap<float[][][][]> tensor,
      int column,
      int row,
      int plane,
      int volume) {
    TensorView.of(tensor).store(shared, from, column, row, plane, volume);
  }

  /**
   * Makes this thread's writes to shared memory visible to later bulk stores and to {@link Wgmma}.
   */
  @Intrinsic(
      value =
"""
asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
""",
      effect = Effect.MEMORY,
      architecture = "sm_90")
  public static void fence() {}

  /**
   * Waits until this thread's stores have read their boxes. Call it before they are overwritten, or
   * the block ends.
   */
  @Intrinsic(
      value =
"""
asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" : : : "memory");
""",
      effect = Effect.MEMORY,
      architecture = "sm_90")
  public static void awaitStores() {}
}
