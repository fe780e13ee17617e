package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Finding.Step;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A kernel after linking.
 *
 * @param chains for each function, the calls by which it was first reached
 * @param inlined for the places of inlined statements, where they stand in their own source
 * @param inputs every member whose change would change the program, even one that does not exist
 * @param complete whether the program is whole, and can go on to be compiled
 */
public record Linked(
    Program program,
    Map<MethodId, List<Step>> chains,
    Map<Location, Inlined> inlined,
    List<Finding> findings,
    Set<MethodId> inputs,
    boolean complete) {

  /** A place in a helper, and the calls from the function that it was inlined into. */
  public record Inlined(Location at, List<Step> chain) {}

  /** Whether the kernel has other code on Hopper, and so must be linked for both. */
  public boolean asksForHopper() {
    return inputs.stream().anyMatch(TileCalls::asksForHopper);
  }

  public Linked withProgram(Program changed) {
    return new Linked(changed, chains, inlined, findings, inputs, complete);
  }

  /** A finding about a linked function, at its place in the source and with the calls to there. */
  public Finding trace(Finding finding, MethodId function) {
    List<Step> chain = requireNonNull(chains.get(function));
    Inlined source = inlined.get(finding.at());
    return source == null
        ? finding.reachedBy(chain)
        : new Finding(finding.problem(), finding.message(), source.at, source.chain).after(chain);
  }
}
