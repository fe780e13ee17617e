package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Local;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;
import java.util.function.BinaryOperator;

/**
 * One block's part of a reduce or scan, which reads each element once. The elements pass through
 * shared memory, so that warps move whole lines while each thread folds neighbours.
 *
 * @param cells shared room for the block's elements, and after them for {@link LookBack}
 * @param items the elements for each thread. An odd number keeps the lanes on different banks
 */
@DeviceFunction
@SuppressWarnings("ArrayRecordComponent")
record ScanTile<T>(ScanPass pass, T[] cells, int items, T identity, BinaryOperator<T> operator) {

  void run(T[] in, LookBack.Totals<T> totals, T[] out) {
    int size = blockDim.x() * items;
    boolean segmented = pass.splits().length > 0;
    Span span =
        segmented
            ? Span.of(pass.offsets(), pass.splits(), blockIdx.x())
            : new Span(
                pass.offsets(),
                blockIdx.x() * size,
                Math.min(size, in.length - blockIdx.x() * size),
                0,
                0);
    boolean endsNone = span.firstSegment() == span.lastSegment();
    if (span.count() == 0 && endsNone) {
      return;
    }
    int firstBlock = segmented ? pass.splits()[blockIdx.x() * Span.SPLIT + Span.FIRST_BLOCK] : 0;
    int first = threadIdx.x() * items;

    T[] loaded = Local.like(in, items);
    Rows rows = Rows.of(span.start(), span.count(), items, in.length);
    for (@Unroll int i = 0; i < items; i++) {
      loaded[i] = rows.has(i) ? in[rows.index(i)] : identity;
    }
    // The search runs while those loads are in flight.
    Span.Bounds bounds =
        segmented ? span.around(first, items) : new Span.Bounds(-1, Integer.MAX_VALUE, 0);
    for (@Unroll int i = 0; i < items; i++) {
      cells[Rows.place(i, items)] = loaded[i];
    }
    Warp.sync();

    int heads = bounds.heads() & ((1 << items) - 1);
    int lastStart =
        heads == 0
            ? bounds.start()
            : first + Integer.SIZE - 1 - Integer.numberOfLeadingZeros(heads);
    T through = throughLane(foldOwn(heads), lastStart);
    LookBack<T> lookBack =
        new LookBack<>(totals, new Boxes.OfValues<>(cells), size, identity, operator);
    lookBack.shareWithBlock(through);
    lookBack.publish(warpAt(lastStart));

    // The block scans its own elements first, and adds what came before them as it stores.
    boolean reduces = pass.kind() == FoldPass.Kind.REDUCE;
    T beforeLane = Warp.shuffleUp(through, 1);
    if (!reduces || bounds.heads() != 0) {
      T carry = lookBack.ofWarps(warpAt(bounds.start()), threadIdx.x() / Warp.SIZE);
      carry = Warp.laneId() > 0 ? operator.apply(carry, beforeLane) : carry;
      scanOwn(bounds.start() < first ? carry : identity, heads);
    }
    // A block in the middle of a segment has no result to reduce, and so need not wait.
    if (reduces && endsNone && !LookBack.endsAGroup()) {
      return;
    }
    int firstEnd = endsNone ? size : span.startOf(span.firstSegment() + 1);
    T beforeBlock = lookBack.beforeBlock(firstBlock, warpAt(lastStart));
    if (reduces) {
      storeEnds(span, beforeBlock, out);
    } else {
      store(Rows.of(span.start(), span.count(), items, out.length), beforeBlock, firstEnd, out);
    }
  }

  private int warpAt(int position) {
    return position < 0 ? -1 : position / (Warp.SIZE * items);
  }

  /** This thread's elements from its last head on, folded. */
  private T foldOwn(int heads) {
    T sum = identity;
    for (@Unroll int i = 0; i < items; i++) {
      sum =
          operator.apply((heads & 1 << i) != 0 ? identity : sum, cells[threadIdx.x() * items + i]);
    }
    return sum;
  }

  /** Adds the sums of the earlier lanes that hold elements from {@code start} on. */
  private T throughLane(T own, int start) {
    T sum = own;
    for (@Unroll int distance = 1; distance < Warp.SIZE; distance *= 2) {
      T earlier = Warp.shuffleUp(sum, distance);
      if (Warp.laneId() >= distance && start < (threadIdx.x() - distance + 1) * items) {
        sum = operator.apply(earlier, sum);
      }
    }
    return sum;
  }

  private void scanOwn(T carry, int heads) {
    T sum = carry;
    // Unrolled whole, this loop would share its tests with the first, and run out of registers.
    for (@Unroll(8) int i = 0; i < items; i++) {
      int at = threadIdx.x() * items + i;
      T before = (heads & 1 << i) != 0 ? identity : sum;
      sum = operator.apply(before, cells[at]);
      cells[at] = pass.kind() == FoldPass.Kind.EXCLUSIVE ? before : sum;
    }
  }

  private void store(Rows rows, T beforeBlock, int firstEnd, T[] out) {
    int left = firstEnd - Rows.place(0, items);
    for (@Unroll int i = 0; i < items; i++) {
      T before = i * Warp.SIZE < left ? beforeBlock : identity;
      T result = operator.apply(before, cells[Rows.place(i, items)]);
      if (rows.has(i)) {
        out[rows.index(i)] = result;
      }
    }
  }

  /** A segment's result is the scan at its last element. */
  private void storeEnds(Span span, T beforeBlock, T[] out) {
    int ends = span.lastSegment() - span.firstSegment();
    for (@Unroll(4) int i = threadIdx.x(); i < ends; i += blockDim.x()) {
      int segment = span.firstSegment() + i;
      int end = span.startOf(segment + 1);
      T own = end > Math.max(0, span.startOf(segment)) ? cells[end - 1] : identity;
      out[segment] = operator.apply(i == 0 ? beforeBlock : identity, own);
    }
  }
}
