package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.nvtx.NvtxAttributes;
import dev.cudakernel.runtime.nvtx.NvtxDomain;
import dev.cudakernel.runtime.nvtx.NvtxRange;
import dev.cudakernel.runtime.nvtx.UserSync;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NvtxTest {
  private static final String TOOL = "NVTX_INJECTION64_PATH";

  @TempDir Path folder;

  @Test
  void aSpentStateThrowsEvenWithoutATool() {
    try (NvtxDomain domain = NvtxDomain.create("test");
        UserSync idle = domain.userSync("lock")) {
      UserSync.Acquiring attempt = idle.acquire();
      UserSync.Held held = attempt.success();
      UserSync again = held.release();
      for (Runnable spent :
          List.<Runnable>of(idle::acquire, attempt::failed, attempt::success, held::release)) {
        assertThatIllegalStateException()
            .isThrownBy(spent::run)
            .withMessageContainingAll("'lock'", "spent");
      }
      UserSync last = again.acquire().failed();
      held.close();
      assertThatIllegalStateException().isThrownBy(last::acquire).withMessageContaining("closed");
    }
  }

  @Test
  void aClosedDomainIsRefusedButTheGlobalOneStaysOpen() {
    NvtxDomain domain = NvtxDomain.create("test");
    domain.close();
    NvtxDomain.global().close();
    NvtxDomain.global().mark("still open");

    assertThatIllegalStateException()
        .isThrownBy(() -> domain.range("late"))
        .withMessageContaining("'test' is closed");
  }

  @Test
  @Tag("processes")
  void withoutAToolNothingNativeIsLoaded() {
    assertThat(
            new ChildJvm("-verbose:class").with(TOOL, "").run(Annotated.class).successfulOutput())
        .contains("attached false")
        .doesNotContain("com.sun.jna.Native ", "jcuda");
  }

  @Test
  @Tag("processes")
  void aToolThatDoesNotLoadOnlyWarns() {
    assertThat(
            new ChildJvm()
                .with(TOOL, folder.resolve("missing.so").toString())
                .run(Annotated.class)
                .successfulOutput())
        .contains("NVTX calls are dropped", "attached false");
  }

  @Test
  @Tag("processes")
  void anInjectedToolGetsEveryCall() throws IOException {
    Path source = folder.resolve("recorder.cpp");
    Path library = folder.resolve("librecorder.so");
    try (InputStream text = getClass().getResourceAsStream("nvtx-recorder.cpp")) {
      Files.copy(text, source);
    }
    Optional<ChildJvm.Outcome> build =
        ChildJvm.execute(
            List.of("g++", "-shared", "-fPIC", "-o", library.toString(), source.toString()),
            Map.of());
    assumeTrue(
        build.isPresent() || System.getProperty("differential.require") != null, "needs g++");
    build.orElseThrow().successfulOutput();

    String output =
        new ChildJvm().with(TOOL, library.toString()).run(Annotated.class).successfulOutput();
    assertThat(output).contains("attached true");
    assertThat(
            output.lines().filter(line -> line.startsWith("nvtx ")).map(line -> line.substring(5)))
        .containsExactly(
            "mark 'plain %s'",
            "push 'outer'",
            "start 'loose' = 1",
            "pop",
            "end 1",
            "create 'solver' = 2",
            "2 mark 'größe' category 7 color ff76b900 long -5",
            "2 push 'step' double 0.25",
            "2 push 'inner'",
            "2 pop",
            "2 pop",
            "2 start 'handed over' = 3",
            "2 end 3",
            "2 sync 'queue' = 4",
            "acquire 4",
            "failed 4",
            "acquire 4",
            "success 4",
            "release 4",
            "acquire 4",
            "success 4",
            "release 4",
            "destroy sync 4",
            "destroy 2");
  }

  static final class Annotated {
    public static void main(String[] arguments) {
      NvtxDomain.global().mark("plain %s");
      NvtxRange outer = NvtxDomain.global().range("outer");
      NvtxRange loose = NvtxDomain.global().startRange("loose");
      List.of(outer, outer, loose).forEach(NvtxRange::close);

      NvtxDomain domain = NvtxDomain.create("solver");
      domain.mark(NvtxAttributes.of("größe").withCategory(7).withColor(0xFF76B900).withPayload(-5));
      NvtxRange step = domain.range(NvtxAttributes.of("step").withPayload(0.25));
      List.of(step, domain.range("inner")).forEach(NvtxRange::close);
      CompletableFuture.runAsync(domain.startRange("handed over")::close).join();
      try (UserSync idle = domain.userSync("queue")) {
        domain.close();
        idle.acquire().failed().acquire().success().release().acquire().success();
      }
      System.out.println("attached " + NvtxDomain.isToolAttached());
    }
  }
}
