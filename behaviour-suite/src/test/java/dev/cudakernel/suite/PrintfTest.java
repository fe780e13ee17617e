package dev.cudakernel.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Gpu;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PrintfTest {
  private static final String PREFIX = "kernel; $0 \"π\" ";

  @CudaKernel
  static void print(@Index int i, byte small, long wide, float real) {
    Gpu.printf(
        PREFIX + "%d %x %05X|%-6s|%+.2f %.3e %c %b 100%%%n",
        wide,
        small,
        (short) wide,
        i + 7,
        real,
        real * 1e10,
        (char) ('a' + i),
        i == 0);
  }

  /**
   * A GPU prints through the C library, so its output can be seen only from outside the process.
   */
  public static void main(String[] args) {
    PrintfTestLauncher.print(Range.of(1), (byte) -2, -(1L << 40) + 0xABC, 3.14159f);
    Device.getDefault().defaultStream().synchronize();
  }

  @Test
  void aKernelPrintsWhatJavaWouldFormat() throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dfile.encoding=UTF-8",
                "-Dstdout.encoding=UTF-8",
                "-Dcudakernel.device=" + (Device.getDefault().isGpu() ? "cuda" : "cpu"),
                "-cp",
                System.getProperty("java.class.path"),
                PrintfTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(output.lines())
        .contains(PREFIX + "-1099511625028 fe 00ABC|7     |+3.14 3.142e+10 a true 100%");
    assertThat(child.waitFor()).isZero();
  }
}
