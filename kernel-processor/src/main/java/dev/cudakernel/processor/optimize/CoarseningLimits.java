package dev.cudakernel.processor.optimize;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.analysis.FaultingFunctions;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says which kernels {@link Coarsening} may be applied to, and is not known to slow down. */
final class CoarseningLimits {
  private static final int MAX_STATEMENTS = 200;
  private static final int MAX_LOCAL_BYTES = 32;
  private static final int MAX_STATIC_SHARED_BYTES = 48 << 10;

  /**
   * The most shared memory for each thread. With more, a multiprocessor would have room for fewer
   * threads.
   */
  private static final int MAX_SHARED_BYTES = 16;

  private final Function kernel;
  private final Program program;
  private final List<Stmt> statements;
  private final List<Stmt.Loop> loops;

  /** {@code kernel} is the copy of the program's kernel that would be coarsened. */
  CoarseningLimits(Function kernel, Program program) {
    this.kernel = kernel;
    this.program = program;
    this.statements = kernel.statements();
    this.loops = loopsIn(kernel.body());
  }

  private static List<Stmt.Loop> loopsIn(List<Stmt> code) {
    return Stmt.flatten(code).stream()
        .filter(Stmt.Loop.class::isInstance)
        .map(Stmt.Loop.class::cast)
        .toList();
  }

  boolean areMet() {
    return isUnderstood()
        && isSmall()
        && !rereads()
        && !hasNestedBarrier()
        && loops.stream().noneMatch(this::accumulatesInMemory);
  }

  /** The threads that a block must have for the copies of its shared arrays to fit. */
  int leastBlock() {
    return (int) (bytesIn(Stmt.Space.SHARED) / MAX_SHARED_BYTES);
  }

  private boolean isUnderstood() {
    boolean hasGrid = program.options().indices() == 0;
    return Collections.disjoint(Stmt.assignedIn(kernel.body()), kernel.parameters())
        && statements.stream().allMatch(statement -> isUnderstood(statement, hasGrid))
        && program.functions().stream()
            .filter(function -> !program.isRoot(function.id()))
            .flatMap(helper -> helper.statements().stream())
            .allMatch(s -> isUnderstood(s, false) && isPlain(s));
  }

  /** The copies call a helper in turn, so it may have no storage, loop or wait of its own. */
  private static boolean isPlain(Stmt statement) {
    return !(statement instanceof Stmt.Allocate
        || statement instanceof Stmt.Loop
        || Optimizer.waits(statement, Set.of()));
  }

  /**
   * Whether a statement is sure not to fault, not to wait for another block, and not to read its
   * place in the grid unless {@code mayAskPosition}.
   */
  private static boolean isUnderstood(Stmt statement, boolean mayAskPosition) {
    return !FaultingFunctions.mayFault(statement, Set.of())
        && !(statement instanceof Stmt.Allocate array && array.space() == Stmt.Space.DYNAMIC_SHARED)
        && !(statement instanceof Stmt.Invoke invoke && !staysInBlock(invoke.code()))
        && statement.expressions().stream()
            .allMatch(
                expr ->
                    !(expr instanceof Expr.Apply call)
                        || switch (Builtin.of(call.code())) {
                          case THREAD_INDEX, BLOCK_INDEX, BLOCK_SIZE, GRID_SIZE, LANE ->
                              mayAskPosition;
                          case FOREIGN -> false;
                          default -> call.code().effect() == Intrinsic.Effect.NONE;
                        });
  }

  private static boolean staysInBlock(NativeCode code) {
    return switch (Builtin.of(code)) {
      case ATOMIC, VECTOR_ACCESS, ALIGNED_ACCESS, BARRIER -> true;
      case WARP_BROADCAST, WARP_VOTE, WARP_WITH_MASK, WARP_CALL -> true;
      default -> false;
    };
  }

  /** A user who limits the registers has tuned the kernel as it stands. */
  private boolean isSmall() {
    KernelOptions options = program.options();
    return options.minBlocks() == 0
        && options.maxRegisters() == 0
        && statements.size() <= MAX_STATEMENTS
        && bytesIn(Stmt.Space.LOCAL) <= MAX_LOCAL_BYTES
        && leastBlock()
            <= options.blockDim().stream()
                .reduce((a, b) -> a * b)
                .orElse(KernelDescriptor.Coarse.MAX_BLOCK_THREADS)
        && bytesIn(Stmt.Space.SHARED) * (Coarsening.FACTOR + 1) <= MAX_STATIC_SHARED_BYTES;
  }

  private long bytesIn(Stmt.Space space) {
    return statements.stream()
        .mapToLong(
            s ->
                s instanceof Stmt.Allocate array && array.space() == space
                    ? Layout.roundUp(
                        Layout.size(array.storage()), KernelDescriptor.SHARED_ALIGNMENT)
                    : 0)
        .sum();
  }

  /**
   * A second pass over a row, as in a softmax, finds it in the cache, which may have no room for
   * the rows of all copies. The versions of one loop have the same place.
   */
  private boolean rereads() {
    Map<Expr, Location> readers = new HashMap<>();
    for (Stmt.Loop loop : loops) {
      for (Expr array : loopsIn(loop.body()).isEmpty() ? argumentsReadIn(loop) : Set.<Expr>of()) {
        if (!readers.computeIfAbsent(array, unused -> loop.at()).equals(loop.at())) {
          return true;
        }
      }
    }
    return false;
  }

  private Set<Expr> argumentsReadIn(Stmt.Loop loop) {
    Set<Expr> arrays = new HashSet<>();
    for (Stmt statement : Stmt.flatten(loop.body())) {
      if (statement instanceof Stmt.Invoke invoke) {
        invoke.code().arrays().stream()
            .filter(NativeCode.ArrayUse::reads)
            .forEach(use -> arrays.add(invoke.arguments().get(use.position())));
      }
      statement.expressions().stream()
          .filter(expr -> expr instanceof Expr.Load load && !load.isRow())
          .forEach(load -> arrays.add(Exprs.wholeOf(((Expr.Load) load).array())));
    }
    arrays.removeIf(
        array ->
            !(array instanceof Expr.Read read && kernel.parameters().contains(read.variable())));
    return arrays;
  }

  /**
   * The C compiler unrolls the nest of a sorting network whole, but not at several times its size.
   */
  private boolean hasNestedBarrier() {
    return loops.stream()
        .flatMap(outer -> loopsIn(outer.body()).stream())
        .flatMap(inner -> Stmt.flatten(inner.body()).stream())
        .anyMatch(statement -> Builtin.invokedBy(statement) == Builtin.BARRIER);
  }

  /**
   * The C compiler keeps the element of {@code c[i] += a[k]} in a register during its loop, but not
   * beside other elements of the same array.
   */
  private boolean accumulatesInMemory(Stmt.Loop loop) {
    Set<Expr> read = argumentsReadIn(loop);
    return Stmt.flatten(loop.body()).stream()
        .anyMatch(
            statement -> statement instanceof Stmt.Store store && read.contains(store.array()));
  }
}
