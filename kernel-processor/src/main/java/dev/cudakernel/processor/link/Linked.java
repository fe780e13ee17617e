package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A kernel after linking.
 *
 * @param chains for each function, the calls by which it was first reached
 * @param inputs every member whose change would change the program, even one that does not exist
 * @param complete whether the program is whole, and can go on to be compiled
 */
public record Linked(
    Program program,
    Map<MethodId, List<Finding.Step>> chains,
    List<Finding> findings,
    Set<MethodId> inputs,
    boolean complete) {

  public Linked withProgram(Program changed) {
    return new Linked(changed, chains, findings, inputs, complete);
  }
}
