package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Calls of CUB and Thrust on the default stream, to time ours against. */
final class Nvidia {
  private final Device device = Device.getDefault();
  private final CudaStream stream = device.defaultStream();
  private final com.sun.jna.NativeLibrary cub;

  /** The system property {@code cub.library} names a build of cub.cu, which saves minutes. */
  Nvidia() throws IOException, InterruptedException {
    String built = System.getProperty("cub.library");
    cub =
        com.sun.jna.NativeLibrary.getInstance(
            built != null
                ? built
                : Twins.build(
                        "cub.cu", "nvcc", "-O3", "-arch=native", "-shared", "-Xcompiler", "-fPIC")
                    .orElseThrow(() -> new IOException("CUB needs nvcc on the PATH."))
                    .toString());
  }

  /** A function of cub.cu with its arguments. */
  Call cub(String algorithm, List<Slice<?>> read, List<Slice<?>> written) {
    return new Call(algorithm, read, written);
  }

  /** Its scratch memory is allocated once, outside the timing. */
  final class Call implements Runnable, AutoCloseable {
    private final String algorithm;
    private final List<Slice<?>> read;
    private final List<Slice<?>> written;
    private final long[] addresses;
    private final int[] lengths;
    private final long[] bytes = new long[1];
    private final Slice<byte[]> scratch;

    private Call(String algorithm, List<Slice<?>> read, List<Slice<?>> outputs) {
      this.algorithm = algorithm;
      this.read = read;
      List<Slice<?>> all = Stream.concat(read.stream(), outputs.stream()).toList();
      addresses = all.stream().mapToLong(Slice::address).toArray();
      lengths = all.stream().mapToInt(slice -> (int) slice.length()).toArray();
      call(cub, algorithm, 0L, bytes, addresses, lengths, stream.handle());
      scratch = device.allocate(byte[].class, bytes[0]);
      written = Stream.concat(outputs.stream(), Stream.of(scratch)).toList();
    }

    @Override
    public void run() {
      stream.launchNative(
          read,
          written,
          on -> call(cub, algorithm, scratch.address(), bytes, addresses, lengths, on));
    }

    @Override
    public void close() {
      scratch.close();
    }
  }

  static void call(com.sun.jna.NativeLibrary library, String name, Object... arguments) {
    int status = library.getFunction(name).invokeInt(arguments);
    if (status != 0) {
      throw new IllegalStateException(name + " failed with status " + status + ".");
    }
  }
}
