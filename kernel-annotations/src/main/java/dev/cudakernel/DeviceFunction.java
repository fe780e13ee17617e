package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stores a helper's body beside its class, with all that it calls, so that kernels in other jars
 * can call it. On a type, it stores every method, constructor and constant that is not private, of
 * nested types too. A helper that is compiled together with the kernel needs no annotation.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
public @interface DeviceFunction {}
