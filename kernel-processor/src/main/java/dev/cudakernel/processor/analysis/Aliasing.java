package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Variable;
import java.util.List;

/** Whether two of a kernel's parameters may be the same array, in a way that matters. */
public final class Aliasing {
  private Aliasing() {}

  /** Whether a launch can pass a written array twice. */
  public static boolean isPossible(Program program, ArrayFlow flow) {
    List<Variable> arrays =
        program.arguments().stream()
            .filter(p -> p.type() instanceof ArrayType && !program.isResult(p))
            .toList();
    return arrays.stream()
        .filter(flow::writes)
        .anyMatch(
            written ->
                arrays.stream()
                    .anyMatch(
                        other -> !other.equals(written) && other.type().equals(written.type())));
  }
}
