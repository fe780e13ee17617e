package dev.cudakernel.benchmarks;

import static dev.cudakernel.benchmarks.Benchmarks.isWanted;

import dev.cudakernel.BFloat16;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorMap;
import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.algorithms.Philox;
import dev.cudakernel.algorithms.Product;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Matrix products beside cuBLAS, and beside their own unchecked forms. */
final class ProductRows {
  private final Contest contest;
  private final Cublas cublas = new Cublas();
  private final Device device;
  private final CudaStream stream;
  private final List<String> costs = new ArrayList<>();
  private final long seed = new SplittableRandom().nextLong();

  ProductRows(Contest contest) {
    this.contest = contest;
    device = contest.device;
    stream = contest.stream;
  }

  void printCostsOfChecks() {
    System.out.println(
        """

        | work | size | unchecked, ms | checked, ms | checked ÷ unchecked |
        |---|---|---|---|---|\
        """);
    costs.forEach(System.out::println);
  }

  @CudaKernel(architecture = "sm_80")
  static void randomNumbers(
      @Index int i, long seed, float[] floats, Half[] halves, BFloat16[] bfloats) {
    floats[i] = Philox.gaussians(seed, i, 0).x();
    halves[i] = Half.of(floats[i]);
    bfloats[i] = BFloat16.of(floats[i]);
  }

  @CudaKernel(reduce = Reduce.SUM)
  static int countApart(@Index int i, float[] a, float[] b, float tolerance) {
    return Math.abs(a[i] - b[i]) <= tolerance ? 0 : 1;
  }

  void ofSide(int n) {
    long size = (long) n * n;
    try (Slice<float[]> floats = device.allocate(float[].class, 2 * size);
        Slice<Half[]> halves = device.allocate(Half[].class, 2 * size);
        Slice<BFloat16[]> bfloats = device.allocate(BFloat16[].class, 2 * size)) {
      ProductRowsLauncher.randomNumbers(Range.of(2 * size), seed, floats, halves, bfloats);
      product("float matrix product", Matmul.FLOATS, floats, n);
      product("half matrix product", Matmul.HALVES, halves, n);
      product("bfloat16 matrix product", Matmul.BFLOATS, bfloats, n);
      Matmul<Half[]> portable = Matmul.ofHalves(new ProductRowsLauncher.PortableFunction());
      product("half, by the portable path", portable, halves, n);
      Matmul<Half[]> unchecked =
          Matmul.ofHalves(new ProductRowsLauncher.UncheckedPortableFunction());
      costOfChecks("the portable product", portable, unchecked, halves, n);
      costOfChecks(
          "the Hopper product",
          Matmul.HALVES,
          unchecked.onHopper(new ProductRowsLauncher.UncheckedHopperFunction()),
          halves,
          n);
    }
  }

  private void costOfChecks(
      String title, Matmul<Half[]> checked, Matmul<Half[]> unchecked, Slice<Half[]> both, int n) {
    if (!isWanted(title)) {
      return;
    }
    long size = (long) n * n;
    Slice<Half[]> a = both.slice(0, size);
    Slice<Half[]> b = both.slice(size, 2 * size);
    try (Slice<float[]> c = device.allocate(float[].class, size)) {
      double[] millis =
          contest.millis(
              () -> unchecked.multiply(a, b, c, n, n, n, stream),
              () -> checked.multiply(a, b, c, n, n, n, stream));
      costs.add(
          Results.format(
              "| %s | %d | %.4f | %.4f | %.3f |",
              title, n, millis[0], millis[1], millis[1] / millis[0]));
    }
  }

  @CudaKernel(
      signature = Product.Portable.class,
      blockDim = Product.PORTABLE_THREADS,
      architecture = "sm_80",
      minBlocks = 2,
      checked = false)
  static void uncheckedPortable(
      short[] a, short[] b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.PORTABLE_SHARED);
    product.ofHalves(a, b, c, shared, (row, column, sum) -> sum);
  }

  @CudaKernel(
      signature = Product.Portable.class,
      blockDim = Product.PORTABLE_THREADS,
      architecture = "sm_80",
      minBlocks = 2)
  static void portable(short[] a, short[] b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.PORTABLE_SHARED);
    product.ofHalves(a, b, c, shared, (row, column, sum) -> sum);
  }

  @CudaKernel(
      signature = Product.Hopper.class,
      blockDim = Product.HOPPER_THREADS,
      architecture = "sm_90a",
      checked = false)
  static void uncheckedHopper(
      TensorMap<short[]> a, TensorMap<short[]> b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.HOPPER_SHARED);
    long[] barriers = Shared.dynamicLongs(Product.HOPPER_BARRIERS);
    product.ofHalves(a, b, c, shared, barriers, (row, column, sum) -> sum);
  }

  private <A> void product(String title, Matmul<A> matmul, Slice<A> both, int n) {
    if (!isWanted(title)) {
      return;
    }
    long size = (long) n * n;
    Slice<A> a = both.slice(0, size);
    Slice<A> b = both.slice(size, 2 * size);
    try (Slice<float[]> ours = device.allocate(float[].class, size);
        Slice<float[]> theirs = device.allocate(float[].class, size)) {
      double[] millis =
          contest.millis(
              cublas.product(a, b, theirs, new Cublas.Sizes(1, n, n, n, false)),
              () -> matmul.multiply(a, b, ours, n, n, n, stream));
      // The sums have a deviation of the root of n.
      Contest.requireNone(
          title,
          ProductRowsLauncher.countApart(
              Range.of(size), ours, theirs, 1e-4f * (float) Math.sqrt(n)));
      contest.print(title, Integer.toString(n), millis[0], millis[1]);
    }
  }
}
