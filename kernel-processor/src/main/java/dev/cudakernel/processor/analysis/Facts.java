package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Variable;
import java.util.Set;

/**
 * Everything that the CUDA writer and the descriptor need to know about a program.
 *
 * @param needsSoundInput whether it must not run on what an earlier launch has spoiled
 */
public record Facts(
    ArrayFlow flow,
    Set<Variable> covered,
    Cooperation cooperation,
    FaultSites faults,
    boolean needsSoundInput) {
  public static Facts of(Program program) {
    return new Facts(
        requireNonNull(ArrayFlow.ofEach(program).get(program.kernel().id())),
        Coverage.of(program),
        new Cooperation(program),
        new FaultSites(program),
        Hazards.needsSoundInput(program));
  }
}
