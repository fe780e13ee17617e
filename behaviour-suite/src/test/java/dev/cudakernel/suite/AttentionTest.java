package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.algorithms.Attention;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttentionTest extends OnMatrices {
  private record Shape(int queries, int keys, int size, int heads, int keyHeads, boolean causal) {}

  /** Both formats hold these exactly. */
  private double[][] numbers(int rows, int columns) {
    return matrix(rows, columns, () -> random.nextInt(-32, 33) / 16.0);
  }

  private static double[][] attend(
      Shape shape, double scale, double[][] q, double[][] k, double[][] v) {
    double[][] out = new double[shape.queries][shape.heads * shape.size];
    IntStream.range(0, shape.queries * shape.heads)
        .parallel()
        .forEach(
            i -> {
              int query = i / shape.heads;
              int own = i % shape.heads * shape.size;
              int shared = i % shape.heads / (shape.heads / shape.keyHeads) * shape.size;
              int seen = shape.causal ? query + shape.keys - shape.queries + 1 : shape.keys;
              double[] scores = new double[Math.max(0, seen)];
              for (int key = 0; key < seen; key++) {
                for (int x = 0; x < shape.size; x++) {
                  scores[key] += scale * q[query][own + x] * k[key][shared + x];
                }
              }
              double most = Arrays.stream(scores).max().orElse(0);
              double total = Arrays.stream(scores).map(score -> Math.exp(score - most)).sum();
              for (int key = 0; key < seen; key++) {
                double weight = Math.exp(scores[key] - most) / total;
                for (int x = 0; x < shape.size; x++) {
                  out[query][own + x] += weight * v[key][shared + x];
                }
              }
            });
    return out;
  }

  /** Each weight and the result are rounded once, and no value is above 2. */
  private static double toleranceOf(Class<?> type) {
    return 3 * (type.getSimpleName().startsWith("Half") ? 0x1p-10 : 0x1p-7);
  }

  private <T> void assertAttends(
      Attention<T> full, Class<T[][]> type, CudaStream stream, Shape shape, int margin) {
    int width = shape.keyHeads * shape.size;
    double[][] q = numbers(shape.queries, shape.heads * shape.size);
    double[][] k = numbers(shape.keys, width);
    double[][] v = numbers(shape.keys, width);
    Placed<T[][]> out = place(stream, type, margin, numbers(q.length, q[0].length));

    (shape.causal ? full.causal() : full)
        .apply(
            place(stream, type, margin, q).slice(),
            place(stream, type, width, margin, k).slice(),
            place(stream, type, width, margin, v).slice(),
            out.slice(),
            stream);

    out.assertHolds(
        List.of(type, stream.device(), shape),
        toleranceOf(type),
        attend(shape, 1 / Math.sqrt(shape.size), q, k, v));
  }

  private void assertHalves(CudaStream stream, Shape shape, int margin) {
    assertAttends(Attention.ofHalves(shape.size), Half[][].class, stream, shape, margin);
  }

  private void assertBFloats(CudaStream stream, Shape shape, int margin) {
    assertAttends(Attention.ofBFloats(shape.size), BFloat16[][].class, stream, shape, margin);
  }

  @Test
  void fullAndCausalOverSeveralTiles() {
    for (CudaStream stream : streams()) {
      assertHalves(stream, new Shape(130, 130, 64, 1, 1, true), 8);
      assertBFloats(stream, new Shape(5, 140, 128, 1, 1, false), 0);
    }
  }

  @Test
  void headsShareKeysOnViewsThatAreNotAligned() {
    assertHalves(first, new Shape(3, 9, 64, 4, 2, false), 3);
  }

  @Test
  void theLastQueryHasThePlaceOfTheLastKey() {
    assertHalves(first, new Shape(4, 130, 64, 1, 1, true), 0);
    // The first queries see nothing.
    assertBFloats(first, new Shape(9, 4, 64, 1, 1, true), 0);
    assertHalves(first, new Shape(2, 0, 64, 1, 1, false), 0);
  }

  @Test
  void anyLength() {
    int[] lengths = thorough ? new int[] {1, 127, 128, 129, 256, 515, 1100} : new int[] {1};
    for (int queries : lengths) {
      for (int keys : lengths) {
        boolean causal = random.nextBoolean();
        assertHalves(first, new Shape(queries, keys, 128, 2, 1, causal), 0);
        assertBFloats(first, new Shape(queries, keys, 64, 2, 2, !causal), 8);
      }
    }
    if (thorough) {
      // So many keys that the heads run in sections.
      assertHalves(first, new Shape(2, 33_000, 128, 8, 4, true), 0);
    }
  }

  @Test
  void aBatchWithAScaleThatWouldOverflowAPlainSoftmax() {
    Shape shape = new Shape(3, 7, 64, 1, 1, false);
    double[][][] q = Stream.generate(() -> numbers(3, 64)).limit(2).toArray(double[][][]::new);
    double[][][] k = Stream.generate(() -> numbers(7, 64)).limit(2).toArray(double[][][]::new);
    Slice<Half[][][]> keys = place(first, Half[][][].class, 64, 0, k).slice();
    Placed<Half[][][]> out = place(first, Half[][][].class, 64, 0, q);

    Attention.ofHalves(64)
        .scale(16)
        .applyToBatches(
            place(first, Half[][][].class, 64, 0, q).slice(), keys, keys, out.slice(), first);

    out.assertHolds(
        shape,
        toleranceOf(Half.class),
        attend(shape, 16, q[0], k[0], k[0]),
        attend(shape, 16, q[1], k[1], k[1]));
  }

  @Test
  void wrongShapesAreRefusedByName() {
    Slice<Half[][]> all = own(device.allocate(Half[][].class, 8, 192));
    Slice<Half[][]> q = all.slice(0, 2);
    Slice<Half[][]> out = all.slice(2, 4);
    Slice<Half[][]> k = all.slice(4, 8).slice(1, 0, 128);
    Attention<Half> attention = Attention.ofHalves(64);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> attention.apply(q, k, k, out, first))
        .withMessageContaining("'q' has 3 heads, and 'k' has 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Attention.ofHalves(128).apply(q, k, k, out, first))
        .withMessageContaining("'q' have 192 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> attention.apply(q, k, q, out, first))
        .withMessageContaining("'v' has the shape [2, 192], but 'k' has [4, 128]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> attention.apply(q, q, q, q, first))
        .withMessageContaining("'out' overlaps");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Attention.ofHalves(80))
        .withMessageContaining("64 or 128");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> attention.scale(0))
        .withMessageContaining("above 0");
  }
}
