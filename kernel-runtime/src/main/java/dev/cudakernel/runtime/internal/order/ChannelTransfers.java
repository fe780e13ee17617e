package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.memory.HostMemory;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.WritableByteChannel;

/** Moves the bytes of slices of any size to and from NIO channels, a part at a time. */
public final class ChannelTransfers {
  private static final int PART_BYTES = 4 << 20;

  private ChannelTransfers() {}

  public static void write(View<?> elements, WritableByteChannel channel) throws IOException {
    View<?> view = elements.flat();
    requireBlocking(view, channel);
    view.awaitReadable();
    ByteBuffer buffer = buffer(view);
    for (long done = 0; done < view.length(); ) {
      View<?> part = part(view, done, buffer);
      if (part.isOnHeap()) {
        ((HostMemory) part.region().memory())
            .read(part.region().offset(), buffer.duplicate().order(buffer.order()));
      } else {
        Transfers.copy(part.asBytes(), bytesOf(buffer));
      }
      while (buffer.hasRemaining()) {
        channel.write(buffer);
      }
      done += part.length();
    }
  }

  public static void read(ReadableByteChannel channel, View<?> elements) throws IOException {
    elements.requireWritable();
    View<?> view = elements.flat();
    requireBlocking(view, channel);
    if (!view.type().isPlainData()) {
      throw new IllegalArgumentException(
          view
              + " cannot be read from a channel: not every pattern of bits is a boolean or an enum"
              + " constant. Use an integer type instead.");
    }
    ByteBuffer buffer = buffer(view);
    for (long done = 0; done < view.length(); ) {
      View<?> part = part(view, done, buffer);
      while (buffer.hasRemaining()) {
        if (channel.read(buffer) < 0) {
          long count = done * view.type().size() + buffer.position();
          throw new EOFException(
              "The channel ended after "
                  + count
                  + " bytes, but "
                  + view
                  + " takes "
                  + view.region().bytes()
                  + ". Its first "
                  + done
                  + " elements were overwritten. Read into a shorter view.");
        }
      }
      if (part.isOnHeap()) {
        ((HostMemory) part.region().memory()).write(part.region().offset(), buffer.flip());
        part.spoil(null);
      } else {
        Transfers.copy(bytesOf(buffer), part.asBytes());
      }
      done += part.length();
    }
  }

  private static void requireBlocking(View<?> view, Channel channel) {
    view.requireOpen();
    if (requireNonNull(channel, "channel") instanceof SelectableChannel selectable
        && !selectable.isBlocking()) {
      throw new IllegalArgumentException(
          "A slice moves through a channel in one call, but this channel does not block. Call"
              + " configureBlocking(true).");
    }
  }

  /** Whole elements, so that none is split between two parts. */
  private static ByteBuffer buffer(View<?> view) {
    int size = view.type().size();
    return HostMemory.wrap(
        new byte[size * (int) Math.min(view.length(), Math.max(1, PART_BYTES / size))]);
  }

  /** The next elements that fit the buffer, which is then cleared and limited to them. */
  private static View<?> part(View<?> view, long from, ByteBuffer buffer) {
    View<?> part =
        view.slice(from, Math.min(view.length(), from + buffer.capacity() / view.type().size()));
    buffer.clear().limit((int) part.region().bytes());
    return part;
  }

  private static View<byte[]> bytesOf(ByteBuffer buffer) {
    return View.ofArray(buffer.array())
        .slice(buffer.arrayOffset(), (long) buffer.arrayOffset() + buffer.limit());
  }
}
