package dev.cudakernel.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/** Compiles sources with the processor, in memory. */
final class Compilations {
  /** On the first line of the source, so that a test's own line numbers hold. */
  static final String IMPORTS =
      "import static dev.cudakernel.Gpu.*; import dev.cudakernel.*; import"
          + " dev.cudakernel.runtime.*; import java.util.function.*; ";

  private static final Pattern TYPE_NAME =
      Pattern.compile("(?:class|interface|record|enum) ([^\\s<({]+)");

  private Compilations() {}

  static JavaFileObject source(String text) {
    Matcher name = TYPE_NAME.matcher(text);
    assertThat(name.find()).isTrue();
    return JavaFileObjects.forSourceString(
        "demo." + name.group(1),
        text.startsWith("package ") ? text : "package demo; " + IMPORTS + text);
  }

  static Compilation compile(String... sources) {
    return compile(List.of("-Acudakernel.nvrtc=off"), sources);
  }

  static Compilation compile(List<String> options, String... sources) {
    return Compiler.javac()
        .withProcessors(new CudaKernelProcessor(), new OwnAnnotations())
        .withOptions(Stream.concat(Stream.of("-Xlint:all"), options.stream()).toList())
        .compile(Arrays.stream(sources).map(Compilations::source).toList());
  }

  /** Skips the test where there is no NVRTC, unless the build requires it. */
  static Compilation compileWithNvrtc(String... sources) {
    return compile(List.of(nvrtcOption()), sources);
  }

  static String nvrtcOption() {
    String setting = System.getProperty("cudakernel.nvrtc", "auto");
    try {
      assumeTrue(!setting.equals("off"), "NVRTC is switched off");
      assumeTrue(
          !setting.equals("auto") || Nvrtc.find(Compilations.class.getClassLoader()).isPresent(),
          "there is no NVRTC");
    } catch (NvrtcException e) {
      throw new AssertionError(e);
    }
    return "-Acudakernel.nvrtc=" + (setting.equals("auto") ? "require" : setting);
  }

  static Compilation assertClean(Compilation compilation) {
    assertThat(messages(compilation.errors())).isEmpty();
    assertThat(messages(compilation.warnings())).isEmpty();
    return compilation;
  }

  /** Each as "line: message". */
  static List<String> messages(List<Diagnostic<? extends JavaFileObject>> diagnostics) {
    return diagnostics.stream()
        .map(d -> d.getLineNumber() + ": " + d.getMessage(Locale.ROOT))
        .toList();
  }

  static Optional<String> resource(Compilation compilation, String name) {
    return compilation
        .generatedFile(StandardLocation.CLASS_OUTPUT, "demo", name)
        .map(Compilations::text);
  }

  static KernelDescriptor descriptor(Compilation compilation, String kernel) {
    return DescriptorFormat.read(
        resource(assertClean(compilation), kernel + ".kernel").orElseThrow());
  }

  static String text(JavaFileObject file) {
    try (InputStream in = file.openInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
