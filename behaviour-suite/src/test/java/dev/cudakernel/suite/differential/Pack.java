package dev.cudakernel.suite.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Shapes of one operand type and one width, in one kernel. Each loads its operands from places of
 * its own, so that a compiler finds nothing that two have in common.
 *
 * @param asUsersWrite whether it is a checked index kernel, which gets wide accesses and several
 *     entries. Otherwise it is a grid kernel with one entry, which compiles many times faster
 */
record Pack(String name, List<Shape> shapes, boolean asUsersWrite) {
  private static final int ROWS = 4096;
  private static final int BLOCK = 256;

  /** From one operand to the next. It is a multiple of the elements of a 16-byte access. */
  private static final int SPACING = 16;

  private Kind operands() {
    return shapes.get(0).operands();
  }

  private Kind stored() {
    return shapes.get(0).stored();
  }

  /** A kernel with two arrays of one type gets a second entry, for launches that pass one twice. */
  private boolean sharesOneArray() {
    return !asUsersWrite && operands() == stored();
  }

  private int inputLength() {
    return ROWS + offset(shapes.size(), 0);
  }

  private static int offset(int shape, int variable) {
    return SPACING * (shape * Shape.VARIABLES.length() + variable);
  }

  private int resultsOf(int shape) {
    return (sharesOneArray() ? inputLength() : 0) + shape * ROWS;
  }

  Program program() {
    String arrays =
        (sharesOneArray() ? "" : operands().java + "[] in, ") + stored().java + "[] out";
    String body = IntStream.range(0, shapes.size()).mapToObj(this::line).collect(joining());
    String template =
        asUsersWrite
            ? """
            @CudaKernel(architecture = "%5$s")
            public static void run(@Index int i, %1$s) {
            %2$s}
            """
            : """
            @CudaKernel(architecture = "%5$s", checked = false)
            public static void grid(%1$s) {
              run(Gpu.blockIdx.x() * %4$d + Gpu.threadIdx.x(), %3$s);
            }
            public static void run(int i, %1$s) {
            %2$s}
            """;
    String architecture = body.contains("BFloat16") ? "sm_80" : "";
    String kernels =
        template.formatted(arrays, body, sharesOneArray() ? "out" : "in, out", BLOCK, architecture);
    return new Program(
        name, "import dev.cudakernel.*;\npublic class " + name + " {\n" + kernels + "}\n", ROWS);
  }

  private String line(int number) {
    Shape shape = shapes.get(number);
    StringBuilder line = new StringBuilder("{ ");
    for (int v = 0; v < Shape.VARIABLES.length(); v++) {
      char variable = Shape.VARIABLES.charAt(v);
      if (Pattern.compile("\\b" + variable + "\\b")
          .matcher(shape.statements() + shape.result())
          .find()) {
        line.append(
            "%s %c = %s[i + %d]; "
                .formatted(
                    operands().java, variable, sharesOneArray() ? "out" : "in", offset(number, v)));
      }
    }
    return "%s%sout[i + %d] = (%s) (%s); }\n"
        .formatted(line, shape.statements(), resultsOf(number), stored().java, shape.result());
  }

  /** Describes each shape that gives another value on some road than on the JVM. */
  List<String> mismatches(Batch batch, List<Batch> roads) {
    Object in = Operands.edges(operands(), inputLength());
    Object expected = newOutput(in);
    Method onJvm = batch.method(name, method -> method.getName().equals("run"));
    IntStream.range(0, ROWS).forEach(i -> assertThat(call(onJvm, i, in, expected)).isEmpty());
    List<String> mismatches = new ArrayList<>();
    for (Batch road : roads) {
      Object actual = newOutput(in);
      Method launcher =
          road.method(
              name + "Launcher",
              method -> method.getParameterCount() > 1 && method.getParameterTypes()[1].isArray());
      Object size = asUsersWrite ? Range.of(ROWS) : LaunchConfig.covering(ROWS, BLOCK);
      Optional<Throwable> fault = call(launcher, size, in, actual);
      if (fault.isPresent()) {
        mismatches.add(road + ": " + fault.get() + " in " + shapes);
        continue;
      }
      for (int s = 0; s < shapes.size(); s++) {
        int row = Operands.mismatch(expected, actual, resultsOf(s), resultsOf(s + 1));
        if (row >= 0) {
          mismatches.add(road + ": " + describe(s, row, in, expected, actual));
        }
      }
    }
    return mismatches;
  }

  private Object newOutput(Object in) {
    Object out = Operands.newArray(stored(), resultsOf(shapes.size()));
    if (sharesOneArray()) {
      System.arraycopy(in, 0, out, 0, inputLength());
    }
    return out;
  }

  private Optional<Throwable> call(Method method, Object first, Object in, Object out) {
    return sharesOneArray()
        ? Batch.invoke(method, first, out)
        : Batch.invoke(method, first, in, out);
  }

  private String describe(int shape, int row, Object in, Object expected, Object actual) {
    List<Object> given =
        IntStream.range(0, Shape.VARIABLES.length())
            .mapToObj(v -> Operands.number(in, row + offset(shape, v)))
            .toList();
    int at = resultsOf(shape) + row;
    return "%s gives %s, not %s, for %s in %s"
        .formatted(shapes.get(shape), Array.get(actual, at), Array.get(expected, at), given, name);
  }
}
