package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Slice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ChannelTest extends OnDevice {
  record Sample(byte tag, double value, float weight) {}

  private static byte[] bytesOf(Slice<?> slice) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    slice.writeTo(Channels.newChannel(out));
    return out.toByteArray();
  }

  private static ReadableByteChannel channelOf(byte[] bytes) {
    return Channels.newChannel(new ByteArrayInputStream(bytes));
  }

  @Test
  void everyKindOfSliceHasTheSameBytes() throws IOException {
    Sample[] samples =
        IntStream.range(0, 200_000)
            .mapToObj(i -> new Sample((byte) i, i * 0.5, -i))
            .toArray(Sample[]::new);
    byte[] bytes = bytesOf(Slice.onHost(samples));
    assertThat(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getDouble(3 * 24 + 8))
        .isEqualTo(1.5);

    for (Slice<Sample[]> slice :
        List.of(
            own(device.allocate(Sample[].class, samples.length)),
            own(device.allocatePinned(Sample[].class, samples.length)),
            Slice.onHost(new Sample[samples.length]))) {
      slice.readFrom(channelOf(bytes));
      assertThat(slice.toArray()).isEqualTo(samples);
      assertThat(bytesOf(slice)).isEqualTo(bytes);
      assertThat(bytesOf(slice.slice(2, 2))).isEmpty();
    }
  }

  @Test
  void aReadTakesNoMoreThanItNeeds() throws IOException {
    ReadableByteChannel channel = channelOf(new byte[] {1, 0, 0, 0, 2, 0, 0, 0, 3});
    DeviceSlice<int[]> data = ints(9, 9, 9);
    data.slice(2, 3).readFrom(channel);
    data.slice(0, 1).readFrom(channel);

    assertThatThrownBy(() -> data.readFrom(channel))
        .isInstanceOf(EOFException.class)
        .hasMessageContainingAll("after 1 bytes", "takes 12", "first 0 elements");
    assertThat(data.toArray()).containsExactly(2, 9, 1);
  }

  @Test
  void whatCannotMoveIsRefused() throws IOException {
    DeviceSlice<int[]> data = ints(0);
    Pipe pipe = Pipe.open();
    try (Pipe.SourceChannel source = pipe.source();
        Pipe.SinkChannel sink = pipe.sink()) {
      source.configureBlocking(false);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> data.readFrom(source))
          .withMessageContaining("configureBlocking");
      poke(first, 9, data);
      assertThatThrownBy(() -> data.writeTo(sink)).isInstanceOf(KernelFaultException.class);
    }
    DeviceSlice<boolean[]> flags = own(device.copyOf(new boolean[] {true, false}));
    assertThat(bytesOf(flags)).containsExactly(1, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> flags.readFrom(channelOf(new byte[2])))
        .withMessageContaining("boolean");
  }

  @Test
  @Tag("large")
  void aSliceOfOverFourGibibytesMakesARoundTrip() {
    // On the CPU device all of it lies in this machine's memory, one slice after the other.
    assumeTrue(
        ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getTotalMemorySize()
            > 14L << 30,
        "needs 14 GiB");
    new ChildJvm("-Xmx5g", "-XX:MaxDirectMemorySize=5g")
        .run(LargeRoundTrip.class)
        .successfulOutput();
  }

  /** From a channel to the device, to pinned memory, back to the device, and to a channel. */
  static final class LargeRoundTrip {
    private static final long BYTES = (4L << 30) + (1 << 20) + 8;

    public static void main(String[] arguments) throws IOException {
      Device device = Device.getDefault();
      try (CudaStream stream = device.createStream();
          DeviceSlice<byte[]> data = device.allocateUninitialized(byte[].class, BYTES);
          HostSlice<byte[]> pinned = device.allocatePinned(byte[].class, BYTES)) {
        data.readFrom(new Counter());
        data.copyToAsync(pinned, stream);
        data.fillAsync(-1, stream);
        assertThat(data.slice(BYTES - 2, BYTES).toArray()).containsExactly(-1, -1);
        data.copyFromAsync(pinned, stream);
        Counter expected = new Counter();
        data.writeTo(expected);

        assertThat(expected.next).isEqualTo(BYTES / Long.BYTES);
        assertThat(pinned.slice(BYTES - 8, BYTES).buffer().getLong()).isEqualTo(expected.next - 1);
        DeviceSlice<int[]> tail = data.slice(BYTES - 8, BYTES).reinterpret(int[].class);
        add(stream, tail, tail);
        assertThat(tail.toArray()).containsExactly((int) (2 * (expected.next - 1)), 0);
      }
    }
  }

  /** Gives, or expects, the longs from 0 up. */
  private static final class Counter implements ByteChannel {
    long next;

    @Override
    public int read(ByteBuffer target) {
      int bytes = target.remaining();
      for (target.order(ByteOrder.LITTLE_ENDIAN); target.hasRemaining(); ) {
        target.putLong(next++);
      }
      return bytes;
    }

    @Override
    public int write(ByteBuffer source) {
      int bytes = source.remaining();
      for (source.order(ByteOrder.LITTLE_ENDIAN); source.hasRemaining(); next++) {
        if (source.getLong() != next) {
          throw new AssertionError("Word " + next + " has changed.");
        }
      }
      return bytes;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
