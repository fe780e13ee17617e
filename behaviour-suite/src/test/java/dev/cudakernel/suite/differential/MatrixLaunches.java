package dev.cudakernel.suite.differential;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Launches a program of {@link MatrixGenerator} on the default device, with arrays that are ample,
 * just fit or just do not, as plain arrays and as blocks of larger slices.
 */
final class MatrixLaunches {
  private static final Pattern INDEX = Pattern.compile("at index \\((\\d+), (\\d+)");

  /** With so many indices, a launch takes a coarse entry. */
  private static final int LARGE_SIDE = 2048;

  private final Method kernel;
  private final Method onArrays;
  private final Method onSlices;
  private final SplittableRandom random;
  private final List<Slice<?>> owned = new ArrayList<>();

  int values;
  int faults;

  MatrixLaunches(ClassLoader loader, String name) throws ReflectiveOperationException {
    Class<?> launcher = loader.loadClass(name + "Launcher");
    this.kernel =
        loader
            .loadClass(name)
            .getMethod(
                "run",
                int.class,
                int.class,
                int.class,
                int[][].class,
                byte[][][].class,
                int[][].class);
    this.onArrays =
        launcher.getMethod(
            "run", Range.class, int.class, int[][].class, byte[][][].class, int[][].class);
    this.onSlices =
        launcher.getMethod("run", Range.class, int.class, Slice.class, Slice.class, Slice.class);
    this.random = new SplittableRandom(name.hashCode());
  }

  /**
   * Takes a folder of classes, the name of the program to launch at a large size too, and all
   * names.
   */
  public static void main(String[] arguments) throws Exception {
    int values = 0;
    int faults = 0;
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()})) {
      for (String name : Arrays.copyOfRange(arguments, 2, arguments.length)) {
        MatrixLaunches launches = new MatrixLaunches(loader, name);
        launches
            .mismatch(name.equals(arguments[1]))
            .ifPresent(
                text -> {
                  throw new AssertionError(name + " in " + arguments[0] + ", " + text);
                });
        values += launches.values;
        faults += launches.faults;
      }
    }
    if (4 * Math.min(values, faults) < Math.max(values, faults)) {
      throw new AssertionError(
          values
              + " launches gave values and "
              + faults
              + " faulted, so one kind is hardly tested.");
    }
    System.out.println(
        values
            + " launches with values and "
            + faults
            + " with faults agree with the JVM on "
            + Device.getDefault());
  }

  private Optional<String> mismatch(boolean large) {
    for (int round = large ? -1 : 0; round < 16; round++) {
      int width = round < 0 ? LARGE_SIDE : round % 4 == 0 ? 1100 : random.nextInt(1, 40);
      int height = round < 0 ? LARGE_SIDE : random.nextInt(1, 7);
      Optional<String> found = mismatch(width, height, round < 6, round >= 0 && round % 3 != 0);
      owned.forEach(Slice::close);
      owned.clear();
      if (found.isPresent()) {
        return Optional.of("round " + round + ": " + found.get());
      }
    }
    return Optional.empty();
  }

  private Optional<String> mismatch(int width, int height, boolean ample, boolean inBlocks) {
    int n = random.nextInt(7);
    int[][] a = filled(new int[side(height, ample)][side(width, ample)]);
    byte[][][] b = filled(new byte[2][side(height, ample)][side(width, ample)]);
    int[][] before = filled(new int[side(height, ample)][side(width, ample)]);
    int[][] expected = Arrays.stream(before).map(int[]::clone).toArray(int[][]::new);
    int[][] out = Arrays.stream(before).map(int[]::clone).toArray(int[][]::new);
    boolean javaFaults = false;
    for (int i = 0; i < width * height && !javaFaults; i++) {
      javaFaults = Batch.invoke(kernel, i % width, i / width, n, a, b, expected).isPresent();
    }

    Range range = Range.of(width, height);
    Slice<int[][]> block = inBlocks ? blockOf(out) : null;
    Optional<Throwable> thrown =
        inBlocks
            ? Batch.invoke(onSlices, range, n, blockOf(a), blockOf(b), block)
            : Batch.invoke(onArrays, range, n, a, b, out);
    if (inBlocks && thrown.isEmpty()) {
      try {
        Device.getDefault().defaultStream().synchronize();
        block.copyTo(out);
      } catch (KernelFaultException e) {
        thrown = Optional.of(e);
      }
    }

    values += javaFaults ? 0 : 1;
    faults += javaFaults ? 1 : 0;
    if (thrown.isEmpty()) {
      return javaFaults || !Arrays.deepEquals(out, expected)
          ? Optional.of(javaFaults ? "only the JVM faults" : "the values differ")
          : Optional.empty();
    }
    Matcher index = INDEX.matcher(String.valueOf(thrown.get().getMessage()));
    if (!index.find()) {
      return Optional.of(thrown.get().toString());
    }
    String actual = describe(thrown.get().getCause());
    String wanted =
        Batch.invoke(
                kernel,
                Integer.valueOf(index.group(1)),
                Integer.valueOf(index.group(2)),
                n,
                a,
                b,
                before)
            .map(MatrixLaunches::describe)
            .orElse("no fault");
    return Optional.of("the JVM gives " + wanted + ", and the kernel " + actual)
        .filter(unused -> !wanted.equals(actual));
  }

  /** With the program's own line, since an intrinsic has lines only on the JVM. */
  private static String describe(Throwable fault) {
    StackTraceElement[] frames =
        Arrays.stream(fault.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("Matrix"))
            .toArray(StackTraceElement[]::new);
    return Batch.fault(fault.getClass().getName(), fault.getMessage(), frames);
  }

  /** An ample side is a multiple of 16, so that its rows are aligned. */
  private int side(int range, boolean ample) {
    return ample
        ? (range + 47) / 16 * 16
        : Math.max(0, range + new int[] {-1, 0, 1, 2, 2, 4, 4, 30}[random.nextInt(8)]);
  }

  private <A> A filled(A array) {
    if (array instanceof byte[] bytes) {
      random.nextBytes(bytes);
    } else if (array instanceof int[] ints) {
      Arrays.setAll(ints, i -> random.nextInt());
    } else {
      Arrays.stream((Object[]) array).forEach(this::filled);
    }
    return array;
  }

  /** A copy of an array, in the middle of a larger slice. */
  @SuppressWarnings("unchecked")
  private <A> Slice<A> blockOf(A array) {
    List<Integer> lengths = new ArrayList<>();
    for (Class<?> type = array.getClass(); type.isArray(); type = type.getComponentType()) {
      Object level = array;
      for (int axis = 0; axis < lengths.size() && level != null; axis++) {
        level = Array.getLength(level) == 0 ? null : Array.get(level, 0);
      }
      lengths.add(level == null ? 0 : Array.getLength(level));
    }
    int margin = new int[] {1, 2, 16}[random.nextInt(3)];
    DeviceSlice<A> whole =
        Device.getDefault()
            .allocate(
                (Class<A>) array.getClass(),
                lengths.stream().mapToLong(n -> n + 2L * margin).toArray());
    owned.add(whole);
    Slice<A> block = whole;
    for (int axis = 0; axis < lengths.size(); axis++) {
      block = block.slice(axis, margin, (long) margin + lengths.get(axis));
    }
    block.copyFrom(array);
    return block;
  }
}
