package dev.cudakernel.suite;

/**
 * Ordinary Java of the kinds that other GPU compilers have got wrong. Called from a kernel, with
 * arguments read from device arrays, each public method must give what the JVM gives, for any
 * input.
 */
@SuppressWarnings({"fallthrough", "lossy-conversions", "checkstyle:LocalVariableName"})
final class ScalarCases {
  private static final int ANSWER = 6 * 7;
  private static final int[] TABLE = {4, 5, -6, 7};

  record Mixed(byte tag, double weight, boolean on) {}

  // Control flow

  public static int earlyReturn(int v) {
    int sign = v < 0 ? -1 : 1;
    if (v % 2 == 0) return sign * 10;
    return sign * 7;
  }

  public static int continueInDoWhile(int n) {
    int count = 0;
    do {
      if (++count == 2) continue;
      n /= 2;
    } while (n > 1 && count < 9);
    return count;
  }

  public static int labels(int n) {
    int sum = 0;
    rows:
    for (int r = 0; r < (n & 7); r++) {
      for (int c = 0; c < (n & 7); c++) {
        if (c > r) continue rows;
        if (r == 3) break rows;
        int term = r + c;
        sum += term;
      }
      int bonus = 100;
      sum += bonus;
    }
    return sum;
  }

  public static int defaultInTheMiddle(int k) {
    int r = 0;
    switch (k) {
      case 1:
        r += 1;
      default:
        r += 10;
      case 2:
        r += 100;
        break;
      case 3:
        r = -1;
    }
    return r;
  }

  public static int guardedRead(int i) {
    int[] a = {5, -1};
    return i >= 0 && i < a.length && a[i] > 0 ? a[i++] + i : -1;
  }

  // Integers

  public static float maskedByte(byte b) {
    return (b & 0x0F) - 9 + (b >>> 28);
  }

  public static int narrowing(int v, float x) {
    return (byte) v + (char) -v + (byte) x;
  }

  public static long widening(int v) {
    return (long) v * 3000 + (v + 1 > v ? 1 : 0);
  }

  public static int compoundAssignment(byte b, int d, float x) {
    b /= d | 2;
    d *= x;
    return b + d;
  }

  public static int shifts(int v, long n) {
    return (v << n) ^ (v >> n) ^ (v >>> n);
  }

  public static int division(int a, int b) {
    return b == 0 ? 0 : a / b + a % b;
  }

  // Floats

  public static float literals(float x) {
    final float third = (float) (1d / 3d);
    return x > 2 ? Float.NEGATIVE_INFINITY : x == 0 ? Float.MIN_VALUE : x * third;
  }

  public static int comparisonWithNaN(float x) {
    return !(x < 1f) ? (x >= 1f ? 1 : 2) : 3;
  }

  public static float minimum(float a, float b) {
    return Math.min(a, b);
  }

  public static double rounding(double x, float y) {
    return Math.floor(x) + Math.round(y);
  }

  public static long saturation(float x, double y) {
    return (long) x ^ (int) y;
  }

  public static float notFused(float a, float c) {
    return a * a + c - Math.fma(a, a, c);
  }

  // Names, helpers, order of evaluation, local data

  public static int reservedNames(int signed, int template) {
    int threadIdx = 2, NULL = 3, π = 4, a$b = 5;
    return signed + template * threadIdx + NULL + π * a$b;
  }

  public static int constants(int i) {
    return ANSWER + TABLE[i & 3];
  }

  public static long overloads(int n) {
    return less(less(n)) + less((long) n) + n;
  }

  public static int chainedAssignment(int i) {
    i &= 1;
    int[] a = new int[3];
    int j;
    a[i++] = j = i * 5;
    return a[0] * 100 + j + i;
  }

  public static int freshArrayEachTime(int n) {
    int sum = 0;
    for (int k = 0; k < (n & 15); k++) {
      int[] counts = new int[4];
      counts[k & 3] += 2;
      sum += counts[0];
    }
    return sum;
  }

  public static double paddedRecord(boolean negate, byte tag, double weight) {
    Mixed m = new Mixed(tag, weight, negate);
    return (m.on() ? -m.weight() : m.weight()) + m.tag();
  }

  private static int less(int n) {
    return --n;
  }

  private static long less(long n) {
    return n - 2;
  }
}
