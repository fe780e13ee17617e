package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Moves heap arrays through pinned buffers, because the collector may move an array while the
 * driver reads it. Each copy uses two, so that Java fills one while the GPU empties the other.
 */
final class Staging {
  private static final int BUFFER_BYTES = 4 << 20;
  private static final int MAX_COPIES = 16;

  private final Context context;
  private final Allocator allocator;
  private final Events events;
  private final Semaphore permits = new Semaphore(MAX_COPIES);
  private final Queue<PinnedBlock> spare = new ConcurrentLinkedQueue<>();

  Staging(Context context, Allocator allocator, Events events) {
    this.context = context;
    this.allocator = allocator;
    this.events = events;
  }

  /** Copies between the heap and the device, in either direction, and waits for that. */
  void copy(Region from, Region to, Handles.Stream stream) {
    permits.acquireUninterruptibly();
    PinnedBlock buffers = spare.poll();
    try {
      if (buffers == null) {
        buffers = allocator.allocatePinned(2L * BUFFER_BYTES);
      }
      Transfer transfer = new Transfer(from, to, buffers, stream);
      try {
        transfer.run();
      } finally {
        transfer.await(0);
        transfer.await(1);
      }
    } finally {
      if (buffers != null) {
        spare.add(buffers);
      }
      permits.release();
    }
  }

  private final class Transfer {
    private final Region from;
    private final Region to;
    private final PinnedBlock buffers;
    private final Handles.Stream stream;
    private final @Nullable Signal[] inFlight = new Signal[2];

    /** Whole elements, so that none is split between two chunks. */
    private final int chunkBytes;

    Transfer(Region from, Region to, PinnedBlock buffers, Handles.Stream stream) {
      this.from = from;
      this.to = to;
      this.buffers = buffers;
      this.stream = stream;
      this.chunkBytes = BUFFER_BYTES - BUFFER_BYTES % from.type().size();
    }

    void run() {
      long chunks = (from.bytes() + chunkBytes - 1) / chunkBytes;
      if (from.memory() instanceof HostMemory heap) {
        for (long chunk = 0; chunk < chunks; chunk++) {
          await(chunk);
          heap.read(from.offset() + chunk * chunkBytes, buffer(chunk));
          start(chunk, address(chunk), to.start() + chunk * chunkBytes);
        }
        return;
      }
      start(0, from.start(), address(0));
      for (long chunk = 0; chunk < chunks; chunk++) {
        long next = chunk + 1;
        if (next < chunks) {
          start(next, from.start() + next * chunkBytes, address(next));
        }
        await(chunk);
        ((HostMemory) to.memory()).write(to.offset() + chunk * chunkBytes, buffer(chunk));
      }
    }

    private void start(long chunk, long source, long target) {
      context.copy(source, target, bytes(chunk), stream);
      inFlight[(int) (chunk % 2)] = events.take(false, false).recordOn(stream);
    }

    /** Waits until the GPU is done with the buffer that this chunk uses. */
    void await(long chunk) {
      Signal signal = inFlight[(int) (chunk % 2)];
      inFlight[(int) (chunk % 2)] = null;
      if (signal != null) {
        signal.await();
        signal.release();
      }
    }

    private int bytes(long chunk) {
      return (int) Math.min(chunkBytes, from.bytes() - chunk * chunkBytes);
    }

    private long address(long chunk) {
      return buffers.address() + chunk % 2 * BUFFER_BYTES;
    }

    private ByteBuffer buffer(long chunk) {
      return buffers.borrow(chunk % 2 * BUFFER_BYTES, bytes(chunk));
    }
  }
}
