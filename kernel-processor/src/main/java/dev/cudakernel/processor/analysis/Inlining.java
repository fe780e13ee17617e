package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps NVRTC's time linear: it grows with the square of the loops that end up in one function. */
public final class Inlining {
  /** Far more than a tuned kernel has, and about two seconds of NVRTC's time. */
  private static final int MAX_LOOPS = 128;

  private Inlining() {}

  /** The functions that must stay calls. */
  public static Set<MethodId> forbidden(Program program) {
    Set<MethodId> forbidden = new HashSet<>();
    Map<MethodId, Long> loops = new HashMap<>();
    for (Function function : program.functions()) {
      List<Stmt> statements = function.statements();
      long own = statements.stream().filter(Stmt.Loop.class::isInstance).count();
      List<MethodId> looping =
          statements.stream()
              .filter(Stmt.Call.class::isInstance)
              .map(call -> ((Stmt.Call) call).callee())
              .filter(callee -> loops.getOrDefault(callee, 0L) > 0 && !forbidden.contains(callee))
              .toList();
      long inlined =
          own + looping.stream().mapToLong(callee -> loops.getOrDefault(callee, 0L)).sum();
      if (inlined > MAX_LOOPS) {
        forbidden.addAll(looping);
      }
      loops.put(function.id(), inlined > MAX_LOOPS ? own : inlined);
    }
    return forbidden;
  }
}
