package com.example;

/** A helper needs no annotation. */
final class Formula {
  private Formula() {}

  static float of(float x) {
    return x * x + 1;
  }
}
