package dev.cudakernel.runtime.internal.cuda.memory;

import dev.cudakernel.runtime.LaunchAttribute.SynchronizationPolicy;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.backend.Signal;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.Events;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Moves heap arrays through pinned buffers, because the collector may move an array while the
 * driver reads it. One core fills them far slower than the bus empties them, so a large copy takes
 * several threads. Each has two buffers, so that it works on one while the GPU has the other.
 */
public final class Staging {
  private static final int BUFFER_BYTES = 4 << 20;

  /** For all copies together. */
  private static final int MAX_PAIRS = 16;

  private static final int MAX_THREADS = Math.min(12, Runtime.getRuntime().availableProcessors());

  /** With less, a thread would not earn its start. */
  private static final int MIN_CHUNKS_PER_THREAD = 2;

  /**
   * Pinning takes about a millisecond for each few megabytes, which a small first copy should not
   * pay.
   */
  private static final int SMALL_BUFFER_BYTES = 64 << 10;

  private final Context context;
  private final Allocator allocator;
  private final Events events;
  private final Semaphore permits = new Semaphore(MAX_PAIRS);
  private final Queue<PinnedBlock> spareSmall = new ConcurrentLinkedQueue<>();
  private final Queue<PinnedBlock> spareLarge = new ConcurrentLinkedQueue<>();

  public Staging(Context context, Allocator allocator, Events events) {
    this.context = context;
    this.allocator = allocator;
    this.events = events;
  }

  /** Copies between the heap and the device, in either direction, and waits for that. */
  public void copy(Region from, Region to, long stream) {
    Transfer transfer = new Transfer(from, to, stream);
    List<CompletableFuture<?>> helpers = new ArrayList<>();
    permits.acquireUninterruptibly();
    try {
      while (helpers.size() + 1 < Math.min(MAX_THREADS, transfer.chunks / MIN_CHUNKS_PER_THREAD)
          && permits.tryAcquire()) {
        helpers.add(CompletableFuture.runAsync(transfer, Background.THREADS));
      }
      transfer.run();
    } finally {
      helpers.forEach(CompletableFuture::join);
      permits.release(helpers.size() + 1);
    }
    transfer.throwFailure();
  }

  private final class Transfer implements Runnable {
    private final Region from;
    private final Region to;
    private final long stream;
    private final int bufferBytes;

    /** Whole elements, so that none is split between two chunks. */
    private final int chunkBytes;

    private final long chunks;
    private final AtomicLong next = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Transfer(Region from, Region to, long stream) {
      this.from = from.memory() instanceof HostMemory ? from.packed() : from;
      this.to = to.memory() instanceof HostMemory ? to.packed() : to;
      this.stream = stream;
      this.bufferBytes = from.bytes() <= SMALL_BUFFER_BYTES ? SMALL_BUFFER_BYTES : BUFFER_BYTES;
      this.chunkBytes = bufferBytes - bufferBytes % from.type().size();
      this.chunks = (from.bytes() + chunkBytes - 1) / chunkBytes;
    }

    /** Takes chunks until none is left. It throws nothing. */
    @Override
    public void run() {
      Queue<PinnedBlock> spare = bufferBytes == BUFFER_BYTES ? spareLarge : spareSmall;
      PinnedBlock pair = spare.poll();
      try {
        pair = pair != null ? pair : allocator.allocatePinned(2L * bufferBytes);
        Buffer first = new Buffer(pair, 0);
        Buffer second = new Buffer(pair, bufferBytes);
        try {
          for (Buffer buffer = first; buffer.start(); ) {
            buffer = buffer == first ? second : first;
            buffer.finish();
          }
          first.finish();
          second.finish();
        } finally {
          first.await();
          second.await();
        }
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, e);
      } finally {
        if (pair != null) {
          spare.add(pair);
        }
      }
    }

    void throwFailure() {
      if (failure.get() instanceof RuntimeException e) {
        throw e;
      }
      if (failure.get() instanceof Error e) {
        throw e;
      }
    }

    private final class Buffer {
      private final PinnedBlock block;
      private final int offset;
      private long done;
      private int bytes;
      private @Nullable Signal inFlight;

      Buffer(PinnedBlock block, int offset) {
        this.block = block;
        this.offset = offset;
      }

      /** Hands the next chunk to the GPU. False if there is none. */
      boolean start() {
        long chunk = next.getAndIncrement();
        if (chunk >= chunks || failure.get() != null) {
          return false;
        }
        done = chunk * chunkBytes;
        bytes = (int) Math.min(chunkBytes, from.bytes() - done);
        // Taken first, so that a full heap cannot leave a copy in flight that nothing waits for. A
        // chunk takes so little time that a sleep would leave the bus idle.
        Events.Taken copied = events.take(false, false).waitAs(SynchronizationPolicy.SPIN);
        Region pinned = new Region(block, from.type(), offset, bytes / from.type().size());
        if (from.memory() instanceof HostMemory heap) {
          heap.read(from.offset() + done, block.borrow(offset, bytes));
          PitchedCopy.enqueue(context, pinned, 0, to, done, bytes, stream);
        } else {
          PitchedCopy.enqueue(context, from, done, pinned, 0, bytes, stream);
        }
        inFlight = copied.recordOn(stream);
        return true;
      }

      /** Completes its chunk, if it has one. */
      void finish() {
        if (await() && to.memory() instanceof HostMemory heap) {
          heap.write(to.offset() + done, block.borrow(offset, bytes));
        }
      }

      boolean await() {
        Signal signal = inFlight;
        inFlight = null;
        if (signal != null) {
          signal.await();
          signal.release();
        }
        return signal != null;
      }
    }
  }
}
