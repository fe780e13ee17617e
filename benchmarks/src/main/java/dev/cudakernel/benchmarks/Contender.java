package dev.cudakernel.benchmarks;

/** One version of a workload, with its own copy of the data on a device. */
interface Contender extends AutoCloseable {
  /** Launches it several times, and gives the milliseconds between events around them all. */
  double time(int launches);

  float[] output();

  @Override
  void close();
}
