package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordArgumentTest extends OnDevice {
  enum Kind {
    DUST,
    STAR
  }

  record Position(float x, float y) {}

  record Particle(byte tag, double mass, Position at, boolean alive, Kind kind, char sign) {}

  record Positive(long value) {
    Positive {
      if (value <= 0) {
        throw new IllegalArgumentException("not positive: " + value);
      }
    }
  }

  record Doubled(int value) {
    Doubled {
      value *= 2;
    }
  }

  @CudaKernel
  static void move(@Index int i, byte before, Particle by, Kind kind, Particle[] particles) {
    Particle p = particles[i];
    Position at = new Position(p.at().x() + by.at().x(), p.at().y() + by.at().y());
    particles[i] =
        new Particle(
            (byte) (p.tag() + before), p.mass() * by.mass(), at, !p.alive(), kind, by.sign());
  }

  @CudaKernel
  static void writeOdd(@Index int i, long value, Positive[] out, Kind[] kinds) {
    if (i % 2 == 1) {
      out[i] = new Positive(value);
      kinds[i] = Kind.DUST;
    }
  }

  @CudaKernel
  static void swap(@Index int i, Position[] positions) {
    positions[i] = new Position(positions[i].y(), positions[i].x());
  }

  private static Particle particle(int n) {
    return new Particle((byte) n, n, new Position(n, -n), n % 2 == 0, Kind.DUST, 'a');
  }

  @Test
  void recordsPassAsArgumentsAndAsElements() {
    Particle[] expected =
        IntStream.range(0, 300).mapToObj(RecordArgumentTest::particle).toArray(Particle[]::new);
    Particle[] plain = expected.clone();
    DeviceSlice<Particle[]> slice = own(device.copyOf(expected));
    Particle by = new Particle((byte) 0, 0.5, new Position(1, 2), false, Kind.DUST, 'π');
    IntStream.range(0, 300).forEach(i -> move(i, (byte) 3, by, Kind.STAR, expected));

    RecordArgumentTestLauncher.move(Range.of(300), (byte) 3, by, Kind.STAR, plain);
    RecordArgumentTestLauncher.move(Range.of(100), (byte) 3, by, Kind.STAR, slice.slice(0, 100));
    RecordArgumentTestLauncher.move(Range.of(200), (byte) 3, by, Kind.STAR, slice.slice(100, 300));
    assertThat(plain).isEqualTo(expected);
    assertThat(slice.toArray()).isEqualTo(expected);
  }

  @Test
  void theLayoutIsThatOfTheSameStructInC() {
    DeviceSlice<Particle[]> slice = own(device.allocate(Particle[].class, 2));
    slice.fill(new Particle((byte) 7, 2, new Position(3, 4), true, Kind.STAR, 'c'));
    ByteBuffer bytes =
        ByteBuffer.wrap(slice.reinterpret(byte[].class).slice(40, 80).toArray())
            .order(ByteOrder.nativeOrder());
    assertThat(
            List.of(
                bytes.get(0),
                bytes.getDouble(8),
                bytes.getFloat(20),
                bytes.get(24),
                bytes.getInt(28),
                bytes.getChar(32)))
        .isEqualTo(List.of((byte) 7, 2.0, 4f, (byte) 1, 1, 'c'));
  }

  @Test
  void reinterpretMovesRecordsAsPrimitives() {
    float[] heap = {1, 2, 3, 4};
    DeviceSlice<float[]> floats = own(device.copyOf(heap));
    RecordArgumentTestLauncher.swap(Range.of(2), floats.reinterpret(Position[].class));
    RecordArgumentTestLauncher.swap(Range.of(1), Slice.onHost(heap).reinterpret(Position[].class));
    assertThat(floats.toArray()).containsExactly(2, 1, 4, 3);
    assertThat(heap).containsExactly(2, 1, 3, 4);
  }

  @Test
  void primitivesOnTheHeapCanBeOnlyWrittenAsRecords() {
    long[] heap = {1, 2};
    RecordArgumentTestLauncher.writeOdd(
        Range.of(2),
        9,
        Slice.onHost(heap).reinterpret(Positive[].class),
        Slice.onHost(new Kind[2]));
    assertThat(heap).containsExactly(1, 9);
  }

  @Test
  void aNullThatWouldBeReadIsNamed() {
    Particle[] holed = {particle(0), particle(1), null};
    Particle[] hollow = {particle(0), new Particle((byte) 0, 0, null, true, Kind.DUST, 'a')};
    assertThatThrownBy(
            () ->
                RecordArgumentTestLauncher.move(
                    Range.of(1), (byte) 0, particle(0), Kind.DUST, holed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Element 2 of the Particle[] is null");
    assertThatThrownBy(() -> device.copyOf(hollow))
        .hasMessageContainingAll("Element 1", "'at' is null");
    assertThatThrownBy(
            () -> RecordArgumentTestLauncher.move(Range.of(1), (byte) 0, null, Kind.DUST, holed))
        .hasMessageContainingAll("'by'", "is null");
  }

  @Test
  void aNullInAnArrayThatIsOnlyWrittenStaysNull() {
    Positive[] out = {null, null, new Positive(1), null};
    Kind[] kinds = new Kind[4];
    RecordArgumentTestLauncher.writeOdd(Range.of(4), 9, out, kinds);
    assertThat(out).containsExactly(null, new Positive(9), new Positive(1), new Positive(9));
    assertThat(kinds).containsExactly(null, Kind.DUST, null, Kind.DUST);
  }

  @Test
  void aConstructorsCheckIsAFault() {
    Faults.assertSameAsJava(
        () -> writeOdd(1, -4, new Positive[2], new Kind[2]),
        () -> RecordArgumentTestLauncher.writeOdd(Range.of(2), -4, new Positive[2], new Kind[2]));
  }

  @Test
  void bytesThatNoConstructorRebuildsAreRefusedWhenTheyAreRead() {
    DeviceSlice<Positive[]> zeros = own(device.allocate(Positive[].class, 2));
    RecordArgumentTestLauncher.writeOdd(
        Range.of(2), 5, zeros, own(device.allocate(Kind[].class, 2)));
    assertThat(zeros.slice(1, 2).toArray()).containsExactly(new Positive(5));
    assertThatThrownBy(zeros::toArray).hasMessageContainingAll("Element 0", "not positive: 0");
    assertThatThrownBy(own(device.copyOf(new Doubled[] {new Doubled(1)}))::toArray)
        .hasMessageContaining("turns value = 2 into 4");
  }
}
