package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a record that holds arrays be a kernel's parameter. Its components may be whatever a
 * parameter may, including other such records.
 *
 * <p>For a record {@code Image}, the processor writes the class {@code ImageSlices}, which has a
 * slice in place of each array, and the methods {@code copyOf(device, image)}, {@code toHost()} and
 * {@code close()}. A launch on slices takes that.
 *
 * <p>A launch takes the record apart, so it cannot declare an accessor, and its canonical
 * constructor may check the components but not change them.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface CudaRecord {}
