package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.analysis.Cooperation;
import dev.cudakernel.processor.analysis.FaultSites;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/**
 * Guards the waits that the exit of a faulted thread does not end: those at a named barrier, and
 * those for registers. Helpers are shared between entries, and all warps at a barrier must use the
 * same form. So the guarded form goes everywhere, and is the plain one again in an entry that says
 * it loses no threads.
 */
final class WatchedWaits {
  private WatchedWaits() {}

  static Program apply(Program program) {
    boolean waits =
        Builtin.NAMED_SYNC.isInvokedIn(program) || Builtin.NAMED_ARRIVAL.isInvokedIn(program);
    boolean moves = program.functions().stream().anyMatch(f -> movesRegisters(f.body()));
    return (waits || moves) && hasFaults(program)
        ? program.mapBodies(body -> guardRegisters(watchBarriers(body)))
        : program;
  }

  private static boolean movesRegisters(List<Stmt> statements) {
    return Stmt.flatten(statements).stream().anyMatch(Builtin::movesRegisters);
  }

  /**
   * Tests that the block is whole where its groups part. The kernel's rules have made sure that all
   * threads come there, and that nothing between there and the calls can fault.
   */
  private static List<Stmt> guardRegisters(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>(statements);
    for (int i = 0; i < result.size(); i++) {
      Stmt statement = result.get(i);
      if (movesRegisters(List.of(statement))) {
        if (statement instanceof Stmt.Block) {
          result.set(i, statement.map(expr -> expr, WatchedWaits::guardRegisters));
        } else {
          result.add(i, Builtin.STOP_UNLESS_WHOLE.invokeTogether(statement.at()));
        }
        break;
      }
    }
    return result;
  }

  private static boolean hasFaults(Program program) {
    return !new FaultSites(program).isEmpty() || new Cooperation(program).syncsGrid();
  }

  private static List<Stmt> watchBarriers(List<Stmt> statements) {
    return statements.stream().map(WatchedWaits::watchBarrier).toList();
  }

  private static Stmt watchBarrier(Stmt statement) {
    Builtin invoked = Builtin.invokedBy(statement);
    if (invoked == null || !invoked.isNamedBarrier()) {
      return statement.map(expr -> expr, WatchedWaits::watchBarriers);
    }
    List<Expr> operands = statement.operands();
    Expr waits = Expr.Constant.of(invoked == Builtin.NAMED_SYNC);
    return Builtin.MEET_WATCHED.invokeTogether(
        statement.at(), operands.get(0), operands.get(1), waits);
  }
}
