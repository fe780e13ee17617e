package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.TileMemory;
import dev.cudakernel.internal.TileRuleViolation;
import dev.cudakernel.internal.TileTarget;

/**
 * A block's threads and its shared memory, as one thread keeps track of them. Places in that memory
 * are bytes from the start of the array.
 *
 * <p>Every tile refers to this object, which can change. So the compiler inlines all methods of
 * tiles, and their sizes stay constants.
 */
@DeviceFunction
final class Block {
  /** The threads of a warp group, which make one {@code wgmma} together. */
  static final int GROUP = 4 * Warp.SIZE;

  /** Each stage of a pipeline has a barrier. The one after those serves single loads. */
  static final int MAX_STAGES = 8;

  /** The swizzle repeats after eight rows of 128 bytes, and Hopper takes it from the address. */
  private static final int HOPPER_ALIGNMENT = 1024;

  /** The width of shared memory's banks together. */
  private static final int PORTABLE_ALIGNMENT = 128;

  final long[] shared;
  final boolean isHopper;
  final int threads;

  /** Which warp group this thread is in. Only Hopper's form needs it. */
  final int group;

  /** Where Hopper's barriers start. A counter for each stage follows them. */
  private final int barriers;

  /** Where the memory starts that no tile has taken. */
  int free;

  /**
   * How many free bytes there are in every launch, since a pipeline had them. Unlike {@link #room},
   * the compiler can work it out.
   */
  int spare;

  /** Whether a shared tile has been changed since the last step of a pipeline began. */
  boolean hasChangedTile;

  /** For each barrier, a bit with the parity of the phase that this thread waits for next. */
  private int phases;

  private Block(long[] shared, boolean isHopper, int group) {
    this.shared = shared;
    this.isHopper = isHopper;
    this.threads = TileTarget.threads();
    this.group = group;
    this.barriers = TileMemory.padding(shared, isHopper ? HOPPER_ALIGNMENT : PORTABLE_ALIGNMENT);
    this.free = barriers;
  }

  static Block start(long[] shared, boolean isHopper) {
    Shared.require(shared);
    // The shuffle tells the compiler that a warp agrees on the group.
    Block block =
        new Block(shared, isHopper, isHopper ? Warp.shuffle(threadIdx.x() / GROUP, 0) : 0);
    block.prepare();
    return block;
  }

  private void prepare() {
    if (threads == 0 || threads % GROUP != 0) {
      throw new TileRuleViolation(
          "a kernel with tiles must declare a blockDim of one number, such as 128 or 256, which is"
              + " a multiple of 128");
    }
    if (isHopper) {
      var unused = take(HOPPER_ALIGNMENT);
      if (threadIdx.x() == 0) {
        for (@Unroll int stage = 0; stage <= MAX_STAGES; stage++) {
          TileMemory.initBarrier(shared, barrier(stage));
          TileMemory.put(shared, counter(stage), 0, 0);
        }
      }
      syncThreads();
    }
  }

  int barrier(int stage) {
    return barriers + 2 * Long.BYTES * stage;
  }

  int counter(int stage) {
    return barrier(stage) + Long.BYTES;
  }

  /** The bytes that are free, which may be negative in an array that is too short to align. */
  int room() {
    return shared.length * Long.BYTES - free;
  }

  /** Faults unless so many bytes are free. */
  void requireRoom(int bytes) {
    if (bytes > room()) {
      throw new IllegalArgumentException(
          "Tiles need "
              + bytes
              + " more bytes of shared memory, but "
              + Math.max(0, room())
              + " are left. Launch with the dynamicSharedBytes of Tiles.sharedBytes, use smaller"
              + " tiles, and make shared tiles outside of loops and pipelines.");
    }
  }

  /** Takes memory, and gives its place. */
  int take(int bytes) {
    requireRoom(bytes);
    free += bytes;
    spare -= bytes;
    return free - bytes;
  }

  /** Has one thread of the block start bulk copies, of what the block may have just written. */
  void startCopies(Runnable copies) {
    if (threadIdx.x() < Warp.SIZE) {
      inOneLane(
          () -> {
            TileMemory.fenceCopies();
            copies.run();
          });
    }
  }

  /** The assembler sees that there is one lane only if nothing else is part of the test. */
  void inOneLane(Runnable action) {
    if (TileMemory.isElected()) {
      action.run();
    }
  }

  /** Waits until the bulk copies into a stage have ended. */
  void await(int stage) {
    while (!TileMemory.hasEnded(shared, barrier(stage), phases >> stage)) {
      // The body is empty, since hasEnded itself waits.
    }
    phases ^= 1 << stage;
  }
}
