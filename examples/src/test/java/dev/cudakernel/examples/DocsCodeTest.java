package dev.cudakernel.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.cudakernel.processor.CudaKernelProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles the Java in the manual. A block that declares a top-level class stands alone. Of any
 * other, each paragraph is a member of one class or statements in its method, amid the names of
 * docs/Context.java.
 */
class DocsCodeTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\n(.*?)^```");
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)");
  private static final String IMPORTS =
      """
      package docs;
      import static dev.cudakernel.Gpu.*;
      import static docs.Context.*;
      import static org.junit.jupiter.api.Assertions.*;
      import dev.cudakernel.*;
      import dev.cudakernel.algorithms.*;
      import dev.cudakernel.algorithms.tiles.*;
      import dev.cudakernel.runtime.*;
      import dev.cudakernel.runtime.LaunchAttribute.*;
      import dev.cudakernel.runtime.nvtx.*;
      import dev.cudakernel.testing.*;
      import java.io.IOException;
      import java.nio.file.Path;
      import java.time.*;
      import java.util.*;
      import jcuda.driver.CUdeviceptr;
      import org.junit.jupiter.api.Test;
      """;

  static List<Path> pages() throws IOException {
    try (Stream<Path> manual = Files.list(Path.of("../../docs"))) {
      return Stream.concat(
              Stream.of(Path.of("../../README.md")),
              manual.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsJavaCompiles(Path page) throws IOException {
    Map<String, String> classes = new LinkedHashMap<>();
    classes.put("Context", Files.readString(Path.of("test-classes/docs/Context.java")));
    classes.put(
        "Blas",
        BLOCK
            .matcher(Files.readString(Path.of("../../README.md")))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
    StringBuilder members = new StringBuilder();
    for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
      Matcher declared = CLASS.matcher(block.group(1));
      if (declared.find()) {
        classes.put(declared.group(1), block.group(1));
      } else {
        members.append(asMembers(block.group(1), "block" + block.start()));
      }
    }
    classes.put("Page", "class Page {\n" + members + "}");

    Compilation compilation =
        Compiler.javac()
            .withProcessors(new CudaKernelProcessor())
            .withOptions("-Acudakernel.nvrtc=off")
            .compile(
                classes.entrySet().stream()
                    .map(
                        each ->
                            JavaFileObjects.forSourceString(
                                "docs." + each.getKey(), IMPORTS + each.getValue()))
                    .toList());

    assertThat(compilation.errors()).isEmpty();
  }

  private static String asMembers(String block, String method) {
    Map<Boolean, String> parts =
        Stream.of(block.split("\n\n(?=\\S)", -1))
            .collect(
                Collectors.partitioningBy(
                    paragraph -> paragraph.matches("(?s)(@|static |record |interface ).*"),
                    joining("\n")));
    return parts.get(true)
        + "\nvoid "
        + method
        + "() throws Exception {\n"
        + parts.get(false)
        + "\n}\n";
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsLinksLeadSomewhere(Path page) throws IOException {
    Matcher link =
        Pattern.compile("\\]\\((?!https:)([^)#]*)(?:#([^)]+))?\\)")
            .matcher(BLOCK.matcher(Files.readString(page)).replaceAll(""));
    while (link.find()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(
                        heading ->
                            heading
                                .replaceAll("^#+ |[^\\w -]", "")
                                .replace(' ', '-')
                                .toLowerCase(Locale.ROOT)))
            .as("the headings of %s", target)
            .contains(link.group(2));
      }
    }
  }
}
