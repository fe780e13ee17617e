package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.RawKernelArguments;
import dev.cudakernel.runtime.Slice;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A workload's data on the default device. All versions use the same memory. */
final class Trial implements AutoCloseable {
  final RawKernelArguments onDevice;

  private final Workload workload;
  private final Arguments given;
  private final List<Copy<?>> copies = new ArrayList<>();

  private record Copy<A>(A original, Slice<A> slice) {
    @SuppressWarnings("unchecked") // An array's class is its own type.
    static <A> Copy<A> of(A array) {
      Class<A> type = (Class<A>) array.getClass();
      Copy<A> copy =
          new Copy<>(
              array, Device.getDefault().allocateUninitialized(type, Array.getLength(array)));
      copy.restore();
      return copy;
    }

    void restore() {
      slice.copyFrom(original);
    }
  }

  Trial(Workload workload, Arguments given) {
    this.workload = workload;
    this.given = given;
    List<Object> values = new ArrayList<>();
    for (Object value : given.values()) {
      if (value.getClass().isArray()) {
        copies.add(Copy.of(value));
      }
      values.add(value.getClass().isArray() ? output().slice : value);
    }
    this.onDevice = RawKernelArguments.of(values.toArray());
  }

  private Copy<?> output() {
    return copies.get(copies.size() - 1);
  }

  /** Launches a version once, and compares its output with plain Java's. */
  void verify(String version, Runnable launch) {
    output().restore();
    launch.run();
    Object output = output().slice.toArray();
    int stride = workload.checkStride();
    IntStream.range(0, (Array.getLength(output) + stride - 1) / stride)
        .parallel()
        .map(i -> i * stride)
        .filter(i -> !isRight(element(output, i), workload.expected(given, i)))
        .findAny()
        .ifPresent(
            i -> {
              throw new AssertionError(
                  workload.title()
                      + ": element "
                      + i
                      + " of "
                      + version
                      + " is wrong: "
                      + element(output, i)
                      + ", not "
                      + workload.expected(given, i));
            });
  }

  private static Number element(Object array, int index) {
    if (array instanceof float[] floats) {
      return floats[index];
    }
    return array instanceof int[] ints ? (Number) ints[index] : (Number) ((long[]) array)[index];
  }

  private boolean isRight(Number actual, Number expected) {
    return workload.tolerance() == 0
        ? actual.equals(expected)
        : Math.abs(actual.doubleValue() - expected.doubleValue()) <= workload.tolerance();
  }

  @Override
  public void close() {
    copies.forEach(copy -> copy.slice.close());
  }
}
