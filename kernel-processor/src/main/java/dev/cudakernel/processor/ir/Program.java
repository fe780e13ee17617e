package dev.cudakernel.processor.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A kernel and all that it calls.
 *
 * @param functions each after all that it calls. The kernel is last, after its fast paths' copies
 * @param tables the elements of each {@link Expr.Table}, row after row
 * @param origins for the places of inlined statements
 * @param fastPaths from the most demanding one on
 * @param reduction null unless the kernel returns a value
 */
public record Program(
    KernelOptions options,
    List<Function> functions,
    Map<MethodId, List<Expr>> tables,
    Map<Location, Origin> origins,
    List<FastPath> fastPaths,
    @Nullable Reduction reduction) {
  public Program(
      KernelOptions options, List<Function> functions, Map<MethodId, List<Expr>> tables) {
    this(options, functions, tables, Map.of(), List.of(), null);
  }

  public Program withFunctions(List<Function> changed) {
    return new Program(options, changed, tables, origins, fastPaths, reduction);
  }

  public Function kernel() {
    return functions.get(functions.size() - 1);
  }

  public Function function(MethodId id) {
    return functions.stream().filter(each -> each.id().equals(id)).findFirst().orElseThrow();
  }

  /** The statements of a function and of all that it reaches, each function's once. */
  public List<Stmt> statementsFrom(MethodId root) {
    Set<MethodId> reached = new HashSet<>(Set.of(root));
    List<Stmt> all = new ArrayList<>();
    for (int i = functions.size() - 1; i >= 0; i--) {
      if (reached.contains(functions.get(i).id())) {
        for (Stmt statement : functions.get(i).statements()) {
          all.add(statement);
          if (statement instanceof Stmt.Call call) {
            reached.add(call.callee());
          }
        }
      }
    }
    return all;
  }

  /** Whether an entry point calls this function: it is the kernel, or a copy of it. */
  public boolean isRoot(MethodId function) {
    return function.equals(kernel().id())
        || fastPaths.stream().anyMatch(path -> path.includes(function));
  }

  /** Whether it is the function that joins two of the kernel's values, which only entries call. */
  public boolean isCombiner(MethodId function) {
    return reduction != null && function.equals(reduction.combiner());
  }

  /** Whether it is the parameter for the result of a reduction. */
  public boolean isResult(Variable parameter) {
    return reduction != null && parameter.equals(reduction.result());
  }

  /** The kernel's parameters that a launch supplies: all but the indices. */
  public List<Variable> arguments() {
    return kernel().parameters().subList(options.indices(), kernel().parameters().size());
  }

  public Program mapBodies(UnaryOperator<List<Stmt>> change) {
    return withFunctions(functions.stream().map(f -> f.withBody(change.apply(f.body()))).toList());
  }
}
