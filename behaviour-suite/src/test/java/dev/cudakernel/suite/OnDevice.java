package dev.cudakernel.suite;

import com.sun.management.ThreadMXBean;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Gives a test the default device and two streams, and closes what it made. */
abstract class OnDevice {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  final Device device = Device.getDefault();
  private final List<AutoCloseable> owned = new ArrayList<>();
  final CudaStream first = own(device.createStream());
  final CudaStream second = own(device.createStream());

  /** Loading a module may wait for every stream, so it must not happen behind a gate. */
  @BeforeAll
  static void loadKernels() {
    Stream.of(
            new BasicsLauncher.SetFunction(),
            new BasicsLauncher.AddFunction(),
            new BasicsLauncher.CombineFunction(),
            new BasicsLauncher.PokeFunction())
        .forEach(kernel -> kernel.load(Device.getDefault()));
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.add(resource);
    return resource;
  }

  static long allocatedByThisThread() {
    return THREADS.getCurrentThreadAllocatedBytes();
  }

  /** The first rounds fill the stream's ring of operations, which later ones reuse. */
  static long leastAllocatedBy(Runnable launch) {
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 16; round++) {
      long before = allocatedByThisThread();
      for (int i = 0; i < 4096; i++) {
        launch.run();
      }
      least = Math.min(least, allocatedByThisThread() - before);
    }
    return least;
  }

  DeviceSlice<int[]> ints(int... values) {
    return own(device.copyOf(values));
  }

  static void set(CudaStream stream, int value, Slice<int[]> out) {
    BasicsLauncher.set(Range.of(out.length()).on(stream), value, out);
  }

  static void add(CudaStream stream, Slice<int[]> in, Slice<int[]> out) {
    BasicsLauncher.add(Range.of(out.length()).on(stream), in, out);
  }

  static void poke(CudaStream stream, int index, Slice<int[]> out) {
    BasicsLauncher.poke(LaunchConfig.of(1, 1).on(stream), index, out);
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : owned) {
      resource.close();
    }
  }
}
