package dev.cudakernel.processor.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A value. Computing it changes nothing and cannot fault. */
public sealed interface Expr {
  Type type();

  /** The same operation on changed operands. */
  Expr map(UnaryOperator<Expr> change);

  default List<Expr> operands() {
    List<Expr> operands = new ArrayList<>();
    map(
        operand -> {
          operands.add(operand);
          return operand;
        });
    return operands;
  }

  /** This expression and all inside it. */
  default List<Expr> flatten() {
    List<Expr> all = new ArrayList<>(List.of(this));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(all.get(i).operands());
    }
    return all;
  }

  default Set<Variable> variables() {
    Set<Variable> variables = new HashSet<>();
    for (Expr part : flatten()) {
      if (part instanceof Read read) {
        variables.add(read.variable);
      }
    }
    return variables;
  }

  default boolean readsMemory() {
    return flatten().stream().anyMatch(part -> part instanceof Load load && !load.isRow());
  }

  default Scalar scalar() {
    return (Scalar) type();
  }

  /** Holds a Long for every integer type, a Double for both floating types, or a Boolean. */
  record Constant(Scalar type, Object value) implements Expr {
    public static final Constant TRUE = of(true);
    public static final Constant FALSE = of(false);

    public static Constant of(boolean value) {
      return new Constant(Scalar.BOOLEAN, value);
    }

    public static Constant of(int value) {
      return new Constant(Scalar.INT, (long) value);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }

    public long asLong() {
      return (Long) value;
    }

    public double asDouble() {
      return (Double) value;
    }
  }

  /** What a variable holds. */
  record Read(Variable variable) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }

    @Override
    public Type type() {
      return variable.type();
    }
  }

  /** Whether a top-level class has assertions on. */
  record AssertionsOn(String topLevelClass) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }

    @Override
    public Type type() {
      return Scalar.BOOLEAN;
    }
  }

  /** An operator on one promoted operand. */
  record Unary(UnaryOp op, Expr operand) implements Expr {
    @Override
    public Type type() {
      return operand.type();
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Unary(op, change.apply(operand));
    }
  }

  /** An operator on two promoted operands. Until linking, == and != may compare references. */
  record Binary(Scalar type, BinaryOp op, Expr left, Expr right) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Binary(type, op, change.apply(left), change.apply(right));
    }
  }

  /**
   * An integer operation that the optimiser has shown to need none of Java's care: it does not
   * overflow, its count is in range, or its divisor is positive.
   */
  record Plain(Scalar type, BinaryOp op, Expr left, Expr right) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Plain(type, op, change.apply(left), change.apply(right));
    }
  }

  /** Java's cast. A floating operand goes only to int, long, float or double. */
  record Convert(Scalar type, Expr operand) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Convert(type, change.apply(operand));
    }
  }

  /** One of two values. The other may be undefined. */
  record Select(Expr condition, Expr ifTrue, Expr ifFalse) implements Expr {
    @Override
    public Type type() {
      return ifTrue.type();
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Select(change.apply(condition), change.apply(ifTrue), change.apply(ifFalse));
    }
  }

  /** An array's length. */
  record Length(Expr array) implements Expr {
    @Override
    public Type type() {
      return Scalar.INT;
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Length(change.apply(array));
    }
  }

  /** An element, at an index that is in bounds. */
  record Load(Expr array, Expr index) implements Expr {
    /** Whether it gives a row of a rectangular array, which is only to compute an address. */
    public boolean isRow() {
      return array.type() instanceof ArrayType whole && whole.element() instanceof RowType;
    }

    @Override
    public Type type() {
      Type element = ((ArrayType) array.type()).element();
      return element instanceof RowType row ? new ArrayType(row.element()) : element;
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Load(change.apply(array), change.apply(index));
    }
  }

  /** Native code that is pure. */
  record Apply(Location at, NativeCode code, List<Expr> arguments) implements Expr {
    @Override
    public Type type() {
      return code.result();
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Apply(at, code, arguments.stream().map(change).toList());
    }
  }

  /** A struct with these fields. */
  record Construct(StructType type, List<Expr> fields) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Construct(type, fields.stream().map(change).toList());
    }
  }

  /** One field of a struct. */
  record Field(Expr value, int index, Type type) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Field(change.apply(value), index, type);
    }
  }

  /** A static final field. Linking replaces it by its value. */
  record StaticValue(Location at, MethodId initializer, Type type) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** The array of a static final field, whose elements the program has. */
  record Table(MethodId field, ArrayType type, int length) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }
}
