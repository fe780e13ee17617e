package dev.cudakernel.processor.optimize;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Precondition.Op;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.optimize.range.Condition;
import dev.cudakernel.processor.optimize.range.RangePass;
import dev.cudakernel.processor.optimize.range.Region;
import dev.cudakernel.processor.optimize.range.Span;
import dev.cudakernel.processor.optimize.range.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts one test before a loop, which picks a copy without checks. The other copy faults as ever.
 */
final class LoopVersions {
  /** A function grows by at most this, or by its own size. */
  private static final int MIN_BUDGET = 200;

  private static final int MAX_COPIED_LOOPS = 32;

  private final Function function;
  private final KernelOptions options;
  private final Set<MethodId> waiting;
  private final Fresh fresh;
  private int statementsLeft;
  private int loopsLeft = MAX_COPIED_LOOPS;

  private LoopVersions(
      Function function, KernelOptions options, Set<MethodId> waiting, Fresh fresh) {
    this.function = function;
    this.options = options;
    this.waiting = waiting;
    this.fresh = fresh;
    this.statementsLeft = Math.max(MIN_BUDGET, function.statements().size());
  }

  /**
   * Versions the loops of a function's new body.
   *
   * @param waiting the functions in which threads wait for each other
   */
  static Function apply(
      Function function,
      RangePass.Result body,
      KernelOptions options,
      Set<MethodId> waiting,
      Fresh fresh) {
    return function.withBody(
        new LoopVersions(function.withBody(body.code()), options, waiting, fresh)
            .rewrite(body.code(), body.beforeLoops()));
  }

  private List<Stmt> rewrite(List<Stmt> statements, Map<Label, Map<Variable, Span>> spans) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : statements) {
      if (!(statement instanceof Stmt.Loop loop && version(loop, spans, result))) {
        result.add(statement.map(expr -> expr, body -> rewrite(body, spans)));
      }
    }
    return result;
  }

  private boolean version(Stmt.Loop loop, Map<Label, Map<Variable, Span>> spans, List<Stmt> out) {
    List<Stmt> inside = Stmt.flatten(List.of(loop));
    long checks = inside.stream().filter(Stmt::isCheck).count();
    int loops = (int) inside.stream().filter(Stmt.Loop.class::isInstance).count();
    // Threads that took different copies would wait at different barriers.
    if (checks == 0
        || !spans.containsKey(loop.label())
        || inside.size() > statementsLeft
        || loops > loopsLeft
        || inside.stream()
            .anyMatch(s -> Optimizer.waits(s, waiting) || s instanceof Stmt.Allocate)) {
      return false;
    }
    RangePass.Result fast =
        RangePass.run(
            Region.ofLoop(loop, function, options, requireNonNull(spans.get(loop.label()))));
    if (Stmt.flatten(fast.code()).stream().filter(Stmt::isCheck).count() == checks) {
      return false;
    }
    if (!fast.conditions().isEmpty()) {
      statementsLeft -= inside.size();
      loopsLeft -= loops;
    }
    Stmt unchecked =
        fast.code().get(0).map(expr -> expr, body -> rewrite(body, fast.beforeLoops()));
    if (fast.conditions().isEmpty()) {
      out.add(unchecked);
    } else {
      Expr test = new Test(loop.at(), out).of(fast.conditions());
      out.add(
          new Stmt.If(
              loop.at(),
              test,
              List.of(unchecked),
              new Copier(fresh, at -> at).copy(rolled(List.of(loop)))));
    }
    return true;
  }

  /** The copy with checks is seldom run, so it is kept small, and from costing registers. */
  private static List<Stmt> rolled(List<Stmt> statements) {
    return statements.stream()
        .map(s -> s.map(expr -> expr, LoopVersions::rolled))
        .map(LoopVersions::rolled)
        .toList();
  }

  static Stmt rolled(Stmt statement) {
    // A loop of constant length may have to be unrolled, to keep a local array in registers.
    if (!(statement instanceof Stmt.Loop loop)
        || loop.unroll() != null
        || loop.condition().operands().stream().anyMatch(Expr.Constant.class::isInstance)) {
      return statement;
    }
    return loop.unrolled(1);
  }

  /** Conditions as an expression, after declarations of the bounds that it needs. */
  private final class Test {
    private final Location at;
    private final List<Stmt> out;
    private final Map<Term, Expr> computed = new HashMap<>();

    Test(Location at, List<Stmt> out) {
      this.at = at;
      this.out = out;
    }

    Expr of(List<Condition> conditions) {
      return conditions.stream()
          .map(c -> Exprs.binary(BinaryOp.LESS_OR_EQUAL, value(c.small()), value(c.large())))
          .reduce((a, b) -> Exprs.binary(BinaryOp.AND_THEN, a, b))
          .orElseThrow();
    }

    private Expr value(Term term) {
      if (term.op == null) {
        return term.isConstant()
            ? new Expr.Constant(Scalar.LONG, term.min)
            : Exprs.convert((Expr) requireNonNull(term.source), Scalar.LONG);
      }
      Expr known = computed.get(term);
      if (known == null) {
        Expr result = operation(term.op, value(term.left()), value(term.right()));
        Variable bound = fresh.variable("bound", Scalar.LONG);
        out.add(new Stmt.Declare(at, bound, result));
        known = new Expr.Read(bound);
        computed.put(term, known);
      }
      return known;
    }

    private static Expr operation(Op op, Expr a, Expr b) {
      return switch (op) {
        case MIN -> new Expr.Select(Exprs.binary(BinaryOp.LESS, a, b), a, b);
        case MAX -> new Expr.Select(Exprs.binary(BinaryOp.GREATER, a, b), a, b);
        default -> new Expr.Plain(Scalar.LONG, BinaryOp.valueOf(op.name()), a, b);
      };
    }
  }
}
