package dev.cudakernel.processor.optimize;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.analysis.Cooperation;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.optimize.range.RangePass;
import dev.cudakernel.processor.optimize.range.Region;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the passes, in order. */
public final class Optimizer {
  /** The range analysis copies what it knows at each branch, which past this would take long. */
  private static final int MAX_ANALYSED_STATEMENTS = 3000;

  private final Fresh fresh = new Fresh();

  /** The functions in which threads wait for each other. */
  private final Set<MethodId> waiting = new HashSet<>();

  private final Program program;

  private Optimizer(Program tidied) {
    Program inlined = Inliner.run(tidied, fresh);
    this.program =
        inlined.mapBodies(body -> RepeatedChecks.remove(LoopHeads.hoist(body, Set.of(), fresh)));
    for (Function function : program.functions()) {
      if (function.statements().stream().anyMatch(statement -> waits(statement, waiting))) {
        waiting.add(function.id());
      }
    }
  }

  /** With {@code thorough} false, it only makes the program ready to be written. */
  public static Program run(Program program, boolean thorough) {
    Program plain =
        program
            .mapBodies(program.options().checked() ? RepeatedChecks::remove : Unchecked::apply)
            .mapBodies(Tidy::apply);
    if (!thorough) {
      return plain;
    }
    Optimizer optimizer = new Optimizer(plain);
    return optimizer
        .optimize()
        .mapBodies(body -> Gathers.defer(body, optimizer.fresh))
        .mapBodies(Tidy::apply);
  }

  static boolean waits(Stmt statement, Set<MethodId> waiting) {
    return (statement instanceof Stmt.Invoke invoke && invoke.code().waits())
        || (statement instanceof Stmt.Call call && waiting.contains(call.callee()));
  }

  static MethodId copyOf(MethodId kernel, String role) {
    return new MethodId(
        kernel.owner(), kernel.name(), kernel.signature().replaceFirst("~.*", "") + "~" + role);
  }

  private Program optimize() {
    List<Function> functions = new ArrayList<>();
    List<Function> proven = new ArrayList<>();
    for (Function function : program.functions()) {
      if (function.statements().size() > MAX_ANALYSED_STATEMENTS) {
        proven.add(function);
        functions.add(function);
      } else {
        RangePass.Result result = RangePass.run(Region.ofFunction(function, program));
        proven.add(function.withBody(result.code()));
        functions.add(LoopVersions.apply(function, result, program.options(), waiting, fresh));
      }
    }
    Program general = program.withFunctions(functions);
    return program.kernel().statements().size() > MAX_ANALYSED_STATEMENTS
        ? general
        : withFastPath(general, program.withFunctions(proven));
  }

  /** {@code original} is the same program before its loops were copied. */
  private Program withFastPath(Program general, Program original) {
    Program unversioned = withConstantLimits(original);
    Function kernel = unversioned.kernel();
    RangePass.Result result = RangePass.run(Region.ofLaunch(unversioned));
    boolean gains =
        checks(result.code()) < checks(kernel.body())
            || wrappingInLoops(result.code()) < wrappingInLoops(kernel.body());
    Function base =
        new Function(
            copyOf(kernel.id(), "fast"),
            kernel.at(),
            kernel.parameters(),
            kernel.result(),
            general.kernel().body());
    Function fast =
        gains ? LoopVersions.apply(base, result, program.options(), waiting, fresh) : base;
    Map<Variable, Integer> aligned = wideRecords(unversioned);
    Vectorizer.Result vector = Vectorizer.apply(fast, unversioned, fresh);
    if (!gains && vector == null && aligned.isEmpty()) {
      return general;
    }
    List<Function> functions = new ArrayList<>(general.functions());
    functions.addAll(
        functions.size() - 1, vector == null ? List.of(fast) : List.of(fast, vector.function()));
    FastPath path =
        new FastPath(
            fast.id(),
            Preconditions.of(
                gains ? result.conditions() : List.of(), aligned, unversioned.arguments()),
            aligned,
            vector == null ? null : vector.lanes());
    return new Program(general.options(), functions, general.tables(), general.origins(), path);
  }

  /** Without aliasing, an array that the kernel does not write cannot change under a loop. */
  private Program withConstantLimits(Program original) {
    Function kernel = original.kernel();
    ArrayFlow flow = requireNonNull(ArrayFlow.ofEach(original).get(kernel.id()));
    Set<Variable> constant =
        new HashSet<>(new Cooperation(original).communicates() ? List.of() : kernel.parameters());
    constant.removeIf(flow::writes);
    constant.removeAll(Stmt.assignedIn(kernel.body()));
    List<Function> functions = new ArrayList<>(original.functions());
    functions.set(
        functions.size() - 1, kernel.withBody(LoopHeads.hoist(kernel.body(), constant, fresh)));
    return original.withFunctions(functions);
  }

  /** The arrays of records that move in wider accesses if they are aligned to so many bytes. */
  private static Map<Variable, Integer> wideRecords(Program program) {
    Map<Variable, Integer> aligned = new LinkedHashMap<>();
    Set<Variable> assigned = Stmt.assignedIn(program.kernel().body());
    for (Variable parameter : program.arguments()) {
      if (parameter.type() instanceof ArrayType array && !assigned.contains(parameter)) {
        int bytes =
            (int)
                Math.min(Vectorizer.ACCESS_BYTES, Long.lowestOneBit(Layout.size(array.element())));
        if (bytes > Layout.alignment(array.element())) {
          aligned.put(parameter, bytes);
        }
      }
    }
    return aligned;
  }

  private static long checks(List<Stmt> code) {
    return Stmt.flatten(code).stream().filter(Stmt::isCheck).count();
  }

  /** Wrapping arithmetic keeps the C compiler from stepping a pointer through a loop. */
  private static long wrappingInLoops(List<Stmt> code) {
    return Stmt.flatten(Stmt.flatten(code).stream().filter(Stmt.Loop.class::isInstance).toList())
        .stream()
        .flatMap(s -> s.expressions().stream())
        .filter(Expr.Binary.class::isInstance)
        .count();
  }
}
