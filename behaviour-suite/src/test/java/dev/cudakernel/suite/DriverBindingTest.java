package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The CUDA back end against a mock of the driver, so that a machine without a GPU tests it too. */
@Tag("processes")
class DriverBindingTest {
  @TempDir static Path folder;
  private static MockDriver mock;

  @BeforeAll
  static void buildMock() throws IOException {
    mock = MockDriver.build(folder);
  }

  /** The tour's kernels are built with PTX only where there is NVRTC. */
  private static void assumePtx() {
    assumeTrue(new BasicsLauncher.SetFunction().ptx().isPresent(), "needs NVRTC");
  }

  @Test
  void everyConstantIsThatOfTheHeader() throws ReflectiveOperationException, IOException {
    StringBuilder source = new StringBuilder("#include <cuda.h>\n");
    for (Field constant :
        Class.forName("dev.cudakernel.runtime.internal.cuda.driver.Cuda").getFields()) {
      source.append(
          "static_assert(%s == %d);%n".formatted(constant.getName(), constant.getInt(null)));
    }
    assertThat(source).contains("CUDA_ERROR_CONTAINED == 226");
    MockDriver.compile(Files.writeString(folder.resolve("constants.cpp"), source), "-fsyntax-only");
  }

  /**
   * The mock's driver is for CUDA 12.0, so the kernels load only with their PTX's version lowered.
   */
  @Test
  void allBindingsMakeTheSameCallsOfAnOldDriver() throws IOException {
    assumePtx();
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs JCuda");
    Set<String> calls = traceOfTour("", DriverTour.class);

    assertThat(calls).anyMatch(call -> call.startsWith("cuGraphLaunch"));
    assertThat(traceOfTour("jna", DriverTour.class)).isEqualTo(calls);
    assertThat(traceOfTour("", BundledTour.class)).isEqualTo(calls);
  }

  /** The tour in a class loader of its own, which gets the binding that can be unloaded. */
  static final class BundledTour {
    public static void main(String[] arguments) throws Exception {
      Method tour =
          new URLClassLoader(Deployments.classPath(), ClassLoader.getPlatformClassLoader())
              .loadClass(DriverTour.class.getName())
              .getMethod("main", String[].class);
      tour.setAccessible(true);
      tour.invoke(null, (Object) arguments);
    }
  }

  private static Set<String> traceOfTour(String binding, Class<?> main) throws IOException {
    Path trace = folder.resolve(binding + main.getSimpleName() + ".txt");
    mock.jvm("-Dcudakernel.binding=" + binding, "-Dcudakernel.nvrtc=off")
        .with("MOCK_DRIVER_VERSION", "12000")
        .with("MOCK_DRIVER_TRACE", trace.toString())
        .run(main)
        .successfulOutput();
    Set<String> calls = new TreeSet<>(Files.readAllLines(trace));
    // Background threads make these, and may not get to them before the exit.
    calls.removeIf(call -> call.matches("cu(MemFreeHost|MemPoolDestroy) .*"));
    return calls;
  }

  @Test
  void eachDeploymentOfAnApplicationGetsTheGpu() {
    assumePtx();
    mock.jvm(ChildJvm.DEFAULT_BINDING).run(Deployments.class, "bundled").successfulOutput();
  }

  @Test
  void blocksWithGapsAreCopiedAndFilled() {
    mock.jvm().run(Blocks.class).successfulOutput();
  }

  static final class Blocks {
    public static void main(String[] arguments) {
      ShapedSliceTest.exercise(Device.getDefault());
      ShapedSliceTest.exerciseLargeBlock(Device.getDefault());
    }
  }

  @Test
  void aTensorMapHasTheLengthsAndStridesOfItsView() {
    assumePtx();
    mock.jvm().run(ShapedTensorTest.OnMock.class).successfulOutput();
  }

  @Test
  void tilesGetTheFormAndTheTensorMapsThatTheirArgumentsAllow() {
    assumePtx();
    mock.jvm().run(TileTest.OnMock.class).successfulOutput();
  }

  @Test
  void launchesOnBlocksAndOnRecordsOfSlicesAllocateNothing() {
    assumePtx();
    mock.jvm().run(Launches.class).successfulOutput();
  }

  static final class Launches {
    public static void main(String[] arguments) {
      new MatrixTest().aLaunchOnBlocksAllocatesNothingOnAGpu();
      new CudaRecordTest().aLaunchOnTwinsAllocatesNothingOnAGpu();
    }
  }

  @Test
  void aServiceKeepsFewStreamsAndSleepsWhileItWaits() {
    assumePtx();
    mock.jvm().run(Service.class).successfulOutput();
  }

  static final class Service {
    public static void main(String[] arguments) throws InterruptedException {
      Device device = Device.getDefault();
      for (int round = 0; round < 100; round++) {
        inThreads(
            4, () -> BasicsLauncher.set(Range.of(8).on(device.perThreadStream()), 1, new int[8]));
      }
      assertThat(MockDriver.peak(MockDriver.Handle.STREAM)).isLessThan(40);
      assertThat(ManagementFactory.getThreadMXBean().getPeakThreadCount()).isLessThan(30);

      CudaStream stream = device.createStream();
      DeviceSlice<int[]> data = device.allocate(int[].class, 8);
      Gate gate = Gate.on(stream);
      OnDevice.set(stream, 1, data);
      Thread waiter = new Thread(stream::synchronize);
      waiter.start();
      Eventually.holds(() -> assertThat(waiter.getState()).isEqualTo(Thread.State.TIMED_WAITING));
      AtomicInteger started = new AtomicInteger();
      inThreads(
          200,
          () -> {
            if (started.incrementAndGet() == 200) {
              gate.open();
            }
            BasicsLauncher.add(Range.of(8), data, Slice.onHost(new int[8]));
          });
      assertThat(MockDriver.peak(MockDriver.Handle.STREAM)).isLessThan(80);

      MockDriver.failNextLaunch(721);
      assertThatThrownBy(() -> OnDevice.set(stream, 1, data))
          .hasMessageContainingAll("TENSOR_MEMORY_LEAK", "Restart");
      assertThatThrownBy(device::createStream).hasMessageContaining("lost since an earlier error");
    }

    private static void inThreads(int count, Runnable task) {
      Stream.generate(() -> CompletableFuture.runAsync(task, body -> new Thread(body).start()))
          .limit(count)
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
