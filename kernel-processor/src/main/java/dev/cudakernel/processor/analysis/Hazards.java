package dev.cudakernel.processor.analysis;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * The statements at which something that a fault left undone could do more than spoil a result. A
 * loop might never end, threads might wait for each other at different places, or the GPU might
 * meet an error that ends its use for the process.
 */
public final class Hazards {
  private final Program program;
  private final Taint taint;

  private Hazards(Program program, Taint taint) {
    this.program = program;
    this.taint = taint;
  }

  /** Whether the kernel must not run on what an earlier launch has spoiled. */
  public static boolean needsSoundInput(Program program, ArrayFlow flow) {
    Hazards hazards = new Hazards(program, Taint.ofEarlierLaunches(program, flow));
    return hazards.anywhere(hazards::isEndangeredByValue);
  }

  /** Tells, for a statement of a function, whether it must not run after another thread's fault. */
  public static BiPredicate<MethodId, Stmt> afterFaultOfAnotherThread(Program program) {
    Hazards hazards =
        new Hazards(program, Taint.ofOtherThreads(program, ArrayFlow.ofKernel(program)));
    BiPredicate<MethodId, Stmt> direct =
        (function, statement) ->
            hazards.isEndangeredByValue(function, statement)
                || (isAtomic(statement)
                    && usesStateOfOtherThreads(((Stmt.Invoke) statement).code()));
    // An atomic may hand a value on to another block, which does not see this block's fault.
    return hazards.anywhere(direct) ? direct.or((function, s) -> publishes(s)) : direct;
  }

  /** Whether the function that joins a kernel's values could do harm with operands of any bits. */
  public static boolean endangerCombiner(Program program) {
    MethodId combiner = program.reduction() == null ? null : program.reduction().combiner();
    return combiner != null
        && program.statementsFrom(combiner).stream()
            .anyMatch(
                s ->
                    s instanceof Stmt.Loop
                        || s instanceof Stmt.Invoke
                        || indicesOf(s).findAny().isPresent());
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
        && Builtin.of(invoke.code()) == Builtin.ATOMIC
        && invoke.code().arrays().stream().anyMatch(NativeCode.ArrayUse::writes);
  }

  private static boolean usesStateOfOtherThreads(NativeCode code) {
    return Builtin.of(code).usesStateOfOtherThreads();
  }

  private boolean isEndangeredByValue(MethodId function, Stmt statement) {
    boolean steered = taint.steers(function, statement);
    if (statement instanceof Stmt.Loop && steered) {
      return true;
    }
    // No thread may stop just before it moves registers, and no value decides whether it does.
    if (statement instanceof Stmt.Invoke invoke && !Builtin.movesRegisters(invoke)) {
      NativeCode code = invoke.code();
      boolean trustsOperands =
          usesStateOfOtherThreads(code)
              || (!program.options().checked() && !code.arrays().isEmpty());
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
    // A barrier's number and count may pass their checks, and still be those that nobody comes to.
    if (usesStateOfOtherThreads(code) || Builtin.of(code).isNamedBarrier()) {
      return invoke.arguments().stream();
    }
    if (Builtin.of(code) == Builtin.WARP_WITH_MASK) {
      return invoke.arguments().stream().limit(1);
    }
    return code.arrays().stream()
        .filter(use -> use.count() > 0 && !program.options().checked())
        .map(use -> invoke.arguments().get(use.position() + 1));
  }

  private static Stream<Expr> indicesOf(Stmt statement) {
    return Stream.concat(
        statement instanceof Stmt.Store store ? Stream.of(store.index()) : Stream.empty(),
        statement.expressions().stream()
            .filter(Expr.Load.class::isInstance)
            .map(load -> ((Expr.Load) load).index()));
  }
}
