package dev.cudakernel.processor.analysis;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;

/** The shared memory that a kernel declares. */
public final class SharedMemory {
  public static final int ALIGNMENT = KernelDescriptor.SHARED_ALIGNMENT;

  private SharedMemory() {}

  public static long staticBytes(Program program) {
    long bytes = 0;
    for (Stmt statement : program.kernel().body()) {
      if (statement instanceof Stmt.Allocate array && array.space() == Stmt.Space.SHARED) {
        bytes += Layout.roundUp(Layout.size(array.storage()), ALIGNMENT);
      }
    }
    return bytes;
  }
}
