package dev.cudakernel.runtime.internal.memory;

/** A block of bytes, somewhere. */
public interface Memory {
  /** Releases it without waiting for any stream. Called once, when no work uses it. */
  default void free() {}
}
