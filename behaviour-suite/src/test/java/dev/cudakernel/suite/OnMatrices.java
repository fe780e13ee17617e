package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Slice;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of tiles share: matrices of any kind of float, and plain Java to compare with. */
abstract class OnMatrices extends OnAlgorithms {
  /** A value that no test computes, around each view. */
  private static final double BORDER = -1024;

  @BeforeEach
  void assumeTensorCores() {
    assumeArchitecture(80, 999);
  }

  /** On a CPU, also a stream with the portable form of tiles, and little shared memory. */
  List<CudaStream> streams() {
    return device.isGpu()
        ? List.of(first)
        : List.of(first, device.withLimitsOf(86).defaultStream());
  }

  /**
   * Every format holds these, and floats hold their sums, so the order of additions cannot show.
   */
  double[][] integers(int rows, int columns) {
    return matrix(rows, columns, () -> random.nextInt(-4, 5));
  }

  static double[][] matrix(int rows, int columns, DoubleSupplier values) {
    double[][] matrix = new double[rows][columns];
    Stream.of(matrix).forEach(row -> Arrays.setAll(row, i -> values.getAsDouble()));
    return matrix;
  }

  static double[][] transposed(double[][] matrix, int columns) {
    double[][] result = new double[columns][matrix.length];
    for (int x = 0; x < columns; x++) {
      for (int y = 0; y < matrix.length; y++) {
        result[x][y] = matrix[y][x];
      }
    }
    return result;
  }

  static double[][] product(double[][] a, double[][] b, int columns) {
    double[][] c = new double[a.length][columns];
    IntStream.range(0, a.length)
        .parallel()
        .forEach(
            y -> {
              for (int k = 0; k < b.length; k++) {
                for (int x = 0; x < columns; x++) {
                  c[y][x] += a[y][k] * b[k][x];
                }
              }
            });
    return c;
  }

  /**
   * Numbers on a device, as a view with so many other columns on either side.
   *
   * @param whole the view with those columns
   */
  record Placed<A>(Slice<A> slice, Slice<A> whole, int margin) {
    /** Compares the rows of all its matrices, and demands that the margins are untouched. */
    void assertHolds(Object what, double tolerance, double[][]... matrices) {
      List<double[]> expected = Stream.of(matrices).flatMap(Stream::of).toList();
      Object actual = whole.flatten(rowTypeOf(whole.arrayType())).toArray();
      int width = expected.isEmpty() ? 0 : expected.get(0).length + 2 * margin;
      assertThat(Array.getLength(actual)).isEqualTo(expected.size() * width);
      Class<?> element = actual.getClass().getComponentType();
      for (int i = 0; i < expected.size() * width; i++) {
        double wanted = decode(encode(element, at(expected.get(i / width), i % width - margin)));
        double found = decode(Array.get(actual, i));
        if (!(Math.abs(found - wanted) <= tolerance)) {
          assertThat(found)
              .as("%s: row %d, column %d", what, i / width, i % width - margin)
              .isCloseTo(wanted, within(tolerance));
        }
      }
    }
  }

  private static double at(double[] row, int column) {
    return column >= 0 && column < row.length ? row[column] : BORDER;
  }

  /** One matrix, or a batch if the type has three axes. */
  <A> Placed<A> place(
      CudaStream stream, Class<A> type, int columns, int margin, double[][]... matrices) {
    List<double[]> rows = Stream.of(matrices).flatMap(Stream::of).toList();
    int width = columns + 2 * margin;
    Class<?> element = rowTypeOf(type).getComponentType();
    Object flat = Array.newInstance(element, rows.size() * width);
    for (int i = 0; i < rows.size() * width; i++) {
      Array.set(flat, i, encode(element, at(rows.get(i / width), i % width - margin)));
    }
    boolean isBatch = type.getComponentType().getComponentType().isArray();
    long[] shape =
        LongStream.of(matrices.length, matrices[0].length, width).skip(isBatch ? 0 : 1).toArray();
    Slice<A> whole = copyOf(stream, rowTypeOf(type), flat).reshape(type, shape);
    return new Placed<>(whole.slice(shape.length - 1, margin, margin + columns), whole, margin);
  }

  <A> Placed<A> place(CudaStream stream, Class<A> type, int margin, double[][] matrix) {
    return place(stream, type, matrix[0].length, margin, matrix);
  }

  private <R> Slice<R> copyOf(CudaStream stream, Class<R> type, Object flat) {
    Slice<R> slice = own(stream.device().allocate(type, Array.getLength(flat)));
    slice.copyFrom(type.cast(flat));
    return slice;
  }

  private static Class<?> rowTypeOf(Class<?> type) {
    return type.getComponentType().isArray() ? rowTypeOf(type.getComponentType()) : type;
  }

  private static Object encode(Class<?> element, double value) {
    if (element == Half.class) {
      return Half.of((float) value);
    } else if (element == BFloat16.class) {
      return BFloat16.of((float) value);
    }
    return element == float.class ? (Object) (float) value : (Object) value;
  }

  private static double decode(Object element) {
    if (element instanceof Half half) {
      return half.toFloat();
    }
    return element instanceof BFloat16 bfloat ? bfloat.toFloat() : ((Number) element).doubleValue();
  }
}
