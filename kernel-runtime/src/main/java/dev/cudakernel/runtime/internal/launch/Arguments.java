package dev.cudakernel.runtime.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.internal.TensorShape;
import dev.cudakernel.runtime.internal.backend.Value;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.RowsMemory;
import dev.cudakernel.runtime.internal.memory.SharedRows;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.View;
import dev.cudakernel.runtime.internal.order.WorkQueue;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of one launch. It is reused, so that a launch allocates nothing. */
final class Arguments {
  private static final int TENSOR_ALIGNMENT = 16;

  /** For a primitive, its class; for an array, its view; for any other, a Value. */
  private @Nullable Object[] values = new Object[8];

  /** For a primitive, its value; for a tensor map, its shape; for any other, 0. */
  private long[] bits = new long[8];

  private int size;

  void add(@Nullable Object value, long valueBits) {
    if (size == values.length) {
      bits = Arrays.copyOf(bits, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    bits[size] = valueBits;
    values[size++] = value;
  }

  void clear() {
    Arrays.fill(values, 0, size, null);
    size = 0;
  }

  int size() {
    return size;
  }

  long bits(int position) {
    return bits[position];
  }

  boolean isInt(int position) {
    return position < size && values[position] == int.class;
  }

  /** Null unless the argument is an array. */
  @Nullable View<?> view(int position) {
    return values[position] instanceof View<?> view ? view : null;
  }

  @Nullable Value value(int position) {
    return values[position] instanceof Value value ? value : null;
  }

  boolean namesDevice() {
    for (int i = 0; i < size(); i++) {
      View<?> view = view(i);
      if (view != null && view.device() != null) {
        return true;
      }
    }
    return false;
  }

  void replace(int position, View<?> view) {
    values[position] = view;
  }

  /** javac has checked generated callers, but not raw types or hand-written arguments. */
  void requireMatch(KernelDescriptor kernel) {
    List<Parameter> parameters = kernel.parameters();
    if (parameters.size() != size()) {
      throw new IllegalArgumentException(
          "Kernel "
              + kernel.name()
              + " takes "
              + parameters.size()
              + " arguments, but got "
              + size()
              + ". Pass its own Arguments record.");
    }
    for (int i = 0; i < size(); i++) {
      Parameter parameter = parameters.get(i);
      Object value = values[i];
      if (value == null) {
        throw refusal(
            kernel,
            i,
            parameter.isArray()
                ? "is null. Pass an empty array or slice for one that is not needed."
                : "is null. Pass a value, as a kernel's parameter cannot hold null.");
      }
      View<?> view = view(i);
      String type =
          view != null
              ? (bits[i] == 0 ? view.type().name() : TensorShape.PREFIX + view.type().name())
              : value instanceof Value object
                  ? object.type().elementName()
                  : ((Class<?>) value).getName();
      if (!type.equals(parameter.type())) {
        throw refusal(
            kernel,
            i,
            "must be a "
                + parameter.type()
                + ", but is a "
                + type
                + ". If its type has changed, rebuild the kernel.");
      }
      if (view != null) {
        requireFit(kernel, i, view);
      }
    }
  }

  private static void requireFit(KernelDescriptor kernel, int i, View<?> view) {
    view.requireOpen();
    if (view.length() > Integer.MAX_VALUE) {
      throw refusal(
          kernel,
          i,
          "has "
              + view.length()
              + " elements, but an array has at most "
              + Integer.MAX_VALUE
              + ". Launch on views of it, or reshape it to an array of arrays.");
    }
    if (view.isOnHeap()
        && view.region().memory().isReadOnly()
        && kernel.parameters().get(i).written()) {
      throw refusal(kernel, i, "is written, but is a " + view + ". Pass a copy of it.");
    }
    if (view.region().hasGaps() && kernel.traits().contains(KernelDescriptor.Trait.FOREIGN)) {
      throw refusal(
          kernel,
          i,
          "has gaps between its rows, but the kernel gets only a pointer. Pass a copy of it.");
    }
  }

  /** Refuses a written row, or an object, that the launch also reaches elsewhere. */
  void requireDistinctRows(KernelDescriptor kernel) {
    if (Arrays.stream(values, 0, size)
        .noneMatch(v -> v instanceof View<?> view && SharedRows.concerns(view.region()))) {
      return;
    }
    SharedRows rows = new SharedRows();
    for (boolean written : new boolean[] {true, false}) {
      for (int i = 0; i < size; i++) {
        Parameter parameter = kernel.parameters().get(i);
        View<?> view = view(i);
        if (view == null) {
          continue;
        }
        String name = "argument '" + parameter.name() + "' of kernel " + kernel.name();
        if (parameter.written() == written) {
          rows.add(view.region(), name, written);
        }
        if ((parameter.written() && kernel.writesInnerArrays()) == written) {
          rows.addInnerArrays(view.region(), name, written);
        }
      }
    }
  }

  /** Whether a written array is passed twice. Any other overlap with one has no meaning in Java. */
  boolean findAliasing(KernelDescriptor kernel, List<Parameter> parameters) {
    boolean aliased = false;
    for (int i = 0; i < size(); i++) {
      View<?> written = parameters.get(i).written() ? view(i) : null;
      for (int j = 0; written != null && j < size(); j++) {
        View<?> other = j == i ? null : view(j);
        if (other != null && other.region().overlaps(written.region())) {
          if (!other.region().isSameAs(written.region())) {
            throw refusal(
                kernel,
                i,
                "is written, and partly overlaps '"
                    + parameters.get(j).name()
                    + "' or has another type. Pass the same view for both, or copy one.");
          }
          aliased = true;
        }
      }
    }
    return aliased;
  }

  /** Whether a declared parameter that is written is some part of a Java array. */
  boolean writesHeapArray(KernelDescriptor kernel, Object array) {
    for (int i = 0; i < kernel.parameters().size(); i++) {
      View<?> view = kernel.parameters().get(i).written() ? view(i) : null;
      if (view != null
          && view.region().memory() instanceof ArrayMemory<?> heap
          && heap.array() == array) {
        return true;
      } else if (view != null
          && view.region().memory() instanceof RowsMemory<?> rows
          && rows.rows().contains(array)) {
        return true;
      }
    }
    return false;
  }

  /** The one device that the stream and the slices belong to, or null if nothing names one. */
  @Nullable DeviceContext device(KernelDescriptor kernel, @Nullable WorkQueue queue) {
    DeviceContext device = queue == null ? null : queue.device();
    for (int i = 0; i < size(); i++) {
      View<?> view = view(i);
      if (view != null && !view.isOnHeap()) {
        if (device != null && device != view.device()) {
          throw refusal(
              kernel,
              i,
              "is " + view + ", but the launch is on " + device + ". Copy it there with copyFrom.");
        }
        device = view.device();
      }
    }
    return device;
  }

  /** Whether each argument that needs a tensor map has elements, and rows at multiples of 16. */
  boolean allowTensorMaps(KernelDescriptor kernel) {
    for (int i = 0; i < size(); i++) {
      if (kernel.parameters().get(i).mapped() && !allowsTensorMap(requireNonNull(view(i)))) {
        return false;
      }
    }
    return true;
  }

  /** What lies on the heap reaches a GPU as a copy, which is aligned and has no gaps. */
  private static boolean allowsTensorMap(View<?> view) {
    Axes axes = requireNonNull(view.region().axes());
    int last = axes.rank() - 1;
    long addressBits =
        view.isOnHeap() ? axes.length(last) * axes.stride(last) : view.region().start();
    for (int axis = 0; axis < last && !view.isOnHeap(); axis++) {
      addressBits |= axes.length(axis) == 1 ? 0 : axes.stride(axis);
    }
    return axes.count() > 0 && addressBits % TENSOR_ALIGNMENT == 0;
  }

  boolean touchesHeap() {
    for (int i = 0; i < size(); i++) {
      View<?> view = view(i);
      if (view != null && view.isOnHeap()) {
        return true;
      }
    }
    return false;
  }

  static IllegalArgumentException refusal(KernelDescriptor kernel, int i, String problem) {
    return new IllegalArgumentException(
        "Argument '"
            + kernel.parameters().get(i).name()
            + "' of kernel "
            + kernel.name()
            + " "
            + problem);
  }
}
