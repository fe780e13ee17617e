package dev.cudakernel.runtime.internal.cuda.stream;

import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the blocks of a kernel that returns a value leave their results. A stream or a graph runs
 * such launches one after another, so all of its launches share one buffer.
 */
final class Partials {
  /**
   * The most blocks of a launch, a power of two. They are several times as many as a GPU holds, so
   * that the last ones leave it idle only briefly, and few enough for one block to join quickly.
   */
  static final int MAX_BLOCKS = 8192;

  private static final ElementType<long[]> WORDS = ElementType.of(long[].class);

  private final StartedGpu gpu;

  /** The last is the largest. The others stay allocated, since launches may still use them. */
  private final List<Memory> buffers = new ArrayList<>();

  private int wordsPerBlock;

  Partials(StartedGpu gpu) {
    this.gpu = gpu;
  }

  /** The address of a buffer with room for the most blocks' values. */
  long addressFor(int valueBytes) {
    if (buffers.isEmpty() || valueBytes > wordsPerBlock * Long.BYTES) {
      int words = Math.max(1, Integer.highestOneBit(2 * valueBytes - 1) / Long.BYTES);
      buffers.add(gpu.graphPool.get().allocate(WORDS, (long) words * MAX_BLOCKS));
      wordsPerBlock = words;
    }
    return buffers.get(buffers.size() - 1).address();
  }

  /** Only once no launch uses them. */
  void free() {
    buffers.forEach(Memory::free);
    buffers.clear();
  }
}
