package dev.cudakernel.runtime;

/** An option of {@link Device#createEvent(EventFlag...)}. */
public enum EventFlag {
  /** A thread that waits for the event sleeps. Otherwise it may spin, which reacts sooner. */
  BLOCKING_SYNC,
  /** The event takes no timestamp, and so is cheaper. */
  DISABLE_TIMING
}
