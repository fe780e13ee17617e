package dev.cudakernel.suite.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Finds why the processor refuses a program. */
public final class Refusal {
  private static final String TAG = "[cudakernel:";

  private Refusal() {}

  /** The first error, or nothing if it is accepted. */
  static Optional<String> of(Program program, Path folder) throws IOException {
    Path file = Files.createDirectories(folder).resolve(program.name() + ".java");
    Files.writeString(file, program.source());
    return errorsOf(file).stream().map(found -> found.getMessage(Locale.ROOT)).findFirst();
  }

  /** Compiles a file into its own folder, without NVRTC. */
  public static List<Diagnostic<? extends JavaFileObject>> errorsOf(Path file) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> log = new DiagnosticCollector<>();
    try (StandardJavaFileManager manager = javac.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      List<String> options =
          List.of(
              "-processor",
              "dev.cudakernel.processor.CudaKernelProcessor",
              "-Acudakernel.nvrtc=off",
              "-d",
              file.getParent().toString());
      javac.getTask(null, manager, log, options, null, manager.getJavaFileObjects(file)).call();
    }
    return log.getDiagnostics().stream()
        .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
        .toList();
  }

  /** The tag of a refusal. */
  static String tag(String message) {
    return message.substring(TAG.length(), message.indexOf(']'));
  }
}
