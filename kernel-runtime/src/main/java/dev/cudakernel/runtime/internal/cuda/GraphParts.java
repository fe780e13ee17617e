package dev.cudakernel.runtime.internal.cuda;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.backend.BackendStream;
import dev.cudakernel.runtime.internal.backend.Failure;
import dev.cudakernel.runtime.internal.backend.KernelCode;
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
 * What a graph owns besides its nodes: its host functions, and a fault slot for each launch.
 *
 * <p>Replays share those slots, so a last node clears them, and files the first fault under the
 * replay's number.
 */
final class GraphParts {
  private static final ElementType<long[]> WORDS = ElementType.of(long[].class);
  private static final int SLOTS_PER_BLOCK = 64;

  /** A slot, and at byte 32 its report. */
  private static final int STRIDE = 32 + FaultReports.BYTES;

  final Set<KernelCode> kernels = new LinkedHashSet<>();
  final List<Long> hostFunctions = new ArrayList<>();

  private final StartedGpu gpu;
  private final List<Memory> blocks = new ArrayList<>();
  private final List<KernelCode> owners = new ArrayList<>();
  private @Nullable FaultReports reports;

  GraphParts(StartedGpu gpu) {
    this.gpu = gpu;
  }

  long addFaultSlot(KernelCode code) {
    if (owners.size() == blocks.size() * SLOTS_PER_BLOCK) {
      long[] words = new long[SLOTS_PER_BLOCK * STRIDE / Long.BYTES];
      Memory block = allocate(words.length);
      for (int at = 0; at < SLOTS_PER_BLOCK * STRIDE; at += STRIDE) {
        words[(at + FaultSlots.REPORT_POINTER) / Long.BYTES] =
            block.address() + at + STRIDE - FaultReports.BYTES;
      }
      upload(words, block);
    }
    owners.add(code);
    return slotAddress(owners.size() - 1);
  }

  private long slotAddress(int number) {
    return blocks.get(number / SLOTS_PER_BLOCK).address()
        + (long) (number % SLOTS_PER_BLOCK) * STRIDE;
  }

  void appendFaultCollector(Handles.Stream stream) {
    if (owners.isEmpty()) {
      return;
    }
    long[] words =
        LongStream.concat(
                LongStream.of(0), IntStream.range(0, owners.size()).mapToLong(this::slotAddress))
            .toArray();
    Memory table = allocate(words.length);
    upload(words, table);
    FaultReports spare = gpu.spareReports.poll();
    reports = spare == null ? new FaultReports(gpu.allocator) : spare;
    gpu.services.get().collectFaults(stream, table.address(), owners.size(), reports);
  }

  private Memory allocate(int words) {
    blocks.add(gpu.graphPool.get().allocate(WORDS, words));
    return blocks.get(blocks.size() - 1);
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
    if (reports != null) {
      gpu.spareReports.add(reports);
    }
  }
}
