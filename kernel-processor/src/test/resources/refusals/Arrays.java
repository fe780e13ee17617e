class Arrays {
  static final int[] OPEN = {1}; // mutable-table: it is not private
  private static final int[] WRITTEN = {1}; // mutable-table: line 12 writes it
  private static final int[] PASSED = {1}; // mutable-table: line 13 writes it, or hands it to code that might
  private static final int[][] ROWS = {{1}}; // mutable-table: line 14
  private static final int[][] RAGGED = {{1}, {2, 3}}; // jagged-array: this row's length
  private static final int[] SAFE = {1};
  private static final int EARLY = Arrays.LATE + 1, LATE = Math.abs(1);
  private static final int BROKEN = 1 / Math.abs(0);

  static void host() {
    WRITTEN[0]++;
    clear(PASSED);
    for (int[] row : ROWS) row[0] = 2;
    System.out.println(java.util.Arrays.toString(SAFE) + SAFE.clone()[0] + first(SAFE));
  }

  static void clear(int[] array) { int[] alias = array; alias[0] = 0; }

  static int first(int[] array) { return array[0]; }

  @CudaKernel
  static void tables(int[] out) {
    out[0] = OPEN[0];
    out[1] = WRITTEN[0];
    out[2] = PASSED[0];
    out[3] = ROWS[0][0];
    out[4] = RAGGED[0][0] + first(SAFE);
    out[5] = EARLY; // non-constant-field: read before its class has finished it
    out[6] = BROKEN; // non-constant-field: throws java.lang.ArithmeticException
  }

  @CudaKernel
  static void shapes(int n, int[] out) {
    float[] row = new float[n]; // array-size: 'n' is a parameter
    int columns = 3;
    float[][] grid = new float[2][columns]; // array-size: 'columns' is not a final constant
    int[][] open = new int[2][]; // jagged-array: leaves its rows open
    int[][] square = new int[2][2];
    square[0] = out; // jagged-array: replaces a row
    int[] copy = out.clone(); // array-size: known only at run time
    swap(square);
  }

  static <T> void swap(T[] both) { both[0] = both[1]; } // jagged-array: replaces a row

  static class Leaks {
    private static final int[] CAPTURED = {1}; // mutable-table: 'SET', which is built with it
    private static final int[] HELD; // mutable-table: 'HOLDER', which is built with it
    private static final int SELF = self() + 1;
    static final IntConsumer SET;
    static final Holder HOLDER;
    record Holder(int[] array) {}
    static { SET = v -> CAPTURED[0] = v; }
    static { int[] made = {1}; HELD = made; HOLDER = new Holder(made); }
    static int self() { return SELF; }

    @CudaKernel
    static void run(int[] out) {
      out[0] = CAPTURED[0];
      out[1] = HELD[0];
      out[2] = SELF; // non-constant-field: read before its class has finished it
    }
  }

  static int[] next(int[] last) { return new int[] {last[1], last[0] + last[1]}; }

  @CudaKernel
  static void lifetimes(int n, int[] out) {
    int[] previous = out;
    for (int i = 0; i < n; i++) {
      int[] current = new int[2]; // array-escape: 'previous'
      current[0] = previous[0] + 1;
      previous = current;
    }
    int[] pair = {0, 1};
    while (n-- > 0) pair = next(pair); // array-escape: 'pair'
    int[] own = new int[1]; // local-atomic: belongs to one thread
    count(own);
    long[] huge = new long[8193]; // too-large: 65544 bytes
  }

  static void count(int[] counter) { Atomic.add(counter, 0, 1); }

  @CudaKernel
  static void printing(int n, float x) {
    printf("%d", x); // printf: cannot print a float with %d
    printf("%d %d", n); // printf: no argument for %d
    printf("%d", n, n); // printf: uses 1 of its 2
    printf("n = " + n); // printf: is not a constant
    printf("%.2d", n); // printf: %.2d
    printf("%,d", n); // printf: cannot print
  }
}
