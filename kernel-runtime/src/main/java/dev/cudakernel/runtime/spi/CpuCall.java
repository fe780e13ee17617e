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

  /** Tells where along x the row stopped, so that a fault can name its index. */
  void reached(int x);
}
