package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.Gpu;
import dev.cudakernel.internal.KernelThread;
import dev.cudakernel.runtime.internal.VirtualThreads;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.spi.CpuCall;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A JVM thread while it works for a launch. */
abstract class CpuThread extends KernelThread implements CpuCall {
  /** Often enough that a spinning virtual thread soon frees its carrier. */
  private static final int CHECKPOINTS_PER_YIELD = 16;

  /** Virtual threads that only yield can keep the scheduler from those that they wait for. */
  private static final int CHECKPOINTS_PER_NAP = 16 * CHECKPOINTS_PER_YIELD;

  private static final long NAP_NANOS = 50_000;

  final CpuLaunch launch;
  private int checkpoints;

  CpuThread(CpuLaunch launch) {
    this.launch = launch;
  }

  /** Unwinds a thread whose launch has faulted elsewhere. */
  private static final class Exit extends Error {
    private static final long serialVersionUID = 1;

    Exit() {
      super(null, null, false, false);
    }
  }

  abstract Failure describe(String kernel, Throwable cause);

  final void callKernel() {
    try {
      launch.callKernel(this);
    } catch (Throwable e) {
      fail(e);
    }
  }

  /** Takes what the running thread threw for the launch's fault, unless that has one. */
  final void fail(Throwable thrown) {
    String kernel = launch.code.descriptor().name();
    if (thrown instanceof Inspector.Finding) {
      launch.fail(Failure.found(kernel, withUserFrameOnTop(thrown)));
    } else if (!launch.hasFaulted()) {
      launch.fail(describe(kernel, withUserFrameOnTop(thrown)));
    }
  }

  /** A GPU knows nothing of the frames inside the JDK and the intrinsics, so neither does this. */
  static Throwable withUserFrameOnTop(Throwable thrown) {
    String intrinsics = Gpu.class.getPackageName();
    Predicate<StackTraceElement> isLibrary =
        frame -> {
          String name = frame.getClassName();
          return "java.base".equals(frame.getModuleName())
              || (name.lastIndexOf('.') == intrinsics.length() && name.startsWith(intrinsics))
              || name.startsWith(KernelThread.class.getPackageName())
              || name.startsWith(CpuThread.class.getPackageName());
        };
    thrown.setStackTrace(
        Arrays.stream(thrown.getStackTrace())
            .dropWhile(isLibrary)
            .toArray(StackTraceElement[]::new));
    return thrown;
  }

  final void exitIfFaulted() {
    if (launch.hasFaulted()) {
      throw new Exit();
    }
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are never preempted.
  protected void onCheckpoint() {
    exitIfFaulted();
    if (++checkpoints % CHECKPOINTS_PER_NAP == 0 && VirtualThreads.isCurrent()) {
      LockSupport.parkNanos(1);
    } else if (checkpoints % CHECKPOINTS_PER_YIELD == 0) {
      Thread.yield();
    }
  }

  @Override
  protected void onPause() {
    LockSupport.parkNanos(NAP_NANOS);
  }

  @Override
  public final Object argument(int position) {
    return launch.arguments.get(position);
  }

  @Override
  public int from() {
    return 0;
  }

  @Override
  public int to() {
    return 0;
  }

  @Override
  public int y() {
    return 0;
  }

  @Override
  public int z() {
    return 0;
  }

  @Override
  public void reached(int x) {}
}
