package programs;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Half;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorMap;
import dev.cudakernel.algorithms.Epilogue;
import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.algorithms.Product;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

public class UsesProduct {
  /** Rows of this length are aligned, which the kernel for Hopper needs. */
  private static final int SIDE = 8;

  @CudaKernel(signature = Product.Floats.class, blockDim = Product.FLOAT_THREADS)
  static void floats(float[] a, float[] b, float[] c, float[] parameters, Product product) {
    float[] shared = Shared.floats(Product.FLOAT_SHARED);
    product.ofFloats(a, b, c, shared, biasAndRectifier(parameters));
  }

  @CudaKernel(
      signature = Product.Portable.class,
      blockDim = Product.PORTABLE_THREADS,
      architecture = "sm_80")
  static void portable(short[] a, short[] b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.PORTABLE_SHARED);
    product.ofHalves(a, b, c, shared, biasAndRectifier(parameters));
  }

  @CudaKernel(
      signature = Product.Hopper.class,
      blockDim = Product.HOPPER_THREADS,
      architecture = "sm_90a")
  static void hopper(
      TensorMap<short[]> a, TensorMap<short[]> b, float[] c, float[] parameters, Product product) {
    short[] shared = Shared.dynamicShorts(Product.HOPPER_SHARED);
    long[] barriers = Shared.dynamicLongs(Product.HOPPER_BARRIERS);
    product.ofHalves(a, b, c, shared, barriers, biasAndRectifier(parameters));
  }

  static Epilogue biasAndRectifier(float[] bias) {
    return (row, column, sum) -> Math.max(0, sum + bias[column]);
  }

  public static void main(String[] args) {
    Device device = Device.getDefault();
    Matmul<float[]> floats = Matmul.ofFloats(new UsesProductLauncher.FloatsFunction());
    Matmul<Half[]> portable = Matmul.ofHalves(new UsesProductLauncher.PortableFunction());
    Matmul<Half[]> hopper = portable.onHopper(new UsesProductLauncher.HopperFunction());
    System.out.println("floats " + corner(floats, device::copyOf));
    System.out.println("portable " + corner(portable, values -> device.copyOf(halves(values))));
    System.out.println("hopper " + corner(hopper, values -> device.copyOf(halves(values))));
  }

  /** Multiplies two small matrices that are padded with zeros, and gives their product's corner. */
  private static <A> List<Float> corner(Matmul<A> matmul, Function<float[], DeviceSlice<A>> copy) {
    Device device = Device.getDefault();
    try (CudaStream stream = device.createStream();
        DeviceSlice<A> a = copy.apply(padded(new float[][] {{1, 2, 3}, {4, 5, 6}}));
        DeviceSlice<A> b = copy.apply(padded(new float[][] {{7, 8}, {9, 10}, {11, 12}}));
        DeviceSlice<float[]> bias = device.copyOf(Arrays.copyOf(new float[] {-100, 1}, SIDE));
        DeviceSlice<float[]> c = device.allocate(float[].class, SIDE * SIDE)) {
      matmul.multiply(a, b, c, SIDE, SIDE, SIDE, bias, stream);
      float[] product = c.toArray();
      return List.of(product[0], product[1], product[SIDE], product[SIDE + 1]);
    }
  }

  private static float[] padded(float[][] rows) {
    float[] matrix = new float[SIDE * SIDE];
    for (int row = 0; row < rows.length; row++) {
      System.arraycopy(rows[row], 0, matrix, row * SIDE, rows[row].length);
    }
    return matrix;
  }

  private static Half[] halves(float[] values) {
    return IntStream.range(0, values.length).mapToObj(i -> Half.of(values[i])).toArray(Half[]::new);
  }
}
