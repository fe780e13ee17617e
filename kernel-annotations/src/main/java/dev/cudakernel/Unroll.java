package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Asks a GPU to unroll a {@code for} loop. It marks the loop's variable, and changes no result.
 *
 * <pre>{@code
 * for (@Unroll(4) int k = 0; k < n; k++) { … }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.LOCAL_VARIABLE)
public @interface Unroll {
  /**
   * How many passes become one, up to 1,024. With 1 the loop stays as it is. With 0 all passes do,
   * if their number is constant.
   */
  int value() default 0;
}
