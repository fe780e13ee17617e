package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Thrown;
import java.util.List;
import java.util.function.Predicate;

/** Links casts, {@code instanceof} and {@code ==} on references, which all become tests of tags. */
final class Comparisons {
  static final Thrown BAD_CAST = new Thrown(ClassCastException.class.getName(), null);

  private final Frame in;

  Comparisons(Frame in) {
    this.in = in;
  }

  private boolean isOf(Kind kind, String type) {
    return !(kind instanceof Kind.Null) && in.classes.isSubtype(kind.className(), type);
  }

  Shaped isInstance(Shaped value, String type) {
    in.linker.noteNull(value.shape());
    value.shape().kinds.forEach(kind -> in.linker.dependOnSupertypes(kind.className()));
    return Shaped.of(in.unions.is(value, kind -> isOf(kind, type)));
  }

  Shaped cast(Shaped value, String type) {
    Predicate<Kind> passes =
        kind ->
            kind instanceof Kind.Null
                || kind instanceof Kind.Opaque
                || isOf(kind, type)
                || isMarkedLambda(kind, type);
    in.fault(in.unions.is(value, passes.negate()), BAD_CAST, List.of(), false);
    return in.unions.narrow(value, passes);
  }

  /** A lambda of an intersection type is cast to each part, and its struct names only one. */
  private static boolean isMarkedLambda(Kind kind, String type) {
    return kind instanceof Kind.Value value
        && value.form().body() != null
        && type.equals("java.io.Serializable");
  }

  Shaped same(Shaped left, Shaped right) {
    Operands.requireTranslated(left.shape());
    Operands.requireTranslated(right.shape());
    in.linker.noteNull(left.shape());
    in.linker.noteNull(right.shape());
    Expr same = Constant.FALSE;
    for (Kind one : left.shape().kinds) {
      for (Kind other : right.shape().kinds) {
        Expr both = Exprs.and(in.unions.is(left, one), in.unions.is(right, other));
        same = Exprs.or(same, Exprs.and(both, same(left, one, right, other)));
      }
    }
    return Shaped.of(same);
  }

  /** Whether two references are the same, given their kinds. */
  private Expr same(Shaped left, Kind one, Shaped right, Kind other) {
    if (!one.className().equals(other.className())) {
      return Constant.FALSE;
    }
    if (one instanceof Kind.Element a && other instanceof Kind.Element b) {
      return in.argumentObjects.same(left, a, right, b);
    }
    // An object that the thread has made is none of the caller's, but a constant one may be.
    if ((one instanceof Kind.Element && other instanceof Site)
        || (one instanceof Site && other instanceof Kind.Element)) {
      return Constant.FALSE;
    }
    if (one instanceof Kind.Value a && other instanceof Kind.Value b) {
      int field = a.isEnum() ? 0 : a.indexOf(Kind.Value.IDENTITY);
      if (field >= 0) {
        return Exprs.binary(
            BinaryOp.EQUAL,
            in.unions.partOf(left, a, field).folded(),
            in.unions.partOf(right, b, field).folded());
      }
    }
    if (hasIdentity(one) && hasIdentity(other)) {
      return Constant.of(one.equals(other));
    }
    if ((one instanceof Kind.Value value ? value : other) instanceof Kind.Value value
        && value.form().body() == null) {
      in.linker.keepIdentity(value.className());
    }
    String what = one.className().substring(one.className().lastIndexOf('.') + 1).replace('$', '.');
    throw Unlinkable.of(Problem.REFERENCE_COMPARISON, in.at, "== on " + what);
  }

  private static boolean hasIdentity(Kind kind) {
    return kind instanceof Kind.Null
        || kind instanceof Site
        || kind instanceof Kind.ClassLiteral
        || (kind instanceof Kind.Value value && value.indexOf(Kind.Value.IDENTITY) >= 0);
  }
}
