package dev.cudakernel.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Users' jars hold fingerprints, so the numbers here are part of the format. If one changes, every
 * kernel that has been built becomes stale.
 */
class FingerprintTest {
  private static final String SOURCE =
      """
      package demo;
      import java.util.function.LongSupplier;
      enum Mode { FAST, EXACT, OFF }
      interface Sized { default int size() { return 1; } }
      record Helper(int count, float[] weights) implements Sized {
        enum Side { LEFT, RIGHT }
        static final double SCALE = Math.sqrt(2.5);
        @dev.cudakernel.Intrinsic(value = "$0/2", effect = dev.cudakernel.Intrinsic.Effect.NONE)
        static int half(int n) { return n / 2; }
        long sum(Mode mode) {
          long total = 5_000_000_000L;
          for (int i = 0; i < count; i += 300) {
            total += weights[i] * 1.5f + new int[2][70_000].length;
          }
          switch (mode) { case OFF: return -1; case FAST: total++; break; default: }
          switch (count) { case 1: case 2: case 4: throw new IllegalStateException("few"); default: }
          LongSupplier later = () -> half(count) + size();
          return total + later.getAsLong();
        }
        static int sign(Side side) { return switch (side) { case RIGHT -> 1; case LEFT -> -1; }; }
        static boolean same(Sized a, Sized b) { final int one = 1; int n = one; return a.equals(b) && n > 0; }
      }
      """;
  private static final String RESOURCE = "demo/Helper.class";

  @TempDir Path folder;

  private Input.Source compile(String name, String source, int release) throws IOException {
    Path classes = Files.createDirectory(folder.resolve(name));
    Path file = Files.writeString(classes.resolve("Helper.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "--release=" + release,
                    "-d",
                    classes.toString(),
                    file.toString()))
        .isZero();
    return path ->
        Files.exists(classes.resolve(path))
            ? Optional.of(Files.readAllBytes(classes.resolve(path)))
            : Optional.empty();
  }

  private static Input take(Input.Source classes) throws IOException {
    List<String> methods = List.of("<clinit>", "<init>", "half", "same", "sign", "size", "sum");
    return Input.of(RESOURCE, methods, classes).orElseThrow();
  }

  @Test
  void format3IsTheSameWithEveryCompilerAndRelease() throws IOException {
    Input input = take(compile("oldest", SOURCE, 17));

    assertThat(input.fingerprint()).isEqualTo("3:89e46956");
    assertThat(input.references())
        .containsExactly(
            "demo/Sized.class", "demo/Helper.class", "demo/Helper$Side.class", "demo/Mode.class");
    assertThat(take(compile("newest", SOURCE, Runtime.version().feature()))).isEqualTo(input);
  }

  @Test
  void whatRelease010TookIsStillCurrentUntilTheCodeChanges() throws IOException {
    // Under that format, a switch on a nested enum depended on the compiler.
    String source = SOURCE.replaceFirst("static int sign.*", "");
    List<Input> stored =
        List.of(
            new Input(
                RESOURCE, "37c65f52", List.of("<clinit>", "<init>", "half", "sum"), List.of()));

    assertThat(Changes.first(stored, compile("same", source, 17))).isEmpty();
    assertThat(Changes.first(stored, compile("other", source.replace("300", "301"), 17)))
        .contains(RESOURCE);
  }

  @Test
  void anUpgradeOfTheAlgorithmsChangesNothing() throws IOException {
    Input.Source classes = compile("upgraded", SOURCE, 17);
    Input stored =
        new Input("dev/cudakernel/algorithms/BlockFold.class", "0", List.of("sum"), List.of());

    assertThat(Changes.first(List.of(stored), path -> classes.read(RESOURCE))).isEmpty();
  }
}
