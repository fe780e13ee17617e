package dev.cudakernel.internal;

/** A thread's place in a grid on the CPU device. Axes are numbered 0 to 2, for x, y and z. */
public interface GridPlace {
  static GridPlace current() {
    return KernelThread.current().grid();
  }

  int threadIdx(int axis);

  int blockIdx(int axis);

  int blockDim(int axis);

  int gridDim(int axis);

  void syncThreads();

  /** The block's array for this thread's next shared declaration. */
  <A> A shared(Class<A> arrayType, int... lengths);
}
