package dev.cudakernel;

import java.lang.reflect.Array;

/** Arrays of one thread, for generic code that cannot write {@code new T[n]}. */
public final class Local {
  private Local() {}

  /**
   * A new array with the element type of {@code example}. The length is a constant, and each
   * element is assigned before it is read.
   */
  @SuppressWarnings("unchecked") // The new array has the example's own class.
  public static <T> T[] like(T[] example, int length) {
    return (T[]) Array.newInstance(example.getClass().getComponentType(), length);
  }
}
