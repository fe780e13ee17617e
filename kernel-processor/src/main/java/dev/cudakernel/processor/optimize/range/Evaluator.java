package dev.cudakernel.processor.optimize.range;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnaryOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the terms of expressions, and marks the arithmetic that is plain. */
final class Evaluator {
  /** An expression as rewritten, and what is known of its value. */
  record Value(Expr expr, AbstractValue abstractValue) {
    /** The term of this value, which must be an integer. */
    Term term() {
      return ((AbstractValue.IntegerValue) abstractValue).term();
    }

    AbstractValue.Array array() {
      return (AbstractValue.Array) abstractValue;
    }
  }

  final Branches branches;
  private final Region region;
  private final Relevance relevance;
  private final Map<MethodId, @Nullable IntegerTable> tables = new HashMap<>();

  Evaluator(Region region, Relevance relevance) {
    this.region = region;
    this.relevance = relevance;
    this.branches = new Branches(this, relevance);
  }

  /**
   * Evaluates an expression, and adds to {@code known} what its operations imply.
   *
   * @param wanted whether assumptions may be made in order to bound it
   */
  Value value(Expr expr, AbstractState known, boolean wanted) {
    if (expr.type() != Scalar.BOOLEAN) {
      return compute(expr, known, wanted);
    }
    Branches.Outcome test = branches.test(expr, known, Branches.DesiredOutcome.NONE);
    return new Value(
        test.expr(),
        new AbstractValue.BooleanValue(
            test.ifTrue() == null ? null : test.ifTrue().inequalities,
            test.ifFalse() == null ? null : test.ifFalse().inequalities));
  }

  /** Like {@link #value}, without looking into a comparison or a logical operator. */
  Value compute(Expr expr, AbstractState known, boolean wanted) {
    if (expr instanceof Expr.Read read) {
      return new Value(
          expr,
          known.variables.computeIfAbsent(
              read.variable(),
              unused -> AbstractValue.unknown(expr.type(), Induction.CHANGES, known.symbols)));
    } else if (expr instanceof Expr.Select select) {
      return select(select, known, wanted);
    }
    List<Value> operands = new ArrayList<>();
    Expr rewritten =
        expr.map(
            operand -> {
              boolean isIndex = expr instanceof Expr.Load && !operands.isEmpty();
              Value value =
                  value(
                      operand,
                      known,
                      isIndex || (wanted && relevance.dependsOn(expr, operands.size())));
              operands.add(value);
              return value.expr;
            });
    if (rewritten instanceof Expr.Binary binary && Span.isInteger(binary.type())) {
      Arithmetic.Result result =
          new Arithmetic(known, binary.type(), wanted)
              .apply(binary.op(), operands.get(0).term(), operands.get(1).term());
      // The C compiler drops the mask of a constant count by itself.
      boolean plain =
          result.plain() && !(binary.op().isShift() && binary.right() instanceof Expr.Constant);
      return new Value(
          plain
              ? new Expr.Plain(binary.type(), binary.op(), binary.left(), binary.right())
              : binary,
          new AbstractValue.IntegerValue(result.term()));
    }
    return new Value(rewritten, contentsOf(rewritten, operands, known, wanted));
  }

  private Value select(Expr.Select select, AbstractState known, boolean wanted) {
    Branches.Outcome test = branches.test(select.condition(), known, Branches.DesiredOutcome.NONE);
    AbstractState ifTrue = test.ifTrue();
    AbstractState ifFalse = test.ifFalse();
    if (ifTrue == null || ifFalse == null) {
      return value(ifTrue == null ? select.ifFalse() : select.ifTrue(), known, wanted);
    }
    // Picking between two values makes no guess of either.
    boolean incomplete = known.inequalities.incomplete;
    Value a = value(select.ifTrue(), ifTrue, wanted);
    Value b = value(select.ifFalse(), ifFalse, wanted);
    Join join = new Join(ifTrue, ifFalse);
    AbstractValue abstractValue = join.either(select.type(), a.abstractValue, b.abstractValue);
    known.inequalities = join.result.inequalities.withIncomplete(incomplete);
    return new Value(new Expr.Select(test.expr(), a.expr, b.expr), abstractValue);
  }

  private AbstractValue contentsOf(
      Expr expr, List<Value> operands, AbstractState known, boolean wanted) {
    Symbols symbols = known.symbols;
    if (expr instanceof Expr.Construct) {
      return new AbstractValue.Fields(operands.stream().map(Value::abstractValue).toList());
    } else if (expr instanceof Expr.Field field) {
      List<AbstractValue> fields = ((AbstractValue.Fields) operands.get(0).abstractValue).fields();
      return fields.isEmpty()
          ? AbstractValue.unknown(
              expr.type(), "it comes from a record that is loaded or computed", symbols)
          : fields.get(field.index());
    } else if (expr instanceof Expr.Table table) {
      IntegerTable elements =
          tables.computeIfAbsent(
              table.field(),
              field -> IntegerTable.of(requireNonNull(region.program.tables().get(field))));
      return new AbstractValue.Array(
          Term.of(table.length()), AbstractValue.Memory.UNKNOWN, Term.ZERO, 1, elements, null);
    } else if (expr instanceof Expr.Load load) {
      AbstractValue.Array whole = operands.get(0).array();
      if (!(((ArrayType) load.array().type()).element() instanceof RowType row)) {
        return whole.table() == null
            ? AbstractValue.unknown(expr.type(), "it is loaded from memory", symbols)
            : new AbstractValue.IntegerValue(
                whole.table().element(whole.address(), operands.get(1).term(), symbols));
      }
      if (row.isOpen()) {
        return openRow(expr.type(), whole, operands.get(1).term(), symbols);
      }
      Term offset = operands.get(1).term().times(Layout.size(row));
      return new AbstractValue.Array(
          Term.of(row.length()),
          whole.memory(),
          whole.address().plus(offset),
          whole.modulus(),
          whole.table(),
          null);
    }
    Term term = Span.isInteger(expr.type()) ? termOf(expr, operands, known, wanted) : null;
    String imprecision =
        expr instanceof Expr.Apply call
            ? "it comes from " + call.code().id()
            : "it comes from a floating-point number";
    return term == null
        ? AbstractValue.unknown(expr.type(), imprecision, symbols)
        : new AbstractValue.IntegerValue(term);
  }

  private static AbstractValue openRow(
      Type type, AbstractValue.Array whole, Term index, Symbols symbols) {
    AbstractValue.OpenRows rows = whole.rows();
    if (rows == null) {
      return AbstractValue.unknown(type, "it is a row of one of several arrays", symbols);
    }
    Term address = whole.address().plus(index.times(rows.stride()));
    return new AbstractValue.Array(
        rows.length(), whole.memory(), address, whole.modulus(), null, rows.rows());
  }

  private @Nullable Term termOf(
      Expr expr, List<Value> operands, AbstractState known, boolean wanted) {
    Arithmetic arithmetic = new Arithmetic(known, expr.scalar(), wanted);
    if (expr instanceof Expr.Constant constant) {
      return Term.of(constant.asLong());
    } else if (expr instanceof Expr.Length) {
      return operands.get(0).array().length();
    } else if (expr instanceof Expr.Plain plain) {
      return arithmetic.applyPlain(plain.op(), operands.get(0).term(), operands.get(1).term());
    } else if (expr instanceof Expr.Unary unary) {
      Term negated = operands.get(0).term().negate();
      return unary.op() == UnaryOp.NEGATE ? arithmetic.fitted(negated).term() : negated.plus(-1);
    } else if (expr instanceof Expr.Convert convert && Span.isInteger(convert.operand().type())) {
      Span from = Span.of(convert.operand().type());
      Span to = Span.of(convert.type());
      Term operand = operands.get(0).term();
      return from.min() >= to.min() && from.max() <= to.max()
          ? operand
          : new Arithmetic(known, convert.type(), wanted && convert.type() == Scalar.INT)
              .fitted(operand)
              .term();
    }
    return expr instanceof Expr.Apply call ? resultOf(call, operands, known, wanted) : null;
  }

  private @Nullable Term resultOf(
      Expr.Apply call, List<Value> arguments, AbstractState known, boolean wanted) {
    Symbols symbols = known.symbols;
    Builtin builtin = Builtin.of(call.code());
    if (arguments.isEmpty()) {
      return switch (builtin) {
        case THREAD_INDEX, BLOCK_INDEX, BLOCK_SIZE, GRID_SIZE, LANE, DYNAMIC_SHARED_SIZE ->
            region.position(call, symbols);
        default -> null;
      };
    } else if (!arguments.stream()
        .allMatch(each -> each.abstractValue instanceof AbstractValue.IntegerValue)) {
      return null;
    }
    Term a = arguments.get(0).term();
    Term b = arguments.get(arguments.size() - 1).term();
    Scalar operand = call.arguments().get(0).scalar();
    Arithmetic arithmetic = new Arithmetic(known, operand, wanted);
    long bits = (long) Byte.SIZE * operand.size();
    return switch (builtin) {
      case MIN -> known.proves(b.minus(a)) ? a : known.proves(a.minus(b)) ? b : symbols.min(a, b);
      case MAX -> known.proves(b.minus(a)) ? b : known.proves(a.minus(b)) ? a : symbols.max(a, b);
      case ABS -> arithmetic.fitted(symbols.max(a, a.negate())).term();
      case FLOOR_DIV -> known.holds(wanted, b.plus(-1)) ? arithmetic.floorDivide(a, b) : null;
      case FLOOR_MOD -> known.holds(wanted, b.plus(-1)) ? arithmetic.floorMod(a, b) : null;
      case BIT_COUNT ->
          symbols.unknown(List.of(call.code(), a), Interval.of(0, bits), "it is a count of bits");
      case TO_UNSIGNED ->
          arithmetic.floorMod(
              a, Term.of(1L << (Byte.SIZE * ((Scalar) call.code().parameters().get(0)).size())));
      default -> null;
    };
  }
}
