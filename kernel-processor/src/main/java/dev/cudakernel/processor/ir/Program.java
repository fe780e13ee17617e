package dev.cudakernel.processor.ir;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A kernel and all that it calls.
 *
 * @param functions each after all that it calls, so the kernel is last
 * @param tables the elements of each {@link Expr.Table}, row after row
 */
public record Program(
    KernelOptions options, List<Function> functions, Map<MethodId, List<Expr>> tables) {
  public Program withFunctions(List<Function> changed) {
    return new Program(options, changed, tables);
  }

  public Function kernel() {
    return functions.get(functions.size() - 1);
  }

  /** The kernel's parameters that a launch supplies: all but the indices. */
  public List<Variable> arguments() {
    return kernel().parameters().subList(options.indices(), kernel().parameters().size());
  }

  public Program mapBodies(UnaryOperator<List<Stmt>> change) {
    return withFunctions(functions.stream().map(f -> f.withBody(change.apply(f.body()))).toList());
  }
}
