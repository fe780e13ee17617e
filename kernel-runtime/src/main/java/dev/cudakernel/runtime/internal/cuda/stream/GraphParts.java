package dev.cudakernel.runtime.internal.cuda.stream;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.cuda.driver.HostCallbacks;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a graph owns besides its nodes: its host functions, its {@link Partials}, and a fault slot
 * for each launch.
 *
 * <p>Replays share those slots, so a last node clears them, and files the first fault under the
 * replay's number.
 *
 * <p>A fault spoils all that a graph writes, so any fault of a replay stops its later kernels that
 * need sound input. They learn of it from a fault log of the graph's own, which only counts.
 */
final class GraphParts {
  private static final ElementType<long[]> WORDS = ElementType.of(long[].class);
  private static final int SLOTS_PER_BLOCK = 64;

  /** A slot, and at byte 32 its report. */
  private static final int STRIDE = FaultSlots.SLOT_BYTES + FaultReports.BYTES;

  final Set<KernelCode> kernels = new LinkedHashSet<>();
  final List<Long> hostFunctions = new ArrayList<>();
  final Partials partials;

  private final StartedGpu gpu;
  private final List<Memory> blocks = new ArrayList<>();
  private final List<Memory> tables = new ArrayList<>();
  private final List<KernelCode> owners = new ArrayList<>();
  private @Nullable FaultReports reports;
  private long log;
  private boolean logIsRead;
  private boolean inputMayBeMarked;

  GraphParts(StartedGpu gpu) {
    this.gpu = gpu;
    this.partials = new Partials(gpu);
  }

  long addFaultSlot(KernelCode code) {
    if (owners.size() == blocks.size() * SLOTS_PER_BLOCK) {
      long[] words = new long[SLOTS_PER_BLOCK * STRIDE / Long.BYTES];
      Memory block = allocate(words.length, blocks);
      for (int at = 0; at < SLOTS_PER_BLOCK * STRIDE; at += STRIDE) {
        words[(at + FaultSlots.REPORT_POINTER) / Long.BYTES] =
            block.address() + at + STRIDE - FaultReports.BYTES;
        words[(at + FaultSlots.LOG_POINTER) / Long.BYTES] = log();
      }
      upload(words, block);
    }
    owners.add(code);
    return slotAddress(owners.size() - 1);
  }

  boolean hasFaultSlots() {
    return !owners.isEmpty();
  }

  private long log() {
    if (log == 0) {
      long[] empty = new long[GpuFaultLog.HEAD_BYTES / Long.BYTES];
      Memory head = allocate(empty.length, tables);
      upload(empty, head);
      log = head.address();
    }
    return log;
  }

  /** Gives the argument for a kernel that needs sound input. */
  UpstreamArgument addReaderOfLog() {
    // Loading them may wait for every stream, which a replay must not.
    var unused = gpu.services.get();
    logIsRead = true;
    return new UpstreamArgument().set(log(), 0, 0);
  }

  boolean needsSoundInput() {
    return logIsRead;
  }

  /** Before a replay, counts spoiled input as a fault in the graph's own log. */
  void markInput(long stream, UpstreamArgument upstream) {
    // Without a last node, nothing else would clear the mark of the replay before.
    if (upstream.log != 0 || inputMayBeMarked) {
      gpu.services.get().markSpoiled(stream, log, upstream);
      inputMayBeMarked = upstream.log != 0 && !hasFaultSlots();
    }
  }

  void arm(long replay, long operation) {
    if (reports != null) {
      reports.assign((int) (replay % BackendStream.SLOTS), operation);
    }
  }

  private long slotAddress(int number) {
    return blocks.get(number / SLOTS_PER_BLOCK).address()
        + (long) (number % SLOTS_PER_BLOCK) * STRIDE;
  }

  void appendFaultCollector(long stream) {
    if (owners.isEmpty()) {
      return;
    }
    long[] words =
        LongStream.concat(
                LongStream.of(0), IntStream.range(0, owners.size()).mapToLong(this::slotAddress))
            .toArray();
    Memory table = allocate(words.length, tables);
    upload(words, table);
    FaultReports spare = gpu.spareReports.poll();
    reports = spare == null ? new FaultReports(gpu.allocator) : spare;
    gpu.services
        .get()
        .collectFaults(stream, table.address(), owners.size(), reports, log, gpu.faultLog);
  }

  private Memory allocate(int words, List<Memory> owned) {
    owned.add(gpu.graphPool.get().allocate(WORDS, words));
    return owned.get(owned.size() - 1);
  }

  private void upload(long[] words, Memory target) {
    gpu.staging.copy(
        new Region(new ArrayMemory<>(WORDS, words), WORDS, 0, words.length),
        new Region(target, WORDS, 0, words.length),
        gpu.allocator.stream);
  }

  @Nullable Failure takeFault(long replay) {
    int report = (int) (replay % BackendStream.SLOTS);
    int flag = reports == null ? 0 : reports.flag(report);
    return flag == 0 ? null : requireNonNull(reports).take(report, owners.get(flag - 1));
  }

  void free() {
    hostFunctions.forEach(HostCallbacks::forget);
    blocks.forEach(Memory::free);
    tables.forEach(Memory::free);
    partials.free();
    if (reports != null) {
      gpu.spareReports.add(reports);
    }
  }
}
