package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.ir.Function;
import java.util.List;

/**
 * A lowered method.
 *
 * @param complete false if a part was left out, for a finding or for an error that javac reports
 */
public record Body(Function function, List<Finding> findings, boolean complete) {}
