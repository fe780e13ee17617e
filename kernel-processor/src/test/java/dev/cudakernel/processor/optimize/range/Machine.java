package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/**
 * Runs the IR with Java's rules for integers, but at each operation's own width, which may be 8
 * bits. A boolean is 0 or 1, and an array is its length. A variable's id is its place in the state.
 */
final class Machine {
  private static final int MAX_PASSES = 40;

  /** Leaves statements up to the one with a label, or with null the whole program. */
  private record Jump(Label label, boolean continues, String outcome) {}

  private final long[] state;
  private final Map<Label, Map<Variable, Span>> claims;
  private int passes;

  /**
   * Prepares one run.
   *
   * @param claims what the analysis says of the variables before each loop, which the run verifies
   */
  Machine(long[] state, Map<Label, Map<Variable, Span>> claims) {
    this.state = state.clone();
    this.claims = claims;
  }

  /** How the code ends. It throws if something that the analysis has claimed is false. */
  String outcomeOf(List<Stmt> code) {
    Jump end = run(code);
    return end == null ? "the end" : end.outcome;
  }

  static long wrap(Scalar type, long value) {
    int unused = Long.SIZE - Byte.SIZE * type.size();
    return type == Scalar.CHAR ? (char) value : value << unused >> unused;
  }

  /** The divisor is not zero. */
  static long apply(BinaryOp op, Scalar type, long a, long b) {
    int width = Byte.SIZE * type.size();
    return wrap(
        type,
        switch (op) {
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case MULTIPLY -> a * b;
          case DIVIDE -> a / b;
          case REMAINDER -> a % b;
          case SHIFT_LEFT -> a << (b & (width - 1));
          case SHIFT_RIGHT -> a >> (b & (width - 1));
          case SHIFT_RIGHT_UNSIGNED -> (a & (-1L >>> (Long.SIZE - width))) >>> (b & (width - 1));
          case AND, AND_THEN -> a & b;
          case OR, OR_ELSE -> a | b;
          case XOR -> a ^ b;
          case EQUAL -> a == b ? 1 : 0;
          case NOT_EQUAL -> a != b ? 1 : 0;
          case LESS -> a < b ? 1 : 0;
          case LESS_OR_EQUAL -> a <= b ? 1 : 0;
          case GREATER -> a > b ? 1 : 0;
          case GREATER_OR_EQUAL -> a >= b ? 1 : 0;
        });
  }

  /** Whether C's own operator is defined on these operands, and gives Java's result. */
  static boolean isPlain(BinaryOp op, Scalar type, long a, long b) {
    if (op.isShift() || op.isDivision()) {
      return op.isShift() ? b >= 0 && b < Byte.SIZE * type.size() : b > 0;
    }
    if (type != Scalar.LONG) {
      return apply(op, type, a, b) == apply(op, Scalar.LONG, a, b);
    }
    BigInteger left = BigInteger.valueOf(a);
    BigInteger right = BigInteger.valueOf(b);
    BigInteger exact =
        op == BinaryOp.ADD
            ? left.add(right)
            : op == BinaryOp.SUBTRACT ? left.subtract(right) : left.multiply(right);
    return exact.bitLength() < Long.SIZE;
  }

  private Jump run(List<Stmt> statements) {
    for (Stmt statement : statements) {
      Jump jump = step(statement);
      if (jump != null) {
        return jump;
      }
    }
    return null;
  }

  private Jump step(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      state[declare.target().id()] = value(declare.value());
    } else if (statement instanceof Stmt.Assign assign) {
      state[assign.target().id()] = value(assign.value());
    } else if (statement instanceof Stmt.CheckIndex check) {
      long index = value(check.index());
      return faultIf(index < 0 || index > value(check.array()) - check.count(), check);
    } else if (statement instanceof Stmt.Fault fault) {
      return faultIf(value(fault.condition()) != 0, fault);
    } else if (statement instanceof Stmt.If branch) {
      return run(value(branch.condition()) != 0 ? branch.then() : branch.otherwise());
    } else if (statement instanceof Stmt.Loop loop) {
      return loop(loop);
    } else if (statement instanceof Stmt.Switch choice) {
      return choose(choice);
    } else if (statement instanceof Stmt.Break exit) {
      return new Jump(exit.label(), false, "");
    } else {
      return new Jump(((Stmt.Continue) statement).label(), true, "");
    }
    return null;
  }

  private static Jump faultIf(boolean fails, Stmt check) {
    return fails ? new Jump(null, false, "a fault in line " + check.at().line()) : null;
  }

  private Jump loop(Stmt.Loop loop) {
    claims
        .getOrDefault(loop.label(), Map.of())
        .forEach(
            (variable, span) -> {
              long value = state[variable.id()];
              if (value < span.min() || value > span.max()) {
                throw new AssertionError(variable.name() + " is " + value + ", outside " + span);
              }
            });
    while (value(loop.condition()) != 0) {
      if (++passes > MAX_PASSES) {
        return new Jump(null, false, "no end");
      }
      Jump jump = run(loop.body());
      if (jump == null || (jump.continues && loop.label().equals(jump.label))) {
        jump = run(loop.update());
      }
      if (jump != null) {
        return loop.label().equals(jump.label) ? null : jump;
      }
    }
    return null;
  }

  /** The switches here have no default. */
  private Jump choose(Stmt.Switch choice) {
    int selector = (int) value(choice.selector());
    Jump jump =
        run(
            choice.cases().stream()
                .dropWhile(each -> !each.values().contains(selector))
                .flatMap(each -> each.body().stream())
                .toList());
    return jump != null && choice.label().equals(jump.label) ? null : jump;
  }

  long value(Expr expr) {
    if (expr instanceof Expr.Read read) {
      return state[read.variable().id()];
    } else if (expr instanceof Expr.Constant constant) {
      return constant.value() instanceof Boolean flag ? (flag ? 1 : 0) : constant.asLong();
    } else if (expr instanceof Expr.Binary binary) {
      long a = value(binary.left());
      boolean decided = binary.op() == (a == 0 ? BinaryOp.AND_THEN : BinaryOp.OR_ELSE);
      return decided ? a : apply(binary.op(), binary.type(), a, value(binary.right()));
    } else if (expr instanceof Expr.Plain plain) {
      long a = value(plain.left());
      long b = value(plain.right());
      if (!isPlain(plain.op(), plain.type(), a, b)) {
        throw new AssertionError(plain.op() + " of " + a + " and " + b + " is not plain");
      }
      return apply(plain.op(), plain.type(), a, b);
    } else if (expr instanceof Expr.Unary unary) {
      long a = value(unary.operand());
      return switch (unary.op()) {
        case NEGATE -> wrap(unary.scalar(), -a);
        case COMPLEMENT -> ~a;
        case NOT -> 1 - a;
      };
    } else if (expr instanceof Expr.Convert convert) {
      return wrap(convert.type(), value(convert.operand()));
    } else if (expr instanceof Expr.Select select) {
      return value(value(select.condition()) != 0 ? select.ifTrue() : select.ifFalse());
    }
    return expr instanceof Expr.Length length ? value(length.array()) : call((Expr.Apply) expr);
  }

  private long call(Expr.Apply call) {
    long a = value(call.arguments().get(0));
    long b = value(call.arguments().get(call.arguments().size() - 1));
    return switch (call.code().id().name()) {
      case "min" -> Math.min(a, b);
      case "max" -> Math.max(a, b);
      case "abs" -> wrap(call.scalar(), Math.abs(a));
      case "floorMod" -> Math.floorMod(a, b);
      default -> Long.bitCount(a << (Long.SIZE - Byte.SIZE * call.scalar().size()));
    };
  }
}
