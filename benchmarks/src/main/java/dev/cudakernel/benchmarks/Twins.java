package dev.cudakernel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * twins.cu, compiled.
 *
 * @param compiler what compiled it
 */
record Twins(ByteBuffer image, String compiler) {
  /** By nvcc for this machine's GPU, or else as the PTX that the bundle was built with. */
  static Twins compile() throws IOException, InterruptedException, NvrtcException {
    Path folder = Files.createTempDirectory("twins");
    Path source = Files.writeString(folder.resolve("twins.cu"), source());
    Path cubin = folder.resolve("twins.cubin");
    try {
      Process nvcc;
      try {
        nvcc =
            new ProcessBuilder(
                    "nvcc",
                    "-O3",
                    "-arch=native",
                    "-cubin",
                    "-o",
                    cubin.toString(),
                    source.toString())
                .inheritIO()
                .start();
      } catch (IOException noNvcc) {
        String bundled = System.getProperty("twins.ptx");
        String ptx = bundled == null ? ptx() : Files.readString(Path.of(bundled));
        return new Twins(
            ByteBuffer.wrap((ptx + '\0').getBytes(UTF_8)),
            "NVRTC, as there is no nvcc on the PATH");
      }
      if (nvcc.waitFor() != 0) {
        throw new IOException("nvcc failed. Take it off the PATH to use NVRTC instead.");
      }
      return new Twins(ByteBuffer.wrap(Files.readAllBytes(cubin)), "nvcc -O3 -arch=native");
    } finally {
      Files.deleteIfExists(cubin);
      Files.delete(source);
      Files.delete(folder);
    }
  }

  /** Prints the PTX, for a host that has neither nvcc nor NVRTC. */
  public static void main(String[] args) throws IOException, NvrtcException {
    System.out.print(ptx());
  }

  private static String ptx() throws IOException, NvrtcException {
    return Nvrtc.find(Twins.class.getClassLoader())
        .orElseThrow(() -> new IOException("The twins need nvcc or NVRTC. Install a CUDA toolkit."))
        .toPtx("twins.cu", source(), 75, List.of());
  }

  private static String source() throws IOException {
    try (InputStream in = requireNonNull(Twins.class.getResourceAsStream("twins.cu"))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
