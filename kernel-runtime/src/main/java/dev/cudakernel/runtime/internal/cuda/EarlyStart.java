package dev.cudakernel.runtime.internal.cuda;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * Starts a GPU on a background thread. The driver takes a few hundred milliseconds, in which the
 * caller can load JNA and read its kernel. The caller then repeats each step at no cost, and so
 * meets any failure itself.
 */
public final class EarlyStart implements Runnable {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private final int ordinal;

  private EarlyStart(int ordinal) {
    this.ordinal = ordinal;
  }

  /** Does nothing after its first call, or where Linux shows no sign of a driver. */
  public static void of(int ordinal) {
    if (!BEGUN.getAndSet(true)
        && (new File("/dev/nvidiactl").exists() || new File("/dev/dxg").exists())) {
      // No lambda and no pool: loading their classes would come first.
      Thread thread = new Thread(null, new EarlyStart(ordinal), "cudakernel-start", 0, false);
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void run() {
    try {
      JCudaLoader.load();
      CUdevice device = new CUdevice();
      if (JCudaDriver.cuInit(0) == CUresult.CUDA_SUCCESS
          && JCudaDriver.cuDeviceGet(device, ordinal) == CUresult.CUDA_SUCCESS) {
        JCudaDriver.cuDevicePrimaryCtxRetain(new CUcontext(), device);
      }
    } catch (IOException | RuntimeException | LinkageError reportedToTheCaller) {
      // The caller's own attempt fails in the same way.
    }
  }
}
