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
 * A thread's place in the grid, which notes each meeting with other threads before the CPU device
 * holds it.
 */
final class CheckedPlace implements GridPlace {
  private final Strand strand;
  private final CheckedLaunch launch;
  private final Team team;
  private final GridPlace real;

  // The next round of each barrier. The cluster's and the grid's are null where there is none.
  private Meeting ofBlock;
  private @Nullable Meeting ofCluster;
  private @Nullable Meeting ofGrid;

  /** The caller holds the launch's monitor. */
  CheckedPlace(Strand strand, Team team, GridPlace real) {
    this.strand = strand;
    this.launch = strand.launch;
    this.team = team;
    this.real = real;
    this.ofBlock = team.firstMeeting;
    this.ofCluster =
        real.clusterSize() == 1
            ? null
            : launch.clusters.computeIfAbsent(real.clusterOrigin(), unused -> new Meeting());
    this.ofGrid =
        launch.descriptor.traits().contains(KernelDescriptor.Trait.SYNCS_GRID) ? launch.grid : null;
  }

  /** The paths inside an intrinsic may differ between threads. */
  private Frame call() {
    return requireNonNull(strand.frame).outside();
  }

  /** Every barrier is one of the block too. */
  private void meet(@Nullable Meeting wider, Runnable wait) {
    synchronized (launch) {
      team.arriveAtBarrier(strand, call());
      ofBlock.add(strand.known);
      ofBlock.fenced = ofBlock.fenced.union(strand.fenced);
      ofBlock.met = ofBlock.met.union(strand.met);
      if (wider != null) {
        team.published = true;
        wider.add(strand.known.with(team.key, strand.phase + 1));
      }
    }
    wait.run();
    synchronized (launch) {
      strand.known = wider == null ? ofBlock.known : wider.known;
      strand.fenced = ofBlock.fenced;
      strand.met = ofBlock.met;
      strand.phase++;
      ofBlock = ofBlock.next();
      ofCluster = wider != null && wider == ofCluster ? wider.next() : ofCluster;
      ofGrid = wider != null && wider == ofGrid ? wider.next() : ofGrid;
    }
  }

  /** A barrier also waits for a thread to return. */
  void leave() {
    synchronized (launch) {
      ofBlock.add(strand.known);
      Stream.of(ofCluster, ofGrid)
          .filter(Objects::nonNull)
          .forEach(wider -> wider.add(strand.publish()));
      if (team.leave(strand, strand.returnedEarly)) {
        team.sharedArrays.forEach(launch.shadows::remove);
        team.sharedArrays.clear();
        launch.teams.remove(team.index);
      }
    }
  }

  @Override
  public int syncThreads(boolean vote) {
    int[] votes = new int[1];
    meet(null, () -> votes[0] = real.syncThreads(vote));
    return votes[0];
  }

  @Override
  public void syncGrid() {
    meet(ofGrid, real::syncGrid);
  }

  @Override
  public void syncCluster() {
    meet(ofCluster, real::syncCluster);
  }

  /** Of a warp's calls, only a sync orders memory. */
  @Override
  public Lanes exchange(int mask, long value, Object object) {
    if ((mask >>> lane() & 1) == 0) {
      return real.exchange(mask, value, object);
    }
    boolean orders = requireNonNull(strand.frame).isWarpSync();
    Meeting meeting;
    synchronized (launch) {
      meeting = team.arriveInWarp(strand, call(), mask).meeting;
      if (orders) {
        meeting.add(strand.snapshot());
      }
    }
    Lanes lanes = real.exchange(mask, value, object);
    if (orders) {
      strand.known = meeting.known;
    }
    return lanes;
  }

  @Override
  public <A> A dynamicShared(Class<A> arrayType, @Nullable Integer length) {
    return watched(real.dynamicShared(arrayType, length), 1);
  }

  @Override
  public <A> A shared(Class<A> arrayType, int... lengths) {
    return watched(real.shared(arrayType, lengths), lengths.length);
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
            new Shadow(dimensions == 1 ? name : name + "[" + i + "]", rows.get(i), true));
        team.sharedArrays.add(rows.get(i));
      }
    }
    return array;
  }

  @Override
  public int threadIdx(int axis) {
    return real.threadIdx(axis);
  }

  @Override
  public int blockIdx(int axis) {
    return real.blockIdx(axis);
  }

  @Override
  public int blockDim(int axis) {
    return real.blockDim(axis);
  }

  @Override
  public int gridDim(int axis) {
    return real.gridDim(axis);
  }

  @Override
  public int lane() {
    return real.lane();
  }

  @Override
  public int dynamicSharedBytes() {
    return real.dynamicSharedBytes();
  }

  @Override
  public int clusterRank() {
    return real.clusterRank();
  }

  @Override
  public int clusterSize() {
    return real.clusterSize();
  }

  @Override
  public List<Integer> clusterOrigin() {
    return real.clusterOrigin();
  }

  @Override
  public boolean isShared(Object array) {
    return real.isShared(array);
  }

  @Override
  public <A> A ofPeer(A array, int rank) {
    return real.ofPeer(array, rank);
  }

  @Override
  public long offsetOf(Object array) {
    return real.offsetOf(array);
  }
}
