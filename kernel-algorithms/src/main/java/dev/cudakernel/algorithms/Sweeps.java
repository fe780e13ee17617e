package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import dev.cudakernel.Unroll;
import dev.cudakernel.Warp;

/**
 * The kernels of the sort, which is Adinets and Merrill's Onesweep. One launch counts every digit,
 * and then one for each digit moves all keys. A block has a thread for each value of a digit. The
 * larger its tile, the longer the runs in which keys and values leave it.
 */
final class Sweeps {
  static final int RADIX = 256;

  private static final int WARPS = RADIX / Warp.SIZE;
  static final int COUNTS = (WARPS + 1) * RADIX;
  private static final int MAX_DIGITS = 8;

  /** How many earlier blocks' states a thread asks for at once. */
  private static final int WINDOW = 4;

  private Sweeps() {}

  /** Keys for each thread, as far as registers and shared memory go. */
  static int items(int keyBytes, int staged) {
    return keyBytes == Integer.BYTES
        ? (staged == 0 ? 36 : staged == 1 ? 40 : 28)
        : (staged == 0 ? 22 : staged == 1 ? 22 : 18);
  }

  @CudaKernel(
      blockDim = RADIX,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void count(K[] keys, int flip, int[] totals) {
    int[] own = Shared.ints(MAX_DIGITS * RADIX);
    for (int i = threadIdx.x(); i < totals.length; i += RADIX) {
      own[i] = 0;
    }
    syncThreads();
    K[] batch = Local.like(keys, 16);
    int size = batch.length * RADIX;
    for (int tile = blockIdx.x(); tile <= (keys.length - 1) / size; tile += gridDim.x()) {
      int first = tile * size + threadIdx.x();
      for (@Unroll int i = 0; i < batch.length; i++) {
        batch[i] = keys[Math.min(first + i * RADIX, keys.length - 1)];
      }
      for (@Unroll int i = 0; i < batch.length; i++) {
        for (@Unroll int digit = 0; digit < MAX_DIGITS; digit++) {
          if (digit < batch[i].bytes() && first + i * RADIX < keys.length) {
            Atomic.add(own, digit * RADIX + batch[i].digit(Byte.SIZE * digit, flip), 1);
          }
        }
      }
    }
    syncThreads();
    for (int i = threadIdx.x(); i < totals.length; i += RADIX) {
      Atomic.add(totals, i, own[i]);
    }
  }

  // Checks cost the sweeps nothing, but with them ptxas 13.0 runs out of predicate registers for
  // sm_90 and sm_100, and refuses the kernels.
  @CudaKernel(
      blockDim = RADIX,
      checked = false,
      minBlocks = 3,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void sweepKeys(
      K[] in, K[] out, int[] totals, int[] states, int tile, int shift, int flip) {
    int[] counts = Shared.ints(COUNTS);
    K[] sorted = Shared.dynamicLike(in);
    // Without values, nothing touches their arrays.
    int[] none = {};
    new Tile<>(
            sorted,
            none,
            counts,
            items(in[0].bytes(), 0),
            shift,
            flip,
            startOf(tile),
            countOf(tile, in.length))
        .sweep(in, out, new Values(none, none, in.length, 0), totals, states);
  }

  @CudaKernel(
      blockDim = RADIX,
      checked = false,
      minBlocks = 2,
      specialize = {
        Keys.IntKey.class,
        Keys.FloatKey.class,
        Keys.LongKey.class,
        Keys.DoubleKey.class
      })
  static <K extends Keys.Key<K>> void sweepPairs(
      K[] in,
      K[] out,
      int[] valuesIn,
      int[] valuesOut,
      @Constant({1, 2}) int words,
      int[] totals,
      int[] states,
      int tile,
      int shift,
      int flip) {
    int[] counts = Shared.ints(COUNTS);
    int[] staged = Shared.dynamicInts(words * tile);
    K[] sorted = Shared.dynamicLike(in);
    new Tile<>(
            sorted,
            staged,
            counts,
            items(in[0].bytes(), words),
            shift,
            flip,
            startOf(tile),
            countOf(tile, in.length))
        .sweep(in, out, new Values(valuesIn, valuesOut, in.length, words), totals, states);
  }

  private static int startOf(int tile) {
    return blockIdx.x() * tile;
  }

  private static int countOf(int tile, int keys) {
    return Math.min(tile, keys - startOf(tile));
  }

  /**
   * What moves with the keys. A value of one or two words passes through shared memory beside its
   * key. Otherwise the key's index does, which is the value itself if there is no input.
   *
   * @param staged how many words pass through shared memory for each key
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Values(int[] in, int[] out, int keys, int staged) {
    boolean areWide() {
      return staged == 1 && in.length > keys;
    }
  }

  /**
   * A block's work. It sorts its keys by the digit in shared memory, so that they leave in runs.
   *
   * @param sorted a shared array for all its keys
   * @param staged a shared array for the words that go with them
   * @param counts a shared array with a row of digits for each warp, and one more row
   * @param items the keys for each thread
   * @param count how many keys it has
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Tile<K extends Keys.Key<K>>(
      K[] sorted,
      int[] staged,
      int[] counts,
      int items,
      int shift,
      int flip,
      int start,
      int count) {
    private static final int STARTS = WARPS * RADIX;

    /** Moves this block's keys to their places for one digit. */
    void sweep(K[] in, K[] out, Values values, int[] totals, int[] states) {
      K[] own = Local.like(in, items);
      Rows rows = Rows.of(start, count, items, in.length);
      // Keys that only fill the tile stay at its end.
      K filler = in[start].last(shift, flip);
      for (@Unroll int i = 0; i < items; i++) {
        own[i] = rows.has(i) ? in[rows.index(i)] : filler;
      }
      int[] words = new int[items * values.staged()];
      loadValues(values, words);
      int row = threadIdx.x() / Warp.SIZE * RADIX;
      for (@Unroll int i = 0; i < RADIX; i += Warp.SIZE) {
        counts[row + i + Warp.laneId()] = 0;
      }
      Warp.sync();
      for (@Unroll int i = 0; i < items; i++) {
        Atomic.add(counts, row + own[i].digit(shift, flip), 1);
      }
      syncThreads();

      int digit = threadIdx.x();
      // The fillers take no room among the sorted keys.
      int ofBlock = digit == RADIX - 1 ? count - items * RADIX : 0;
      for (@Unroll int warp = 0; warp < WARPS; warp++) {
        ofBlock += counts[warp * RADIX + digit];
      }
      publish(states, blockIdx.x() == 0 ? 0 : ofBlock + 1);
      int first = sumBefore(ofBlock);
      int next = first;
      for (@Unroll int warp = 0; warp < WARPS; warp++) {
        int ofWarp = counts[warp * RADIX + digit];
        counts[warp * RADIX + digit] = next;
        next += ofWarp;
      }
      syncThreads();

      int before = 0;
      if (blockIdx.x() == 0) {
        before = sumBefore(totals[shift / Byte.SIZE * RADIX + digit]);
        syncThreads();
      }
      // Without this shuffle, the compiler would keep every digit from above in a register.
      int sameShift = Warp.shuffle(shift, 0);
      for (@Unroll int i = 0; i < items; i++) {
        int rank = claimRank(row, own[i].digit(sameShift, flip));
        if (rank < count) {
          sorted[rank] = own[i];
          for (@Unroll int word = 0; word < values.staged(); word++) {
            staged[rank * values.staged() + word] = words[i * values.staged() + word];
          }
        }
      }
      before = blockIdx.x() > 0 ? lookBack(states) : before;
      publish(states, ~(before + ofBlock));
      counts[STARTS + digit] = before - first;
      syncThreads();
      send(out, values);
    }

    private void loadValues(Values values, int[] words) {
      if (values.staged() == 1) {
        Rows rows =
            Rows.of(start, values.in().length == values.keys() ? count : 0, items, values.keys());
        for (@Unroll int i = 0; i < items; i++) {
          words[i] = rows.has(i) ? values.in()[rows.index(i)] : start + Rows.place(i, items);
        }
      } else if (values.staged() == 2) {
        Rows rows = Rows.of(start, count, items, values.keys());
        for (@Unroll int i = 0; i < 2 * items; i++) {
          // There are twice as many words as keys, so the mask only tells the compiler as much.
          int first = 2 * (rows.first() & Integer.MAX_VALUE / 2);
          words[i] = rows.has(i / 2) ? values.in()[first + i / 2 * 2 * Warp.SIZE + i % 2] : 0;
        }
      }
    }

    private void send(K[] out, Values values) {
      boolean beside = values.staged() == 1 && !values.areWide();
      if (count == items * RADIX && (beside || values.staged() != 1)) {
        for (@Unroll int i = 0; i < items; i++) {
          sendKey(i * RADIX + threadIdx.x(), out, values, values.staged() == 1);
        }
      } else {
        for (@Unroll(2) int rank = threadIdx.x(); rank < count; rank += RADIX) {
          sendKey(rank, out, values, beside);
        }
      }
      if (values.staged() == 2) {
        for (@Unroll(4) int at = threadIdx.x(); at < 2 * count; at += RADIX) {
          values.out()[2 * targetOf(at >> 1) + (at & 1)] = staged[at];
        }
      } else if (values.areWide()) {
        int words = values.in().length / values.keys();
        for (@Unroll(4) int at = threadIdx.x(); at < words * count; at += RADIX) {
          int rank = at / words;
          int word = at - rank * words;
          values.out()[words * targetOf(rank) + word] = values.in()[words * staged[rank] + word];
        }
      }
    }

    private void sendKey(int rank, K[] out, Values values, boolean withValue) {
      int target = targetOf(rank);
      out[target] = sorted[rank];
      if (withValue) {
        values.out()[target] = staged[rank];
      }
    }

    private int targetOf(int rank) {
      return counts[STARTS + sorted[rank].digit(shift, flip)] + rank;
    }

    /**
     * The sum of the threads before this one. A barrier must come before the last row is written
     * again.
     */
    private int sumBefore(int value) {
      int through = WarpFold.inclusiveScanInt(value, Integer::sum);
      int warp = threadIdx.x() / Warp.SIZE;
      if (Warp.laneId() == Warp.SIZE - 1) {
        counts[STARTS + warp] = through;
      }
      syncThreads();
      for (@Unroll int other = 0; other < WARPS - 1; other++) {
        through += other < warp ? counts[STARTS + other] : 0;
      }
      return through - value;
    }

    /** The lanes that have the same digit take their ranks together, in their order. */
    private int claimRank(int row, int digit) {
      int same = Warp.matchByte(digit);
      int rank = counts[row + digit] + Integer.bitCount(same & ((1 << Warp.laneId()) - 1));
      Warp.sync();
      if ((same & -2 << Warp.laneId()) == 0) {
        counts[row + digit] = rank + 1;
      }
      Warp.sync();
      return rank;
    }

    /**
     * A state is 0 at first, then 1 more than the block's own count, and then the complement of
     * where the digit's next key goes. So even the largest int has a state.
     */
    private static void publish(int[] states, int state) {
      Atomic.setOpaque(states, blockIdx.x() * RADIX + threadIdx.x(), state);
    }

    /**
     * Where this block's first key with this thread's digit goes. It adds up earlier blocks' counts
     * until it meets a running total, which is Merrill and Garland's decoupled look-back.
     */
    private static int lookBack(int[] states) {
      int[] window = new int[WINDOW];
      int before = 0;
      int block = blockIdx.x() - 1;
      while (true) {
        for (@Unroll int i = 0; i < WINDOW; i++) {
          window[i] = Atomic.getOpaque(states, Math.max(0, block - i) * RADIX + threadIdx.x());
        }
        boolean ready = true;
        for (@Unroll int i = 0; i < WINDOW; i++) {
          ready &= window[i] != 0;
          if (ready && window[i] < 0) {
            return before + ~window[i];
          }
          if (ready) {
            before += window[i] - 1;
            block--;
          }
        }
      }
    }
  }
}
