package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.internal.TensorShape;
import dev.cudakernel.internal.TensorView;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.memory.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A launch's arguments as Java values. What is no whole array gets one while the kernel runs. */
final class CpuArguments {
  private final List<Parameter> parameters;
  private final Object[] values;
  private final Map<Integer, TensorShape> tensors;
  private final List<BorrowedArray> borrowed = new ArrayList<>();

  CpuArguments(Launch launch) {
    parameters = launch.code().descriptor().parameters();
    values = new Object[parameters.size()];
    tensors = new HashMap<>();
    for (int i = 0; i < values.length; i++) {
      Parameter parameter = parameters.get(i);
      long bits = launch.bits(i);
      if (parameter.isTensorMap()) {
        tensors.put(i, TensorShape.of(bits));
      }
      values[i] =
          switch (parameter.type()) {
            case "boolean" -> bits != 0;
            case "byte" -> (byte) bits;
            case "short" -> (short) bits;
            case "char" -> (char) bits;
            case "int" -> (int) bits;
            case "long" -> bits;
            case "float" -> Float.intBitsToFloat((int) bits);
            case "double" -> Double.longBitsToDouble(bits);
            default ->
                parameter.isArray() ? launch.region(i) : requireNonNull(launch.value(i)).object();
          };
    }
  }

  CpuArguments(CpuArguments original) {
    parameters = original.parameters;
    values = original.values.clone();
    tensors = original.tensors;
  }

  /** Called when the stream reaches the launch, since earlier work may still write the views. */
  void copyIn() {
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Region region) {
        Object whole = region.wholeArray();
        values[i] =
            whole != null
                ? whole
                : borrow(region).use(parameters.get(i).read(), parameters.get(i).written());
      }
    }
    borrowed.forEach(BorrowedArray::copyIn);
    tensors.forEach((i, shape) -> values[i] = new TensorView(values[i], shape));
  }

  private BorrowedArray borrow(Region view) {
    for (BorrowedArray loan : borrowed) {
      if (loan.view.isSameAs(view)) {
        return loan;
      }
    }
    borrowed.add(new BorrowedArray(view));
    return borrowed.get(borrowed.size() - 1);
  }

  void copyBack() {
    borrowed.forEach(BorrowedArray::copyBack);
    borrowed.forEach(BorrowedArray::discard);
  }

  Object get(int position) {
    return values[position];
  }

  List<Object> all() {
    return List.of(values);
  }
}
