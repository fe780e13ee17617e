package dev.cudakernel.runtime;

/**
 * An option of {@link CudaStream#waitValue(Slice, long, int, WaitFlag...)}: one of the four
 * conditions, or {@link #FLUSH}.
 */
public enum WaitFlag {
  /** Until {@code element - value >= 0}, so a counter may wrap around. The default. */
  GREATER_OR_EQUAL,
  /** Until {@code element == value}. */
  EQUAL,
  /** Until {@code (element & value) != 0}. */
  AND,
  /** Until {@code ~(element | value) != 0}. */
  NOR,
  /** After the wait, makes other devices' outstanding writes visible. Most GPUs refuse it. */
  FLUSH
}
