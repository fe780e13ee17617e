package dev.cudakernel.runtime.internal.order;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Recording;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.memory.Coverage;
import dev.cudakernel.runtime.internal.memory.Region;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one thread enqueues on a queue while it records a graph. The queue itself goes on, so other
 * threads are not affected.
 */
public final class Capture {
  private static final ThreadLocal<@Nullable Capture> CURRENT = new ThreadLocal<>();

  private record Use(Region region, Access access) {}

  private final WorkQueue queue;
  private final Recording recording;

  /** What the graph as a whole does to memory. */
  private final Uses uses = Uses.ofHeld();

  private final Map<TrackedAllocation, Set<Use>> held = new HashMap<>();
  private final Map<TrackedAllocation, List<Region>> overwritten = new HashMap<>();

  /** What was allocated during the capture, and whether it was also freed, and so is scratch. */
  private final Map<TrackedAllocation, Boolean> made = new HashMap<>();

  /** What host functions threw, by the number of the replay. */
  private final Map<Long, Failure> hostFailures = new ConcurrentHashMap<>();

  private final List<Runnable> hostFunctions = new ArrayList<>();

  private Capture(WorkQueue queue) {
    this.queue = queue;
    this.recording = queue.withStream(BackendStream::record);
  }

  public static Graph run(WorkQueue queue, Runnable body) {
    refuse("Another capture");
    Capture capture = new Capture(queue);
    Set<TrackedAllocation> allocations = capture.held.keySet();
    Runnable release =
        () -> {
          allocations.forEach(TrackedAllocation::releaseHold);
          allocations.clear();
        };
    try {
      capture.record(body);
      return new Graph(
          queue.device(),
          capture.recording.finish(),
          capture.usesOfAReplay(),
          new Graph.HostCode(capture.hostFunctions, capture.hostFailures),
          release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  void noteAllocated(TrackedAllocation allocation) {
    made.put(allocation, false);
  }

  void noteFreed(TrackedAllocation allocation) {
    made.replace(allocation, true);
  }

  /**
   * Scratch memory is no input. Nobody else could overwrite it after a fault, so each replay counts
   * as doing that.
   */
  private Uses usesOfAReplay() {
    Uses all = Uses.ofHeld();
    uses.forEach(
        (view, access) ->
            all.add(view, made.getOrDefault(view.allocation(), false) ? Access.OVERWRITE : access));
    return all;
  }

  private void record(Runnable body) {
    boolean whole = false;
    CURRENT.set(this);
    try {
      body.run();
      whole = true;
    } finally {
      CURRENT.remove();
      if (!whole) {
        recording.discard();
      }
    }
  }

  /** The capture that takes this thread's work for a queue, or null if that is to run now. */
  static @Nullable Capture on(WorkQueue queue) {
    Capture capture = CURRENT.get();
    if (capture != null && capture.queue != queue) {
      throw new IllegalStateException(
          "This thread is capturing "
              + capture.queue
              + ", so work for "
              + queue
              + " would not be part of the graph. Give the call the stream that is being"
              + " captured.");
    }
    return capture;
  }

  /** Does at once what a call needs for itself, even if this thread is recording a graph. */
  public static <T> T outside(Supplier<T> action) {
    Capture capture = CURRENT.get();
    CURRENT.remove();
    try {
      return action.get();
    } finally {
      if (capture != null) {
        CURRENT.set(capture);
      }
    }
  }

  /** Refuses what a graph cannot hold, if this thread is recording one. */
  public static void refuse(String what) {
    if (CURRENT.get() != null) {
      throw new IllegalStateException(
          what
              + " cannot be part of a graph. Inside capture(), only enqueue work on the stream,"
              + " with device and pinned slices.");
    }
  }

  void add(Uses added, Work work) {
    queue.requireOpen();
    added.forEach(
        (view, access) -> {
          view.requireOpen();
          held.computeIfAbsent(
              view.allocation(),
              allocation -> {
                view.hold();
                return new HashSet<>();
              });
        });
    work.enqueue(recording, 0);
    // Reads come first, since one operation may read what it also overwrites.
    added.forEach(
        (view, access) -> {
          if (access.reads) {
            note(view, access);
          }
        });
    added.forEach(this::note);
  }

  private void note(View<?> view, Access access) {
    Region region = view.region();
    List<Region> fresh =
        overwritten.computeIfAbsent(view.allocation(), allocation -> new ArrayList<>());
    // What the graph has overwritten is no input of it, and counts as written already.
    if (!fresh.isEmpty() && Coverage.isComplete(region, fresh)) {
      return;
    }
    if (requireNonNull(held.get(view.allocation())).add(new Use(region, access))) {
      uses.add(view, access);
    }
    if (access == Access.OVERWRITE) {
      fresh.add(region);
      fresh.sort(Comparator.comparingLong(Region::offset));
    }
  }

  void runOnHost(Runnable body) {
    // Replays never overlap, so the runs of each function count them.
    AtomicLong replays = new AtomicLong();
    Map<Long, Failure> failures = hostFailures;
    Runnable task =
        () -> {
          long replay = replays.getAndIncrement();
          Failure failure = HostTask.attemptHostFunction(body);
          if (failure != null) {
            failures.putIfAbsent(replay, failure);
          }
        };
    hostFunctions.add(task);
    // The back end is reachable from the cleaner, and a function may well refer to its own graph.
    WeakReference<Runnable> weak = new WeakReference<>(task);
    add(Uses.NONE, (target, slot) -> target.runOnHost(() -> requireNonNull(weak.get()).run()));
  }
}
