package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Compiles a kernel once for each value of one of its {@code int} parameters, which may then stand
 * wherever a constant must, as in the length of a shared array. A launch picks the variant, and
 * throws {@link IllegalArgumentException} for any other value.
 *
 * <p>With several such parameters there is a variant for each combination, and at most 64.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Constant {
  /** The values that a launch may pass. */
  int[] value();
}
