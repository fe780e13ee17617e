package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a long-running process needs: threads that come and go, a full heap, and redeployment. */
class ServiceTest extends OnDevice {
  @CudaKernel
  static void increment(@Index int i, int[] values) {
    values[i]++;
  }

  @CudaKernel
  static void incrementTogether(int[] values) {
    Gpu.syncThreads();
    values[Gpu.threadIdx.x()]++;
  }

  @Test
  void aThreadsStreamKeepsItsOrderItsFaultAndItsAttributesWhileOthersComeAndGo() {
    DeviceSlice<int[]> data = ints(0);
    CudaStream faulted = onNewThread(device::perThreadStream);
    CudaStream blocked = onNewThread(device::perThreadStream);
    CudaStream tuned = onNewThread(device::perThreadStream);
    poke(faulted, 1, ints(0));
    tuned.setAttribute(LaunchAttribute.SynchronizationPolicy.YIELD);
    Gate gate = Gate.on(blocked);
    set(blocked, 7, data);

    for (int i = 0; i < 100; i++) {
      int[] own = {0};
      CudaStream stream = onNewThread(device::perThreadStream);
      BasicsLauncher.set(Range.of(1).on(stream), i, own);
      assertThat(own).containsExactly(i);
      assertThat(stream.attribute(LaunchAttribute.SynchronizationPolicy.class))
          .isEqualTo(LaunchAttribute.SynchronizationPolicy.AUTO);
    }

    assertThat(blocked.isFinished()).isFalse();
    gate.open();
    assertThat(data.toArray()).containsExactly(7);
    assertThatThrownBy(faulted::synchronize).isInstanceOf(KernelFaultException.class);
    set(faulted, 8, data);
    assertThat(data.toArray()).containsExactly(8);
    assertThat(tuned.attribute(LaunchAttribute.SynchronizationPolicy.class))
        .isEqualTo(LaunchAttribute.SynchronizationPolicy.YIELD);
  }

  private static <T> T onNewThread(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, body -> new Thread(body).start()).join();
  }

  @Test
  void callersWhoWaitForABlockedStreamHoldUpNoOther() {
    DeviceSlice<int[]> data = ints(0);
    Gate gate = Gate.on(first);
    set(first, 3, data);
    int[][] sums = new int[100][1];
    List<CompletableFuture<Void>> calls =
        Stream.of(sums)
            .map(
                sum ->
                    CompletableFuture.runAsync(
                        () -> BasicsLauncher.add(Range.of(1), data, Slice.onHost(sum)),
                        body -> new Thread(body).start()))
            .toList();
    Gate.pause();

    assertThat(ints(4).toArray()).containsExactly(4);
    gate.open();
    calls.forEach(CompletableFuture::join);
    assertThat(Stream.of(sums).mapToInt(sum -> sum[0])).containsOnly(3);
  }

  @Test
  void aFaultThatNobodyWaitedForIsLoggedWhenItsStreamIsCollected() {
    List<String> logged = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("dev.cudakernel");
    logger.setFilter(record -> !logged.add(record.getMessage() + " " + record.getThrown()));
    try {
      poke(device.createStream(), 1234, ints(0));
      Eventually.afterCollection(
          () ->
              assertThat(logged)
                  .anySatisfy(
                      line ->
                          assertThat(line)
                              .contains("nothing waited for it", "Index 1234 out of bounds")));
    } finally {
      logger.setFilter(null);
    }
  }

  @Test
  @Tag("processes")
  void aFaultThatNobodyWaitedForIsPrintedWhenTheJvmExits() {
    assertThat(new ChildJvm().run(Careless.class).successfulOutput())
        .contains(
            "the default stream", "nothing waited for it", "Basics.poke", "Index 3 out of bounds")
        .doesNotContain("Index 1 ", "Index 2 ");
  }

  static final class Careless {
    public static void main(String[] arguments) {
      Device device = Device.getDefault();
      DeviceSlice<int[]> read = device.allocate(int[].class, 1);
      CudaStream unwatched = device.createStream();
      poke(unwatched, 1, read);
      assertThatThrownBy(read::toArray).isInstanceOf(KernelFaultException.class);
      Reference.reachabilityFence(unwatched);

      CudaStream watched = device.createStream();
      CompletableFuture<Object> told = new CompletableFuture<>();
      poke(watched, 2, device.allocate(int[].class, 1));
      watched.addCallback((stream, failure) -> told.complete(failure));
      told.join();
      Reference.reachabilityFence(watched);

      poke(device.defaultStream(), 3, device.allocate(int[].class, 1));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bundled", "shared"})
  @Tag("processes")
  void anUndeployedApplicationCanBeCollected(String jars) {
    // Naming the CPU device spares the wait for JNA, which only looks for a GPU.
    new ChildJvm(
            "-Dcudakernel.device=" + (device.isGpu() ? "cuda" : "cpu"), ChildJvm.DEFAULT_BINDING)
        .run(Deployments.class, jars, "unloaded")
        .successfulOutput();
  }

  @Test
  @Tag("processes")
  void withAFullHeapCallsThrowOrFinishAndLaterOnesWork() {
    new ChildJvm("-Xmx16m", "-XX:+UseSerialGC").run(FullHeap.class).successfulOutput();
  }

  /** One request fills the heap again and again, while others launch in each way. */
  static final class FullHeap {
    private static final int LENGTH = 4;

    private static volatile Object ballast;
    private static volatile boolean recovered;
    private static volatile boolean wrong;
    private static volatile Throwable unexpected;

    public static void main(String[] arguments) throws InterruptedException {
      Device device = Device.getDefault();
      CudaStream stream = device.createStream();
      DeviceSlice<int[]> slice = device.allocate(int[].class, LENGTH);
      List<Consumer<int[]>> calls =
          List.of(
              values -> ServiceTestLauncher.increment(Range.of(LENGTH), values),
              values -> ServiceTestLauncher.incrementTogether(LaunchConfig.of(1, LENGTH), values),
              values -> {
                slice.fillAsync(values[0], stream);
                ServiceTestLauncher.increment(Range.of(LENGTH).on(stream), slice);
                stream.addCallback((same, failure) -> {});
                stream.synchronize();
                slice.copyTo(values);
              });
      // A class that is first initialized with a full heap is lost to the JVM for good.
      calls.forEach(call -> call.accept(new int[LENGTH]));
      List<Thread> callers = calls.stream().map(call -> new Thread(() -> repeat(call))).toList();
      callers.forEach(caller -> caller.setDaemon(true));
      callers.forEach(Thread::start);
      // Linking this method takes memory, which fillHeap does not have when it pauses.
      LockSupport.parkNanos(200_000_000);
      for (int i = 0; i < Integer.getInteger("heap.rounds", 5); i++) {
        fillHeap();
      }
      recovered = true;
      for (Thread caller : callers) {
        caller.join(60_000);
      }
      if (unexpected != null) {
        throw new AssertionError("A call threw for another reason.", unexpected);
      }
      assertThat(wrong).as("a call returned with wrong values").isFalse();
      assertThat(callers)
          .filteredOn(Thread::isAlive)
          .map(caller -> Arrays.toString(caller.getStackTrace()))
          .isEmpty();
    }

    /** Ends with the first call that works once the heap has room again. */
    private static void repeat(Consumer<int[]> call) {
      int[] values = new int[LENGTH];
      for (boolean done = false; !done; ) {
        try {
          boolean last = recovered;
          Arrays.fill(values, 5);
          call.accept(values);
          wrong |= values[0] != 6 || values[LENGTH - 1] != 6;
          done = last;
        } catch (OutOfMemoryError | RuntimeException e) {
          if (!(e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError)) {
            unexpected = e;
          }
        }
      }
    }

    private static void fillHeap() {
      for (int size = 1 << 16; size > 0; size /= 16) {
        try {
          while (true) {
            ballast = new Object[] {ballast, new byte[size]};
          }
        } catch (OutOfMemoryError full) {
          // Smaller pieces fill what is left.
        }
      }
      LockSupport.parkNanos(50_000_000);
      ballast = null;
      LockSupport.parkNanos(20_000_000);
    }
  }
}
