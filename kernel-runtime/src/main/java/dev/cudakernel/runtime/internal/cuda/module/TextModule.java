package dev.cudakernel.runtime.internal.cuda.module;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_JIT_ERROR_LOG_BUFFER;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.nvrtc.internal.PtxVersion;
import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.internal.backend.BackendModule;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.DriverLoader;
import dev.cudakernel.runtime.internal.cuda.driver.NativeBuffers;
import dev.cudakernel.runtime.internal.cuda.driver.Status;
import java.util.List;

/** A module that the user gave as text. */
public final class TextModule implements BackendModule {
  private static final String FILE = "module.cu";
  private static final int LOG_BYTES = 16 << 10;

  private final Context context;
  private final DeviceProperties device;
  private final String ptx;
  private final long module;

  private TextModule(Context context, DeviceProperties device, String ptx, byte[] image) {
    this.context = context;
    this.device = device;
    this.ptx = ptx;

    long[] loaded = new long[1];
    int code = context.current().cuModuleLoadData(loaded, image);
    if (Status.refusesImage(code)) {
      throw new IllegalArgumentException(
          "The driver rejects the PTX with "
              + Status.name(code)
              + ". It must be valid, for sm_"
              + device.architecture()
              + " or older, and no newer than CUDA "
              + DriverLoader.version()
              + ".\n"
              + errorLog(context, image));
    }
    context.check("cuModuleLoadData", code);
    this.module = loaded[0];
  }

  private static byte[] imageOf(String ptx) {
    return HostCompiler.terminated(PtxVersion.lowered(ptx, DriverLoader.cudaVersion()));
  }

  /** Offers a refused image again, to learn why. */
  private static String errorLog(Context context, byte[] image) {
    long log = NativeBuffers.allocate(LOG_BYTES);
    try {
      int[] options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
      long[] values = {log, LOG_BYTES - 1};
      var unused =
          context.current().cuModuleLoadDataEx(new long[1], image, options.length, options, values);
      return UTF_8.decode(NativeBuffers.at(log, LOG_BYTES)).toString().split("\0", 2)[0].strip();
    } finally {
      NativeBuffers.free(log);
    }
  }

  public static BackendModule ofPtx(Context context, DeviceProperties device, String ptx) {
    // The driver would take anything else for a binary, and trust the sizes in it.
    if (ptx.chars().anyMatch(c -> c < ' ' && !Character.isWhitespace(c))
        || !ptx.contains(".version")) {
      throw new IllegalArgumentException(
          "This is not PTX. Pass the text of a .ptx file, or give CUDA C to loadCuda.");
    }
    return new TextModule(context, device, ptx, imageOf(ptx));
  }

  public static BackendModule ofCuda(
      Context context, DeviceProperties device, String source, List<String> options) {
    Nvrtc nvrtc;
    try {
      nvrtc =
          HostCompiler.find(TextModule.class.getClassLoader())
              .orElseThrow(
                  () ->
                      new IllegalStateException(
                          "CUDA C cannot be compiled, because this machine has no NVRTC. "
                              + HostCompiler.REMEDY));
    } catch (NvrtcException e) {
      throw new IllegalStateException(
          "CUDA C cannot be compiled: " + e.getMessage() + ". " + HostCompiler.REMEDY, e);
    }
    try {
      int target = HostCompiler.target(nvrtc, device.architecture());
      String ptx = nvrtc.toPtx(FILE, source, target, options);
      // Machine code where possible, since this NVRTC's PTX may be too new for the driver.
      byte[] cubin =
          target == device.architecture()
              ? nvrtc.toCubin(FILE, source, target, options)
              : new byte[0];
      return new TextModule(context, device, ptx, cubin.length > 0 ? cubin : imageOf(ptx));
    } catch (NvrtcException e) {
      throw new IllegalArgumentException("NVRTC rejects the source: " + e.getMessage(), e);
    }
  }

  @Override
  public String ptx() {
    return ptx;
  }

  @Override
  public LoadedKernel function(String symbol) {
    return new KernelModule(context, module, List.of(symbol), 0, null, device);
  }

  @Override
  public void free() {
    context.releaseInBackground("cuModuleUnload", driver -> driver.cuModuleUnload(module));
  }
}
