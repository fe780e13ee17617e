package dev.cudakernel.algorithms.tiles;

import static dev.cudakernel.Gpu.syncThreads;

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

  private final Block block;
  private final int steps;
  private final Sources sources;
  private final int stageBytes;
  private final int start;
  private final int stages;

  /** Names each sequence to a copy. */
  interface Sources {
    void forEach(Copy copy);
  }

  /** Starts to copy a tile of a sequence, to so many bytes into a stage. */
  interface Copy {
    void of(TileSequence<?> sequence, int offset);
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

  void run(Body body) {
    block.free += block.room();
    if (block.isHopper) {
      runOnHopper(body);
    } else {
      runPortably(body);
    }
    // The slowest warp must be done with the stages before their memory gets another use.
    syncThreads();
    block.free = start;
  }

  /**
   * The last warp to finish with a stage fills it again. So no thread waits for a stage to be free,
   * none is set aside for the copies, and one warp group may run ahead of another.
   */
  private void runOnHopper(Body body) {
    block.startCopies(
        () -> {
          for (@Unroll(1) int stage = 0; stage < Math.min(stages, steps); stage++) {
            startBulkCopies(stage, stage);
          }
        });
    int stage = 0;
    for (@Unroll(1) int step = 0; step < steps; step++) {
      block.await(stage);
      body.run(step, placeOf(stage));
      if (step < steps - stages) {
        release(stage, step + stages);
      }
      stage = after(stage);
    }
  }

  private void release(int stage, int nextStep) {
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
    TileMemory.expect(block.shared, block.barrier(stage), stageBytes);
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
      AsyncCopy.await(Math.min(stages, MAX_PORTABLE_STAGES) - 2);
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
