package dev.cudakernel.runtime.internal.cuda;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import java.nio.ByteBuffer;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Where one stream's launches report faults. docs/formats.md gives the layout.
 *
 * <p>Threads compete for a slot in device memory, since millions may fault at once. The winner
 * writes a report to pinned memory, where a wait can see it without a copy.
 */
final class FaultSlots {
  private static final int SLOTS = BackendStream.SLOTS;
  private static final int SLOT_BYTES = 24;

  /** The claim and the grid's barrier lie before it, and a fault leaves both dirty. */
  private static final int REPORT_POINTER = 16;

  private static final int REPORT_BYTES = 64;
  private static final int FAULTED = 0;
  private static final int SITE = 4;
  private static final int VALUES = 8;
  private static final int THREAD = 24;
  private static final int BLOCK = 36;
  private static final int INDEX = 48;

  private final Context context;
  private final Handles.Stream serviceStream;
  private final long slots;
  private final ByteBuffer reports;
  private final @Nullable KernelCode[] armed = new KernelCode[SLOTS];

  FaultSlots(Context context, Allocator allocator) {
    this.context = context;
    this.serviceStream = allocator.stream;
    this.slots = allocator.allocate(SLOTS * SLOT_BYTES).address();
    PinnedBlock pinned = allocator.allocatePinned(SLOTS * REPORT_BYTES);
    this.reports = pinned.borrow(0, SLOTS * REPORT_BYTES);
    // The reports' memory first serves to upload the slots.
    for (int slot = 0; slot < SLOTS; slot++) {
      reports.put(slot * SLOT_BYTES, new byte[REPORT_POINTER]);
      reports.putLong(
          slot * SLOT_BYTES + REPORT_POINTER, pinned.address() + (long) slot * REPORT_BYTES);
    }
    context.copy(pinned.address(), slots, SLOTS * SLOT_BYTES, serviceStream);
    context.synchronize(serviceStream);
    reports.put(0, new byte[reports.capacity()]);
  }

  /** The address to pass to the kernel. */
  long arm(int slot, KernelCode code) {
    armed[slot] = code;
    return address(slot);
  }

  private long address(int slot) {
    return slots + (long) slot * SLOT_BYTES;
  }

  @Nullable Failure take(int slot) {
    KernelCode code = armed[slot];
    armed[slot] = null;
    int report = slot * REPORT_BYTES;
    if (code == null || reports.getInt(report + FAULTED) == 0) {
      return null;
    }
    reports.putInt(report + FAULTED, 0);
    context.release(
        "cuMemsetD32Async",
        () ->
            JCudaDriver.cuMemsetD32Async(
                Handles.pointer(address(slot)), 0, REPORT_POINTER / Integer.BYTES, serviceStream));
    context.release("cuStreamSynchronize", () -> JCudaDriver.cuStreamSynchronize(serviceStream));

    KernelDescriptor kernel = code.descriptor();
    Throwable cause =
        FaultCause.rebuild(
            kernel.faults().trace(reports.getInt(report + SITE)),
            reports.getLong(report + VALUES),
            reports.getLong(report + VALUES + 8),
            code.launcher().type().getClassLoader());
    return kernel.indices() > 0
        ? Failure.atIndex(kernel.name(), kernel.indices(), triple(report + INDEX), cause)
        : Failure.inThread(kernel.name(), triple(report + BLOCK), triple(report + THREAD), cause);
  }

  private int[] triple(int offset) {
    return new int[] {
      reports.getInt(offset), reports.getInt(offset + 4), reports.getInt(offset + 8)
    };
  }
}
