package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface whose one method is a parameter list that many kernels share.
 *
 * <p>Interface {@code Binary} yields {@code BinarySignature} and {@code BinaryArguments}. The
 * function of each kernel that names it in {@link CudaKernel#signature} can stand for any other's.
 * The interface may have one type parameter, which stands for a record.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface CudaSignature {}
