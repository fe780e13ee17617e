package dev.cudakernel.processor.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An effect. A variable is in scope from its declaration to the end of that list of statements. */
public sealed interface Stmt {
  Location at();

  /** The same statement with its own expressions and its nested lists changed. */
  Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body);

  /** The variable that this statement declares or assigns. */
  @Nullable Variable target();

  /** The label by which a jump leaves this statement, if it is a loop, a block or a switch. */
  default @Nullable Label ownLabel() {
    return this instanceof Loop loop
        ? loop.label
        : this instanceof Block block
            ? block.label
            : this instanceof Switch choice ? choice.label : null;
  }

  /** Its own expressions, without those of nested statements. */
  default List<Expr> operands() {
    List<Expr> operands = new ArrayList<>();
    map(
        operand -> {
          operands.add(operand);
          return operand;
        },
        body -> body);
    return operands;
  }

  /** Its own expressions, and all inside them. */
  default List<Expr> expressions() {
    return operands().stream().flatMap(operand -> operand.flatten().stream()).toList();
  }

  default List<List<Stmt>> bodies() {
    List<List<Stmt>> bodies = new ArrayList<>();
    map(
        operand -> operand,
        body -> {
          bodies.add(body);
          return body;
        });
    return bodies;
  }

  /** Every statement at any depth, in the order of the source. */
  static List<Stmt> flatten(List<Stmt> statements) {
    List<Stmt> all = new ArrayList<>();
    flatten(statements, all);
    return all;
  }

  private static void flatten(List<Stmt> statements, List<Stmt> all) {
    for (Stmt statement : statements) {
      all.add(statement);
      statement.bodies().forEach(body -> flatten(body, all));
    }
  }

  static Set<Variable> assignedIn(List<Stmt> statements) {
    Set<Variable> assigned = new HashSet<>();
    flatten(statements).stream()
        .filter(Assign.class::isInstance)
        .forEach(assign -> assigned.add(assign.target()));
    return assigned;
  }

  /** Whether it is a check of the language, which the source does not show. */
  default boolean isCheck() {
    return this instanceof CheckIndex || (this instanceof Fault fault && fault.implicit());
  }

  /** Whether the statements may change what an array holds, or let another thread's change show. */
  static boolean touchMemory(List<Stmt> flattened) {
    return flattened.stream().anyMatch(Stmt::touchesMemory);
  }

  private static boolean touchesMemory(Stmt s) {
    if (s instanceof Store || s instanceof Call || s instanceof Invoke) {
      return true;
    }
    // No earlier expression can have read the new array that Allocate makes and Clear fills.
    if (s instanceof Declare
        || s instanceof Assign
        || s instanceof Operate
        || s instanceof Allocate
        || s instanceof Clear
        || s instanceof CheckIndex
        || s instanceof Fault
        || s instanceof If
        || s instanceof Loop
        || s instanceof Unroll
        || s instanceof Block
        || s instanceof Switch
        || s instanceof Break
        || s instanceof Continue
        || s instanceof Return) {
      return false;
    }
    throw new UnhandledKindException(Stmt.class, s);
  }

  /** A new variable. Without a value, it is assigned before it is read. */
  record Declare(Location at, Variable target, @Nullable Expr value) implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return value == null ? this : new Declare(at, target, expr.apply(value));
    }
  }

  /**
   * A new variable for an array with storage of its own. Its contents are unspecified.
   *
   * @param lengths one for each dimension, of which linking leaves the first. Dynamic shared memory
   *     has its offset in bytes second.
   * @param example until linking, an array that has the wanted element type. With one, the length
   *     of dynamic shared memory is in bytes.
   */
  record Allocate(
      Location at, Variable target, Space space, List<Expr> lengths, @Nullable Expr example)
      implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Allocate(
          at,
          target,
          space,
          lengths.stream().map(expr).toList(),
          example == null ? null : expr.apply(example));
    }

    /** The type of the whole array, once it is linked and its length is known to be constant. */
    public RowType storage() {
      return new RowType(
          ((ArrayType) target.type()).element(), (int) ((Expr.Constant) lengths.get(0)).asLong());
    }
  }

  /** Where an array's storage lies. */
  enum Space {
    LOCAL,
    SHARED,
    DYNAMIC_SHARED
  }

  /** Sets every element of a new array to zero. */
  record Clear(Location at, Expr array) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Clear(at, expr.apply(array));
    }
  }

  /** A change of a variable. */
  record Assign(Location at, Variable target, Expr value) implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Assign(at, target, expr.apply(value));
    }
  }

  /** A change of an element, at an index that is in bounds. */
  record Store(Location at, Expr array, Expr index, Expr value) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Store(at, expr.apply(array), expr.apply(index), expr.apply(value));
    }
  }

  /**
   * A call, which declares a variable for its result if that is used.
   *
   * @param virtual whether the first argument is a receiver, which must not be null and whose class
   *     decides the callee. Linking settles that
   */
  record Call(
      Location at,
      @Nullable Variable target,
      MethodId callee,
      boolean virtual,
      List<Expr> arguments)
      implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Call(at, target, callee, virtual, arguments.stream().map(expr).toList());
    }
  }

  /** Native code with an effect, which declares a variable for its result if that is used. */
  record Invoke(Location at, @Nullable Variable target, NativeCode code, List<Expr> arguments)
      implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Invoke(at, target, code, arguments.stream().map(expr).toList());
    }
  }

  /** A step on references, which declares a variable for its result. Linking leaves none. */
  record Operate(
      Location at, @Nullable Variable target, ObjectOp op, List<String> names, List<Expr> values)
      implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Operate(at, target, op, names, values.stream().map(expr).toList());
    }
  }

  /** Faults unless {@code count} elements from the index on are in bounds. */
  record CheckIndex(Location at, Expr array, Expr index, int count) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new CheckIndex(at, expr.apply(array), expr.apply(index), count);
    }
  }

  /**
   * Faults if the condition holds.
   *
   * @param values at most two longs for the exception's message
   * @param implicit whether it is a check of the language, which an unchecked kernel drops
   */
  record Fault(Location at, Expr condition, Thrown thrown, List<Expr> values, boolean implicit)
      implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Fault(
          at, expr.apply(condition), thrown, values.stream().map(expr).toList(), implicit);
    }
  }

  /** A choice. */
  record If(Location at, Expr condition, List<Stmt> then, List<Stmt> otherwise) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new If(at, expr.apply(condition), body.apply(then), body.apply(otherwise));
    }

    /** Whether it picks between two copies of one loop, of which the first has fewer checks. */
    public boolean picksVersion() {
      return otherwise.size() == 1
          && otherwise.get(0) instanceof Loop slow
          && flatten(then).stream()
              .anyMatch(s -> s instanceof Loop fast && fast.at().equals(slow.at()));
    }
  }

  /** While the condition holds: the body, then the update. A continue goes to the update. */
  record Loop(Location at, Label label, Expr condition, List<Stmt> body, List<Stmt> update)
      implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> nested) {
      return new Loop(at, label, expr.apply(condition), nested.apply(body), nested.apply(update));
    }

    public @Nullable Unroll unroll() {
      return !body.isEmpty() && body.get(0) instanceof Unroll hint ? hint : null;
    }

    public Loop unrolled(int passes) {
      return new Loop(
          at,
          label,
          condition,
          Stream.concat(Stream.of(new Unroll(at, passes)), body.stream()).toList(),
          update);
    }
  }

  /**
   * A hint that stands first in a loop's body, and does nothing.
   *
   * @param passes how many become one; 0 for all
   */
  record Unroll(Location at, int passes) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return this;
    }
  }

  /** A scope that a break may leave. */
  record Block(Location at, Label label, List<Stmt> body) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> nested) {
      return new Block(at, label, nested.apply(body));
    }
  }

  /** A jump to the case for an int. Each case falls through to the next. */
  record Switch(Location at, Label label, Expr selector, List<Case> cases) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return new Switch(
          at,
          label,
          expr.apply(selector),
          cases.stream().map(c -> new Case(c.values, body.apply(c.body))).toList());
    }
  }

  /** A case of a switch. The default has no values. */
  record Case(List<Integer> values, List<Stmt> body) {}

  /** Leaves a loop, block or switch. */
  record Break(Location at, Label label) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return this;
    }
  }

  /** Ends one pass of a loop's body. */
  record Continue(Location at, Label label) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return this;
    }
  }

  /** Leaves the function. */
  record Return(Location at, @Nullable Expr value) implements Stmt {
    @Override
    public @Nullable Variable target() {
      return null;
    }

    @Override
    public Stmt map(UnaryOperator<Expr> expr, UnaryOperator<List<Stmt>> body) {
      return value == null ? this : new Return(at, expr.apply(value));
    }
  }
}
