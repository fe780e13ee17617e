package dev.cudakernel.processor.link;

import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Links strings and exceptions, of which a fault carries the text and two integers. */
final class Messages {
  private static final int MAX_VALUES = 2;
  private static final Set<Scalar> INTEGERS =
      Set.of(Scalar.BYTE, Scalar.SHORT, Scalar.INT, Scalar.LONG);

  private final Frame in;

  Messages(Frame in) {
    this.in = in;
  }

  /** A string as it grows. */
  private final class Builder {
    final List<String> pieces = new ArrayList<>(List.of(""));
    final List<Expr> values = new ArrayList<>();
    boolean exact = true;

    void add(String text) {
      pieces.set(pieces.size() - 1, pieces.get(pieces.size() - 1) + text);
    }

    void add(Shaped value) {
      Kind kind = value.shape().only();
      Constant known = value.shape().constant;
      if (known != null) {
        add(Exprs.show(known));
      } else if (kind instanceof Kind.Null) {
        add("null");
      } else if (kind instanceof Kind.Text text) {
        exact &= text.exact();
        add(text.pieces().get(0));
        for (int i = 1; i < text.pieces().size(); i++) {
          add(in.unions.partOf(value, text, i - 1));
          add(text.pieces().get(i));
        }
      } else if (kind instanceof Kind.Value box && Jdk.boxedBy(box.className()) != null) {
        add(in.unions.partOf(value, box, 0));
      } else if (value.shape().scalar != null
          && INTEGERS.contains(value.shape().scalar)
          && values.size() < MAX_VALUES) {
        exact = false;
        values.add(Exprs.convert(value.expr(), Scalar.LONG));
        pieces.add("");
      } else {
        exact = false;
        add(Kind.Text.GAP);
      }
    }
  }

  Shaped join(Stmt.Operate step) {
    Builder text = new Builder();
    text.add(step.names().get(0));
    for (int i = 0; i < step.values().size(); i++) {
      Shaped part = part(step.values().get(i));
      in.dispatch.callToString(step, i, part);
      text.add(part);
      text.add(step.names().get(i + 1));
    }
    return in.unions.of(new Kind.Text(List.copyOf(text.pieces), text.exact), text.values);
  }

  private Shaped part(Expr expr) {
    return isLost(expr) ? in.unions.of(Kind.Text.UNKNOWN) : in.operands.link(expr);
  }

  boolean isLost(Expr expr) {
    return !Collections.disjoint(expr.variables(), in.activation.lost);
  }

  /**
   * The constructor is not run. Its first argument is taken for the message where that is usual.
   */
  Shaped exception(Stmt.Call call) {
    MethodId id = call.callee();
    boolean takesMessage =
        id.signature().matches("java\\.lang\\.String(,java\\.lang\\.(Throwable|Exception))?")
            || (id.owner().equals(AssertionError.class.getName()) && call.arguments().size() == 1);
    Shaped message = takesMessage ? part(call.arguments().get(0)) : Shaped.NULL;
    if (message.shape().kinds.stream()
        .noneMatch(k -> k instanceof Kind.Text || k instanceof Kind.Null)) {
      Builder text = new Builder();
      text.add(message);
      message = in.unions.of(new Kind.Text(List.copyOf(text.pieces), false), text.values);
    }
    return in.unions.of(
        new Kind.Raised(id.owner(), message.shape(), in.here()), List.of(message.expr()));
  }

  void raise(Expr thrown) {
    if (isLost(thrown)) {
      in.fault(Constant.TRUE, new Thrown(thrown.type().toString(), null), List.of(), false);
      return;
    }
    Shaped exception = in.operands.nonNull(in.operands.link(thrown));
    List<Kind> kinds = exception.shape().kinds;
    for (Kind kind : kinds) {
      Expr condition = isLast(kind, kinds) ? Constant.TRUE : in.unions.is(exception, kind);
      Shaped message =
          kind instanceof Kind.Raised raised ? in.unions.partOf(exception, raised, 0) : Shaped.NULL;
      List<Kind> texts = message.shape().kinds;
      for (Kind text : texts) {
        Expr chosen = isLast(text, texts) ? Constant.TRUE : in.unions.is(message, text);
        raise(Exprs.and(condition, chosen), kind, message, text);
      }
    }
    in.flow.stop();
  }

  private static boolean isLast(Kind kind, List<Kind> kinds) {
    return kind.equals(kinds.get(kinds.size() - 1));
  }

  private void raise(Expr condition, Kind exception, Shaped message, Kind kind) {
    String template = null;
    List<Expr> values = new ArrayList<>();
    if (kind instanceof Kind.Text text && !text.equals(Kind.Text.UNKNOWN)) {
      for (int i = 0; i < text.parts().size(); i++) {
        values.add(in.unions.partOf(message, text, i).expr());
      }
      template = values.isEmpty() ? text.pieces().get(0) : FaultTable.template(text.pieces());
    }
    Location made = exception instanceof Kind.Raised raised ? raised.at() : null;
    Thrown thrown = new Thrown(exception.className(), template);
    in.tiles.refuseViolation(thrown, values);
    in.emit(new Stmt.Fault(made == null ? in.here() : made, condition, thrown, values, false));
  }
}
