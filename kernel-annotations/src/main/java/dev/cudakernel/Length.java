package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fixes the length of a record's array, so that the array lies within the record, as in a C struct.
 * An array of such records may be a kernel's parameter.
 *
 * <p>A kernel either changes the contents of these arrays, or stores whole records, whose arrays
 * are then copied. A record whose array has another length is refused when it goes to a device.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Length {
  /** The number of elements, from 1 to 65,536. */
  int value();
}
