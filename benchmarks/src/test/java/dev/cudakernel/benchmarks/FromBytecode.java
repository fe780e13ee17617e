package dev.cudakernel.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.Range;
import java.util.List;
import java.util.Map;

/**
 * Times workloads whose whole code is translated from class files, beside the same from source. It
 * is among the tests because javac compiles those apart, and so sees the workloads as it sees a
 * library's jar.
 */
public final class FromBytecode {
  private static final Map<Class<? extends Workload>, IndexKernelFunction<?>> KERNELS =
      Map.of(
          Stencil.class, new FromBytecodeLauncher.StencilFunction(),
          NaiveMatmul.class, new FromBytecodeLauncher.NaiveMatmulFunction(),
          NBody.class, new FromBytecodeLauncher.NbodyFunction(),
          BlackScholes.class, new FromBytecodeLauncher.BlackScholesFunction(),
          Mandelbrot.class, new FromBytecodeLauncher.MandelbrotFunction(),
          RayTracer.class, new FromBytecodeLauncher.RayTracerFunction(),
          SparseProduct.class, new FromBytecodeLauncher.SparseProductFunction());

  private FromBytecode() {}

  @CudaKernel
  static void stencil(@Index int x, @Index int y, float[] in, float[] out, int n) {
    Stencil.checked(x, y, in, out, n);
  }

  @CudaKernel
  static void naiveMatmul(@Index int x, @Index int y, float[] a, float[] b, float[] c, int n) {
    NaiveMatmul.checked(x, y, a, b, c, n);
  }

  @CudaKernel
  static void nbody(@Index int i, NBody.Body[] bodies, float[] accelerations) {
    NBody.checked(i, bodies, accelerations);
  }

  @CudaKernel
  static void blackScholes(
      @Index int i, float[] spot, float[] strike, float[] years, float[] call, float[] put) {
    BlackScholes.checked(i, spot, strike, years, call, put);
  }

  @CudaKernel
  static void mandelbrot(@Index int x, @Index int y, int[] steps, int n) {
    Mandelbrot.checked(x, y, steps, n);
  }

  @CudaKernel
  static void rayTracer(@Index int pixel, int side, float[] spheres, float[] image) {
    RayTracer.checked(pixel, side, spheres, image);
  }

  @CudaKernel
  static void sparseProduct(
      @Index int row, int[] starts, int[] columns, float[] values, float[] x, float[] y) {
    SparseProduct.checked(row, starts, columns, values, x, y);
  }

  /** Prints the table, for the default device. */
  public static void main(String[] args) {
    Device device = Device.getDefault();
    System.out.println(device);
    System.out.println("| workload | from source, ms | from bytecode, ms | ratio |");
    System.out.println("|---|---|---|---|");
    for (Workload workload : among(Kernels.workloads(device.properties().multiprocessors()))) {
      Trial.printBesideChecked(workload, trial -> launch(workload, trial));
    }
  }

  /** Those that have a kernel here. */
  static List<Workload> among(List<Workload> workloads) {
    return workloads.stream().filter(workload -> KERNELS.containsKey(workload.getClass())).toList();
  }

  static Runnable launch(Workload workload, Trial trial) {
    IndexKernelFunction<?> kernel = requireNonNull(KERNELS.get(workload.getClass()));
    Range range = workload.plan().range();
    return () -> kernel.launch(range, trial.onDevice.typed());
  }
}
