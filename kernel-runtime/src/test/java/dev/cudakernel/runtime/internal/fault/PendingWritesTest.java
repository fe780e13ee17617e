package dev.cudakernel.runtime.internal.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PendingWritesTest {
  private static final int SIDE = 3;
  private static final int BYTES = SIDE * SIDE * SIDE;
  private static final ElementType<byte[]> TYPE = ElementType.of(byte[].class);
  private static final Memory MEMORY = new Memory() {};

  private static final FaultLog EMPTY_LOG =
      new FaultLog() {
        @Override
        public long size() {
          return 0;
        }

        @Override
        public long operationAt(long position) {
          throw new AssertionError("The log is empty.");
        }
      };

  private static Region anyRegion(Random random) {
    if (random.nextInt(3) == 0) {
      int from = random.nextInt(BYTES);
      return new Region(MEMORY, TYPE, from, random.nextInt(BYTES - from + 1));
    }
    Axes axes =
        random.nextBoolean()
            ? Axes.ofMatrix(1, SIDE, SIDE * SIDE)
            : Axes.packed(ElementType.of(byte[][][].class), SIDE, SIDE, SIDE);
    Region block = new Region(MEMORY, TYPE, 0, BYTES, axes);
    for (int axis = 0; axis < axes.rank(); axis++) {
      long from = random.nextLong(axes.length(axis));
      block = block.slice(axis, from, 1 + random.nextLong(from, axes.length(axis)));
    }
    return block;
  }

  private static IntStream bytesOf(Region region) {
    return region.runs().flatMapToInt(run -> IntStream.range((int) run.offset(), (int) run.end()));
  }

  private static long union(long[] sets, Region region) {
    return bytesOf(region).mapToLong(i -> sets[i]).reduce(0, (a, b) -> a | b);
  }

  /** Operation n is bit n of group 0, so a long holds a set of them. */
  @Test
  void aReadDependsOnTheWritesToEachByteSinceItWasLastOverwritten() {
    Random random = new Random(1);
    Timeline nothingRetired = sequence -> false;
    for (int round = 0; round < 1000; round++) {
      PendingWrites writes = new PendingWrites();
      long[] writers = new long[BYTES];
      boolean[] spoiledBytes = new boolean[BYTES];
      SpoiledRanges spoiled = new SpoiledRanges();
      Region faulted = anyRegion(random);
      spoiled.set(faulted, Failure.ofHostCode("A task", new Error()));
      bytesOf(faulted).forEach(i -> spoiledBytes[i] = true);
      for (int operation = 1; operation < 40; operation++) {
        Region written = anyRegion(random);
        boolean overwrites = random.nextInt(3) == 0;
        Ancestry input = new Ancestry(EMPTY_LOG);
        input.reset(EMPTY_LOG, operation);
        boolean reads = !overwrites && random.nextBoolean();
        if (reads) {
          writes.addAncestors(written, new SpoiledRanges(), input);
        }
        writes.add(written, overwrites, reads, input, true, nothingRetired, operation);
        long inherited = reads ? union(writers, written) : 0;
        for (int i : bytesOf(written).toArray()) {
          writers[i] = (overwrites ? 0 : writers[i]) | inherited | 1L << operation;
          spoiledBytes[i] &= !overwrites;
        }

        Region read = anyRegion(random);
        Ancestry reader = new Ancestry(EMPTY_LOG);
        writes.addAncestors(read, spoiled, reader);
        assertThat(reader.groups() == 0 ? 0 : reader.members(0)).isEqualTo(union(writers, read));
        assertThat(reader.isSpoiled()).isEqualTo(bytesOf(read).anyMatch(i -> spoiledBytes[i]));
      }
    }
  }

  /** Work for each of these rows would not end. */
  @Test
  void aColumnOfAnyHeightIsOverwrittenAndReadAtOnce() {
    long rows = 1L << 50;
    Region whole = new Region(MEMORY, TYPE, 0, 2 * rows, Axes.ofMatrix(1, rows, 2));
    PendingWrites writes = new PendingWrites();
    Ancestry input = new Ancestry(EMPTY_LOG);
    for (int operation = 1; operation <= 3; operation++) {
      input.reset(EMPTY_LOG, operation);
      Region written = operation == 1 ? whole : whole.slice(1, 0, 1);
      writes.add(written, true, false, input, true, sequence -> false, operation);
    }

    for (int column = 0; column < 2; column++) {
      Ancestry reader = new Ancestry(EMPTY_LOG);
      writes.addAncestors(whole.slice(1, column, column + 1), new SpoiledRanges(), reader);
      assertThat(reader.members(0)).isEqualTo(1L << (column == 0 ? 3 : 1));
    }
  }
}
