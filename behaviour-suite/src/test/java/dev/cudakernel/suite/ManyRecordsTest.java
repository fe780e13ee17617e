package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Large arrays of records take a quicker way than small ones, and must behave just as those do. */
class ManyRecordsTest extends OnDevice {
  private static final int COUNT = 30_000;

  enum Kind {
    LIGHT,
    HEAVY {}
  }

  record Empty() {}

  record Inner(boolean flag, double wide, char letter) {}

  record Mixed(byte tiny, Inner inner, short small, Kind kind, Empty none, long big, float real) {}

  record Digit(int value) {
    Digit {
      if (value < 0) {
        throw new IllegalArgumentException("negative");
      }
      value %= 10;
    }
  }

  @CudaKernel
  static void everyThird(@Index int i, Inner[] out) {
    if (i % 3 == 0) {
      out[i] = new Inner(true, i, 'x');
    }
  }

  private static Mixed[] mixed() {
    return IntStream.range(0, COUNT)
        .mapToObj(
            i ->
                new Mixed(
                    (byte) i,
                    new Inner(i % 3 == 0, -i / 7.0, (char) -i),
                    (short) -i,
                    Kind.values()[i % 2],
                    new Empty(),
                    (long) i << 33,
                    i % 5 == 0 ? Float.NaN : i))
        .toArray(Mixed[]::new);
  }

  @Test
  void theyComeBackEqualAndTheirPaddingIsZero() {
    Mixed[] records = mixed();
    DeviceSlice<Mixed[]> slice = own(device.allocate(Mixed[].class, COUNT));
    slice.reinterpret(byte[].class).fill(-1);
    slice.copyFrom(records);
    DeviceSlice<Mixed[]> one = own(device.allocate(Mixed[].class, 1));
    one.fill(records[COUNT - 1]);

    assertThat(Arrays.mismatch(slice.toArray(), records)).isEqualTo(-1);
    assertThat(slice.slice(COUNT - 1, COUNT).reinterpret(byte[].class).toArray())
        .isEqualTo(one.reinterpret(byte[].class).toArray());
  }

  @Test
  void aNullIsNamed() {
    Mixed[] records = mixed();
    records[20_001] = new Mixed((byte) 0, null, (short) 0, Kind.LIGHT, new Empty(), 0, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.copyOf(records))
        .withMessageContainingAll("Element 20001", "'inner'");
    records[20_000] = null;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.copyOf(records))
        .withMessageContainingAll("Element 20000", "is null");
  }

  @Test
  void aValueThatTheConstructorRefusesOrChangesIsNamed() {
    DeviceSlice<int[]> values = own(device.allocate(int[].class, COUNT));
    values.slice(25_000, 25_001).fill(-1);
    assertThatIllegalStateException()
        .isThrownBy(values.reinterpret(Digit[].class)::toArray)
        .withMessageContainingAll("Element 25000", "negative");
    values.slice(25_000, 25_001).fill(12);
    assertThatIllegalStateException()
        .isThrownBy(values.reinterpret(Digit[].class)::toArray)
        .withMessageContaining("turns value = 12 into 2");
  }

  @Test
  void nullsThatAKernelLeavesAloneStayNull() {
    Inner[] out = new Inner[COUNT];
    ManyRecordsTestLauncher.everyThird(Range.of(COUNT), out);

    Inner[] expected = new Inner[COUNT];
    IntStream.range(0, COUNT).forEach(i -> everyThird(i, expected));
    assertThat(Arrays.mismatch(out, expected)).isEqualTo(-1);
  }
}
