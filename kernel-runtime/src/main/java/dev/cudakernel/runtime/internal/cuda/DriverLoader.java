package dev.cudakernel.runtime.internal.cuda;

import static java.util.Objects.requireNonNull;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import dev.cudakernel.runtime.CudaException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Finds the driver, and loads both bindings to it. */
public final class DriverLoader {
  private static final String NO_DRIVER = "no NVIDIA driver is installed";
  private static final String NO_CARD = "the NVIDIA driver finds no GPU";
  private static final int STUB_LIBRARY = 34;

  private static boolean loaded;

  private DriverLoader() {}

  /** Empty if there is a GPU, and also if the driver fails in any way but having none. */
  public static Optional<String> whyThereIsNoGpu() {
    NativeLibrary driver = driver();
    if (driver == null) {
      return Optional.of(
          hasNatives()
              ? NO_DRIVER
              : "JCuda has no native library for "
                  + System.getProperty("os.name")
                  + " on "
                  + System.getProperty("os.arch"));
    }
    return switch (driver.getFunction("cuInit").invokeInt(new Object[] {0})) {
      case STUB_LIBRARY -> Optional.of(NO_DRIVER);
      case CUresult.CUDA_ERROR_NO_DEVICE -> Optional.of(NO_CARD);
      default -> Optional.empty();
    };
  }

  /** The newest CUDA that an installed driver supports, such as 13.0. */
  public static String version() {
    load();
    int[] version = new int[1];
    Status.call("cuDriverGetVersion", () -> JCudaDriver.cuDriverGetVersion(version));
    return version[0] / 1000 + "." + version[0] % 1000 / 10;
  }

  private static boolean hasCuda() {
    String system = System.getProperty("os.name");
    return system.startsWith("Linux") || system.startsWith("Windows");
  }

  private static boolean hasNatives() {
    return hasCuda() && List.of("amd64", "x86_64").contains(System.getProperty("os.arch"));
  }

  private static @Nullable NativeLibrary driver() {
    if (!hasCuda()) {
      return null;
    }
    try {
      NativeLibrary.getProcess();
    } catch (LinkageError e) {
      throw new CudaException(
          "cuInit",
          CUresult.CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
          "The driver cannot be looked for, because JNA does not load. Point -Djna.tmpdir at a"
              + " writable folder that allows execution, or set -Dcudakernel.device=cpu.",
          e);
    }
    try {
      return NativeLibrary.getInstance(Platform.isWindows() ? "nvcuda" : "libcuda.so.1");
    } catch (UnsatisfiedLinkError e) {
      return null;
    }
  }

  static synchronized void load() {
    if (loaded) {
      return;
    }
    Optional<String> absence = whyThereIsNoGpu();
    if (absence.isPresent()) {
      throw new CudaException(
          "cuInit",
          CUresult.CUDA_ERROR_NO_DEVICE,
          "A GPU was asked for, but "
              + absence.get()
              + (hasNatives()
                  ? ". Check that nvidia-smi lists one"
                  : ". Run on Linux or Windows on x86-64")
              + ", or set -Dcudakernel.device=cpu.",
          null);
    }
    try {
      DriverExtras.register(requireNonNull(driver()));
      JCudaLoader.load();
    } catch (LinkageError | IOException e) {
      throw new CudaException(
          "cuInit",
          CUresult.CUDA_ERROR_SHARED_OBJECT_INIT_FAILED,
          "The driver is installed, but cannot be bound: "
              + e.getMessage()
              + " A GPU needs Linux or Windows on x86-64, JCuda's natives on the class path, and a"
              + " driver for CUDA 12 or newer. To do without one, set -Dcudakernel.device=cpu.",
          e);
    }
    Status.call("cuInit", () -> JCudaDriver.cuInit(0));
    loaded = true;
  }
}
