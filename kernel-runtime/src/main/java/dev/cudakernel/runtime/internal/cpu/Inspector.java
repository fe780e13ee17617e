package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.KernelThread;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.spi.CpuCall;
import java.util.List;

/**
 * Stands between the checking CPU device and a kernel's method. kernel-testing provides it as a
 * service.
 */
public interface Inspector {
  /**
   * A mistake in a kernel. Its message names the threads and lines, which need not be the
   * thrower's.
   */
  class Finding extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public Finding(String message) {
      super(message);
    }
  }

  /** One launch. */
  interface Inspection {
    /** In place of the launcher's own. Any number of threads call it. */
    void run(CpuCall call) throws Throwable;

    /** After the last call. It may throw a finding. */
    void finish();

    /** The link whose {@code run} is to be made resumable, in place of the launcher's own. */
    Object link();

    /** What that link is to be given in place of a call. */
    CpuCall translate(CpuCall call);

    /** Starts the thread of a grid that the host now stands for, in a resumable form. */
    StandIn start(KernelThread host);

    /** What to report for something that such a thread threw. */
    Throwable explain(Throwable thrown);
  }

  /** Is the current kernel thread whenever its own thread of the grid runs. */
  abstract class StandIn extends KernelThread {
    /** The thread has returned. It may throw a finding. */
    public abstract void end();
  }

  /** The arguments are Java values, and arrays are whole. */
  Inspection begin(KernelCode code, List<Object> arguments);
}
