package dev.cudakernel.processor.optimize;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Precondition;
import dev.cudakernel.processor.analysis.Aliasing;
import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.analysis.Cooperation;
import dev.cudakernel.processor.analysis.TileKernels;
import dev.cudakernel.processor.analysis.Uniformity;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.ir.VectorAccess;
import dev.cudakernel.processor.optimize.range.ArgumentRanges;
import dev.cudakernel.processor.optimize.range.CheckReasons;
import dev.cudakernel.processor.optimize.range.Condition;
import dev.cudakernel.processor.optimize.range.RangePass;
import dev.cudakernel.processor.optimize.range.Region;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Analyses each function, and makes the copies of the kernel for launches that the host has tested.
 *
 * <p>The first copy assumes all that is likely. Some of that may be a guess, such as that an array
 * is long enough which only a flag makes the kernel use. A second copy then assumes only what a
 * launch without a fault must meet, so that a wrong guess does not bring back every check. The last
 * serves launches that pass a written array twice. Before them all may stand a {@link Coarsening}
 * of the first, for large launches.
 */
final class FastPaths {
  private final Program program;
  private final CheckElimination elimination;
  private final FreshNames fresh;
  private final ArrayFlow flow;
  private final Cooperation cooperation;
  private final Map<Variable, Integer> alignments;
  private final ArgumentRanges arguments = new ArgumentRanges();
  private final List<Function> copies = new ArrayList<>();
  private final List<FastPath> paths = new ArrayList<>();

  /** A copy of the kernel, with what it needs. */
  private record Copy(
      Function function,
      Precondition precondition,
      Vectorizer.@Nullable Result vectorized,
      boolean batches) {}

  FastPaths(Program program, CheckElimination elimination, FreshNames fresh) {
    this.program = program;
    this.elimination = elimination;
    this.fresh = fresh;
    this.flow = ArrayFlow.ofKernel(program);
    this.cooperation = new Cooperation(program);
    this.alignments = wideRecords(program);
  }

  /** Callers are analysed first, since they tell the ranges of their callees' arguments. */
  Program add() {
    Deque<Function> functions = new ArrayDeque<>();
    for (int i = program.functions().size() - 1; i >= 0; i--) {
      Function function = program.functions().get(i);
      if (!CheckElimination.canAnalyse(function)) {
        arguments.addUnanalysed(function);
        functions.addFirst(function);
      } else if (function.id().equals(program.kernel().id())) {
        Function general = addPaths(function);
        functions.addAll(copies);
        functions.add(general);
      } else {
        functions.addFirst(elimination.finish(function, unrolled(function, analyse(function))));
      }
    }
    return new Program(
        program.options(),
        List.copyOf(functions),
        program.tables(),
        program.origins(),
        paths,
        program.reduction());
  }

  private RangePass.Result analyse(Function function) {
    RangePass.Result result = RangePass.run(wholeOf(function));
    arguments.addAll(result.arguments());
    return result;
  }

  private Region wholeOf(Function function) {
    return Region.ofFunction(function, program, arguments.of(function));
  }

  private RangePass.Result unrolled(Function function, RangePass.Result first) {
    return elimination.unroll(function, first, this::wholeOf);
  }

  private RangePass.Result atLaunch(Function kernel, boolean cautious) {
    java.util.function.Function<Function, Region> regionOf =
        function -> Region.ofLaunch(function, program, cautious);
    return elimination.unroll(kernel, RangePass.run(regionOf.apply(kernel)), regionOf);
  }

  /** Gives the kernel for all other launches. */
  private Function addPaths(Function kernel) {
    if (TileKernels.includes(program)) {
      return addTilePath(kernel);
    }
    Function unaliased = withConstantLimits(kernel);
    RangePass.Result general = analyse(kernel);
    RangePass.Result hopeful = atLaunch(unaliased, false);
    boolean gains =
        (!hopeful.conditions().isEmpty() || !unaliased.equals(kernel))
            && isBetter(hopeful.code(), general.code());
    if (!gains) {
      general = unrolled(kernel, general);
      hopeful = general;
    }
    Copy best = copy("fast", hopeful, constantArrays(), true);
    // A thread of a kernel that returns a value takes several indices already.
    if (program.reduction() == null
        && (best.vectorized == null || best.vectorized.vectorized().needsManyRegisters())) {
      addCoarsePath(best);
    }
    if (gains || best.batches || best.vectorized != null || !alignments.isEmpty()) {
      addPath("_fast", best, true);
      Copy safest = best;
      RangePass.Result cautious =
          gains && !hopeful.conditions().isEmpty() ? atLaunch(unaliased, true) : hopeful;
      if (!precondition(cautious.conditions()).steps().equals(best.precondition.steps())) {
        safest = copy("sure", cautious, constantArrays(), false);
        addPath("_sure", safest, true);
      }
      if (Aliasing.isPossible(program, flow)) {
        Copy aliased = safest;
        if (safest.batches || (gains && !unaliased.equals(kernel))) {
          aliased =
              copy(
                  "aliased",
                  gains && !unaliased.equals(kernel) ? atLaunch(kernel, true) : cautious,
                  Set.of(),
                  false);
        }
        if (gains || !alignments.isEmpty() || staysVectorized(aliased)) {
          addPath("_fast_aliased", aliased, false);
        }
      }
    }
    return elimination.finish(kernel, general);
  }

  /**
   * A kernel with tiles is large, and only checks that part of a block can fail make it slower. So
   * it gets one copy if that has fewer of them, and otherwise none.
   */
  private Function addTilePath(Function kernel) {
    RangePass.Result general = unrolled(kernel, analyse(kernel));
    long checks = checksOfSomeThreads(kernel.withBody(general.code()));
    if (checks > 0) {
      RangePass.Result hopeful = atLaunch(kernel, false);
      if (checksOfSomeThreads(kernel.withBody(hopeful.code())) < checks) {
        addPath("_fast", copy("fast", hopeful, Set.of(), true), false);
      }
    }
    return elimination.finish(kernel, general);
  }

  private long checksOfSomeThreads(Function kernel) {
    Uniformity uniformity = new Uniformity(kernel, program);
    return sites(
        kernel.body(),
        s -> s.isCheck() && !Convergence.isGuard(s) && !uniformity.isCommonToBlock(s));
  }

  private void addCoarsePath(Copy best) {
    Coarsening.Result coarse = Coarsening.apply(best.function, program, fresh);
    if (coarse != null) {
      KernelDescriptor.Coarse shape = new KernelDescriptor.Coarse(coarse.axis(), Coarsening.FACTOR);
      copies.add(coarse.function());
      paths.add(
          new FastPath(
              "_coarse",
              coarse.function().id(),
              Preconditions.forCoarse(coarse, best.precondition, program.options()),
              true,
              alignments,
              null,
              shape));
    }
  }

  private Precondition precondition(List<Condition> conditions) {
    return Preconditions.of(conditions, alignments, program.arguments());
  }

  private Copy copy(
      String role, RangePass.Result analysed, Set<Variable> constantArrays, boolean guesses) {
    Function kernel = program.kernel();
    MethodId id = Optimizer.copyOf(kernel.id(), role);
    Function proven =
        new Function(id, kernel.at(), kernel.parameters(), kernel.result(), analysed.code());
    LoadBatching.Result batched =
        LoadBatching.apply(proven, program, constantArrays, guesses, fresh);
    RangePass.Result result = analysed.with(batched.function().body(), batched.conditions());
    Function function = elimination.finish(proven, result);
    return new Copy(
        function,
        precondition(result.conditions()),
        Vectorizer.apply(function, program, fresh),
        !batched.function().equals(proven));
  }

  private static boolean staysVectorized(Copy copy) {
    return copy.vectorized != null && copy.vectorized.toleratesAliasing();
  }

  private void addPath(String suffix, Copy copy, boolean unaliased) {
    Vectorizer.Result vectorized = unaliased || staysVectorized(copy) ? copy.vectorized : null;
    Stream.concat(
            Stream.of(copy.function),
            Stream.ofNullable(vectorized).map(Vectorizer.Result::function))
        .filter(function -> copies.stream().noneMatch(old -> old.id().equals(function.id())))
        .forEach(copies::add);
    paths.add(
        new FastPath(
            suffix,
            copy.function.id(),
            copy.precondition,
            unaliased,
            alignments,
            vectorized == null ? null : vectorized.vectorized(),
            null));
  }

  /** Without aliasing, an array that the kernel does not write cannot change under a loop. */
  private Function withConstantLimits(Function kernel) {
    return cooperation.communicates()
        ? kernel
        : kernel.withBody(ConditionHoisting.hoist(kernel.body(), constantArrays(), fresh));
  }

  /** A kernel that starts early may see the one before it write any array. */
  private Set<Variable> constantArrays() {
    Set<Variable> constant =
        new HashSet<>(cooperation.startsEarly() ? List.of() : program.arguments());
    constant.removeIf(array -> flow.writes(array) || flow.usesAtomically(array));
    Set<Variable> assigned = Stmt.assignedIn(program.kernel().body());
    constant.removeAll(assigned);
    for (Stmt statement : program.kernel().statements()) {
      if (statement instanceof Stmt.Declare declare
          && declare.value() instanceof Expr.Load row
          && row.isRow()
          && Exprs.wholeOf(row) instanceof Expr.Read whole
          && constant.contains(whole.variable())
          && !assigned.contains(declare.target())) {
        constant.add(declare.target());
      }
    }
    return constant;
  }

  /** The arrays of records that move in wider accesses if they are aligned to so many bytes. */
  private static Map<Variable, Integer> wideRecords(Program program) {
    Map<Variable, Integer> aligned = new LinkedHashMap<>();
    Set<Variable> assigned = Stmt.assignedIn(program.kernel().body());
    for (Variable parameter : program.arguments()) {
      if (parameter.type() instanceof ArrayType array
          && !array.hasOpenRows()
          && !program.isResult(parameter)
          && !assigned.contains(parameter)) {
        int bytes =
            (int) Math.min(VectorAccess.BYTES, Long.lowestOneBit(Layout.size(array.element())));
        if (bytes > Layout.alignment(array.element())) {
          aligned.put(parameter, bytes);
        }
      }
    }
    return aligned;
  }

  private static boolean isBetter(List<Stmt> fast, List<Stmt> general) {
    Predicate<Stmt> testsAddress = s -> Builtin.invokedBy(s) == Builtin.VECTOR_ACCESS;
    return sites(fast, Stmt::isCheck) < sites(general, Stmt::isCheck)
        || sites(fast, testsAddress) < sites(general, testsAddress)
        || wrappingInLoops(fast) < wrappingInLoops(general);
  }

  /** How many places of the source have a statement of a kind. An unrolled copy is no new place. */
  private static long sites(List<Stmt> code, Predicate<Stmt> kind) {
    return Stmt.flatten(code).stream().filter(kind).map(CheckReasons::siteOf).distinct().count();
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
