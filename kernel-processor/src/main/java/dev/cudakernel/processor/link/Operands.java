package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnhandledKindException;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Links expressions. The checks for null that they need are emitted as statements before them. */
final class Operands {
  private static final Thrown NULL_POINTER = new Thrown(NullPointerException.class.getName(), null);

  private final Frame in;

  /** Under which condition the present part of an expression is computed. */
  private Expr guard = Constant.TRUE;

  /** False if the last {@link #scalar} was refused, so that its value means nothing. */
  boolean isSure;

  Operands(Frame in) {
    this.in = in;
  }

  /** A primitive operand. One that is refused still lets the statements under it be looked at. */
  Expr scalar(Expr expr) {
    try {
      Shaped value = link(expr);
      isSure = true;
      return value.shape().scalar == null ? Shaped.dummy(expr.type()).expr() : value.folded();
    } catch (Unlinkable e) {
      in.report(e.finding);
      isSure = false;
      return Shaped.dummy(expr.type()).expr();
    }
  }

  Shaped link(Expr expr, Variable target) {
    return fit(link(expr), target.type(), "'" + target.name() + "'");
  }

  Shaped linkResult(Expr expr) {
    return fit(link(expr), in.activation.function.result(), "the result");
  }

  /**
   * A value as a variable of a declared type holds it. Code from an older release took a class for
   * a struct and its methods for final, so a subclass there is refused.
   */
  Shaped fit(Shaped given, Type declared, String what) {
    Shaped value = asDeclared(given, declared);
    if (!(declared instanceof StructType struct) || struct.body() != null) {
      return value;
    }
    Predicate<Kind> fits =
        kind ->
            kind instanceof Kind.Null
                || kind instanceof Kind.Opaque
                || kind.className().equals(struct.name());
    for (Kind kind : value.shape().kinds) {
      if (!fits.test(kind) && in.classes.isSubtype(kind.className(), struct.name())) {
        throw Unlinkable.of(Problem.DYNAMIC_TYPE, in.at, what, struct, kind.className());
      }
    }
    return in.unions.narrow(value, fits);
  }

  Shaped linkAsDeclared(Expr expr) {
    return asDeclared(link(expr), expr.type());
  }

  Shaped asDeclared(Shaped value, Type declared) {
    return declared instanceof Scalar || (declared instanceof StructType s && s.body() != null)
        ? value
        : asDeclared(value, Heap.nameOf(declared));
  }

  /**
   * Stands for the casts that javac generates around generic code, which a tree does not show. Only
   * an unchecked conversion can bring an object of the wrong class here (JLS 4.12.2).
   */
  Shaped asDeclared(Shaped value, String type) {
    Predicate<Kind> isWrong = kind -> in.classes.cannotBe(kind, type);
    if (value.shape().kinds.stream().noneMatch(isWrong)) {
      return value;
    }
    in.fault(Exprs.and(guard, in.unions.is(value, isWrong)), Comparisons.BAD_CAST, List.of(), true);
    return in.unions.narrow(value, isWrong.negate());
  }

  Shaped link(Expr expr) {
    if (expr instanceof Constant || expr instanceof Expr.AssertionsOn) {
      return Shaped.of(expr);
    } else if (expr instanceof Expr.Read read) {
      return read(read.variable());
    } else if (expr instanceof Expr.StaticValue field) {
      return in.linker.literals.of(field);
    } else if (expr instanceof Expr.Construct value) {
      return construct(value.type(), value.fields().stream().map(this::link).toList());
    } else if (expr instanceof Expr.Field field) {
      return typed(in.objects.part(nonNull(linkAsDeclared(field.value())), field), field.type());
    } else if (expr instanceof Expr.Length length) {
      return in.arrays.length(linkAsDeclared(length.array()));
    } else if (expr instanceof Expr.Load load) {
      return typed(in.arrays.load(link(load.array()), link(load.index())), load.type());
    } else if (expr instanceof Expr.Select select) {
      return select(select);
    } else if (expr instanceof Expr.Apply apply) {
      return apply(apply);
    } else if (expr instanceof Expr.Binary both
        && (both.op() == BinaryOp.AND_THEN || both.op() == BinaryOp.OR_ELSE)) {
      return shortCircuit(both);
    } else if (expr instanceof Expr.Binary both && !(both.left().type() instanceof Scalar)) {
      Shaped same = in.comparisons.same(link(both.left()), link(both.right()));
      return both.op() == BinaryOp.EQUAL ? same : Shaped.of(differs(same.folded()));
    } else if (expr instanceof Expr.Unary
        || expr instanceof Expr.Binary
        || expr instanceof Expr.Convert) {
      return operate(expr);
    }
    throw new UnhandledKindException(Operands.class, expr);
  }

  private static Expr differs(Expr same) {
    return same instanceof Expr.Binary test && test.op() == BinaryOp.EQUAL
        ? Exprs.binary(BinaryOp.NOT_EQUAL, test.left(), test.right())
        : Exprs.not(same);
  }

  private static Shaped typed(Shaped value, Type declared) {
    return value.shape().isNothing() ? Shaped.dummy(declared) : value;
  }

  private Shaped read(Variable variable) {
    if (in.activation.lost.contains(variable)) {
      throw new Unlinkable(null);
    }
    Shaped value = in.read(in.activation.cellOf(variable));
    if (value.shape().isNothing() && in.refusals > 0 && !(variable.type() instanceof Scalar)) {
      // The statement that would have given it a value was refused.
      Shape shape = Shape.of(variable.type());
      return new Shaped(new Expr.Read(new Variable(variable.id(), "", shape.type())), shape);
    }
    return typed(value, variable.type());
  }

  private Shaped operate(Expr expr) {
    List<Shaped> operands = expr.operands().stream().map(this::link).toList();
    Expr linked = with(expr, operands.stream().map(Shaped::expr));
    if (operands.stream().allMatch(operand -> operand.shape().constant != null)
        && with(expr, operands.stream().map(Shaped::folded)) instanceof Constant known) {
      return new Shaped(linked, Shape.of(known));
    }
    return new Shaped(linked, Shape.of(linked.type()));
  }

  private static Expr with(Expr operation, Stream<Expr> operands) {
    Iterator<Expr> next = operands.iterator();
    return Exprs.fold(operation.map(unused -> next.next()));
  }

  private Shaped shortCircuit(Expr.Binary both) {
    Shaped left = link(both.left());
    boolean goesOnIf = both.op() == BinaryOp.AND_THEN;
    if (left.shape().constant != null) {
      return left.shape().constant.equals(Constant.of(goesOnIf)) ? link(both.right()) : left;
    }
    Shaped right = under(goesOnIf ? left.expr() : Exprs.not(left.expr()), both.right());
    return Constant.of(!goesOnIf).equals(right.shape().constant)
        ? right
        : Shaped.of(Exprs.binary(both.op(), left.expr(), right.expr()));
  }

  private Shaped select(Expr.Select select) {
    Shaped condition = link(select.condition());
    if (condition.shape().constant != null) {
      return link(condition.folded().equals(Constant.TRUE) ? select.ifTrue() : select.ifFalse());
    }
    return in.unions.choose(
        List.of(condition.expr()),
        List.of(
            under(condition.expr(), select.ifTrue()),
            under(Exprs.not(condition.expr()), select.ifFalse())));
  }

  private Shaped under(Expr condition, Expr expr) {
    Expr outer = guard;
    guard = Exprs.and(outer, condition);
    try {
      return link(expr);
    } finally {
      guard = outer;
    }
  }

  /** Checks a reference that is about to be looked into, and gives it without null. */
  Shaped nonNull(Shaped value) {
    requireTranslated(value.shape());
    in.fault(Exprs.and(guard, in.unions.is(value, Kind.Null.VALUE)), NULL_POINTER, List.of(), true);
    return in.unions.narrow(value, kind -> !(kind instanceof Kind.Null));
  }

  static void requireTranslated(Shape shape) {
    for (Kind kind : shape.kinds) {
      if (kind instanceof Kind.Opaque opaque) {
        throw new Unlinkable(opaque.reason());
      }
    }
  }

  Shaped construct(StructType type, List<Shaped> fields) {
    Kind.Value kind = Kind.Value.of(type, fields.stream().map(Shaped::shape).toList());
    Shaped value = in.unions.of(kind, fields.stream().map(Shaped::expr).toList());
    if (value.shape().size > StructType.MAX_FIELDS) {
      throw Unlinkable.of(Problem.VALUE_SIZE, in.at, type, StructType.MAX_FIELDS);
    }
    in.linker.dependOn(kind.form());
    return value;
  }

  private Shaped apply(Expr.Apply apply) {
    List<Shaped> arguments = forNative(apply.code(), apply.arguments());
    if (Builtin.of(apply.code()) == Builtin.TILE_QUESTION) {
      return in.tiles.answer(apply.code(), arguments);
    }
    Expr linked =
        new Expr.Apply(apply.at(), apply.code(), arguments.stream().map(Shaped::expr).toList());
    List<Object> constants = arguments.stream().<Object>map(Shaped::folded).toList();
    // The JDK's methods on integers are exact, and often compute an array's length.
    if (apply.code().id().isInJdk()
        && apply.code().result() == Scalar.INT
        && constants.stream().allMatch(Constant.class::isInstance)) {
      Optional<Constant> known = in.linker.javaBodies.tryCall(apply.code(), constants);
      return new Shaped(linked, known.map(Shape::of).orElse(Shape.of(Scalar.INT)));
    }
    return Shaped.of(linked);
  }

  /** Native code takes no null, and each value as its parameter's type lays it out. */
  List<Shaped> forNative(NativeCode code, List<Expr> arguments) {
    in.linker.inputs.add(code.id());
    List<Shaped> values = new ArrayList<>();
    for (Expr argument : arguments) {
      Type wanted = code.parameters().get(values.size());
      Shaped value = link(argument);
      if (!(wanted instanceof Scalar)) {
        value = wanted instanceof ArrayType ? in.arrays.inMemory(value) : nonNull(value);
      }
      if (!(wanted instanceof Scalar) && wanted.isConcrete() && !value.shape().isNothing()) {
        Shape plain = Shape.of(wanted);
        Expr misfits = in.unions.misfits(value, plain);
        if (misfits.equals(Constant.TRUE)) {
          throw Unlinkable.of(Problem.UNSUPPORTED, in.at, code.id() + " on what may hold null");
        }
        in.fault(Exprs.and(guard, misfits), NULL_POINTER, List.of(), true);
        value = new Shaped(in.unions.convert(value, plain), plain);
      }
      values.add(value);
    }
    return values;
  }
}
