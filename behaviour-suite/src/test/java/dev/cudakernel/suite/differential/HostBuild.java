package dev.cudakernel.suite.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Precondition;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Compiles the CUDA C of a batch for this machine, with g++ and its sanitizer, and runs it. */
final class HostBuild {
  private final Batch batch;
  private final Map<Program, KernelDescriptor> descriptors = new HashMap<>();

  HostBuild(Batch batch) {
    this.batch = batch;
  }

  static boolean hasCompiler() throws InterruptedException {
    try {
      return new ProcessBuilder("g++", "--version")
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Where the build disagrees with the JVM, after a change to each program's CUDA C. */
  List<String> mismatches(UnaryOperator<String> change) throws IOException, InterruptedException {
    Output output = buildAndRun(source(change), "undefined,float-cast-overflow");
    Iterator<String> lines = output.lines.iterator();
    List<String> mismatches = new ArrayList<>(output.errors);
    for (Program program : batch.programs) {
      List<String> expected = batch.onJvm(program);
      List<String> actual =
          expected.stream()
              .map(unused -> lines.hasNext() ? outcome(program, lines.next()) : "a crash")
              .toList();
      IntStream.range(0, expected.size())
          .filter(row -> !expected.get(row).equals(actual.get(row)))
          .findFirst()
          .ifPresent(
              row ->
                  mismatches.add(
                      program.name()
                          + ", row "
                          + row
                          + ": the JVM gives "
                          + expected.get(row)
                          + ", and g++ "
                          + actual.get(row)));
    }
    return mismatches;
  }

  /** What a program has printed, and what the sanitizers have. */
  record Output(List<String> lines, List<String> errors) {}

  Output buildAndRun(String source, String sanitizers) throws IOException, InterruptedException {
    try (InputStream shim = HostBuild.class.getResourceAsStream("shim.h")) {
      Files.writeString(
          batch.folder.resolve("all.cpp"), new String(shim.readAllBytes(), UTF_8) + source);
    }
    assertThat(
            run(
                "g++",
                "-std=c++17",
                "-w",
                "-ffp-contract=off",
                "-fsanitize=" + sanitizers,
                "all.cpp",
                "-o",
                "all"))
        .isEmpty();
    List<String> lines = run(batch.folder.resolve("all").toString()).lines().toList();
    return new Output(lines, Files.readAllLines(batch.folder.resolve("errors")));
  }

  static String inNamespace(Program program, String cuda) {
    return inNamespace(program.name(), cuda);
  }

  static String inNamespace(String name, String cuda) {
    return "namespace of_"
        + name
        + " {\n"
        + cuda.replace("asm volatile(\"exit;\")", "throw Exit()")
            .replaceAll(
                "asm volatile\\(\"ld\\.relaxed\\.cta.*\\);", "claimed = fault.slot->claimed;")
            .replaceAll("asm\\(\"mov\\.b\\d+ %0, %1;\".*?\\);", "")
            .replaceAll("asm\\(\"cvt\\.rn\\.f16\\.f32 .*?\"f\"(\\(\\w+\\))\\);", "bits = to_f16$1;")
            .replaceAll(
                "asm\\(\"cvt\\.f32\\.f16 .*?\"h\"(\\([\\w.]+\\))\\);", "result = from_f16$1;")
            .replaceAll("asm\\(\"cvt\\.rzi\\.s32\\.f32 .*?\\);", "n = cvt_rzi(a);")
            .replaceAll(
                "(?s)asm\\(\"\\{ \\.reg \\.pred any_nan;.*? (min|max)\\.f32.*?\\);",
                "a = $1_nan(a, b);")
            .replaceAll(
                "(?s)asm\\(\"\\{ \\.reg \\.pred first; setp\\.lt.*?\\);", "a = min_nan(a, b);")
            .replaceAll(
                "(?s)asm\\(\"\\{ \\.reg \\.pred first; setp\\.ge.*?\\);", "a = max_nan(a, b);")
        + "}\n";
  }

  private String source(UnaryOperator<String> change) throws IOException {
    StringBuilder text = new StringBuilder();
    String inputs =
        Arrays.stream(Program.INPUTS)
            .mapToObj(n -> Long.toUnsignedString(n) + "ull")
            .collect(joining(","));
    StringBuilder main =
        new StringBuilder(
            "unsigned long long given[] = {"
                + inputs
                + "};\nint main() {\nmemcpy(inputs, given, sizeof given);\n");
    for (Program program : batch.programs) {
      text.append(inNamespace(program, change.apply(cuda(program))));
      main.append(launch(program, program.rows(), Program.ROW));
    }
    return text.append(main).append("}\n").toString();
  }

  String cuda(Program program) throws IOException {
    return Files.readString(batch.folder.resolve(program.name() + ".run.cu"));
  }

  /** Known once the program has a {@link #launch}. */
  KernelDescriptor descriptor(Program program) {
    return descriptors.get(program);
  }

  /** A statement that runs a program on so many rows of the shim's inputs, each so wide. */
  String launch(Program program, int rows, int width) throws IOException {
    KernelDescriptor kernel =
        DescriptorFormat.read(
            Files.readString(batch.folder.resolve(program.name() + ".run.kernel")));
    descriptors.put(program, kernel);
    HostStatics statics = new HostStatics(kernel, batch.loader);
    String space = "of_" + program.name();
    return "runRows(%d, [](void* slot, int rows) { %s::%s(%s%srows, inputs, %d * rows, outputs, 2 * rows%s); });\n"
        .formatted(
            rows,
            space,
            entryFor(kernel, rows, width, statics).symbol(),
            "(" + space + "::java::FaultSlot*) slot, ",
            (kernel.assertions().isEmpty() ? "" : "-1, ") + upstream(kernel),
            width,
            statics.arguments());
  }

  /** The argument that says that no earlier launch has faulted, if the kernel takes one. */
  static String upstream(KernelDescriptor kernel) {
    return kernel.needsSoundInput() ? "{}, " : "";
  }

  /** The entry that the runtime would pick. */
  private static KernelDescriptor.Entry entryFor(
      KernelDescriptor kernel, int rows, int width, HostStatics statics) {
    int declared = kernel.parameters().size();
    Precondition.Inputs launch =
        (op, first, second) ->
            op == Precondition.Op.SIZE
                ? rows
                : first >= declared
                    ? statics.input(op, first - declared)
                    : (first == 0 ? width : 2L) * rows;
    return kernel.entries().stream()
        .filter(
            entry ->
                entry.precondition().holds(launch, new long[entry.precondition().steps().size()]))
        .findFirst()
        .orElseThrow();
  }

  private String outcome(Program program, String line) {
    String[] words = line.split(" ");
    if (words.length == 2) {
      return line;
    }
    FaultTable.Trace trace = descriptors.get(program).faults().trace(Integer.parseInt(words[0]));
    String message = FaultTable.fill(String.valueOf(trace.site().message()), words[1], words[2]);
    return Batch.fault(
        trace.site().exception(), message, trace.frames().toArray(StackTraceElement[]::new));
  }

  /**
   * Gives the compiler's messages, or the program's results. The sanitizer's reports go to a file.
   */
  private String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(batch.folder.toFile())
            .redirectErrorStream(command.length > 1)
            .redirectError(batch.folder.resolve("errors").toFile());
    // The leak check needs ptrace, which containers often forbid.
    builder.environment().put("ASAN_OPTIONS", "detect_leaks=0");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    process.waitFor();
    return output;
  }
}
