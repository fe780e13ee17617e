package dev.cudakernel.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.RawKernelArguments;
import dev.cudakernel.runtime.Slice;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** A workload's data on the default device. All versions use the same memory. */
final class Trial implements AutoCloseable {
  final RawKernelArguments onDevice;

  private final List<Copy<?>> copies = new ArrayList<>();
  private final Reference reference;

  /** Every version's output is copied to this array, since making one of a gigabyte is slow. */
  private final Object downloaded;

  private record Copy<A>(A original, Slice<A> slice) {
    @SuppressWarnings("unchecked") // An array's class is its own type.
    private static <A> Class<A> typeOf(A array) {
      return (Class<A>) array.getClass();
    }

    static <A> Copy<A> of(A array) {
      Class<A> type = typeOf(array);
      Copy<A> copy =
          new Copy<>(
              array, Device.getDefault().allocateUninitialized(type, Array.getLength(array)));
      copy.restore();
      return copy;
    }

    void restore() {
      slice.copyFrom(original);
    }

    void copyTo(Object array) {
      slice.copyTo(typeOf(original).cast(array));
    }
  }

  Trial(Workload workload, Arguments given) {
    List<Object> values = new ArrayList<>();
    for (Object value : given.values()) {
      if (value.getClass().isArray()) {
        copies.add(Copy.of(value));
      }
      values.add(value.getClass().isArray() ? output().slice : value);
    }
    this.onDevice = RawKernelArguments.of(values.toArray());
    Object output = output().original;
    this.reference = new Reference(workload, given, output);
    this.downloaded =
        Array.newInstance(output.getClass().getComponentType(), Array.getLength(output));
  }

  private Copy<?> output() {
    return copies.get(copies.size() - 1);
  }

  /** Launches a version once, and compares its output with plain Java's. */
  void verify(Runnable launch) {
    output().restore();
    launch.run();
    // The stream keeps a fault until its next wait, which would otherwise be while others are
    // timed.
    Device.getDefault().defaultStream().synchronize();
    output().copyTo(downloaded);
    Optional<String> mismatch = reference.mismatch(downloaded);
    if (mismatch.isPresent()) {
      throw new AssertionError(mismatch.get());
    }
  }

  /** Prints a row of a table: the times of a workload's checked kernel and of another version. */
  static void printBesideChecked(Workload workload, Function<Trial, Runnable> version) {
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom()))) {
      Consumer<RawKernelArguments> kernel =
          requireNonNull(workload.plan().javaVersions().get(Plan.CHECKED));
      Runnable checked = () -> kernel.accept(trial.onDevice);
      Runnable other = version.apply(trial);
      trial.verify(checked);
      trial.verify(other);
      double[] millis = Kernels.millis(checked, other);
      System.out.print(
          Results.format(
              "| %s | %.3f | %.3f | %.3f |%n",
              workload.title(), millis[0], millis[1], millis[1] / millis[0]));
    }
  }

  @Override
  public void close() {
    copies.forEach(copy -> copy.slice.close());
  }
}
