package dev.cudakernel.runtime.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Reduce;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.internal.order.View;

/** What the launch of a kernel that returns a value must meet, and what an empty one gives. */
final class ReductionRules {
  private ReductionRules() {}

  /** The result is the last of the declared arguments, which already have the right types. */
  static void checkResult(KernelDescriptor kernel, Arguments arguments) {
    int last = kernel.parameters().size() - 1;
    View<?> result = requireNonNull(arguments.view(last));
    if (result.length() != 1) {
      throw Arguments.refusal(
          kernel,
          last,
          "has "
              + result.length()
              + " elements, but must have one. Pass a view, such as slice(0, 1).");
    }
    for (int i = 0; i < last; i++) {
      View<?> other = arguments.view(i);
      if (other != null && other.region().overlaps(result.region())) {
        throw Arguments.refusal(
            kernel,
            last,
            "overlaps '"
                + kernel.parameters().get(i).name()
                + "'. Give the result memory of its own.");
      }
    }
  }

  static void checkRange(KernelDescriptor kernel, Dim3 size) {
    if (size.z() > 1 && size.x() * size.y() > Long.MAX_VALUE / size.z()) {
      throw new IllegalArgumentException(
          "Kernel "
              + kernel.name()
              + " was launched over more than 2^63 indices. Use a smaller range.");
    }
  }

  /** The result of an empty range. */
  static Object identity(KernelDescriptor kernel) {
    Reduce operator = requireNonNull(kernel.reduction()).operator();
    long bits = operator == Reduce.AND ? -1 : 0;
    double number =
        operator == Reduce.MIN
            ? Double.POSITIVE_INFINITY
            : operator == Reduce.MAX ? Double.NEGATIVE_INFINITY : bits;
    // A cast turns an infinity into the largest or the least integer.
    return switch (kernel.parameters().get(kernel.parameters().size() - 1).type()) {
      case "boolean[]" -> Boolean.valueOf(bits != 0);
      case "int[]" -> Integer.valueOf((int) number);
      case "long[]" -> Long.valueOf((long) number);
      case "float[]" -> Float.valueOf((float) number);
      case "double[]" -> Double.valueOf(number);
      default ->
          throw new IllegalArgumentException(
              "Kernel "
                  + kernel.name()
                  + " was launched over an empty range, which leaves COMBINE with no value to"
                  + " give. Test for that before the launch.");
    };
  }
}
