package dev.cudakernel.benchmarks;

import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What the host pays, under JMH. Each of our ways stands beside the one that it is compared with.
 */
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 7, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings({"NullAway.Init", "checkstyle:MissingJavadocMethod"}) // JMH sets the states up.
public class HostCosts {
  private static final int LAUNCHES = 10_000;

  /** One block of saxpy. */
  @State(Scope.Benchmark)
  public static class Launches {
    private final Device device = Device.getDefault();
    private final Range range = Range.of(256);
    private final DeviceSlice<float[]> x = device.allocate(float[].class, 256);
    private final DeviceSlice<float[]> y = device.allocate(float[].class, 256);
  }

  /** The same launch of the twin, and a C library that repeats it. */
  @State(Scope.Benchmark)
  public static class LaunchesFromC {
    private Twin twin;
    private com.sun.jna.Function loop;

    @Setup
    public void build(Launches data) throws IOException, InterruptedException, NvrtcException {
      twin =
          Twins.load().launch("saxpy", LaunchConfig.of(1, 256), List.of(2f, data.x, data.y, 256));
      Path library =
          Twins.build("launches.c", "cc", "-O2", "-shared", "-fPIC")
              .orElseThrow(() -> new IOException("Timing launches from C needs cc on the PATH."));
      loop = com.sun.jna.NativeLibrary.getInstance(library.toString()).getFunction("launch_many");
    }
  }

  /** Timed as it runs on: a stream that is full holds the caller back. */
  @Benchmark
  public void launch(Launches state) {
    SaxpyLauncher.checked(state.range, 2f, state.x, state.y);
  }

  @Benchmark
  @OperationsPerInvocation(LAUNCHES)
  public void launchFromC(LaunchesFromC state) {
    state.twin.runFromC(state.loop, LAUNCHES);
  }

  /** A gibibyte on the heap and on the device. */
  @State(Scope.Benchmark)
  public static class Transfers {
    private final float[] array = Arguments.floats(new SplittableRandom(), 1 << 28);
    private final DeviceSlice<float[]> slice = Device.getDefault().copyOf(array);
    private final CUdeviceptr pointer = new CUdeviceptr().withByteOffset(slice.address());

    /** JCuda needs the context to be current on the thread that is timed. */
    @Setup(Level.Iteration)
    public void enter() {
      Twins.call("cuCtxSetCurrent", slice.device().defaultStream().contextHandle());
    }
  }

  @Benchmark
  public void upload(Transfers state) {
    state.slice.copyFrom(state.array);
  }

  @Benchmark
  public int uploadByJcuda(Transfers state) {
    return succeeded(
        JCudaDriver.cuMemcpyHtoD(
            state.pointer, Pointer.to(state.array), state.slice.sizeInBytes()));
  }

  @Benchmark
  public void download(Transfers state) {
    state.slice.copyTo(state.array);
  }

  @Benchmark
  public int downloadByJcuda(Transfers state) {
    return succeeded(
        JCudaDriver.cuMemcpyDtoH(
            Pointer.to(state.array), state.pointer, state.slice.sizeInBytes()));
  }

  private static int succeeded(int status) {
    if (status != 0) {
      throw new IllegalStateException("The copy failed with status " + status + ".");
    }
    return status;
  }

  /** Arrays for saxpy on the CPU. */
  @State(Scope.Benchmark)
  public static class OnCpu {
    private final float[] x = Arguments.floats(new SplittableRandom(), 1 << 24);
    private final float[] y = x.clone();
    private final Range range = Range.of(x.length).on(Device.cpu().defaultStream());
  }

  @Benchmark
  public void cpuKernel(OnCpu state) {
    SaxpyLauncher.checked(state.range, 0.75f, state.x, state.y);
  }

  @Benchmark
  public void cpuParallelStream(OnCpu state) {
    float[] x = state.x;
    float[] y = state.y;
    IntStream.range(0, x.length).parallel().forEach(i -> y[i] = Math.fma(0.75f, x[i], y[i]));
  }
}
