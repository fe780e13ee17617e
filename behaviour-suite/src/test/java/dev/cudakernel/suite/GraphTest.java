package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostFn;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.MemoryPool;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.WaitFlag;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GraphTest extends OnDevice {
  @CudaKernel
  static void pokeAt(int[] index, int[] out) {
    out[index[0]] = 1;
  }

  @BeforeAll
  static void loadOwnKernel() {
    new GraphTestLauncher.PokeAtFunction().load(Device.getDefault());
  }

  @Test
  void kernelsCopiesAndAHostFunctionReplayAThousandTimes() {
    DeviceSlice<int[]> one = ints(0);
    DeviceSlice<int[]> count = ints(0);
    HostSlice<int[]> seen = own(device.allocatePinned(int[].class, 1));
    List<Integer> log = new ArrayList<>();
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  one.fillAsync(1, first);
                  add(first, one, count);
                  count.copyToAsync(seen, first);
                  first.launchHostFn(HostFn.of(() -> log.add(seen.buffer().getInt())));
                }));
    assertThat(count.toArray()).containsExactly(0);
    System.gc();

    for (int i = 0; i < 1000; i++) {
      graph.launch(i % 3 == 0 ? second : first);
    }
    second.synchronize();
    assertThat(log).isEqualTo(IntStream.rangeClosed(1, 1000).boxed().toList());
  }

  @Test
  void aGraphIsOrderedWithOtherUsesOfItsSlices() {
    DeviceSlice<int[]> in = ints(1);
    DeviceSlice<int[]> out = ints(0);
    CudaGraph graph = own(first.capture(() -> add(first, in, out)));
    Gate gate = Gate.on(second);
    set(second, 5, in);
    graph.launch();
    set(first, 100, in);
    gate.open();

    assertThat(out.toArray()).containsExactly(5);
  }

  @Test
  void aGraphKeepsItsSlicesUntilItsLastLaunchIsDone() {
    MemoryPool pool = own(device.createMemoryPool());
    DeviceSlice<int[]> out = ints(0, 0);
    CudaGraph graph =
        first.capture(
            () -> {
              DeviceSlice<int[]> scratch = pool.allocateAsync(int[].class, 2, first);
              DeviceSlice<int[]> dropped = pool.allocate(int[].class, 2);
              dropped.fillAsync(3, first);
              add(first, dropped, scratch);
              add(first, scratch, out);
              scratch.closeAsync(first);
            });
    System.gc();
    Gate gate = Gate.on(first);
    graph.launch(first);
    graph.launch(first);
    graph.close();
    graph.close();

    assertThat(pool.usage().used()).isPositive();
    assertThatIllegalStateException().isThrownBy(graph::launch).withMessageContaining("closed");
    gate.open();
    assertThat(out.toArray()).containsExactly(6, 6);
    Eventually.afterCollection(() -> assertThat(pool.usage().used()).isZero());
  }

  @Test
  void aDroppedGraphIsFreed() {
    MemoryPool pool = own(device.createMemoryPool());
    try (DeviceSlice<int[]> data = pool.allocate(int[].class, 2)) {
      first.capture(() -> set(first, 1, data)).launch(first);
    }
    first.synchronize();

    Eventually.afterCollection(() -> assertThat(pool.usage().used()).isZero());
  }

  @Test
  void aFaultBelongsToTheReplayThatHadIt() {
    DeviceSlice<int[]> index = ints(0);
    DeviceSlice<int[]> out = ints(0, 0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  for (int i = 0; i < 300; i++) {
                    set(first, 0, out);
                  }
                  GraphTestLauncher.pokeAt(LaunchConfig.of(1, 1).on(first), index, out);
                }));
    List<CudaEvent> ends = new ArrayList<>();
    for (int value : new int[] {0, 7, 8, 1}) {
      index.fillAsync(value, first);
      graph.launch(first);
      ends.add(own(device.createEvent()));
      ends.get(ends.size() - 1).record(first);
    }
    assertThat(out.toArray()).containsExactly(0, 1);

    ends.get(0).synchronize();
    assertThatThrownBy(ends.get(1)::synchronize)
        .isInstanceOf(KernelFaultException.class)
        .hasMessageContainingAll("GraphTest.pokeAt", "Index 7", "GraphTest.java");
    assertThatThrownBy(ends.get(2)::synchronize).hasMessageContaining("Index 8");
    ends.get(3).synchronize();
  }

  @Test
  void aFaultSpoilsWhatTheGraphWritesEvenAfterThousandsOfReplays() {
    DeviceSlice<int[]> index = ints(0);
    DeviceSlice<int[]> out = ints(0);
    CudaGraph graph =
        own(
            first.capture(
                () -> GraphTestLauncher.pokeAt(LaunchConfig.of(1, 1).on(first), index, out)));
    for (int i = 0; i < 2500; i++) {
      graph.launch(first);
    }
    index.fill(3);
    graph.launch(second);

    first.synchronize();
    assertThatThrownBy(out::toArray).isInstanceOf(KernelFaultException.class);
    assertThatThrownBy(second::synchronize).isInstanceOf(KernelFaultException.class);
    assertThat(index.toArray()).containsExactly(3);
  }

  @Test
  void aHostFunctionFailsItsOwnReplayAndIsSkippedOnceClosed() {
    AtomicInteger runs = new AtomicInteger();
    HostFn function = HostFn.of(() -> assertThat(runs.incrementAndGet()).isNotEqualTo(2));
    CudaGraph graph = own(first.capture(() -> first.launchHostFn(function)));
    List.of(first, second, first).forEach(graph::launch);

    first.synchronize();
    assertThatThrownBy(second::synchronize)
        .isInstanceOf(CompletionException.class)
        .hasCauseInstanceOf(AssertionError.class);
    function.close();
    graph.launch(first);
    first.synchronize();
    assertThat(runs).hasValue(3);
  }

  @Test
  void aGraphMayWaitForAndWriteValues() {
    HostSlice<int[]> flags = own(device.allocatePinned(int[].class, 2));
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  first.waitValue(flags, 0, 1, WaitFlag.EQUAL);
                  first.writeValue(flags, 1, 9);
                }));
    graph.launch(first);
    Gate.pause();
    int early = flags.buffer().getInt(4);
    flags.buffer().putInt(0, 1);
    first.synchronize();

    assertThat(List.of(early, flags.toArray()[1])).containsExactly(0, 9);
  }

  @Test
  void whatAGraphCannotHoldIsRefusedAndTheCaptureGoesOn() {
    DeviceSlice<int[]> data = ints(1);
    CudaEvent event = own(device.createEvent());
    event.record(first);
    CudaGraph empty = own(first.capture(() -> {}));
    HostSlice<int[]> heap = Slice.onHost(new int[1]);
    List<Runnable> refused =
        List.of(
            () -> set(first, 1, heap),
            () -> BasicsLauncher.set(Range.of(1), 1, new int[1]),
            () -> data.copyToAsync(heap, first),
            () -> heap.fillAsync(1, first),
            data::toArray,
            () -> data.fill(0),
            () -> set(second, 0, data),
            () -> BasicsLauncher.set(Range.of(1), 0, data),
            first::synchronize,
            first::isFinished,
            first::whenFinished,
            () -> event.record(first),
            event::synchronize,
            () -> first.waitFor(event),
            () -> first.capture(() -> {}),
            () -> empty.launch(first));
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  refused.forEach(
                      call ->
                          assertThatIllegalStateException()
                              .isThrownBy(call::run)
                              .withMessageContaining("graph"));
                  add(first, ints(10), data);
                }));
    empty.launch(first);
    graph.launch(first);

    assertThat(data.toArray()).containsExactly(11);
  }

  @Test
  void aBodyThatThrowsLeavesNothingBehind() {
    MemoryPool pool = own(device.createMemoryPool());
    DeviceSlice<int[]> data = pool.allocate(int[].class, 1);
    assertThatThrownBy(
            () ->
                first.capture(
                    () -> {
                      set(first, 5, data);
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);

    add(first, data, data);
    assertThat(data.toArray()).containsExactly(0);
    data.close();
    assertThat(pool.usage().used()).isZero();
  }

  @Test
  void otherThreadsUseTheStreamWhileItIsCaptured() {
    DeviceSlice<int[]> data = ints(1);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  add(first, data, data);
                  CompletableFuture.runAsync(
                          () -> {
                            set(first, 20, data);
                            first.synchronize();
                            device.allocatePinned(int[].class, 1).close();
                            Gate.pause();
                          },
                          task -> new Thread(task).start())
                      .join();
                  add(first, data, data);
                }));
    graph.launch(first);

    assertThat(data.toArray()).containsExactly(80);
  }

  @Test
  void aDroppedGraphIsFreedEvenIfItsHostFunctionRefersToIt() {
    MemoryPool pool = own(device.createMemoryPool());
    Runnable drop =
        () -> {
          List<CudaGraph> owner = new ArrayList<>();
          DeviceSlice<int[]> data = pool.allocate(int[].class, 2);
          owner.add(
              first.capture(
                  () -> {
                    set(first, 1, data);
                    first.launchHostFn(HostFn.of(owner::size));
                  }));
          owner.get(0).launch(first);
        };
    drop.run();

    Eventually.afterCollection(() -> assertThat(pool.usage().used()).isZero());
  }

  @Test
  void whatAGraphOverwritesInPiecesIsSoundAgain() {
    DeviceSlice<int[]> index = ints(5);
    DeviceSlice<int[]> out = ints(0, 0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  set(first, 2, out.slice(1, 2));
                  set(first, 3, out.slice(0, 1));
                  add(first, out, out);
                  GraphTestLauncher.pokeAt(LaunchConfig.of(1, 1).on(first), index, out);
                }));
    graph.launch(first);
    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);
    index.fill(0);
    graph.launch(first);

    assertThat(out.toArray()).containsExactly(1, 4);
  }

  @Test
  void whatLiesBetweenTheRowsThatAGraphOverwritesIsStillItsInput() {
    DeviceSlice<int[]> all = ints(0, 0, 0, 0);
    DeviceSlice<int[]> out = ints(0);
    Slice<int[]> between = all.slice(1, 2);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  all.reshape(int[][].class, 2, 2).slice(1, 0, 1).fillAsync(7, first);
                  out.copyFromAsync(between, first);
                }));
    GraphTestLauncher.pokeAt(LaunchConfig.of(1, 1).on(first), ints(5), between);
    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);

    assertThatThrownBy(() -> graph.launch(first)).hasMessageContaining("pokeAt");
  }
}
