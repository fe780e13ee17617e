package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;

/** The shared memory that a kernel declares. */
public final class SharedMemory {
  /** Every array starts where a 16-byte access may. */
  public static final int ALIGNMENT = 16;

  private SharedMemory() {}

  public static long staticBytes(Program program) {
    long bytes = 0;
    for (Stmt statement : program.kernel().body()) {
      if (statement instanceof Stmt.Allocate array && array.space() == Stmt.Space.SHARED) {
        Scalar element = (Scalar) ((ArrayType) array.target().type()).element();
        long size = (long) Math.max(1, array.length()) * element.size();
        bytes += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
      }
    }
    return bytes;
  }
}
