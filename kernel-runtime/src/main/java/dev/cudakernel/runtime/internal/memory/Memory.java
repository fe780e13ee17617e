package dev.cudakernel.runtime.internal.memory;

/** A block of bytes, somewhere. */
public interface Memory {
  /** Releases it without waiting for any stream. Called once, when no work uses it. */
  default void free() {}

  /** Whether the collector releases it by itself if {@link #free} is never called. */
  default boolean isCollected() {
    return false;
  }

  /** Whether a stream that is told to free it does so by itself, when it gets there. */
  default boolean canBeFreedByStream() {
    return false;
  }

  /** Whether its owner may free it as soon as its slice is closed. */
  default boolean isBorrowed() {
    return false;
  }

  /** Where GPUs reach it, or 0 if they do not. */
  default long address() {
    return 0;
  }

  /** Its address in this process, or 0 if it has none that is known. */
  default long nativeAddress() {
    return address();
  }

  default boolean isReadOnly() {
    return false;
  }
}
