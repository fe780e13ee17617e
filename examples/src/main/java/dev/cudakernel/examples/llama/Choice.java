package dev.cudakernel.examples.llama;

/**
 * A token and its score in one long, which is larger for a higher score and, among equals, for an
 * earlier token. So an atomic maximum picks the same token in whichever order the blocks come.
 */
final class Choice {
  /** Less than any choice. */
  static final long NONE = Long.MIN_VALUE;

  private Choice() {}

  static long of(int token, float score) {
    // Adding zero turns -0.0 into 0.0. The bits of negative floats are in descending order.
    int bits = Float.floatToRawIntBits(score + 0f);
    return ranked(token, bits < 0 ? bits ^ Integer.MAX_VALUE : bits);
  }

  /** A token of the prompt, which no score can displace. */
  static long forced(int token) {
    return ranked(token, Integer.MAX_VALUE) | (1L << 31);
  }

  static int token(long choice) {
    return ~(int) choice & Integer.MAX_VALUE;
  }

  private static long ranked(int token, int rank) {
    return ((long) rank << Integer.SIZE) | (~token & Integer.MAX_VALUE);
  }
}
