package dev.cudakernel.processor.analysis;

import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the places where a program can fault, as {@link FaultTable} describes. */
public final class FaultSites {
  private record Numbered(int position, long count) {}

  private final Map<MethodId, Numbered> functions = new HashMap<>();
  private final Map<MethodId, IdentityHashMap<Stmt, Integer>> offsets = new HashMap<>();
  private final List<List<FaultTable.Site>> table = new ArrayList<>();
  private final List<String> assertionClasses;

  public FaultSites(Program program) {
    program.functions().forEach(this::number);
    assertionClasses =
        program.functions().stream()
            .flatMap(function -> function.statements().stream())
            .flatMap(statement -> statement.expressions().stream())
            .filter(Expr.AssertionsOn.class::isInstance)
            .map(expr -> ((Expr.AssertionsOn) expr).topLevelClass())
            .distinct()
            .toList();
  }

  private void number(Function function) {
    List<FaultTable.Site> sites = new ArrayList<>();
    IdentityHashMap<Stmt, Integer> own = new IdentityHashMap<>();
    long next = 0;
    for (Stmt statement : function.statements()) {
      Numbered callee = statement instanceof Stmt.Call call ? functions.get(call.callee()) : null;
      FaultTable.Site site = site(function.id(), statement, (int) next, callee);
      if (site != null) {
        sites.add(site);
        own.put(statement, site.offset());
        next = Math.min(Integer.MAX_VALUE, next + (callee == null ? 1 : callee.count));
      }
    }
    if (!sites.isEmpty()) {
      functions.put(function.id(), new Numbered(table.size(), next));
      offsets.put(function.id(), own);
      table.add(sites);
    }
  }

  private static FaultTable.@Nullable Site site(
      MethodId method, Stmt statement, int offset, @Nullable Numbered callee) {
    Location at = statement.at();
    StackTraceElement frame =
        new StackTraceElement(method.owner(), method.name(), at.fileName(), at.line());
    if (statement instanceof Stmt.CheckIndex) {
      return new FaultTable.Throw(
          offset, frame, Thrown.BAD_INDEX.type(), Thrown.BAD_INDEX.message(), true);
    }
    if (statement instanceof Stmt.Fault fault) {
      Thrown thrown = fault.thrown();
      return new FaultTable.Throw(
          offset, frame, thrown.type(), thrown.message(), !fault.values().isEmpty());
    }
    return callee == null ? null : new FaultTable.Call(offset, frame, callee.position);
  }

  public boolean isEmpty() {
    return table.isEmpty();
  }

  /** Whether the numbers fit an int, and the classes with assertions a mask. */
  public boolean fit() {
    return assertionClasses.size() <= Long.SIZE
        && functions.values().stream().allMatch(numbered -> numbered.count < Integer.MAX_VALUE);
  }

  /** The number of a check, or the first of a call; 0 for a call that cannot fault. */
  public int offset(MethodId function, Stmt statement) {
    return offsets.containsKey(function) ? offsets.get(function).getOrDefault(statement, 0) : 0;
  }

  public List<String> assertionClasses() {
    return assertionClasses;
  }

  public FaultTable table() {
    return new FaultTable(table);
  }
}
