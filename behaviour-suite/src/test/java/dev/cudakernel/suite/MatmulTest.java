package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.BFloat16;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorMap;
import dev.cudakernel.algorithms.Epilogue;
import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.algorithms.Product;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatmulTest extends OnAlgorithms {
  private record Shape(int m, int n, int k, int offset) {}

  private List<Shape> shapes() {
    List<Shape> shapes =
        new ArrayList<>(
            List.of(
                new Shape(0, 8, 8, 0),
                new Shape(3, 8, 0, 0),
                new Shape(1, 1, 1, 0),
                new Shape(37, 41, 43, 0),
                new Shape(8, 8, 8, 1),
                new Shape(129, 264, 72, 0)));
    if (thorough) {
      for (int m : new int[] {1, 127, 128, 257}) {
        for (int n : new int[] {8, 63, 64, 65, 127, 129, 248, 256, 520}) {
          for (int k : new int[] {7, 8, 33, 64, 328}) {
            shapes.add(new Shape(m, n, k, 0));
          }
        }
      }
      shapes.addAll(List.of(new Shape(2311, 2312, 136, 0), new Shape(256, 256, 64, 2)));
    } else {
      shapes.add(new Shape(2, 8, 328, 0));
    }
    return shapes;
  }

  private static float[] product(float[] a, float[] b, Shape shape, Epilogue epilogue) {
    float[] c = new float[shape.m * shape.n];
    IntStream.range(0, c.length)
        .parallel()
        .forEach(
            i -> {
              float sum = 0;
              for (int k = 0; k < shape.k; k++) {
                sum = Math.fma(a[i / shape.n * shape.k + k], b[k * shape.n + i % shape.n], sum);
              }
              c[i] = epilogue.apply(i / shape.n, i % shape.n, sum);
            });
    return c;
  }

  private <A> void assertMultiplies(
      Matmul<A> matmul,
      Shape shape,
      IntFunction<float[]> numbers,
      Function<float[], Slice<A>> encode,
      boolean fused) {
    float[] a = numbers.apply(shape.m * shape.k);
    float[] b = numbers.apply(shape.k * shape.n);
    float[] bias = floats(shape.n);
    Slice<float[]> c = view(floats(shape.m * shape.n), shape.offset);

    matmul.multiply(
        encode.apply(a), encode.apply(b), c, shape.m, shape.n, shape.k, view(bias, 0), first);

    assertThat(
            Arrays.mismatch(
                c.toArray(),
                product(a, b, shape, fused ? biasAndRectifier(bias) : (row, column, sum) -> sum)))
        .as("the first wrong element of %s", shape)
        .isEqualTo(-1);
  }

  /**
   * Both formats hold these, and floats hold their sums, so the order of the additions cannot show.
   */
  private float[] smallIntegers(int length) {
    float[] numbers = new float[length];
    IntStream.range(0, length)
        .forEach(i -> numbers[i] = random.nextInt(1, 60) * (random.nextBoolean() ? 1 : -1));
    return numbers;
  }

  private Slice<Half[]> halves(float[] numbers, int offset) {
    short[] bits = new short[numbers.length];
    IntStream.range(0, bits.length).forEach(i -> bits[i] = Half.of(numbers[i]).bits());
    return view(bits, offset).reinterpret(Half[].class);
  }

  private Slice<BFloat16[]> bfloats(float[] numbers, int offset) {
    short[] bits = new short[numbers.length];
    IntStream.range(0, bits.length).forEach(i -> bits[i] = BFloat16.of(numbers[i]).bits());
    return view(bits, offset).reinterpret(BFloat16[].class);
  }

  @Test
  void floatsGiveTheBitsOfAPlainLoop() {
    for (Shape shape : shapes()) {
      assertMultiplies(Matmul.FLOATS, shape, this::floats, x -> view(x, shape.offset), false);
    }
  }

  @Test
  void halvesAndBFloats() {
    assumeArchitecture(80, 999);
    for (Shape shape : shapes()) {
      assertMultiplies(
          Matmul.HALVES, shape, this::smallIntegers, x -> halves(x, shape.offset), false);
      assertMultiplies(
          Matmul.BFLOATS, shape, this::smallIntegers, x -> bfloats(x, shape.offset), false);
    }
  }

  private static Epilogue biasAndRectifier(float[] bias) {
    return (row, column, sum) -> Math.max(0, sum + bias[column]) + row;
  }

  @CudaKernel(signature = Product.Floats.class, blockDim = Product.FLOAT_THREADS)
  static void fusedFloats(float[] a, float[] b, float[] c, float[] parameters, Product product) {
    float[] shared = Shared.floats(Product.FLOAT_SHARED);
    product.ofFloats(a, b, c, shared, biasAndRectifier(parameters));
  }

  @CudaKernel(
      signature = Product.Portable.class,
      blockDim = Product.PORTABLE_THREADS,
      architecture = "sm_80")
  static void fusedPortable(short[] a, short[] b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.PORTABLE_SHARED);
    product.ofHalves(a, b, c, shared, biasAndRectifier(parameters));
  }

  @CudaKernel(
      signature = Product.Hopper.class,
      blockDim = Product.HOPPER_THREADS,
      architecture = "sm_90a")
  static void fusedHopper(
      TensorMap<short[]> a, TensorMap<short[]> b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.HOPPER_SHARED);
    long[] barriers = Shared.dynamicLongs(Product.HOPPER_BARRIERS);
    product.ofHalves(a, b, c, shared, barriers, biasAndRectifier(parameters));
  }

  private static final Matmul<Half[]> PORTABLE =
      Matmul.ofHalves(new MatmulTestLauncher.FusedPortableFunction());
  private static final Matmul<Half[]> HOPPER =
      PORTABLE.onHopper(new MatmulTestLauncher.FusedHopperFunction());

  @Test
  void aUsersEpilogueIsFusedOnEveryPath() {
    assumeArchitecture(80, 999);
    for (Shape shape : thorough ? shapes() : List.of(new Shape(130, 136, 40, 0))) {
      assertMultiplies(
          Matmul.ofFloats(new MatmulTestLauncher.FusedFloatsFunction()),
          shape,
          this::floats,
          x -> view(x, shape.offset),
          true);
      assertMultiplies(PORTABLE, shape, this::smallIntegers, x -> halves(x, shape.offset), true);
      assertMultiplies(HOPPER, shape, this::smallIntegers, x -> halves(x, shape.offset), true);
    }
  }

  /** The library's own choice of a width depends on the device, so this one makes the grid. */
  @ParameterizedTest
  @ValueSource(ints = {64, 128})
  void floatTilesOfEitherWidthGiveTheSameBits(int width) {
    for (Shape shape : thorough ? shapes() : List.of(new Shape(130, 200, 20, 0))) {
      if (shape.m == 0) {
        continue;
      }
      float[] a = floats(shape.m * shape.k);
      float[] b = floats(shape.k * shape.n);
      float[] bias = floats(shape.n);
      float[] c = new float[shape.m * shape.n];
      int tiles = ((shape.m - 1) / 128 + 1) * ((shape.n - 1) / width + 1);
      boolean aligned = shape.n % 4 == 0 && shape.k % 4 == 0;

      MatmulTestLauncher.fusedFloats(
          LaunchConfig.of(tiles, Product.FLOAT_THREADS),
          a,
          b,
          c,
          bias,
          new Product(shape.m, shape.n, shape.k, aligned, false));

      assertThat(Arrays.mismatch(c, product(a, b, shape, biasAndRectifier(bias))))
          .as("the first wrong element of %s", shape)
          .isEqualTo(-1);
    }
  }

  @Test
  void aFaultInAnEpilogueEndsTheLaunch() {
    assumeArchitecture(80, 999);
    int m = thorough ? 128 * 700 : 300;
    for (Matmul<Half[]> matmul : List.of(PORTABLE, HOPPER)) {
      Slice<float[]> c = view(new float[m * 8], 0);

      matmul.multiply(
          halves(new float[m * 8], 0),
          halves(new float[64], 0),
          c,
          m,
          8,
          8,
          view(new float[7], 0),
          first);

      assertThatExceptionOfType(KernelFaultException.class)
          .isThrownBy(first::synchronize)
          .withMessageContaining("Index 7 out of bounds for length 7");
    }
  }

  @Test
  void aKernelForTheOtherFormatIsAFault() {
    assumeArchitecture(80, 999);
    Slice<BFloat16[]> square = bfloats(new float[64], 0);
    for (Matmul<BFloat16[]> matmul :
        List.of(
            Matmul.ofBFloats(new MatmulTestLauncher.FusedPortableFunction()),
            Matmul.ofBFloats(new MatmulTestLauncher.FusedPortableFunction())
                .onHopper(new MatmulTestLauncher.FusedHopperFunction()))) {
      matmul.multiply(
          square, square, view(new float[64], 0), 8, 8, 8, view(new float[8], 0), first);

      assertThatExceptionOfType(KernelFaultException.class)
          .isThrownBy(first::synchronize)
          .withCauseInstanceOf(IllegalArgumentException.class)
          .withMessageContaining("the other kind of 16-bit float");
    }
  }

  @CudaKernel(signature = Product.Floats.class, blockDim = Product.FLOAT_THREADS)
  static void unshared(float[] a, float[] b, float[] c, float[] parameters, Product product) {
    product.ofFloats(a, b, c, parameters, (row, column, sum) -> sum);
  }

  @Test
  void tilesOutsideSharedMemoryAreAFault() {
    Slice<float[]> one = view(new float[1], 0);

    Matmul.ofFloats(new MatmulTestLauncher.UnsharedFunction())
        .multiply(
            one,
            one,
            view(new float[1], 0),
            1,
            1,
            1,
            view(new float[Product.FLOAT_SHARED], 0),
            first);

    assertThatExceptionOfType(KernelFaultException.class)
        .isThrownBy(first::synchronize)
        .withMessageContaining("must be shared");
  }

  @Test
  void wrongShapesAreRefusedByName() {
    Slice<float[]> square = view(new float[4], 0);

    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Matmul.FLOATS.multiply(square, square, view(new float[6], 0), 2, 3, 2, first))
        .withMessageContaining("'b' has 4 elements, but needs 6");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matmul.FLOATS.multiply(square, square, square, 2, 2, 2, first))
        .withMessageContaining("'c' overlaps");
  }
}
