package dev.cudakernel.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * The values of a kernel's constant parameters. Their combinations are numbered, with the last
 * parameter changing fastest.
 */
public record Variants(List<Choice> choices) {
  /** One parameter, by its position among the arguments that a descriptor lists. */
  public record Choice(int position, List<Integer> values) {}

  /** It stops counting at {@link Integer#MAX_VALUE}. */
  public int count() {
    long count = 1;
    for (Choice choice : choices) {
      count = Math.min(Integer.MAX_VALUE, count * choice.values.size());
    }
    return (int) count;
  }

  /** The value of each parameter in one variant. */
  public List<Integer> valuesOf(int variant) {
    List<Integer> values = new ArrayList<>();
    int left = variant;
    for (int i = choices.size() - 1; i >= 0; i--) {
      List<Integer> listed = choices.get(i).values;
      values.add(0, listed.get(left % listed.size()));
      left /= listed.size();
    }
    return values;
  }

  /** The resources of one variant. */
  public KernelFiles filesOf(int variant, KernelFiles kernel) {
    StringBuilder stem = new StringBuilder(kernel.stem());
    for (int value : valuesOf(variant)) {
      stem.append('.').append(value);
    }
    return new KernelFiles(stem.toString());
  }
}
