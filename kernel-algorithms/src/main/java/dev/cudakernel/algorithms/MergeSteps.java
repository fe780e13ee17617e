package dev.cudakernel.algorithms;

import static dev.cudakernel.Gpu.blockDim;
import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.threadIdx;

import dev.cudakernel.Atomic;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Unroll;

/**
 * What the launches of a merge sort do on the device. The first sorts each tile. A segment that
 * crosses tiles then takes rounds, each of which merges pairs of its runs into the other buffer.
 * All segments end in the same round, and so in the same buffer; one with few tiles starts late.
 *
 * <p>A round has two launches. One cuts the merges into jobs of at most a tile, and one does those.
 * A tile has a job for its first segment, and one for its last.
 */
@DeviceFunction
record MergeSteps<T>(MergePass pass, MergeTile<T> tile) {
  /** A job is so many ints. */
  static final int JOB = 5;

  private static final int A_FROM = 0;
  private static final int A_TO = 1;
  private static final int B_FROM = 2;
  private static final int B_TO = 3;
  private static final int OUT_FROM = 4;

  /** How many rounds merge so many tiles. */
  static int rounds(int tiles) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(tiles - 1);
  }

  /** Leaves each segment where its first round will look for it. */
  void sortTiles(Boxes.Cells<T> data, Boxes.Cells<T> spare) {
    Span span = Span.of(pass.offsets(), pass.splits(), blockIdx.x());
    if (span.count() == 0) {
      return;
    }
    int ofFirst = roundsOf(span.firstSegment());
    int tail = span.startOf(span.lastSegment());
    int ofLast = tail < span.count() ? roundsOf(span.lastSegment()) : 0;
    if (threadIdx.x() == 0 && tail >= 0 && ofLast > 0) {
      Atomic.max(pass.mostRounds(), 0, ofLast);
    }
    int head = span.startOf(span.firstSegment() + 1);
    tile.sort(data, span);
    if (ofFirst % 2 == 0 && ofLast % 2 == 0) {
      tile.store(data, span.start(), span.count());
      return;
    }
    for (@Unroll(4) int i = 0; i < MergeTile.ITEMS; i++) {
      int place = Rows.place(i, MergeTile.ITEMS);
      if (place < span.count()) {
        int rounds = place < head ? ofFirst : place >= tail ? ofLast : 0;
        T element = tile.cells().get(place);
        if (rounds % 2 == 0) {
          data.set(span.start() + place, element);
        } else {
          spare.set(span.start() + place, element);
        }
      }
    }
  }

  private int tileAt(int position) {
    return (position - pass.offsets()[0]) / MergeTile.size();
  }

  /** For a segment that is not empty. */
  private int roundsOf(int segment) {
    return rounds(tileAt(pass.offsets()[segment + 1] - 1) - tileAt(pass.offsets()[segment]) + 1);
  }

  /** Whether no segment is long enough to take part in this round. */
  private boolean isIdle() {
    return pass.roundsLeft() > 0 && pass.mostRounds()[0] < pass.roundsLeft();
  }

  /** Two threads take each job, and find one of its ends each. */
  private static int ownJob() {
    return (blockIdx.x() * blockDim.x() + threadIdx.x()) / 2;
  }

  /** Makes the jobs of a round. */
  void cutRuns(Boxes.Cells<T> in) {
    if (isIdle() || ownJob() >= pass.jobs().length / JOB) {
      return;
    }
    int tiles = pass.splits().length / Span.SPLIT - 1;
    int index = ownJob() % tiles;
    Span span = Span.of(pass.offsets(), pass.splits(), index);
    boolean ofLast = ownJob() >= tiles;
    int segment = ofLast ? span.lastSegment() : span.firstSegment();
    int from = span.start() + Math.max(0, span.startOf(segment));
    int spanEnd = span.start() + span.count();
    boolean exists = from < spanEnd && (!ofLast || segment != span.firstSegment());
    int level = exists ? roundsOf(segment) - pass.roundsLeft() : -1;
    if (level < 0) {
      cutJob(new MergeTile.Run<>(in, 0, 0), new MergeTile.Run<>(in, 0, 0), 0, 0, 0);
      return;
    }
    int start = pass.offsets()[segment];
    int end = pass.offsets()[segment + 1];
    int firstTile = tileAt(start);
    int left = firstTile + ((index - firstTile) & -(2 << level));
    int aFrom = Math.max(start, positionOf(left, end));
    int bFrom = positionOf(left + (1 << level), end);
    int bTo = positionOf(left + (2 << level), end);
    cutJob(
        new MergeTile.Run<>(in, aFrom, bFrom),
        new MergeTile.Run<>(in, bFrom, bTo),
        aFrom,
        from - aFrom,
        Math.min(end, spanEnd) - aFrom);
  }

  private int positionOf(int tile, int atMost) {
    return (int) Math.min(atMost, pass.offsets()[0] + (long) tile * MergeTile.size());
  }

  /** Makes the jobs that merge two whole arrays. */
  void cutArrays(MergeTile.Run<T> a, MergeTile.Run<T> b) {
    if (ownJob() < pass.jobs().length / JOB) {
      int from = ownJob() * MergeTile.size();
      cutJob(a, b, 0, from, from + Math.min(MergeTile.size(), a.length() + b.length() - from));
    }
  }

  /** The job is to write a part of the merged runs, which as a whole go to {@code target}. */
  private void cutJob(MergeTile.Run<T> a, MergeTile.Run<T> b, int target, int from, int to) {
    boolean findsStart = threadIdx.x() % 2 == 0;
    int taken = findsStart ? from : to;
    int ofA = tile.cut(a, b, taken);
    int at = ownJob() * JOB;
    pass.jobs()[at + (findsStart ? A_FROM : A_TO)] = a.from() + ofA;
    pass.jobs()[at + (findsStart ? B_FROM : B_TO)] = b.from() + taken - ofA;
    if (findsStart) {
      pass.jobs()[at + OUT_FROM] = target + from;
    }
  }

  void merge(Boxes.Cells<T> first, Boxes.Cells<T> second, Boxes.Cells<T> out) {
    if (isIdle()) {
      return;
    }
    int[] jobs = pass.jobs();
    for (@Unroll(1) int at = blockIdx.x() * JOB; at < jobs.length; at += gridDim.x() * JOB) {
      MergeTile.Run<T> a = new MergeTile.Run<>(first, jobs[at + A_FROM], jobs[at + A_TO]);
      MergeTile.Run<T> b = new MergeTile.Run<>(second, jobs[at + B_FROM], jobs[at + B_TO]);
      int outFrom = jobs[at + OUT_FROM];
      if (a.length() < 0 || b.length() < 0) {
        throw new IllegalArgumentException(
            "The elements that merge at "
                + outFrom
                + " are not in order. Sort the inputs of a merge first, and let a comparator keep"
                + " its contract.");
      }
      if (a.length() + b.length() > 0) {
        tile.merge(a, b, out, outFrom);
      }
    }
  }
}
