package dev.cudakernel.algorithms;

/** What the JDK's {@code DoubleBinaryOperator} is, for floats. */
@FunctionalInterface
public interface FloatBinaryOperator {
  /** Combines two values. */
  float applyAsFloat(float left, float right);
}
