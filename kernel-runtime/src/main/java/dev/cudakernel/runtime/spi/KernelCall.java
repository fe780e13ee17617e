package dev.cudakernel.runtime.spi;

import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/** Collects the arguments of one launch, in order. It is valid until that launch. */
public interface KernelCall {
  /** Adds a primitive. */
  KernelCall put(boolean value);

  /** Adds a primitive. */
  KernelCall put(byte value);

  /** Adds a primitive. */
  KernelCall put(short value);

  /** Adds a primitive. */
  KernelCall put(char value);

  /** Adds a primitive. */
  KernelCall put(int value);

  /** Adds a primitive. */
  KernelCall put(long value);

  /** Adds a primitive. */
  KernelCall put(float value);

  /** Adds a primitive. */
  KernelCall put(double value);

  /** Adds a slice for an array parameter. */
  KernelCall putSlice(Slice<?> slice);

  /** Adds a plain array. */
  KernelCall putArray(Object array);

  /** Adds a value that is neither a primitive nor an array. */
  KernelCall putValue(Object value);

  /** Launches a grid kernel. */
  void launch(LaunchConfig config);

  /** Launches an index kernel. */
  void launch(Range range);
}
