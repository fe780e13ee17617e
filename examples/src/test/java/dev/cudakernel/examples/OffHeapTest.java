package dev.cudakernel.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs the programs in the folder off-heap. */
class OffHeapTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  @Test
  void aMemorySegmentIsSquaredInPlace() throws IOException, InterruptedException {
    assumeTrue(Runtime.version().feature() >= 22, "needs MemorySegment");
    assertThat(run("Segment")).contains("[1.0, 4.0, 9.0, 16.0]");
  }

  @Test
  void anArrowVectorIsScaledInPlace() throws IOException, InterruptedException {
    assertThat(run("Column")).contains("[10.0, null, 25.0]");
  }

  private String run(String name) throws IOException, InterruptedException {
    StringWriter log = new StringWriter();
    String[] arguments = {
      "-cp",
      CLASS_PATH,
      "-processor",
      "dev.cudakernel.processor.CudaKernelProcessor",
      "-d",
      folder.toString(),
      "../off-heap/" + name + ".java"
    };
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(new PrintWriter(log), new PrintWriter(log), arguments);
    assertThat(status).as(log::toString).isZero();

    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                folder + File.pathSeparator + CLASS_PATH,
                name)
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).as(output).isZero();
    return output;
  }
}
