package dev.cudakernel.runtime.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Entry;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.internal.Precondition.Op;
import dev.cudakernel.internal.Precondition.Step;
import dev.cudakernel.runtime.internal.backend.EntryChoice;
import dev.cudakernel.runtime.internal.backend.Launch;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Why a launch cannot take an entry. Like the launch, it must not be kept. */
final class EntryRefusal {
  private static final int ALIASED = -1;
  private static final int HAS_ATTRIBUTES = -2;

  private final EntryChoice choice = new EntryChoice();
  private final Entry entry;
  private final Launch launch;
  private final KernelDescriptor kernel;
  private final int failedStep;

  EntryRefusal(Entry entry, Launch launch) {
    this.entry = entry;
    this.launch = launch;
    this.kernel = launch.code().descriptor();
    this.failedStep =
        EntryChoice.isBarredByAliasing(entry, launch)
            ? ALIASED
            : EntryChoice.isBarredByAttributes(entry, launch)
                ? HAS_ATTRIBUTES
                : choice.firstFailure(entry.precondition(), launch);
  }

  /** The number of the precondition's step, or a negative one for each other cause. */
  int failedStep() {
    return failedStep;
  }

  /** One sentence for a user. */
  String describe() {
    return "Not "
        + entry.symbol()
        + (failedStep == ALIASED
            ? aliasing()
            : failedStep == HAS_ATTRIBUTES
                ? ", since the launch has attributes"
                : demand() + inputs())
        + ".";
  }

  private String aliasing() {
    List<Parameter> parameters = launch.code().parametersOnGpu();
    for (int i = 0; i < parameters.size(); i++) {
      for (int j = i + 1; j < parameters.size(); j++) {
        Parameter first = parameters.get(i);
        Parameter second = parameters.get(j);
        if (first.isArray()
            && second.isArray()
            && (first.written() || second.written())
            && launch.region(i).overlaps(launch.region(j))) {
          return ", since one array is passed as both '"
              + first.name()
              + "' and '"
              + second.name()
              + "'";
        }
      }
    }
    throw new IllegalStateException("The launch of " + kernel.name() + " has no aliasing.");
  }

  private String demand() {
    Step step = entry.precondition().steps().get(failedStep);
    if (step.op() != Op.AT_MOST) {
      return ", whose test overflows a long";
    }
    String reason = entry.precondition().reasons().get(failedStep);
    return reason != null
        ? ", whose test cannot show \"" + reason + "\""
        : ", which needs "
            + choice.value((int) step.first())
            + " <= "
            + choice.value((int) step.second());
  }

  /** What the failed step has read of the launch, by itself or through earlier steps. */
  private String inputs() {
    Set<String> inputs = new LinkedHashSet<>();
    gather(failedStep, new BitSet(), inputs);
    return inputs.isEmpty() ? "" : " (" + String.join(", ", inputs) + ")";
  }

  private void gather(int number, BitSet visited, Set<String> inputs) {
    if (visited.get(number)) {
      return;
    }
    visited.set(number);
    Step step = entry.precondition().steps().get(number);
    if (step.op().compareTo(Op.ADD) >= 0) {
      gather((int) step.first(), visited, inputs);
      gather((int) step.second(), visited, inputs);
    } else if (step.op() != Op.CONSTANT) {
      inputs.add(
          name(step.op(), (int) step.first(), (int) step.second()) + " = " + choice.value(number));
    }
  }

  private String name(Op input, int first, int second) {
    return switch (input) {
      case ARGUMENT -> parameter(first);
      case FIELD, FLAG ->
          parameter(first) + "." + requireNonNull(launch.value(first)).type().componentAt(second);
      case LENGTH -> parameter(first) + "[0]".repeat(second) + ".length";
      case STRIDE ->
          "bytes between the rows of " + parameter(first) + "[0]".repeat(second) + " % 16";
      case MISALIGNMENT -> "address of " + parameter(first) + " % " + second;
      case SIZE -> (kernel.indices() > 0 ? "range." : "gridDim.") + "xyz".charAt(first);
      case BLOCK -> "blockDim." + "xyz".charAt(first);
      case DYNAMIC_SHARED -> "dynamicSharedBytes";
      default -> throw new IllegalArgumentException(input + " reads nothing of a launch.");
    };
  }

  private String parameter(int position) {
    return launch.code().parametersOnGpu().get(position).name();
  }
}
