class Heap {
  static int counter;
  static final int NOW = (int) System.nanoTime();
  int field;

  int method() { return 1; }

  @CudaKernel
  static void run(int[] out, int[] other) {
    Heap heap = new Heap(); // object: Heap, whose fields are not all final
    out[0] = new Heap().field; // object: fields are not all final
    out[0] = new Heap().method(); // object: Heap, whose fields are not all final
    String name = "n" + out[0]; // string: strings
    Integer boxed = out[0]; // boxing: Integer
    out[1] = boxed + 1;
    int[] none = null; // null: no null
    out[2] = counter; // mutable-static: 'counter'
    counter++; // mutable-static: 'counter'
    out[3] = NOW; // non-constant-field: 'NOW' is not known at compile time: System.nanoTime
    if (out == other) { // reference-comparison: ==
      System.out.println(1); // jdk-method: PrintStream.println
    }
    out[4] = (int) Math.random(); // jdk-method: Math.random
    try { out[5] = 1; } finally { out[6] = 1; } // try: cannot catch
    synchronized (out) {} // synchronized: no monitors
    out[7] = factorial(3) + even(4);
    throw new IllegalStateException("ratio " + (out[0] / 2f)); // throw: two integers
  }

  @CudaKernel
  static void again(int[] out) {
    out[0] = factorial(4);
    out[1] = com.google.common.math.IntMath.mean(1, 2); // no-source: IntMath.mean
  }

  static int factorial(int n) {
    return n < 2 ? 1 : n * factorial(n - 1); // recursion: Heap.factorial
  }

  static int even(int n) { return n == 0 ? 1 : odd(n - 1); }

  static int odd(int n) { return n == 0 ? 0 : even(n - 1); } // recursion: Heap.even
}
