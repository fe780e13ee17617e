package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.spi.CpuCall;
import java.util.List;

/**
 * Stands between the checking CPU device and a kernel's method. kernel-testing provides it as a
 * service.
 */
public interface Inspector {
  /** One launch. */
  interface Inspection {
    /** In place of the launcher's own. Any number of threads call it. */
    void run(CpuCall call) throws Throwable;

    /** After the last call. */
    void finish();
  }

  /** The arguments are Java values, and arrays are whole. */
  Inspection begin(KernelCode code, List<Object> arguments);
}
