package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.HostCopy;
import dev.cudakernel.runtime.internal.memory.Memory;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A launch's arguments as Java values. A view gets an array of its own while the kernel runs. */
final class CpuArguments {
  private record Borrowed(Region view, Region copy) {}

  private final List<Parameter> parameters;
  private final Object[] values;
  private final List<Borrowed> borrowed = new ArrayList<>();
  private final Set<Borrowed> written = new HashSet<>();

  CpuArguments(Launch launch) {
    parameters = launch.code().descriptor().parameters();
    values = new Object[parameters.size()];
    for (int i = 0; i < values.length; i++) {
      Parameter parameter = parameters.get(i);
      values[i] = parameter.isArray() ? launch.region(i) : box(parameter.type(), launch.bits(i));
    }
  }

  private static Object box(String type, long bits) {
    return switch (type) {
      case "boolean" -> bits != 0;
      case "byte" -> (byte) bits;
      case "short" -> (short) bits;
      case "char" -> (char) bits;
      case "int" -> (int) bits;
      case "float" -> Float.intBitsToFloat((int) bits);
      case "double" -> Double.longBitsToDouble(bits);
      default -> bits;
    };
  }

  /** Called when the stream reaches the launch, since earlier work may still write the views. */
  void copyIn() {
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Region region) {
        Object whole = region.wholeArray();
        values[i] = whole != null ? whole : borrow(region, parameters.get(i).written());
      }
    }
  }

  private Object borrow(Region view, boolean writes) {
    Borrowed loan = borrowed.stream().filter(b -> b.view.isSameAs(view)).findAny().orElse(null);
    if (loan == null) {
      Memory memory = ArrayMemory.allocate(view.type(), view.length());
      loan = new Borrowed(view, new Region(memory, view.type(), 0, view.length()));
      HostCopy.copy(view, loan.copy);
      borrowed.add(loan);
    }
    if (writes) {
      written.add(loan);
    }
    return requireNonNull(loan.copy.wholeArray());
  }

  void copyBack() {
    written.forEach(loan -> HostCopy.copy(loan.copy, loan.view));
  }

  Object get(int position) {
    return values[position];
  }
}
