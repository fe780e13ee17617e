package dev.cudakernel.benchmarks;

import static dev.cudakernel.benchmarks.Benchmarks.isWanted;
import static java.util.Objects.requireNonNull;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.algorithms.Philox;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one table, each of which times a call of ours beside one of NVIDIA's. */
final class Contest {
  /** Long enough for the JIT to finish, which a short call would otherwise measure. */
  private static final long WARM_UP_NANOS = 2_000_000_000;

  /** The host takes so small a part of a longer call that it needs no such warm-up. */
  private static final double SHORT_MILLIS = 0.25;

  /** A sample takes fewer launches of a slow call. */
  private static final double SAMPLE_MILLIS = 5;

  final Device device = Device.getDefault();
  final CudaStream stream = device.defaultStream();
  private final @Nullable Nvidia nvidia;
  final Failures failures = new Failures();
  private final SplittableRandom seeds = new SplittableRandom();
  private final List<Slice<?>> taken = new ArrayList<>();
  private final List<Double> ratios = new ArrayList<>();

  /** Without CUB, which takes a minute to build, it has no {@link #row}. */
  Contest(@Nullable Nvidia nvidia) {
    this.nvidia = nvidia;
  }

  /** Prints a table of the rows that some code makes, and frees the slices that it took. */
  void table(Runnable rows) {
    System.out.println(
        "\n| work | size | NVIDIA, ms | ours, ms | our throughput |\n|---|---|---|---|---|");
    ratios.clear();
    rows.run();
    double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
    System.out.println(Results.format("| geometric mean | | | | %.2f |", mean));
    taken.forEach(Slice::close);
    taken.clear();
  }

  <A> Slice<A> zeros(Class<A> type, long length) {
    Slice<A> slice = device.allocate(type, length);
    taken.add(slice);
    return slice;
  }

  /** Random bits. */
  <A> Slice<A> random(Class<A> type, long length) {
    Slice<A> slice = zeros(type, length);
    Slice<int[]> words = slice.reinterpret(int[].class);
    ContestLauncher.randomize(Range.of(words.length()), seeds.nextLong(), words);
    return slice;
  }

  /** The numbers from 0 on. */
  Slice<int[]> indices(int length) {
    Slice<int[]> slice = zeros(int[].class, length);
    ContestLauncher.number(Range.of(length), slice);
    return slice;
  }

  /** Starts a row. Its peer is a function of cub.cu. */
  Row row(String title, long size, String peer) {
    return new Row(title, size, peer);
  }

  /** A row that is being described. */
  final class Row {
    private final String title;
    private final long size;
    private final String peer;
    private final List<Slice<?>> read = new ArrayList<>();
    private final List<Slice<?>> written = new ArrayList<>();
    private final List<Runnable> refills = new ArrayList<>();
    private final List<Runnable> peerRefills = new ArrayList<>();
    private final List<Slice<?>> compared = new ArrayList<>();

    private Row(String title, long size, String peer) {
      this.title = title;
      this.size = size;
      this.peer = peer;
    }

    Row reads(Slice<?>... slices) {
      read.addAll(List.of(slices));
      return this;
    }

    /** Adds an output of the peer, whose start must come out as ours. */
    Row writes(Slice<?> theirs, Slice<?> ours) {
      written.add(theirs);
      compared.addAll(List.of(theirs, ours));
      return this;
    }

    /** Work in place needs fresh input each time. That copy is timed alone, and taken off. */
    <A> Row refills(Slice<A> ours, Slice<A> from) {
      refills.add(() -> ours.copyFromAsync(from, stream));
      return this;
    }

    <A> Row refillsBoth(Slice<A> theirs, Slice<A> ours, Slice<A> from) {
      peerRefills.add(() -> theirs.copyFromAsync(from, stream));
      return refills(ours, from);
    }

    void time(Runnable work) {
      if (isWanted(title)) {
        failures.attempt(title, () -> compare(work));
      }
    }

    private void compare(Runnable work) {
      for (int i = 0; i < compared.size(); i += 2) {
        compared.get(i + 1).reinterpret(int[].class).fill(-1);
      }
      Runnable refill = () -> refills.forEach(Runnable::run);
      double[] millis;
      try (Nvidia.Call theirs = requireNonNull(nvidia).cub(peer, read, written)) {
        millis = millis(after(peerRefills, theirs), after(refills, work), refill);
      }
      // The last copy has replaced our result.
      after(refills, work).run();
      for (int i = 0; i < compared.size(); i += 2) {
        Slice<int[]> theirs = compared.get(i).reinterpret(int[].class);
        Slice<int[]> ours = compared.get(i + 1).reinterpret(int[].class);
        requireNone(title, ContestLauncher.countDifferent(Range.of(ours.length()), ours, theirs));
      }
      print(
          title,
          "2^" + Long.numberOfTrailingZeros(size),
          millis[0] - (peerRefills.isEmpty() ? 0 : millis[2]),
          millis[1] - (refills.isEmpty() ? 0 : millis[2]));
    }
  }

  private static Runnable after(List<Runnable> refills, Runnable work) {
    return () -> {
      refills.forEach(Runnable::run);
      work.run();
    };
  }

  /** Both sides' Java must be compiled first, or the host could not keep the GPU busy. */
  double[] millis(Runnable... versions) {
    // The first run loads modules.
    Stream.of(versions).forEach(Runnable::run);
    stream.synchronize();
    // Our version is slow until it is compiled, so the first, which is the peer, tells what is
    // short.
    long warmUp = millisOnce(versions[0]) < SHORT_MILLIS ? WARM_UP_NANOS : WARM_UP_NANOS / 20;
    long start = System.nanoTime();
    double slowest;
    do {
      slowest = Stream.of(versions).mapToDouble(this::millisOnce).max().orElseThrow();
    } while (System.nanoTime() - start < warmUp);
    int launches = (int) Math.min(Kernels.LAUNCHES_PER_SAMPLE, Math.ceil(SAMPLE_MILLIS / slowest));
    return Kernels.millis(launches, versions);
  }

  private double millisOnce(Runnable version) {
    long start = System.nanoTime();
    version.run();
    stream.synchronize();
    return (System.nanoTime() - start) / 1e6;
  }

  static void requireNone(String title, int different) {
    if (different != 0) {
      throw new AssertionError(title + ": " + different + " elements differ from NVIDIA's.");
    }
  }

  void print(String title, String size, double theirs, double ours) {
    ratios.add(theirs / ours);
    System.out.println(
        Results.format(
            "| %s | %s | %.4f | %.4f | %.2f |", title, size, theirs, ours, theirs / ours));
  }

  @CudaKernel
  static void randomize(@Index int i, long seed, int[] out) {
    out[i] = Philox.ints(seed, i, 0).x();
  }

  @CudaKernel
  static void number(@Index int i, int[] out) {
    out[i] = i;
  }

  @CudaKernel(reduce = Reduce.SUM)
  static int countDifferent(@Index int i, int[] a, int[] b) {
    return a[i] == b[i] ? 0 : 1;
  }
}
