package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Variable;
import java.util.Set;

/** Everything that the CUDA writer and the descriptor need to know about a program. */
public record Facts(
    ArrayFlow flow, Set<Variable> covered, Cooperation cooperation, FaultSites faults) {
  public static Facts of(Program program) {
    return new Facts(
        ArrayFlow.of(program),
        Coverage.of(program),
        new Cooperation(program),
        new FaultSites(program));
  }
}
