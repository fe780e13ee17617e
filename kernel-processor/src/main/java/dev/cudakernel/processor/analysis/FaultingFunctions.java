package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the functions in which one thread may fault while another goes on. */
public final class FaultingFunctions {
  private FaultingFunctions() {}

  public static Set<MethodId> of(Program program) {
    Set<MethodId> faulting = new HashSet<>();
    for (Function function : program.functions()) {
      if (program.isRoot(function.id())
          && TileKernels.faultsHarmlessly(function, program, faulting)) {
        continue;
      }
      List<Stmt> body = function.body();
      int start = program.isRoot(function.id()) ? commonStart(function, program) : 0;
      if (Stmt.flatten(body.subList(start, body.size())).stream()
          .anyMatch(s -> mayFault(s, faulting))) {
        faulting.add(function.id());
      }
    }
    return faulting;
  }

  /** Whether a statement may fault, leaving aside those inside it. */
  public static boolean mayFault(Stmt statement, Set<MethodId> faulting) {
    return statement instanceof Stmt.Fault
        || statement.isCheck()
        || (statement instanceof Stmt.Call call && faulting.contains(call.callee()));
  }

  /**
   * How many statements a kernel starts with in which nobody waits, and all threads fault or none
   * does. The test for room in dynamic shared memory is one.
   */
  private static int commonStart(Function kernel, Program program) {
    Uniformity uniformity = new Uniformity(kernel, program);
    Predicate<Stmt> common =
        statement ->
            statement instanceof Stmt.Declare
                || statement instanceof Stmt.Allocate
                || Builtin.invokedBy(statement) == Builtin.REQUIRE_SHARED
                || (statement instanceof Stmt.Fault
                    && uniformity.division(statement) == Uniformity.LAUNCH);
    return (int) kernel.body().stream().takeWhile(common).count();
  }
}
