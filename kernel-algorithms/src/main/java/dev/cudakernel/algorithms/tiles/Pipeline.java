package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.AsyncCopy;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import dev.cudakernel.internal.TileMemory;

/** A loop over a ring of stages in shared memory, each of which holds the tiles of one step. */
@DeviceFunction
final class Pipeline {
  /** The portable form waits by a count that must be a literal, so it keeps the choices few. */
  private static final int MAX_PORTABLE_STAGES = 4;

  /** With fewer stages, the memory would idle if one of them were refilled late. */
  private static final int MIN_STAGES_TO_DELAY = 4;

  private static final int NONE = -1;

  private final Block block;
  private final int steps;
  private final Sources sources;
  private final int stageBytes;
  private final int start;
  private final int stages;

  /** The bytes of the bulk copies into a stage. */
  private int copiedBytes;

  private boolean hasUncopiedRows;

  /** The stage that this warp has finished with, but has not released yet. */
  private int finished = NONE;

  /** The step whose tiles that stage gets next. */
  private int nextStep;

  /** Whether the body has multiplied by a tile of this step. The compiler mostly knows. */
  private boolean hasMultiplied;

  /** Names each sequence to a visitor. */
  interface Sources {
    void forEach(Visitor visitor);
  }

  /** Is given a sequence, whose tiles lie so many bytes into each stage. */
  interface Visitor {
    void visit(TileSequence<?> sequence, int offset);
  }

  interface Body {
    void run(int step, int place);
  }

  Pipeline(Block block, int steps, int stageBytes, Sources sources) {
    this.block = block;
    this.steps = Math.max(0, steps);
    this.sources = sources;
    this.stageBytes = stageBytes;
    block.requireRoom(stageBytes);
    this.start = block.free;
    this.stages =
        Math.min(
            block.room() / stageBytes, block.isHopper ? Block.MAX_STAGES : MAX_PORTABLE_STAGES);
  }

  <T> SharedTile<T> tile(TileSequence<T> sequence, int place) {
    return sequence.tileAt(place, this::releaseInFirstProduct);
  }

  void run(Body body) {
    block.free += block.room();
    block.spare = 0;
    if (block.isHopper) {
      runOnHopper(body);
    } else {
      runPortably(body);
    }
    // The slowest warp must be done with the stages before their memory gets another use.
    syncThreads();
    block.free = start;
    block.spare = stageBytes;
  }

  /**
   * The last warp to finish with a stage fills it again. So no thread waits for a stage to be free,
   * none is set aside for the copies, and one warp group may run ahead of another. Starting the
   * copies takes as long as a small product, so it is put off until the next product is running.
   */
  private void runOnHopper(Body body) {
    sources.forEach(
        (sequence, offset) -> {
          copiedBytes += sequence.copiedBytes();
          hasUncopiedRows |= sequence.hasUncopiedRows();
        });
    block.startCopies(
        () -> {
          for (@Unroll(1) int stage = 0; stage < Math.min(stages, steps); stage++) {
            startBulkCopies(stage, stage);
          }
        });
    clearUncopiedRows(0, Math.min(stages, steps));
    int stage = 0;
    for (@Unroll(1) int step = 0; step < steps; step++) {
      block.await(stage);
      block.hasChangedTile = false;
      hasMultiplied = false;
      body.run(step, placeOf(stage));
      if (block.hasChangedTile) {
        syncThreads();
        clearUncopiedRows(stage, stage + 1);
      }
      if (!hasMultiplied) {
        release();
      }
      finished = step < steps - stages ? stage : NONE;
      nextStep = step + stages;
      if (stages < MIN_STAGES_TO_DELAY) {
        release();
      }
      stage = after(stage);
    }
  }

  /** The rows below a matrix are the same in each step, so their zeros are written beforehand. */
  private void clearUncopiedRows(int from, int to) {
    // The first warp takes no part, since it is busy starting the copies.
    if (hasUncopiedRows && threadIdx.x() >= Warp.SIZE) {
      for (@Unroll(1) int stage = from; stage < to; stage++) {
        int place = placeOf(stage);
        sources.forEach((sequence, offset) -> sequence.clearUncopiedRows(place + offset));
      }
      TileMemory.fenceCopies();
    }
    syncThreads();
  }

  private void releaseInFirstProduct() {
    if (!hasMultiplied) {
      hasMultiplied = true;
      release();
    }
  }

  private void release() {
    int stage = finished;
    if (stage == NONE) {
      return;
    }
    finished = NONE;
    Warp.sync();
    block.inOneLane(
        () -> {
          if (TileMemory.arrivesLast(
              block.shared, block.counter(stage), block.threads / Warp.SIZE)) {
            // The body may have read the stage with ordinary loads.
            TensorCopy.fence();
            startBulkCopies(nextStep, stage);
          }
        });
  }

  private void startBulkCopies(int step, int stage) {
    TileMemory.expect(block.shared, block.barrier(stage), copiedBytes);
    sources.forEach(
        (sequence, offset) -> sequence.startBulkCopies(step, placeOf(stage) + offset, stage));
  }

  /**
   * Each pass fills the stage that the last one used. The passes before step 0 only fill, so that
   * the code for the copies is there once.
   */
  private void runPortably(Body body) {
    int filling = 0;
    for (@Unroll(1) int step = 1 - stages; step < steps; step++) {
      for (@Unroll int most = MAX_PORTABLE_STAGES; most >= 2; most--) {
        if (stages <= most) {
          AsyncCopy.await(most - 2);
        }
      }
      syncThreads();
      if (step <= steps - stages) {
        startCopies(step + stages - 1, filling);
      }
      AsyncCopy.commit();
      if (stages == 1) {
        AsyncCopy.await(0);
        syncThreads();
      }
      filling = after(filling);
      if (step >= 0) {
        body.run(step, placeOf(filling));
      }
    }
  }

  private void startCopies(int step, int stage) {
    sources.forEach((sequence, offset) -> sequence.startCopies(step, placeOf(stage) + offset));
  }

  private int placeOf(int stage) {
    return start + stage * stageBytes;
  }

  private int after(int stage) {
    return stage + 1 == stages ? 0 : stage + 1;
  }
}
