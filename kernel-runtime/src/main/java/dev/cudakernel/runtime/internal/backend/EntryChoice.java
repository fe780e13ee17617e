package dev.cudakernel.runtime.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Precondition;
import dev.cudakernel.internal.TensorShape;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.internal.memory.HostMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the first of a kernel's entries whose demands a launch meets. The last has none. */
public final class EntryChoice implements Precondition.Inputs {
  private static final int WIDEST_ACCESS_BYTES = 16;

  private long[] values = new long[64];
  private @Nullable Launch current;

  /** Returns the number of the entry. */
  public int of(Launch launch) {
    List<KernelDescriptor.Entry> entries = launch.code().descriptor().entries();
    int number = 0;
    while (number < entries.size() - 1 && !fits(entries.get(number), launch)) {
      number++;
    }
    return number;
  }

  private boolean fits(KernelDescriptor.Entry entry, Launch launch) {
    return !isBarredByAliasing(entry, launch)
        && !isBarredByAttributes(entry, launch)
        && firstFailure(entry.precondition(), launch) < 0;
  }

  public static boolean isBarredByAliasing(KernelDescriptor.Entry entry, Launch launch) {
    return launch.isAliased() && entry.requires().contains(KernelDescriptor.Guarantee.UNALIASED);
  }

  /** An attribute such as a cluster's size speaks of the grid as the user gave it. */
  public static boolean isBarredByAttributes(KernelDescriptor.Entry entry, Launch launch) {
    return entry.coarse() != null && !launch.attributes().isEmpty();
  }

  /** Returns the number of the first step that the launch fails, or -1. */
  public int firstFailure(Precondition precondition, Launch launch) {
    if (values.length < precondition.steps().size()) {
      values = new long[precondition.steps().size()];
    }
    current = launch;
    int failed = precondition.firstFailure(this, values);
    current = null;
    return failed;
  }

  /** What a step gave, of those before the latest {@link #firstFailure}. */
  public long value(int step) {
    return values[step];
  }

  @Override
  public long input(Precondition.Op op, int first, int second) {
    return input(requireNonNull(current), op, first, second);
  }

  static long input(Launch launch, Precondition.Op op, int first, int second) {
    return switch (op) {
      case LENGTH -> length(launch, first, second);
      case STRIDE ->
          requireNonNull(launch.region(first).axes()).stride(second) % WIDEST_ACCESS_BYTES;
      case MISALIGNMENT -> launch.misalignment(first, second);
      case FIELD -> HostMemory.wrap(requireNonNull(launch.value(first)).bytes()).getInt(second);
      case FLAG -> requireNonNull(launch.value(first)).bytes()[second] == 0 ? 0 : 1;
      case SIZE -> side(launch.size(), first);
      case BLOCK -> side(launch.blockDim(), first);
      case DYNAMIC_SHARED -> launch.dynamicSharedBytes();
      default -> launch.bits(first);
    };
  }

  /** A kernel sees the elements of a box as the length of a tensor map. */
  private static long length(Launch launch, int position, int axis) {
    if (launch.code().parametersOnGpu().get(position).isTensorMap()) {
      return TensorShape.of(launch.bits(position)).boxElements();
    }
    return launch.region(position).length(axis);
  }

  /** The size along an axis, from 0 for x to 2 for z. */
  public static long side(Dim3 size, int axis) {
    return axis == 0 ? size.x() : axis == 1 ? size.y() : size.z();
  }
}
