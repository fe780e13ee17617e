package dev.cudakernel.runtime;

/** How a stream relates to its device's {@linkplain Device#legacyStream legacy stream}. */
public enum StreamFlag {
  /** Its work waits for earlier work of the legacy stream, and later work there waits for it. */
  DEFAULT,
  /** It takes no notice of the legacy stream. */
  NON_BLOCKING
}
