package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** cuBLAS's products on the default stream, to time ours against. */
final class Cublas {
  /** Sums as floats, and never through TF32. */
  private static final int COMPUTE_32F = 68;

  private static final int COMPUTE_64F = 70;
  private static final int DEFAULT_ALGORITHM = -1;

  /** What NVIDIA advises for Hopper. With its own, cuBLAS would allocate inside a graph. */
  private static final long WORKSPACE_BYTES = 32 << 20;

  private final CudaStream stream = Device.getDefault().defaultStream();
  private final Slice<byte[]> workspace = stream.device().allocate(byte[].class, WORKSPACE_BYTES);
  private final long[] handle = new long[1];
  private final com.sun.jna.NativeLibrary library =
      com.sun.jna.NativeLibrary.getInstance(
          Path.of(
                  System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"),
                  "lib64",
                  "libcublas.so")
              .toString());

  /** The stream that the handle was last given. A graph's capture may bring another. */
  private long current = -1;

  /** So many products of m × k by k × n, of matrices that have no gaps. */
  record Sizes(int batches, int m, int n, int k, boolean transposeB) {
    @Override
    public String toString() {
      return (batches > 1 ? batches + " of " : "") + m + " × " + n + " × " + k;
    }
  }

  Cublas() {
    // Asking for the handle makes the device's context current.
    var unused = stream.handle();
    Nvidia.call(library, "cublasCreate_v2", (Object) handle);
  }

  Runnable product(Slice<?> a, Slice<?> b, Slice<?> c, Sizes sizes) {
    return () ->
        stream.launchNative(
            List.of(a, b), List.of(c, workspace), on -> multiply(a, b, c, sizes, on));
  }

  /** cuBLAS stores by columns, so it is asked for B × A. */
  private void multiply(Slice<?> a, Slice<?> b, Slice<?> c, Sizes sizes, long on) {
    if (on != current) {
      current = on;
      Nvidia.call(library, "cublasSetStream_v2", handle[0], on);
      Nvidia.call(
          library, "cublasSetWorkspace_v2", handle[0], workspace.address(), WORKSPACE_BYTES);
    }
    boolean doubles = typeOf(a) == 1;
    boolean isBatch = sizes.batches > 1;
    List<Object> all = new ArrayList<>();
    Collections.addAll(all, handle[0], sizes.transposeB ? 1 : 0, 0, sizes.n, sizes.m, sizes.k);
    all.add(doubles ? new double[] {1} : new float[] {1});
    all.addAll(matrix(b, sizes.transposeB ? sizes.k : sizes.n, (long) sizes.k * sizes.n, isBatch));
    all.addAll(matrix(a, sizes.k, (long) sizes.m * sizes.k, isBatch));
    all.add(doubles ? new double[] {0} : new float[] {0});
    all.addAll(matrix(c, sizes.n, (long) sizes.m * sizes.n, isBatch));
    if (isBatch) {
      all.add(sizes.batches);
    }
    Collections.addAll(all, doubles ? COMPUTE_64F : COMPUTE_32F, DEFAULT_ALGORITHM);
    Nvidia.call(library, isBatch ? "cublasGemmStridedBatchedEx" : "cublasGemmEx", all.toArray());
  }

  private static List<Object> matrix(Slice<?> slice, int columns, long elements, boolean isBatch) {
    return List.<Object>of(slice.address(), typeOf(slice), columns, elements)
        .subList(0, isBatch ? 4 : 3);
  }

  /** Its {@code cudaDataType}. */
  private static int typeOf(Slice<?> slice) {
    return switch (slice.arrayType().getSimpleName().replace("[]", "")) {
      case "float" -> 0;
      case "double" -> 1;
      case "Half" -> 2;
      case "BFloat16" -> 14;
      default -> throw new IllegalArgumentException("cuBLAS cannot multiply " + slice + ".");
    };
  }
}
