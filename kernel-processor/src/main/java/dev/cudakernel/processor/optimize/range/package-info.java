/**
 * Range analysis whose bounds are formulas over values that a region of code does not change. Where
 * a fact does not follow from the code alone, the analysis may assume it, and so builds the test
 * that must pass before the region's fast copy runs.
 */
@NullMarked
package dev.cudakernel.processor.optimize.range;

import org.jspecify.annotations.NullMarked;
