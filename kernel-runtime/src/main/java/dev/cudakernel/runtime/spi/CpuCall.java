package dev.cudakernel.runtime.spi;

/** What the CPU device asks a launcher to run: one grid thread, or one row of indices. */
public interface CpuCall {
  /** The argument at a position: a boxed primitive, a value, or a plain array. */
  Object argument(int position);

  /** The row's first index along x. */
  int from();

  /** The index along x just past the row. */
  int to();

  /** The row's second index. */
  int y();

  /** The row's third index. */
  int z();

  /** For a kernel that returns a value, the array that takes the values of the row. */
  default Object values() {
    throw new IllegalStateException("This launch has no values. Rebuild the kernel's class.");
  }

  /** The place in {@link #values} for the value of the row's first index. */
  default int firstValue() {
    return 0;
  }

  /** Tells where along x the row stopped, so that a fault can name its index. */
  void reached(int x);
}
