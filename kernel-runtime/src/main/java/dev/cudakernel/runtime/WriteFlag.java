package dev.cudakernel.runtime;

/** An option of {@link CudaStream#writeValue(Slice, long, int, WriteFlag...)}. */
public enum WriteFlag {
  /** Whoever sees the value also sees what the stream wrote before it. */
  DEFAULT,
  /** A hint that the value may be seen before the stream's earlier writes. */
  NO_MEMORY_BARRIER
}
