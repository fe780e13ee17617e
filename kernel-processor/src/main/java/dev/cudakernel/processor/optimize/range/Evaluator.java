package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.Warp;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.UnaryOp;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bounds of expressions and what conditions imply, and marks the arithmetic that is
 * plain.
 */
final class Evaluator {
  /**
   * An expression as rewritten.
   *
   * @param bounds of its value or, for an array, of its length; meaningless for any other type
   */
  record Value(Expr expr, Bounds bounds) {}

  /** A condition as rewritten, with what holds in each case. */
  record Outcome(Expr expr, @Nullable Knowledge ifTrue, @Nullable Knowledge ifFalse) {}

  /** The tests that boolean variables stand for, where nothing in them ever changes. */
  final Map<Variable, Expr> tests = new HashMap<>();

  private final Region region;
  private final Arithmetic arithmetic;
  private final Terms terms;
  private final Relevance relevance;

  Evaluator(Region region, Arithmetic arithmetic, Relevance relevance) {
    this.region = region;
    this.arithmetic = arithmetic;
    this.terms = arithmetic.terms;
    this.relevance = relevance;
  }

  /** With {@code wanted}, its bounds are worth assumptions. */
  Value value(Expr expr, @Nullable Knowledge known, boolean wanted) {
    if (known == null) {
      return unknown(expr);
    }
    if (expr.type() == Scalar.BOOLEAN) {
      return unknown(test(expr, known, false).expr);
    }
    Value value = compute(expr, known, wanted);
    Bounds shown = Span.isInteger(expr.type()) ? known.ofFormula(expr) : null;
    return shown == null ? value : new Value(value.expr, arithmetic.both(value.bounds, shown));
  }

  private Value unknown(Expr expr) {
    return new Value(expr, arithmetic.any(expr.type()));
  }

  private Value compute(Expr expr, Knowledge known, boolean wanted) {
    if (expr instanceof Expr.Read read) {
      Bounds bounds = known.of(read.variable());
      return bounds == null ? unknown(expr) : new Value(expr, bounds);
    }
    if (expr instanceof Expr.Select select) {
      Outcome test = test(select.condition(), known, false);
      Value a = value(select.ifTrue(), test.ifTrue, wanted);
      Value b = value(select.ifFalse(), test.ifFalse, wanted);
      Bounds bounds =
          test.ifTrue == null
              ? b.bounds
              : test.ifFalse == null ? a.bounds : arithmetic.either(a.bounds, b.bounds);
      return new Value(new Expr.Select(test.expr, a.expr, b.expr), bounds);
    }
    List<Bounds> operands = new ArrayList<>();
    Expr rewritten =
        expr.map(
            operand -> {
              boolean isIndex = expr instanceof Expr.Load && !operands.isEmpty();
              Value value =
                  value(
                      operand,
                      known,
                      isIndex || (wanted && Relevance.dependsOn(expr, operands.size())));
              operands.add(value.bounds);
              return value.expr;
            });
    if (!Span.isFollowed(expr.type())) {
      return unknown(rewritten);
    }
    if (rewritten instanceof Expr.Binary binary) {
      Arithmetic.Result result =
          arithmetic.apply(binary.op(), binary.type(), operands.get(0), operands.get(1), wanted);
      // The C compiler drops the mask of a constant count by itself.
      boolean plain =
          result.plain() && !(binary.op().isShift() && binary.right() instanceof Expr.Constant);
      return new Value(
          plain
              ? new Expr.Plain(binary.type(), binary.op(), binary.left(), binary.right())
              : binary,
          result.bounds());
    }
    Bounds bounds = boundsOf(rewritten, operands, wanted);
    return bounds == null ? unknown(rewritten) : new Value(rewritten, bounds);
  }

  private @Nullable Bounds boundsOf(Expr expr, List<Bounds> operands, boolean wanted) {
    if (expr instanceof Expr.Constant constant) {
      return arithmetic.between(constant.asLong(), constant.asLong());
    } else if (expr instanceof Expr.Plain plain) {
      return arithmetic.applyPlain(
          plain.op(), plain.type(), operands.get(0), operands.get(1), wanted);
    } else if (expr instanceof Expr.Unary unary) {
      long from = unary.op() == UnaryOp.NEGATE ? 0 : -1;
      return arithmetic
          .apply(
              BinaryOp.SUBTRACT,
              expr.scalar(),
              arithmetic.between(from, from),
              operands.get(0),
              wanted)
          .bounds();
    } else if (expr instanceof Expr.Convert convert) {
      return Span.isInteger(convert.operand().type())
          ? arithmetic
              .fitted(operands.get(0), convert.type(), wanted && convert.type() == Scalar.INT)
              .bounds()
          : null;
    } else if (expr instanceof Expr.Length) {
      return operands.get(0);
    } else if (expr instanceof Expr.Field) {
      return region.part(expr.type() instanceof ArrayType ? new Expr.Length(expr) : expr, terms);
    } else if (expr instanceof Expr.Table table) {
      return arithmetic.between(table.length(), table.length());
    } else if (expr instanceof Expr.Load load
        && ((ArrayType) load.array().type()).element() instanceof RowType row) {
      return arithmetic.between(row.length(), row.length());
    }
    return expr instanceof Expr.Apply call ? resultOf(call, operands, wanted) : null;
  }

  private @Nullable Bounds resultOf(Expr.Apply call, List<Bounds> arguments, boolean wanted) {
    MethodId id = call.code().id();
    if (id.owner().equals(Warp.class.getName()) && id.name().equals("laneId")) {
      return arithmetic.between(0, Warp.SIZE - 1);
    }
    if (!id.isInJdk() || arguments.isEmpty()) {
      return region.position(call, terms);
    }
    Bounds a = arguments.get(0);
    Bounds b = arguments.get(arguments.size() - 1);
    Scalar operand = call.arguments().get(0).scalar();
    return switch (id.name()) {
      case "min" ->
          new Bounds(
              terms.lower(terms.min(a.low(), b.low())), terms.upper(terms.min(a.high(), b.high())));
      case "max" ->
          new Bounds(
              terms.lower(terms.max(a.low(), b.low())), terms.upper(terms.max(a.high(), b.high())));
      case "abs" ->
          a.low().min > Span.of(operand).min()
              ? arithmetic.between(0, Math.max(-a.low().min, a.high().max))
              : null;
      case "floorMod" ->
          arithmetic.isAtLeast(b, 1, wanted)
              ? new Bounds(terms.constant(0), arithmetic.below(b))
              : null;
      case "bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros" ->
          arithmetic.between(0, (long) Byte.SIZE * operand.size());
      case "toUnsignedInt" -> arithmetic.between(0, id.owner().endsWith("Byte") ? 0xFF : 0xFFFF);
      default -> null;
    };
  }

  /** With {@code refutable}, that the condition is false is worth assumptions. */
  Outcome test(Expr condition, @Nullable Knowledge known, boolean refutable) {
    if (known == null) {
      return new Outcome(condition, null, null);
    }
    if (condition instanceof Expr.Constant) {
      return condition.equals(Expr.Constant.TRUE)
          ? new Outcome(condition, known.copy(), null)
          : new Outcome(condition, null, known.copy());
    }
    if (condition instanceof Expr.Unary not) {
      Outcome inner = test(not.operand(), known, false);
      return new Outcome(
          new Expr.Unary(not.op(), inner.expr),
          /* ifTrue= */ inner.ifFalse,
          /* ifFalse= */ inner.ifTrue);
    }
    if (condition instanceof Expr.Read read && tests.containsKey(read.variable())) {
      Outcome meaning = test(tests.get(read.variable()), known, false);
      return new Outcome(condition, meaning.ifTrue, meaning.ifFalse);
    }
    if (condition instanceof Expr.Binary binary) {
      if (binary.op() == BinaryOp.AND_THEN || binary.op() == BinaryOp.OR_ELSE) {
        return shortCircuit(binary, known);
      }
      if (Span.isInteger(binary.left().type())) {
        return compare(binary, known, refutable);
      }
    }
    return new Outcome(compute(condition, known, false).expr, known.copy(), known.copy());
  }

  private Outcome shortCircuit(Expr.Binary binary, Knowledge known) {
    boolean and = binary.op() == BinaryOp.AND_THEN;
    Outcome left = test(binary.left(), known, false);
    Outcome right = test(binary.right(), and ? left.ifTrue : left.ifFalse, false);
    Expr rewritten = new Expr.Binary(binary.type(), binary.op(), left.expr, right.expr);
    return and
        ? new Outcome(
            rewritten, right.ifTrue, Knowledge.join(left.ifFalse, right.ifFalse, arithmetic))
        : new Outcome(
            rewritten, Knowledge.join(left.ifTrue, right.ifTrue, arithmetic), right.ifFalse);
  }

  private Outcome compare(Expr.Binary test, Knowledge known, boolean refutable) {
    boolean wanted = relevance.touches(test);
    Value left = value(test.left(), known, wanted);
    Value right = value(test.right(), known, wanted);
    Expr rewritten = new Expr.Binary(test.type(), test.op(), left.expr, right.expr);
    // What is learned is filed under the expressions as they were, which is how they will be met.
    Value a = new Value(test.left(), left.bounds);
    Value b = new Value(test.right(), right.bounds);
    if (refutable
        && test.op() == BinaryOp.EQUAL
        && b.bounds.equals(arithmetic.between(0, 0))
        && arithmetic.isAtLeast(a.bounds, 1, true)) {
      return new Outcome(rewritten, null, known.copy());
    }
    return switch (test.op()) {
      case LESS -> new Outcome(rewritten, below(a, b, 1, known), below(b, a, 0, known));
      case LESS_OR_EQUAL -> new Outcome(rewritten, below(a, b, 0, known), below(b, a, 1, known));
      case GREATER -> new Outcome(rewritten, below(b, a, 1, known), below(a, b, 0, known));
      case GREATER_OR_EQUAL -> new Outcome(rewritten, below(b, a, 0, known), below(a, b, 1, known));
      case EQUAL -> new Outcome(rewritten, same(a, b, known), different(a, b, known));
      default -> new Outcome(rewritten, different(a, b, known), same(a, b, known));
    };
  }

  /** Where {@code a + gap <= b}. */
  private @Nullable Knowledge below(Value a, Value b, int gap, Knowledge before) {
    Knowledge known = before.copy();
    try {
      Term most = terms.plus(b.bounds.high(), -gap);
      Term least = terms.plus(a.bounds.low(), gap);
      if (terms.plus(most, 1).isAtMost(a.bounds.low())) {
        return null;
      }
      narrow(a, new Bounds(a.bounds.low(), most), known);
      narrow(b, new Bounds(least, b.bounds.high()), known);
      return known;
    } catch (ArithmeticException atTheEndsOfLong) {
      return known;
    }
  }

  private @Nullable Knowledge same(Value a, Value b, Knowledge before) {
    if (a.bounds.high().max < b.bounds.low().min || b.bounds.high().max < a.bounds.low().min) {
      return null;
    }
    Knowledge known = before.copy();
    narrow(a, b.bounds, known);
    narrow(b, a.bounds, known);
    return known;
  }

  /** Only a difference from the least or the greatest value tells anything. */
  private @Nullable Knowledge different(Value a, Value b, Knowledge before) {
    if (b.bounds.high().isAtMost(a.bounds.low())) {
      return below(b, a, 1, before);
    }
    return a.bounds.high().isAtMost(b.bounds.low()) ? below(a, b, 1, before) : before.copy();
  }

  void narrow(Value value, Bounds shown, Knowledge known) {
    // A test can compute such a value itself, and is simpler if it does.
    if (value.bounds.isExact() && arithmetic.assumptions.allowsAny()) {
      return;
    }
    Bounds bounds = arithmetic.both(value.bounds, shown);
    if (!bounds.equals(value.bounds)) {
      known.narrow(value.expr, bounds);
      narrowOperand(value.expr, bounds, known);
    }
  }

  /** Passes what is known of {@code i + 1} or {@code (long) i} on to {@code i}. */
  private void narrowOperand(Expr expr, Bounds bounds, Knowledge known) {
    List<Expr> operands = expr.operands();
    if (operands.isEmpty()
        || !(operands.get(0) instanceof Expr.Read read)
        || !Span.isInteger(read.type())
        || read.type() == Scalar.LONG) {
      return;
    }
    Value variable = value(read, known, false);
    BinaryOp op =
        expr instanceof Expr.Binary binary
            ? binary.op()
            : expr instanceof Expr.Plain plain ? plain.op() : null;
    if (expr instanceof Expr.Convert && expr.type() == Scalar.LONG) {
      narrow(variable, bounds, known);
    } else if ((op == BinaryOp.ADD || op == BinaryOp.SUBTRACT)
        && operands.get(1) instanceof Expr.Constant constant) {
      long offset = op == BinaryOp.ADD ? constant.asLong() : -constant.asLong();
      Bounds step = arithmetic.between(offset, offset);
      if (arithmetic.apply(BinaryOp.ADD, read.scalar(), variable.bounds, step, false).plain()) {
        narrow(
            variable,
            arithmetic.apply(BinaryOp.SUBTRACT, Scalar.LONG, bounds, step, false).bounds(),
            known);
      }
    }
  }
}
