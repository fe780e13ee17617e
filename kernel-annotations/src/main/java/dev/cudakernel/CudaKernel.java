package dev.cudakernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method as a GPU kernel. It is void unless it has {@link #reduce}.
 *
 * <p>javac translates the method and all that it calls to CUDA C, and gives class {@code Blas} a
 * {@code BlasLauncher} that launches it. A method whose leading parameters are marked {@link Index}
 * is an <em>index kernel</em>, called once for each index of a range. Any other is a <em>grid
 * kernel</em>, called once for each thread of a CUDA grid.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface CudaKernel {
  /**
   * For an index kernel that returns a value, how the values of all indices become one. The
   * launcher's {@code dot} then waits and returns that result, and its {@code dotInto} leaves it in
   * a slice of one element.
   */
  Reduce reduce() default Reduce.NONE;

  /**
   * The block size that this grid kernel is written for, such as {@code 256} or {@code {16, 16}}. A
   * launch with another block is refused. By default any block is accepted.
   */
  int[] blockDim() default {};

  /**
   * The oldest GPU that it runs on, such as {@code "sm_80"}, or with {@code "sm_90a"} the only one.
   * Some intrinsics demand one. Launching it on another GPU is refused.
   */
  String architecture() default "";

  /**
   * How many blocks one multiprocessor should be able to run at once, which limits each thread's
   * registers. A grid kernel needs {@link #blockDim} with it; an index kernel's block has 256
   * threads. By default the compiler chooses.
   */
  int minBlocks() default 0;

  /**
   * The most registers that a thread may have, from 24 to 255, in place of {@link #minBlocks}. What
   * does not fit is spilled to memory. It needs NVRTC 12.4 or newer.
   */
  int maxRegisters() default 0;

  /**
   * How many calls of a recursive method may be open at once, from 1 to 256. One more is a {@link
   * StackOverflowError} fault on a GPU. A call in tail position is a loop, and does not count. Each
   * level is a copy of the method, so a larger depth makes the kernel larger.
   */
  int maxDepth() default 16;

  /**
   * Whether a bad index or an integer division by zero becomes an exception. Without the checks,
   * either is undefined behaviour on a GPU, as it is in CUDA C.
   */
  boolean checked() default true;

  /**
   * Whether a GPU may fuse multiplications with additions, flush subnormal floats, and approximate
   * float division, roots and transcendentals. Results then differ from the JVM's.
   */
  boolean fastMath() default false;

  /**
   * A {@link CudaSignature} interface whose parameter list this kernel has, and whose types it
   * shares.
   */
  Class<?> signature() default void.class;

  /**
   * For a kernel with one type parameter, the records to compile it for. Its function has a
   * constant for each: {@code FP2} for {@code Fp2}.
   */
  Class<?>[] specialize() default {};

  /**
   * For a native method, the CUDA C file that has a kernel of the same name. The path is relative
   * to the class's package, among the sources or the resources.
   */
  String source() default "";
}
