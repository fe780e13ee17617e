package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Atomic;
import dev.cudakernel.ClusterShared;
import dev.cudakernel.Gpu;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.MBarrier;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.Warp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * The statements at which something that a fault left undone could do more than spoil a result. A
 * loop might never end, threads might wait for each other at different places, or the GPU might
 * meet an error that ends its use for the process.
 */
public final class Hazards {
  /** These use state that other threads set up and keep alive, and trust some of their operands. */
  private static final Set<String> DELICATE =
      Set.of(MBarrier.class.getName(), TensorCopy.class.getName(), ClusterShared.class.getName());

  private final Program program;
  private final Taint taint;

  private Hazards(Program program, Taint taint) {
    this.program = program;
    this.taint = taint;
  }

  private static ArrayFlow flowOf(Program program) {
    return requireNonNull(ArrayFlow.ofEach(program).get(program.kernel().id()));
  }

  /** Whether the kernel must not run on what an earlier launch has spoiled. */
  public static boolean needsSoundInput(Program program) {
    Hazards hazards = new Hazards(program, Taint.ofEarlierLaunches(program, flowOf(program)));
    return hazards.anywhere(hazards::isEndangeredByValue);
  }

  /** Tells, for a statement of a function, whether it must not run after another thread's fault. */
  public static BiPredicate<MethodId, Stmt> afterFaultOfAnotherThread(Program program) {
    Hazards hazards = new Hazards(program, Taint.ofOtherThreads(program, flowOf(program)));
    BiPredicate<MethodId, Stmt> direct =
        (function, statement) ->
            hazards.isEndangeredByValue(function, statement)
                || (isAtomic(statement) && isDelicate(((Stmt.Invoke) statement).code()));
    // An atomic may hand a value on to another block, which does not see this block's fault.
    return hazards.anywhere(direct) ? direct.or((function, s) -> publishes(s)) : direct;
  }

  private boolean anywhere(BiPredicate<MethodId, Stmt> test) {
    return program.functions().stream()
        .anyMatch(f -> f.statements().stream().anyMatch(s -> test.test(f.id(), s)));
  }

  private static boolean isAtomic(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke
        && invoke.code().effect() == Intrinsic.Effect.ATOMIC;
  }

  private static boolean publishes(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke
        && invoke.code().id().owner().equals(Atomic.class.getName())
        && invoke.code().arrays().stream().anyMatch(NativeCode.ArrayUse::writes);
  }

  /** Of a user's intrinsic, nothing is known. */
  private static boolean isDelicate(NativeCode code) {
    return DELICATE.contains(code.id().owner()) || !code.id().isIn(Gpu.class.getPackageName());
  }

  private boolean isEndangeredByValue(MethodId function, Stmt statement) {
    boolean steered = taint.steers(function, statement);
    if (statement instanceof Stmt.Loop && steered) {
      return true;
    }
    if (statement instanceof Stmt.Invoke invoke) {
      NativeCode code = invoke.code();
      boolean trustsOperands =
          isDelicate(code) || (!program.options().checked() && !code.arrays().isEmpty());
      if ((steered && (code.waits() || trustsOperands))
          || trustedOperands(invoke).anyMatch(operand -> taint.reaches(function, operand))) {
        return true;
      }
    }
    return !program.options().checked()
        && indicesOf(statement).anyMatch(index -> steered || taint.reaches(function, index));
  }

  /** The operands that must be right, since nothing checks them. */
  private Stream<Expr> trustedOperands(Stmt.Invoke invoke) {
    NativeCode code = invoke.code();
    if (isDelicate(code)) {
      return invoke.arguments().stream();
    }
    if (code.id().owner().equals(Warp.class.getName())) {
      return invoke.arguments().stream().limit(takesMask(code) ? 1 : 0);
    }
    return code.arrays().stream()
        .filter(use -> use.count() > 0 && !program.options().checked())
        .map(use -> invoke.arguments().get(use.position() + 1));
  }

  private static boolean takesMask(NativeCode warpCall) {
    int operands = warpCall.parameters().size();
    return switch (warpCall.id().name()) {
      case "sync" -> operands == 1;
      case "ballot", "any", "all" -> operands == 2;
      default -> operands == 4;
    };
  }

  private static Stream<Expr> indicesOf(Stmt statement) {
    return Stream.concat(
        statement instanceof Stmt.Store store ? Stream.of(store.index()) : Stream.empty(),
        statement.expressions().stream()
            .filter(Expr.Load.class::isInstance)
            .map(load -> ((Expr.Load) load).index()));
  }
}
