package dev.cudakernel.processor.optimize.range;

/** An integer lies between these two, wherever it is computed. */
record Bounds(Term low, Term high) {
  static Bounds exactly(Term term) {
    return new Bounds(term, term);
  }

  boolean isExact() {
    return low == high;
  }

  Span span() {
    return new Span(low.min, high.max);
  }
}
