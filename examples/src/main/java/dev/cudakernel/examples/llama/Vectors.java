package dev.cudakernel.examples.llama;

import static java.lang.Math.fma;

import dev.cudakernel.Float4;
import dev.cudakernel.Warp;

/** Arithmetic on four floats. */
final class Vectors {
  private Vectors() {}

  /** The dot product, added to a sum. */
  static float dot(Float4 a, Float4 b, float sum) {
    return fma(a.w(), b.w(), fma(a.z(), b.z(), fma(a.y(), b.y(), fma(a.x(), b.x(), sum))));
  }

  static Float4 times(Float4 a, Float4 b) {
    return new Float4(a.x() * b.x(), a.y() * b.y(), a.z() * b.z(), a.w() * b.w());
  }

  static Float4 times(Float4 a, float factor) {
    return new Float4(a.x() * factor, a.y() * factor, a.z() * factor, a.w() * factor);
  }

  static Float4 sumOverWarp(Float4 a) {
    return new Float4(
        Warp.reduceAdd(a.x()), Warp.reduceAdd(a.y()), Warp.reduceAdd(a.z()), Warp.reduceAdd(a.w()));
  }

  /** {@code a × factor + b}. */
  static Float4 timesPlus(Float4 a, float factor, Float4 b) {
    return new Float4(
        fma(a.x(), factor, b.x()),
        fma(a.y(), factor, b.y()),
        fma(a.z(), factor, b.z()),
        fma(a.w(), factor, b.w()));
  }
}
