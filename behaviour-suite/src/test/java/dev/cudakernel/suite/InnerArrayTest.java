package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Length;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Arrays that lie within the records of an argument. */
@SuppressWarnings("ArrayRecordComponent") // The tests compare the arrays themselves.
class InnerArrayTest extends OnDevice {
  record Block(float scale, @Length(4) byte[] levels) {}

  record Point(short x, boolean on) {}

  record Group(byte tag, Block block, @Length(2) Point[] points, @Length(3) double[] sums) {}

  @CudaKernel
  static void expand(@Index int i, int width, Block[] blocks, float[] out) {
    Block block = blocks[i / width];
    out[i] = block.scale() * block.levels()[i % width];
  }

  @CudaKernel
  static void quantize(@Index int i, float[] in, Block[] out) {
    byte[] levels = new byte[4];
    for (int k = 0; k < levels.length; k++) {
      levels[k] = (byte) (in[4 * i + k] / 2);
    }
    out[i] = new Block(2, levels);
  }

  @CudaKernel
  static void bump(@Index int i, Group[] groups) {
    Group group = groups[i / 2];
    group.block().levels()[i % 2] += 100;
    group.points()[i % 2] = new Point((short) i, !group.points()[i % 2].on());
    group.sums()[i % 2] = group.tag() + group.block().levels()[3];
  }

  @CudaKernel
  static void swap(@Index int i, Block[][] rows) {
    Block first = rows[i][0];
    rows[i][0] = rows[i][1];
    rows[i][1] = new Block(first.levels()[3], first.levels());
  }

  private static Block[] blocks() {
    return new Block[] {
      new Block(2, new byte[] {1, 2, 3, 4}), new Block(2, new byte[] {-5, 6, 7, 8})
    };
  }

  private static Group[] groups() {
    return Stream.of(blocks())
        .map(
            block ->
                new Group(
                    (byte) 9,
                    block,
                    new Point[] {new Point((short) 7, true), new Point((short) 8, false)},
                    new double[3]))
        .toArray(Group[]::new);
  }

  @Test
  void theArrayLiesInPlace() {
    assertThat(own(device.copyOf(blocks())).reinterpret(int[].class).toArray())
        .containsExactly(Float.floatToIntBits(2), 0x04030201, Float.floatToIntBits(2), 0x080706fb);
  }

  @Test
  void aKernelReadsThemAndMakesNewOnes() {
    float[] values = new float[8];
    InnerArrayTestLauncher.expand(Range.of(8), 4, blocks(), values);
    assertThat(values).containsExactly(2, 4, 6, 8, -10, 12, 14, 16);

    Block[] made = new Block[2];
    InnerArrayTestLauncher.quantize(Range.of(2), values, made);
    assertThat(made).usingRecursiveComparison().isEqualTo(blocks());
  }

  @Test
  void anIndexPastTheArrayIsAFault() {
    Faults.assertSameAsJava(
        () -> expand(4, 5, blocks(), new float[5]),
        () -> InnerArrayTestLauncher.expand(Range.of(5), 5, blocks(), new float[5]));
  }

  @Test
  void aPlainCallWritesIntoTheCallersOwnArrays() {
    Group[] expected = groups();
    IntStream.range(0, 4).forEach(i -> bump(i, expected));
    Group[] groups = groups();
    Group[] same = groups.clone();
    InnerArrayTestLauncher.bump(Range.of(2), Slice.onHost(groups).slice(0, 1));
    assertThat(same[0]).isSameAs(groups[0]).usingRecursiveComparison().isEqualTo(expected[0]);

    groups = groups();
    same = groups.clone();
    InnerArrayTestLauncher.bump(Range.of(4), groups);
    assertThat(same).containsExactly(groups).usingRecursiveComparison().isEqualTo(expected);
  }

  @Test
  void aSliceHasArraysOfItsOwn() {
    Group[] expected = groups();
    IntStream.range(0, 4).forEach(i -> bump(i, expected));
    Group[] groups = groups();
    DeviceSlice<Group[]> slice = own(device.copyOf(groups));
    InnerArrayTestLauncher.bump(Range.of(4), slice);

    assertThat(slice.toArray()).usingRecursiveComparison().isEqualTo(expected);
    assertThat(groups).usingRecursiveComparison().isEqualTo(groups());
    assertThat(Slice.onHost(groups).toArray()[0].sums()).isNotSameAs(groups[0].sums());
  }

  @Test
  void anArrayOutlivesTheReplacementOfItsRecord() {
    Block[][] expected = {blocks()};
    swap(0, expected);
    Block[] before = blocks();
    Block[][] rows = {before.clone()};
    InnerArrayTestLauncher.swap(Range.of(1), rows);

    assertThat(rows[0]).usingRecursiveComparison().isEqualTo(expected[0]);
    assertThat(before).usingRecursiveComparison().isEqualTo(blocks());
  }

  @Test
  void aBadArrayIsNamedBeforeAnythingIsWritten() {
    Group[] groups = groups();
    Group first = groups[0];
    Group second = groups[1];
    groups[1] = new Group((byte) 0, second.block(), second.points(), new double[2]);
    assertRefused(groups, "element 1", "'sums' has length 2", "@Length is 3");
    groups[1] = new Group((byte) 0, second.block(), second.points(), null);
    assertRefused(groups, "Element 1", "'sums' is null");
    groups[1] = new Group((byte) 0, first.block(), second.points(), second.sums());
    assertRefused(groups, "within element 0 of argument 'groups'", "within element 1");

    assertThat(first).usingRecursiveComparison().isEqualTo(groups()[0]);
  }

  private static void assertRefused(Group[] groups, String... parts) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> InnerArrayTestLauncher.bump(Range.of(4), groups))
        .withMessageContainingAll(parts);
  }
}
