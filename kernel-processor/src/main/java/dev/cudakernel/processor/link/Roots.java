package dev.cudakernel.processor.link;

import dev.cudakernel.Reduce;
import dev.cudakernel.processor.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions that linking starts from, because a kernel's entries call them.
 *
 * @param arguments the type of each of the kernel's parameters. If it returns a value, the last is
 *     the array for the result
 * @param combiner for {@link Reduce#COMBINE}, the function that joins two values
 */
public record Roots(Body kernel, List<Type> arguments, Reduce operator, @Nullable Body combiner) {}
