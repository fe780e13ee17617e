package dev.cudakernel.processor.analysis;

import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the arrays of which an index kernel provably writes element i in every call. */
public final class Coverage {
  private Coverage() {}

  public static Set<Variable> of(Program program) {
    if (program.options().indices() != 1) {
      return Set.of();
    }
    Function kernel = program.kernel();
    Set<Variable> fixed = new HashSet<>(kernel.parameters());
    kernel.statements().forEach(statement -> fixed.remove(statement.target()));
    Variable index = kernel.parameters().get(0);
    Set<Variable> covered = new HashSet<>();
    for (Stmt statement : kernel.body()) {
      if (statement instanceof Stmt.Store store
          && store.array() instanceof Expr.Read array
          && store.index().equals(new Expr.Read(index))
          && fixed.containsAll(List.of(array.variable(), index))) {
        covered.add(array.variable());
      }
      if (Stmt.flatten(List.of(statement)).stream().anyMatch(Stmt.Return.class::isInstance)) {
        break;
      }
    }
    return covered;
  }
}
