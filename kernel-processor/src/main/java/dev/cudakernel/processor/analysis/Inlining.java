package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Keeps NVRTC's time linear. NVRTC inlines every call, so helpers that each call the next one twice
 * would double the code at each level, and its time grows with the square of a function's loops.
 */
public final class Inlining {
  /**
   * The most loops in one function: far more than a tuned kernel has, and about two seconds of
   * NVRTC's time.
   */
  private static final int MAX_LOOPS = 128;

  /**
   * The largest function, in statements, operators and operands. Our largest matrix product has
   * about 3,300.
   */
  private static final int MAX_SIZE = 20_000;

  /** A helper of at most this size is always inlined, as a call would cost too large a part. */
  private static final int SMALL_SIZE = 500;

  private Inlining() {}

  /** The functions that must stay calls. */
  public static Set<MethodId> forbidden(Program program) {
    Set<MethodId> forbidden = new HashSet<>();
    if (Builtin.FEWER_REGISTERS.isInvokedIn(program)) {
      // ptxas may not keep a called function within the registers that its caller has left.
      return forbidden;
    }
    limit(program, statement -> statement instanceof Stmt.Loop ? 1 : 0, 0, MAX_LOOPS, forbidden);
    limit(
        program, statement -> 1 + statement.expressions().size(), SMALL_SIZE, MAX_SIZE, forbidden);
    return forbidden;
  }

  /**
   * Where a function would weigh more than {@code most} with its helpers inlined, forbids those of
   * them that weigh more than {@code harmless}.
   */
  private static void limit(
      Program program,
      ToLongFunction<Stmt> weight,
      int harmless,
      int most,
      Set<MethodId> forbidden) {
    Map<MethodId, Long> weights = new HashMap<>();
    ToLongFunction<MethodId> added =
        callee -> forbidden.contains(callee) ? 0 : weights.getOrDefault(callee, 0L);
    for (Function function : program.functions()) {
      List<Stmt> statements = function.statements();
      long own = statements.stream().mapToLong(weight).sum();
      List<MethodId> callees =
          statements.stream()
              .filter(Stmt.Call.class::isInstance)
              .map(call -> ((Stmt.Call) call).callee())
              .toList();
      if (own + callees.stream().mapToLong(added).sum() > most) {
        forbidden.addAll(callees.stream().filter(c -> added.applyAsLong(c) > harmless).toList());
      }
      weights.put(function.id(), own + callees.stream().mapToLong(added).sum());
    }
  }
}
