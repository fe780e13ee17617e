package dev.cudakernel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.Range;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** Times two whole programs, from the start of their JVM to their first result. */
final class StartUp {
  private static final int RUNS = 9;
  private static final String RESULT = "7.0";

  private StartUp() {}

  /** The median milliseconds of ours, and of the bare one. They take turns. */
  static double[] measure() throws IOException, InterruptedException {
    double[][] millis = new double[2][RUNS];
    for (int run = -1; run < RUNS; run++) {
      millis[0][Math.max(0, run)] = time(Ours.class);
      millis[1][Math.max(0, run)] = time(Bare.class);
    }
    return Arrays.stream(millis)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[RUNS / 2])
        .toArray();
  }

  private static double time(Class<?> main) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(
                java,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      String line = output.readLine();
      double millis = (System.nanoTime() - start) / 1e6;
      if (process.waitFor() != 0 || !RESULT.equals(line)) {
        throw new IOException(
            main.getSimpleName()
                + " printed "
                + line
                + ", not "
                + RESULT
                + ". It needs a GPU of sm_90.");
      }
      return millis;
    }
  }

  /** One saxpy on plain arrays. */
  static final class Ours {
    public static void main(String[] args) {
      float[] y = {1};
      SaxpyLauncher.checked(Range.of(1), 2f, new float[] {3}, y);
      System.out.println(y[0]);
    }
  }

  /** The same, from the same cubin, with JCuda alone. */
  static final class Bare {
    public static void main(String[] args) throws IOException {
      JCudaDriver.setExceptionsEnabled(true);
      JCudaDriver.cuInit(0);
      CUdevice device = new CUdevice();
      JCudaDriver.cuDeviceGet(device, 0);
      CUcontext context = new CUcontext();
      JCudaDriver.cuDevicePrimaryCtxRetain(context, device);
      JCudaDriver.cuCtxSetCurrent(context);
      CUmodule module = new CUmodule();
      try (InputStream cubin =
          requireNonNull(Bare.class.getResourceAsStream("Saxpy.checked.sm_90.cubin"))) {
        JCudaDriver.cuModuleLoadData(module, cubin.readAllBytes());
      }
      CUfunction function = new CUfunction();
      JCudaDriver.cuModuleGetFunction(function, module, "Saxpy_checked_kernel");
      float[] result = {1};
      CUdeviceptr x = upload(new float[] {3});
      CUdeviceptr y = upload(result);
      Pointer one = Pointer.to(new int[] {1});
      Pointer noFaultSlot = Pointer.to(new long[1]);
      JCudaDriver.cuLaunchKernel(
          function,
          1,
          1,
          1,
          1,
          1,
          1,
          0,
          null,
          Pointer.to(
              noFaultSlot,
              one,
              Pointer.to(new float[] {2}),
              Pointer.to(x),
              one,
              Pointer.to(y),
              one),
          null);
      JCudaDriver.cuMemcpyDtoH(Pointer.to(result), y, Float.BYTES);
      System.out.println(result[0]);
    }

    private static CUdeviceptr upload(float[] values) {
      CUdeviceptr pointer = new CUdeviceptr();
      JCudaDriver.cuMemAlloc(pointer, Float.BYTES);
      JCudaDriver.cuMemcpyHtoD(pointer, Pointer.to(values), Float.BYTES);
      return pointer;
    }
  }
}
