package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Variable;
import java.util.Set;

/** Everything that the CUDA writer and the descriptor need to know about a program. */
public record Facts(
    ArrayFlow flow, Set<Variable> covered, Cooperation cooperation, FaultSites faults) {
  public static Facts of(Program program) {
    return new Facts(
        requireNonNull(ArrayFlow.ofEach(program).get(program.kernel().id())),
        Coverage.of(program),
        new Cooperation(program),
        new FaultSites(program));
  }
}
