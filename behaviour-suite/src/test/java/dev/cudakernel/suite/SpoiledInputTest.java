package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A kernel whose input decides how long it loops must not run on what a fault has spoiled, though
 * it was enqueued before anyone knew. All other work must run.
 */
class SpoiledInputTest extends OnDevice {
  private static final int MARKS = 600;

  /** Each launch of a looping kernel sets one, which the host can read even if it is spoiled. */
  private final HostSlice<int[]> marks = own(device.allocatePinned(int[].class, MARKS));

  private final ByteBuffer seen = marks.buffer();
  private final DeviceSlice<int[]> data = ints(0, 0, 0, 0);
  private final DeviceSlice<int[]> other = ints(0, 0, 0, 0);

  @CudaKernel
  static void loop(@Index int i, int[] in, int[] mark) {
    mark[0] = 1 + halvings(in[i]);
  }

  @CudaKernel(checked = false)
  static void uncheckedLoop(@Index int i, int[] in, int[] mark) {
    loop(i, in, mark);
  }

  private static int halvings(int value) {
    int count = 0;
    for (int rest = value; rest != 0; rest /= 2) {
      count++;
    }
    return count;
  }

  @CudaKernel(checked = false)
  static void earlyLoop(int[] in, int[] mark) {
    DependentLaunch.await();
    loop(0, in, mark);
  }

  @CudaKernel
  static void lateFault(int index, int[] out) {
    DependentLaunch.trigger();
    int hash = index;
    for (int i = 0; i < 200_000; i++) {
      hash = 31 * hash + i;
    }
    out[hash == 0 ? 0 : index] = 1;
  }

  @BeforeAll
  static void loadOwnKernels() {
    Stream.of(
            new SpoiledInputTestLauncher.LoopFunction(),
            new SpoiledInputTestLauncher.UncheckedLoopFunction(),
            new SpoiledInputTestLauncher.EarlyLoopFunction(),
            new SpoiledInputTestLauncher.LateFaultFunction())
        .forEach(kernel -> kernel.load(Device.getDefault()));
  }

  private void loopOn(CudaStream stream, Slice<int[]> in, int mark) {
    Slice<int[]> own = marks.slice(mark, mark + 1);
    if (mark % 2 == 0) {
      SpoiledInputTestLauncher.loop(Range.of(1).on(stream), in, own);
    } else {
      SpoiledInputTestLauncher.uncheckedLoop(Range.of(1).on(stream), in, own);
    }
  }

  private List<Integer> loopsThatRan() {
    return IntStream.range(0, MARKS).filter(i -> seen.getInt(4 * i) != 0).boxed().toList();
  }

  private static void assertFault(CudaStream stream) {
    assertThatThrownBy(stream::synchronize)
        .isInstanceOf(KernelFaultException.class)
        .hasMessageContaining("Index 8 out");
  }

  @Test
  void onlyTheLaunchesThatDependOnAFaultAreLeftOut() {
    DeviceSlice<int[]> copied = ints(0, 0, 0, 0);
    DeviceSlice<int[]> computed = ints(0, 0, 0, 0);
    Gate gate = Gate.on(first);
    loopOn(first, data, 0);
    poke(first, 8, data.slice(0, 2));
    loopOn(first, data, 1);
    loopOn(first, data, 2);
    loopOn(first, data.slice(2, 4), 3);
    loopOn(first, other, 4);
    data.copyToAsync(copied, first);
    add(second, copied, computed);
    loopOn(second, computed, 5);
    data.slice(0, 1).fillAsync(3, first);
    loopOn(first, data, 6);
    data.slice(1, 2).fillAsync(3, first);
    loopOn(first, data, 7);
    gate.open();

    assertFault(first);
    assertFault(second);
    assertThat(loopsThatRan()).containsExactly(0, 3, 4, 7);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 900, 3000})
  void theFaultMayLieAnyNumberOfLaunchesBack(int between) {
    poke(first, 8, data);
    for (int i = 0; i < between; i++) {
      add(first, data, other);
    }
    while (between == 0 && !first.isFinished()) {
      Thread.onSpinWait();
    }
    loopOn(first, between == 0 ? data : other, 0);

    assertFault(first);
    assertThat(loopsThatRan()).isEmpty();
  }

  @Test
  void theFaultMayComeFromAnyOfManyStreams() {
    DeviceSlice<int[]> parts = ints(new int[50]);
    List<CudaStream> streams = Stream.generate(() -> own(device.createStream())).limit(50).toList();
    Gate gate = Gate.on(first);
    set(first, 0, parts);
    for (int i = 0; i < 50; i++) {
      poke(streams.get(i), i == 40 ? 8 : 0, parts.slice(i, i + 1));
    }
    loopOn(second, parts.slice(0, 40), 0);
    loopOn(second, parts, 1);
    gate.open();

    assertFault(second);
    assertFault(streams.get(40));
    assertThat(loopsThatRan()).containsExactly(0);
  }

  @Test
  void aKernelThatStartsEarlyStopsAfterItsWait() {
    LaunchConfig early =
        LaunchConfig.builder().stream(first)
            .attributes(new LaunchAttribute.ProgrammaticStreamSerialization(true))
            .build();
    for (int index : new int[] {0, 8}) {
      Gate gate = Gate.on(first);
      SpoiledInputTestLauncher.lateFault(LaunchConfig.of(1, 1).on(first), index, data);
      SpoiledInputTestLauncher.earlyLoop(early, data, marks.slice(index, index + 1));
      gate.open();
    }

    assertFault(first);
    assertThat(loopsThatRan()).containsExactly(0);
  }

  @Test
  void aFaultInAGraphStopsTheRestOfThatReplayAndWhatReadsItsOutput() {
    DeviceSlice<int[]> divisor = ints(0);
    CudaGraph graph =
        own(
            first.capture(
                () -> {
                  SpoiledInputTestLauncher.pokeAt(Range.of(1).on(first), divisor, data);
                  loopOn(first, data, 0);
                  loopOn(first, data, 1);
                }));
    divisor.fill(8);
    Gate gate = Gate.on(first);
    graph.launch(first);
    loopOn(first, data, 2);
    loopOn(first, other, 3);
    gate.open();
    assertFault(first);
    assertThat(loopsThatRan()).containsExactly(3);

    List.of(divisor, data, marks).forEach(slice -> slice.fill(0));
    graph.launch(first);
    first.synchronize();
    assertThat(loopsThatRan()).containsExactly(0, 1);
  }

  @CudaKernel
  static void pokeAt(@Index int i, int[] indices, int[] out) {
    out[indices[i]] = 1;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aGraphDoesNotLoopOnSpoiledInput(int mark) {
    CudaGraph graph = own(first.capture(() -> loopOn(first, data, mark)));
    Gate gate = Gate.on(first);
    poke(first, 8, data);
    graph.launch(first);
    gate.open();
    assertFault(first);
    assertThat(loopsThatRan()).isEmpty();

    data.fill(0);
    graph.launch(first);
    first.synchronize();
    assertThat(loopsThatRan()).containsExactly(mark);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void randomWorkRunsExactlyWhereItsInputIsSound(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    DeviceSlice<int[]> all = ints(new int[24]);
    BitSet spoiled = new BitSet();
    List<Integer> expected = new ArrayList<>();
    // Nothing waits for a stream meanwhile, since work that reads a known spoil is refused.
    Gate gate = seed % 2 == 0 ? Gate.on(first) : null;
    for (int mark = 0; mark < MARKS; mark++) {
      CudaStream stream = random.nextBoolean() ? first : second;
      int length = random.nextInt(1, 5);
      int from = random.nextInt(12 - length + 1) + 12 * (mark % 2);
      int to = random.nextInt(12 - length + 1) + 12 * (1 - mark % 2);
      Slice<int[]> in = all.slice(from, from + length);
      Slice<int[]> out = all.slice(to, to + length);
      boolean inputIsSpoiled = !spoiled.get(from, from + length).isEmpty();
      int choice = random.nextInt(20);
      if (choice < 1) {
        poke(stream, 8, out);
        spoiled.set(to, to + length);
      } else if (choice < 3) {
        poke(stream, 0, out);
      } else if (choice < 6) {
        set(stream, 1, out);
        spoiled.clear(to, to + length);
      } else if (choice < 9) {
        in.copyToAsync(out, stream);
        spoiled.set(to, to + length, inputIsSpoiled);
      } else if (choice < 11) {
        add(stream, in, out);
        spoiled.set(to, to + length, inputIsSpoiled || !spoiled.get(to, to + length).isEmpty());
      } else {
        loopOn(stream, in, mark);
        expected.addAll(inputIsSpoiled ? List.of() : List.of(mark));
      }
      if (random.nextInt(10) == 0) {
        var unused = stream.isFinished();
      }
    }
    if (gate != null) {
      gate.open();
    }

    Stream.of(first, second).forEach(stream -> catchThrowable(stream::synchronize));
    assertThat(loopsThatRan()).isEqualTo(expected).hasSizeBetween(MARKS / 20, MARKS * 2 / 5);
  }
}
