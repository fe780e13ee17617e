package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Lanes;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A thread's place in the grid, which records each barrier and warp call before it lets the CPU
 * device carry that out.
 */
final class CheckedPlace implements GridPlace {
  private final CheckedThread thread;
  private final CheckedLaunch launch;
  private final CheckedBlock block;
  private final GridPlace delegate;

  // The next round of each barrier. The cluster's and the grid's are null where there is none.
  private BarrierRound ofBlock;
  private @Nullable BarrierRound ofCluster;
  private @Nullable BarrierRound ofGrid;

  // The cluster's or grid's barrier, and the warp's sync, at which the thread last waited, if any.
  private @Nullable BarrierRound widerBarrier;
  private @Nullable BarrierRound warpSync;

  /** The round of the named barrier at which the thread last arrived, if any. */
  private @Nullable BarrierRound named;

  /** The caller holds the launch's monitor. */
  CheckedPlace(CheckedThread thread, CheckedBlock block, GridPlace delegate) {
    this.thread = thread;
    this.launch = thread.launch;
    this.block = block;
    this.delegate = delegate;
    this.ofBlock = block.firstBarrier;
    this.ofCluster =
        delegate.clusterSize() == 1
            ? null
            : launch.clusters.computeIfAbsent(
                delegate.clusterOrigin(), unused -> new BarrierRound());
    this.ofGrid =
        launch.descriptor.traits().contains(KernelDescriptor.Trait.SYNCS_GRID) ? launch.grid : null;
  }

  /** The paths inside an intrinsic may differ between threads. */
  private Frame call() {
    return requireNonNull(thread.frame).outside();
  }

  /** Merges clocks. A cluster's or a grid's barrier is also one of the block. */
  @Override
  public void arriveAtBarrier(Scope scope, boolean vote) {
    widerBarrier = scope == Scope.GRID ? ofGrid : scope == Scope.CLUSTER ? ofCluster : null;
    synchronized (launch) {
      block.arriveAtBarrier(thread, call());
      ofBlock.add(thread.clock);
      ofBlock.toRelease = ofBlock.toRelease.union(thread.toRelease);
      ofBlock.toAcquire = ofBlock.toAcquire.union(thread.toAcquire);
      if (widerBarrier != null) {
        block.published = true;
        widerBarrier.add(thread.clock.with(block.key, thread.phase + 1));
      }
    }
    delegate.arriveAtBarrier(scope, vote);
  }

  @Override
  public void await() {
    delegate.await();
  }

  @Override
  public int leaveBarrier() {
    synchronized (launch) {
      thread.clock = widerBarrier == null ? ofBlock.clock : widerBarrier.clock;
      thread.toRelease = ofBlock.toRelease;
      thread.toAcquire = ofBlock.toAcquire;
      thread.phase++;
      ofBlock = ofBlock.next();
      ofCluster =
          widerBarrier != null && widerBarrier == ofCluster ? widerBarrier.next() : ofCluster;
      ofGrid = widerBarrier != null && widerBarrier == ofGrid ? widerBarrier.next() : ofGrid;
    }
    return delegate.leaveBarrier();
  }

  /**
   * Ends the thread. A barrier counts a thread that has returned, and so orders its accesses too.
   */
  void leave() {
    synchronized (launch) {
      ofBlock.add(thread.clock);
      Stream.of(ofCluster, ofGrid)
          .filter(Objects::nonNull)
          .forEach(wider -> wider.add(thread.publish()));
      if (block.leave(thread, thread.returnedEarly)) {
        block.sharedArrays.forEach(launch.shadows::remove);
        block.sharedArrays.clear();
        launch.blocks.remove(block.index);
      }
    }
  }

  /**
   * The device's arrival never blocks, so it can share the lock, and the two then count the same
   * warps into each round.
   */
  @Override
  public void arriveAtNamedBarrier(int id, int threads, boolean waits) {
    synchronized (launch) {
      delegate.arriveAtNamedBarrier(id, threads, waits);
      named = block.arriveAtNamedBarrier(thread, call(), id, threads, waits);
      named.add(thread.snapshot());
    }
  }

  @Override
  public void leaveNamedBarrier() {
    synchronized (launch) {
      thread.clock = requireNonNull(named).clock;
    }
  }

  /** Of a warp's calls, only a sync orders memory. */
  @Override
  public void arriveInWarp(int mask, long value, @Nullable Object object) {
    // The device itself refuses a lane that is not in its own mask.
    if ((mask >>> lane() & 1) != 0) {
      boolean orders = requireNonNull(thread.frame).isWarpSync();
      synchronized (launch) {
        BarrierRound round = block.arriveInWarp(thread, call(), mask).barrierRound;
        warpSync = orders ? round : null;
        if (orders) {
          round.add(thread.snapshot());
        }
      }
    }
    delegate.arriveInWarp(mask, value, object);
  }

  @Override
  public Lanes leaveWarpCall() {
    if (warpSync != null) {
      thread.clock = warpSync.clock;
    }
    return delegate.leaveWarpCall();
  }

  @Override
  public <A> A dynamicShared(Class<A> arrayType, @Nullable Integer length) {
    return watched(delegate.dynamicShared(arrayType, length), 1);
  }

  @Override
  public <A> A shared(Class<A> arrayType, int... lengths) {
    return watched(delegate.shared(arrayType, lengths), lengths.length);
  }

  private <A> A watched(A array, int dimensions) {
    Site site = call().site();
    synchronized (launch) {
      List<Object> rows = dimensions == 1 ? List.of(array) : List.of((Object[]) array);
      for (int i = 0; i < rows.size() && !launch.shadows.containsKey(rows.get(i)); i++) {
        String name =
            site.variable().isEmpty() ? "(the shared array of " + site + ")" : site.variable();
        launch.shadows.put(
            rows.get(i),
            new ShadowArray(dimensions == 1 ? name : name + "[" + i + "]", rows.get(i), true));
        block.sharedArrays.add(rows.get(i));
      }
    }
    return array;
  }

  @Override
  public int threadIdx(int axis) {
    return delegate.threadIdx(axis);
  }

  @Override
  public int blockIdx(int axis) {
    return delegate.blockIdx(axis);
  }

  @Override
  public int blockDim(int axis) {
    return delegate.blockDim(axis);
  }

  @Override
  public int gridDim(int axis) {
    return delegate.gridDim(axis);
  }

  @Override
  public int lane() {
    return delegate.lane();
  }

  @Override
  public int dynamicSharedBytes() {
    return delegate.dynamicSharedBytes();
  }

  @Override
  public boolean isHopperForm() {
    return delegate.isHopperForm();
  }

  @Override
  public int clusterRank() {
    return delegate.clusterRank();
  }

  @Override
  public int clusterSize() {
    return delegate.clusterSize();
  }

  @Override
  public List<Integer> clusterOrigin() {
    return delegate.clusterOrigin();
  }

  @Override
  public boolean isShared(Object array) {
    return delegate.isShared(array);
  }

  @Override
  public <A> A ofPeer(A array, int rank) {
    return delegate.ofPeer(array, rank);
  }

  @Override
  public long offsetOf(Object array) {
    return delegate.offsetOf(array);
  }
}
