package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import java.util.function.BiPredicate;

/**
 * Stable merges and sorts within a block's shared memory. Each thread finds where its own results
 * start along the merge path of Green, McColl and Bader, and then merges them one by one.
 *
 * @param cells shared room for the block's elements
 * @param precedes whether one element must come before another
 * @param isTrusted whether that is known to be an order. Otherwise threads might take one element
 *     twice and lose another, so each makes sure that it ends where the next one starts
 */
@DeviceFunction
// A comparison that is skipped would be a branch, on which the lanes of a warp disagree.
@SuppressWarnings("ShortCircuitBoolean")
record MergeTile<T>(Boxes.Cells<T> cells, BiPredicate<T, T> precedes, boolean isTrusted) {
  /**
   * The elements for each thread. An odd number keeps the lanes on different banks. Users' compiled
   * kernels rely on it.
   */
  static final int ITEMS = 17;

  /** Some neighbouring elements in order. */
  record Run<T>(Boxes.Cells<T> cells, int from, int to) {
    int length() {
      return to - from;
    }

    T get(int index) {
      return cells.get(from + index);
    }
  }

  static int size() {
    return blockDim.x() * ITEMS;
  }

  /** How many of the first {@code taken} elements of two merged runs are the first run's. */
  int cut(Run<T> a, Run<T> b, int taken) {
    int low = Math.max(0, taken - b.length());
    int high = Math.min(taken, a.length());
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (precedes.test(b.get(taken - 1 - middle), a.get(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Merges two runs that fit into the tile and are not both empty. The whole block calls it. */
  void merge(Run<T> a, Run<T> b, Boxes.Cells<T> out, int outFrom) {
    requireRoom();
    int count = a.length() + b.length();
    T[] own = cells.local(ITEMS);
    int warpStart = Rows.place(0, ITEMS) - Warp.laneId();
    int warpEnd = warpStart + ITEMS * Warp.SIZE;
    if (warpEnd <= a.length()) {
      loadWhole(a.cells(), a.from(), own);
    } else if (warpStart >= a.length() && warpEnd <= count) {
      loadWhole(b.cells(), b.from() - a.length(), own);
    } else {
      loadMixed(a, b, own);
    }
    for (@Unroll int i = 0; i < ITEMS; i++) {
      cells.set(Rows.place(i, ITEMS), own[i]);
    }
    syncThreads();
    boolean merges = threadIdx.x() * ITEMS < count;
    if (merges) {
      mergeOwn(own, 0, a.length(), count, count);
    }
    syncThreads();
    if (merges) {
      storeOwn(own);
    }
    Warp.sync();
    store(out, outFrom, count);
    // Another merge may follow, which fills the rows that this warp has just read.
    Warp.sync();
  }

  /** For a warp all of whose rows lie in one array. The tile would start there at {@code start}. */
  private void loadWhole(Boxes.Cells<T> in, int start, T[] rows) {
    int first = start + Rows.place(0, ITEMS);
    Tiling.require(first >= 0 && first < in.length() - (ITEMS - 1) * Warp.SIZE);
    for (@Unroll int i = 0; i < ITEMS; i++) {
      rows[i] = in.get(first + i * Warp.SIZE);
    }
  }

  /** For a warp that meets the end of a run. Copies of the last element fill its rows. */
  private void loadMixed(Run<T> a, Run<T> b, T[] rows) {
    Tiling.require(a.cells().length() > 0 && b.cells().length() > 0);
    int last = a.length() + b.length() - 1;
    int first = Math.min(Rows.place(0, ITEMS), last);
    for (@Unroll int i = 0; i < ITEMS; i++) {
      int place = first + Math.min(i * Warp.SIZE, last - first);
      rows[i] =
          place < a.length()
              ? clampedGet(a.cells(), a.from() + place, a.cells().length())
              : clampedGet(b.cells(), b.from() - a.length() + place, b.cells().length());
    }
  }

  /** Writes the rows of this warp, as far as they lie within {@code count}. */
  void store(Boxes.Cells<T> out, int start, int count) {
    requireRoom();
    Rows rows = Rows.of(start, count, ITEMS, out.length());
    for (@Unroll int i = 0; i < ITEMS; i++) {
      if (rows.has(i)) {
        out.set(rows.index(i), cells.get(Rows.place(i, ITEMS)));
      }
    }
  }

  /**
   * Sorts each segment's part of a span that is not empty. The whole block calls it, and each warp
   * may then read its rows.
   */
  void sort(Boxes.Cells<T> in, Span span) {
    requireRoom();
    int t = threadIdx.x();
    int first = t * ITEMS;
    T[] own = cells.local(ITEMS);
    if (span.count() == size()) {
      loadWhole(in, span.start(), own);
    } else {
      // The copies that fill the last tile are a segment of their own.
      Tiling.require(in.length() > 0);
      for (@Unroll int i = 0; i < ITEMS; i++) {
        int place = Math.min(Rows.place(i, ITEMS), span.count() - 1);
        own[i] = clampedGet(in, span.start() + place, in.length());
      }
    }
    Span.Bounds bounds = span.around(first, ITEMS);
    for (@Unroll int i = 0; i < ITEMS; i++) {
      cells.set(Rows.place(i, ITEMS), own[i]);
    }
    Warp.sync();
    for (@Unroll int i = 0; i < ITEMS; i++) {
      own[i] = cells.get(first + i);
    }
    // If no two neighbouring lanes are without a head, the warp's segments are short.
    int headless = Warp.ballot(bounds.heads() == 0);
    boolean isShort = (headless & headless >>> 1) == 0;
    transpose(own, bounds.heads(), isShort);
    boolean changed = true;
    for (@Unroll(1) int width = isShort ? Warp.SIZE : 1; width < blockDim.x(); width *= 2) {
      sync(width);
      if (changed) {
        storeOwn(own);
      }
      sync(2 * width);
      // Only the segment that crosses the middle of two runs has anything to merge.
      int middleThread = (t & -2 * width) + width;
      int middle = middleThread * ITEMS;
      Span.Bounds crossing =
          width < Warp.SIZE
              ? Warp.shuffle(bounds, middleThread % Warp.SIZE)
              : span.around(middle, 0);
      int limit = middle + width * ITEMS;
      int from = Math.max(crossing.start(), middle - width * ITEMS);
      int to = Math.min(crossing.end(), limit);
      changed = from < middle && first + ITEMS > from && first < to;
      if (changed) {
        mergeOwn(own, from, middle, to, limit);
      }
    }
    syncThreads();
    if (changed) {
      storeOwn(own);
    }
    Warp.sync();
  }

  private void requireRoom() {
    Tiling.require(
        Rows.place(ITEMS - 1, ITEMS) < cells.length()
            && (threadIdx.x() + 1) * ITEMS <= cells.length());
  }

  /** Waits for the neighbours in a group of so many threads. */
  private static void sync(int threads) {
    if (threads <= Warp.SIZE) {
      Warp.sync();
    } else {
      syncThreads();
    }
  }

  /**
   * Odd-even transposition, which is stable, and swaps nothing across the head of a segment. It
   * sorts each thread's elements or, if segments are so short that this beats merging, each warp's.
   */
  private void transpose(T[] own, int heads, boolean acrossLanes) {
    int rounds = acrossLanes ? 3 * ITEMS : (ITEMS + 1) / 2;
    boolean swapped = true;
    for (@Unroll(1) int round = 0; round < rounds && Warp.any(swapped); round++) {
      swapped = false;
      for (@Unroll int i = 1; i < ITEMS; i += 2) {
        swapped |= order(own, i, heads);
      }
      for (@Unroll int i = 2; i < ITEMS; i += 2) {
        swapped |= order(own, i, heads);
      }
      if (acrossLanes) {
        swapped |= orderWithNextLane(own, heads);
      }
    }
  }

  private boolean order(T[] own, int i, int heads) {
    T earlier = own[i - 1];
    T later = own[i];
    boolean swaps = (heads & 1 << i) == 0 & precedes.test(later, earlier);
    own[i - 1] = swaps ? later : earlier;
    own[i] = swaps ? earlier : later;
    return swaps;
  }

  private boolean orderWithNextLane(T[] own, int heads) {
    T last = own[ITEMS - 1];
    T next = Warp.shuffleDown(own[0], 1);
    T previous = Warp.shuffleUp(last, 1);
    boolean swaps =
        Warp.laneId() < Warp.SIZE - 1 & (heads & 1 << ITEMS) == 0 & precedes.test(next, last);
    // Each lane learns from the one before it whether they swap.
    own[0] = (Warp.ballot(swaps) << 1 >> Warp.laneId() & 1) != 0 ? previous : own[0];
    own[ITEMS - 1] = swaps ? next : last;
    return swaps;
  }

  /**
   * Takes this thread's elements as they lie once the cells between {@code from}, {@code middle}
   * and {@code to} are merged. It reads no cell from {@code limit} on.
   */
  private void mergeOwn(T[] own, int from, int middle, int to, int limit) {
    int first = threadIdx.x() * ITEMS;
    Run<T> left = new Run<>(cells, from, middle);
    Run<T> right = new Run<>(cells, middle, to);
    int taken = Math.max(0, first - from);
    int ofA = cut(left, right, taken);
    int a = Math.min(first, from + ofA);
    int b = middle + taken - ofA;
    T x = clampedGet(cells, a, limit);
    T y = clampedGet(cells, b, limit);
    // Each step advances one of the two runs, so the first one's index gives the other's.
    int sum = a + b;
    for (@Unroll int i = 0; i < ITEMS; i++) {
      // Where from is the constant 0, its test lets the compiler drop the comparison beside it.
      boolean bothLeft = (from == 0 | a >= from) & sum + i - a < to;
      boolean takesB = a >= middle | (bothLeft & precedes.test(y, x));
      own[i] = takesB ? y : x;
      a += takesB ? 0 : 1;
      T next = clampedGet(cells, takesB ? sum + i + 1 - a : a, limit);
      x = takesB ? x : next;
      y = takesB ? next : y;
    }
    if (!isTrusted && a != from + cut(left, right, Math.min(to, first + ITEMS) - from)) {
      throw new IllegalArgumentException(
          "The comparator contradicts itself. Compare with Integer.compare, Float.compare and their"
              + " like, since a difference may overflow and NaN fails every comparison.");
    }
  }

  /**
   * The element at an index, or the last before a limit. The index is never negative, and the limit
   * never past the end, but saying so spares the check and its branch.
   */
  private static <T> T clampedGet(Boxes.Cells<T> array, int index, int limit) {
    return array.get(Math.max(0, Math.min(index, Math.min(limit, array.length()) - 1)));
  }

  private void storeOwn(T[] own) {
    for (@Unroll int i = 0; i < ITEMS; i++) {
      cells.set(threadIdx.x() * ITEMS + i, own[i]);
    }
  }
}
