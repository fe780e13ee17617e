package dev.cudakernel.suite.differential;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A callee in a compiled kernel, with what the JVM gives on each row of inputs. */
final class CalleeRows {
  /** The functions whose last bits Java leaves open, and in which CUDA differs from HotSpot. */
  private static final Pattern TRANSCENDENTAL =
      Pattern.compile(
          "(?<![\\w.])(a?sinh?|a?cosh?|a?tan[h2]?|exp(m1)?|log(10|1p)?|cbrt|hypot|pow)\\(");

  private static final String TOO_DEEP = StackOverflowError.class.getName();

  final Callee callee;
  final Program program;
  final boolean isApproximate;

  /** Only the rows on which the method ends soon. */
  final List<long[]> rows = new ArrayList<>();

  private final List<String> expected = new ArrayList<>();

  /**
   * The rows on which the JVM read a NaN's bits. x86 gives a new NaN a sign, and a GPU does not.
   */
  private final BitSet readNaN = new BitSet();

  private int tooDeep;
  private int differingByNaN;

  CalleeRows(Callee callee, Batch batch, StepLimit jvm, long seed)
      throws IOException, ReflectiveOperationException {
    this.callee = callee;
    this.program = callee.program();
    String cuda = Files.readString(batch.folder.resolve(program.name() + ".run.cu"));
    this.isApproximate = TRANSCENDENTAL.matcher(cuda.replaceAll("//.*", "")).find();
    Method run =
        jvm.loadClass(program.name()).getMethod("run", int.class, long[].class, int[].class);
    long[] inputs = callee.inputs(seed);
    for (int at = 0; at < inputs.length; at += callee.width()) {
      long[] row = Arrays.copyOfRange(inputs, at, at + callee.width());
      int[] out = new int[2];
      StepLimit.reset();
      Throwable thrown = Batch.invoke(run, 0, row, out).orElse(null);
      if (!(thrown instanceof StepLimit.Exceeded || thrown instanceof VirtualMachineError)) {
        readNaN.set(rows.size(), StepLimit.hasReadNaN());
        rows.add(row);
        expected.add(thrown == null ? Batch.result(out, 0) : fault(thrown));
      }
    }
  }

  private static String fault(Throwable thrown) {
    return fault(thrown.getClass().getName(), List.of(thrown.getStackTrace()));
  }

  /** The class, and the line that is not the JDK's. A library's message cannot be carried. */
  static String fault(String exception, List<StackTraceElement> frames) {
    StackTraceElement frame =
        frames.stream()
            .filter(each -> !each.getClassName().matches("(java|jdk|dev\\.cudakernel)\\..*"))
            .findFirst()
            .orElseThrow();
    return exception + " at line " + frame.getFileName() + ":" + frame.getLineNumber();
  }

  /** How many rows have recursed past the kernel's depth, which is a fault by design. */
  int tooDeep() {
    return tooDeep;
  }

  /** How many rows differ from the JVM after it has read the bits of a NaN. */
  int differingByNaN() {
    return differingByNaN;
  }

  /** Describes the first row with another outcome than the JVM's. */
  Optional<String> mismatch(List<String> actual) {
    tooDeep = (int) actual.stream().filter(outcome -> outcome.startsWith(TOO_DEEP)).count();
    int[] differing =
        IntStream.range(0, rows.size())
            .filter(row -> !agree(expected.get(row), actual.get(row)))
            .toArray();
    differingByNaN = (int) IntStream.of(differing).filter(readNaN::get).count();
    return IntStream.of(differing)
        .filter(row -> !readNaN.get(row))
        .mapToObj(
            row ->
                "%s on %s: the JVM gives %s, and the kernel %s"
                    .formatted(
                        callee, Arrays.toString(rows.get(row)), expected.get(row), actual.get(row)))
        .findFirst();
  }

  private boolean agree(String wanted, String got) {
    if (wanted.equals(got) || got.startsWith(TOO_DEEP)) {
      return true;
    }
    if (!isApproximate
        || !Callee.isReal(callee.result())
        || Batch.isFault(wanted)
        || Batch.isFault(got)) {
      return false;
    }
    // A few ulps of a function's result become many where the method subtracts from it.
    double tolerance = callee.result() == float.class ? 1e-6 : 1e-11;
    return Math.abs(real(wanted) - real(got)) <= tolerance * Math.max(1, Math.abs(real(wanted)))
        && Double.isFinite(real(wanted));
  }

  private static double real(String result) {
    String[] halves = result.split(" ", -1);
    return Double.longBitsToDouble(
        Long.parseLong(halves[1]) << 32 | Integer.toUnsignedLong(Integer.parseInt(halves[0])));
  }

  /** The rows that end well share a launch, unless one of them recurses too deep. */
  List<String> onDevice(Batch road) {
    List<Integer> sound =
        IntStream.range(0, rows.size())
            .filter(i -> !Batch.isFault(expected.get(i)))
            .boxed()
            .toList();
    List<String> together = launch(road, sound);
    boolean whole = together.size() == sound.size() && together.stream().noneMatch(Batch::isFault);
    return IntStream.range(0, rows.size())
        .mapToObj(
            i ->
                whole && sound.contains(i)
                    ? together.get(sound.indexOf(i))
                    : launch(road, List.of(i)).get(0))
        .toList();
  }

  private List<String> launch(Batch road, List<Integer> chosen) {
    long[] in = chosen.stream().map(rows::get).flatMapToLong(Arrays::stream).toArray();
    int[] out = new int[2 * chosen.size()];
    Method launcher = road.method(program.name() + "Launcher", Range.class);
    return Batch.invoke(launcher, Range.of(chosen.size()), in, out)
        .map(e -> List.of(e instanceof KernelFaultException ? fault(e.getCause()) : e.toString()))
        .orElseGet(
            () -> IntStream.range(0, chosen.size()).mapToObj(i -> Batch.result(out, i)).toList());
  }

  /** Reads a line that the shim has printed. */
  static String outcome(KernelDescriptor kernel, String line) {
    String[] words = line.split(" ", -1);
    if (words.length == 2) {
      return line;
    }
    var trace = kernel.faults().trace(Integer.parseInt(words[0]));
    return fault(trace.site().exception(), trace.frames());
  }
}
