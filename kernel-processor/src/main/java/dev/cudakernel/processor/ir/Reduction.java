package dev.cudakernel.processor.ir;

import dev.cudakernel.Reduce;
import org.jspecify.annotations.Nullable;

/**
 * How the values that a kernel returns become one.
 *
 * @param result the kernel's parameter for the array that takes the result. Only entries use it
 * @param combiner for {@link Reduce#COMBINE}, the function that entries call to join two values.
 *     After those two it takes the first so many of the kernel's parameters that follow the result,
 *     which are static fields
 */
public record Reduction(Reduce operator, Variable result, @Nullable MethodId combiner) {
  /** The type of the values. */
  public Type type() {
    return ((ArrayType) result.type()).element();
  }
}
