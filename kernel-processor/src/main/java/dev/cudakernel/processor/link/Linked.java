package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import java.util.List;
import java.util.Map;

/**
 * A kernel after linking.
 *
 * @param chains for each function, the calls by which it was first reached
 * @param complete whether the program is whole, and can go on to be compiled
 */
public record Linked(
    Program program,
    Map<MethodId, List<Finding.Step>> chains,
    List<Finding> findings,
    boolean complete) {}
