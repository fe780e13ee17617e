package dev.cudakernel.suite;

import static java.nio.ByteOrder.nativeOrder;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.cudakernel.Half;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Slices of the user's buffers, files and native memory. */
class LentMemoryTest extends OnDevice {
  @TempDir Path folder;

  /** The ints 1, 2 and 3, at an odd position, between other bytes. */
  private static ByteBuffer buffer(boolean direct) {
    ByteBuffer buffer =
        (direct ? ByteBuffer.allocateDirect(20) : ByteBuffer.allocate(20)).order(nativeOrder());
    return buffer.putInt(1, 1).putInt(5, 2).putInt(9, 3).putInt(13, 4).limit(13).position(1);
  }

  private static void assertRefused(ThrowingCallable call, String... parts) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(parts);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKernelWritesWhatRemainsOfABuffer(boolean direct) {
    ByteBuffer buffer = buffer(direct);
    add(first, ints(10, 20, 30), Slice.onHost(buffer, int[].class));

    assertThat(buffer.position()).isEqualTo(1);
    buffer.clear();
    assertThat(List.of(buffer.getInt(1), buffer.getInt(9), buffer.getInt(13)))
        .containsExactly(11, 33, 4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoSlicesOfOneBufferAreSeenToOverlap(boolean direct) {
    ByteBuffer buffer = buffer(direct);
    Slice<int[]> whole = Slice.onHost(buffer, int[].class);
    Slice<int[]> tail =
        Slice.onHost(buffer.duplicate().position(5).order(nativeOrder()), int[].class);

    assertRefused(() -> add(first, whole, tail), "partly overlaps");
    add(first, whole.slice(1, 3), tail);
    assertThat(whole.toArray()).containsExactly(1, 4, 6);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReadOnlyBufferIsRefusedWhereItWouldBeWritten(boolean direct) {
    Slice<int[]> fixed =
        Slice.onHost(buffer(direct).asReadOnlyBuffer().order(nativeOrder()), int[].class);
    Slice<int[]> sums = ints(1, 1, 1);
    add(first, fixed, sums);

    assertThat(sums.toArray()).containsExactly(2, 3, 4);
    assertRefused(
        () -> BasicsLauncher.add(Range.of(3), sums, fixed), "'out'", "is written", "read-only");
    assertRefused(() -> fixed.fill(0), "read-only");
    assertRefused(() -> fixed.slice(1, 2).fillAsync(0, first), "read-only");
    assertRefused(() -> sums.copyTo(fixed), "read-only");
    assertRefused(
        () -> fixed.readFrom(Channels.newChannel(new ByteArrayInputStream(new byte[12]))),
        "read-only");
    assertThat(fixed.toArray()).containsExactly(1, 2, 3);
  }

  @Test
  void aBufferThatHoldsNoSuchElementsIsRefused() {
    assertRefused(
        () -> Slice.onHost(ByteBuffer.allocate(8), int[].class), "BIG_ENDIAN", "nativeOrder");
    assertRefused(() -> Slice.onHost(buffer(true), long[].class), "12 bytes", "takes 8");
    assertRefused(() -> Slice.onHost(buffer(true), boolean[].class), "integer type");
    assertRefused(() -> Slice.onHost(buffer(true), int[][].class), "Reshape");
    assertThat(Slice.onHost(ByteBuffer.allocate(3), byte[].class).length()).isEqualTo(3);
  }

  @Test
  void aMappedFileHoldsWhatASliceWrote() throws IOException {
    Path file = folder.resolve("weights");
    Half[] halves = {Half.of(1), Half.of(2), Half.of(3), Half.of(4), Half.of(5)};
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
      Slice.onHost(halves).writeTo(channel);
    }
    Slice<Half[][]> mapped = own(Slice.map(file, 2, Half[].class, 4)).reshape(Half[][].class, 2, 2);
    Slice<Half[][]> copy = own(device.allocate(Half[][].class, 2, 2));
    copy.copyFrom(mapped);

    assertThat(copy.toArray()[1]).containsExactly(Half.of(4), Half.of(5));
    assertRefused(() -> mapped.fill(Half.of(0)), "read-only");
    assertRefused(() -> Slice.map(file, 4, Half[].class, 4), "has 10 bytes", "needs 12");
    assertRefused(() -> Slice.map(file, -1, Half[].class, 1), "byte -1");
    assertThat(Slice.map(file, 10, int[].class, 0).toArray()).isEmpty();
  }

  @Test
  void aFileMayBeLargerThanAnyBuffer() throws IOException {
    Path file = folder.resolve("sparse");
    long length = 5L << 27;
    // The last element before 2 GiB, where one of the mapped parts ends.
    long straddling = (1L << 28) - 1;
    try (FileChannel channel = FileChannel.open(Files.createFile(file), WRITE, SPARSE)) {
      channel.write(
          ByteBuffer.allocate(16).order(nativeOrder()).putLong(-2).putLong(-3).flip(),
          3 + 8 * straddling);
      channel.write(
          ByteBuffer.allocate(8).order(nativeOrder()).putLong(-4).flip(), 3 + 8 * (length - 1));
    }
    Slice<long[]> mapped = own(Slice.map(file, 3, long[].class, length));

    assertThat(mapped.slice(straddling, straddling + 3).toArray()).containsExactly(-2, -3, 0);
    assertThat(mapped.slice(length - 2, length).toArray()).containsExactly(0, -4);
  }

  @Test
  void nativeMemoryIsReadAndWrittenInPlace() {
    try (Memory memory = new Memory(12)) {
      memory.write(0, new int[] {1, 2, 3}, 0, 3);
      long address = Pointer.nativeValue(memory);
      Slice<int[]> wrapped = own(Slice.wrapHost(int[].class, address, 3, memory));
      add(first, ints(10, 20, 30), wrapped);

      assertThat(memory.getIntArray(0, 3)).containsExactly(11, 22, 33);
      assertThat(wrapped.overlaps(Slice.wrapHost(byte[].class, address + 11, 1, memory))).isTrue();
      assertRefused(() -> Slice.wrapHost(int[].class, 0, 3, null), "Address 0");
    }
  }
}
