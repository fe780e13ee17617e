package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnaryOp;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes functions of two integers and an array, straight in the IR. All their arithmetic has one
 * type, which unlike in Java may be byte or short, so that it often wraps and can be tried on every
 * value.
 */
final class NarrowPrograms {
  static final int MAX_VARIABLES = 64;

  private static final List<BinaryOp> COMPARISONS =
      Arrays.stream(BinaryOp.values()).filter(BinaryOp::isComparison).toList();
  private static final List<BinaryOp> ARITHMETIC =
      List.of(BinaryOp.values()).subList(0, BinaryOp.AND_THEN.ordinal());

  private final Scalar type;
  private final SplittableRandom random;
  private final Variable array = new Variable(2, "array", new ArrayType(Scalar.INT));
  private final List<Variable> parameters;
  private final List<Variable> numbers = new ArrayList<>();
  private final List<Variable> flags = new ArrayList<>();
  private final List<Label> loops = new ArrayList<>();
  private int variables = 3;
  private int lines;

  NarrowPrograms(Scalar type, long seed) {
    this.type = type;
    this.random = new SplittableRandom(seed);
    numbers.addAll(List.of(new Variable(0, "x", type), new Variable(1, "y", type)));
    parameters = List.of(numbers.get(0), numbers.get(1), array);
  }

  Function random() {
    return function(statements(2));
  }

  /** A counter with a constant stride, whose next value is tested against some value as well. */
  Function striding(long start, long limit, long stride, BinaryOp exitTest, long exitValue) {
    Variable counter = variable(type);
    Expr now = new Expr.Read(counter);
    Expr next = binary(BinaryOp.ADD, now, constant(stride));
    Label label = label();
    Stmt exit = exitIf(binary(exitTest, next, constant(exitValue)), label);
    return function(
        List.of(
            new Stmt.Declare(at(), counter, constant(start)),
            new Stmt.Loop(
                at(),
                label,
                binary(BinaryOp.LESS, now, constant(limit)),
                List.of(probe(now), exit),
                List.of(new Stmt.Assign(at(), counter, next)))));
  }

  private Function function(List<Stmt> body) {
    return new Function(new MethodId("Narrow", "run", ""), at(), parameters, Scalar.VOID, body);
  }

  private List<Stmt> statements(int depth) {
    int outerNumbers = numbers.size();
    int outerFlags = flags.size();
    List<Stmt> out = new ArrayList<>();
    for (int left = random.nextInt(1, 5); left > 0 && variables < MAX_VARIABLES - 8; left--) {
      add(depth, out);
      out.add(probe(new Expr.Read(numbers.get(numbers.size() - 1))));
    }
    numbers.subList(outerNumbers, numbers.size()).clear();
    flags.subList(outerFlags, flags.size()).clear();
    return out;
  }

  private void add(int depth, List<Stmt> out) {
    switch (random.nextInt(depth == 0 ? 7 : 13)) {
      case 0, 1 -> declare(number(2), numbers, out);
      case 2 -> declare(condition(1), flags, out);
      case 3 -> out.add(new Stmt.Assign(at(), pick(numbers), number(1)));
      case 4 -> out.add(new Stmt.CheckIndex(at(), array(), number(1), random.nextInt(1, 3)));
      case 5 -> divide(out);
      case 6 -> out.add(loops.isEmpty() ? fault(condition(1)) : jump());
      case 7, 8 ->
          out.add(new Stmt.If(at(), condition(1), statements(depth - 1), statements(depth - 1)));
      case 9 -> out.add(choice(depth));
      default -> loop(depth, out);
    }
  }

  private Variable declare(Expr value, List<Variable> scope, List<Stmt> out) {
    Variable variable = variable(value.type());
    out.add(new Stmt.Declare(at(), variable, value));
    scope.add(variable);
    return variable;
  }

  private void divide(List<Stmt> out) {
    Expr divisor = new Expr.Read(declare(number(1), numbers, out));
    out.add(fault(binary(BinaryOp.EQUAL, divisor, constant(0))));
    declare(
        random.nextInt(3) == 0
            ? call("floorMod", number(1), divisor)
            : binary(pick(List.of(BinaryOp.DIVIDE, BinaryOp.REMAINDER)), number(1), divisor),
        numbers,
        out);
  }

  private Stmt fault(Expr condition) {
    return new Stmt.Fault(at(), condition, Thrown.DIVISION_BY_ZERO, List.of(), true);
  }

  private Stmt jump() {
    return random.nextBoolean()
        ? exitIf(condition(1), pick(loops))
        : new Stmt.If(at(), condition(1), List.of(new Stmt.Continue(at(), pick(loops))), List.of());
  }

  private Stmt exitIf(Expr condition, Label label) {
    return new Stmt.If(at(), condition, List.of(new Stmt.Break(at(), label)), List.of());
  }

  private Stmt choice(int depth) {
    Label label = label();
    List<Stmt> first = statements(depth - 1);
    first.add(exitIf(condition(0), label));
    return new Stmt.Switch(
        at(),
        label,
        binary(BinaryOp.AND, number(0), constant(3)),
        List.of(new Stmt.Case(List.of(0), first), new Stmt.Case(List.of(1), statements(0))));
  }

  private void loop(int depth, List<Stmt> out) {
    Expr limit = random.nextInt(4) == 0 ? length() : number(0);
    Expr stride = number(0);
    Variable counter = declare(number(random.nextInt(2)), numbers, out);
    Expr now = new Expr.Read(counter);
    BinaryOp step = random.nextBoolean() ? BinaryOp.ADD : pick(ARITHMETIC);
    Expr next = binary(step, now, step.isDivision() ? constant(random.nextInt(1, 4)) : stride);
    Label label = label();
    loops.add(label);
    List<Stmt> body = new ArrayList<>(List.of(probe(now)));
    body.addAll(statements(depth - 1));
    if (random.nextInt(3) == 0) {
      body.add(exitIf(binary(pick(COMPARISONS), next, number(0)), label));
    }
    loops.remove(label);
    Expr test = binary(random.nextBoolean() ? BinaryOp.LESS : pick(COMPARISONS), now, limit);
    out.add(new Stmt.Loop(at(), label, test, body, List.of(new Stmt.Assign(at(), counter, next))));
  }

  /** A loop that never runs. The analysis reports the bounds of what each loop reads. */
  private Stmt probe(Expr variable) {
    return new Stmt.Loop(
        at(), label(), binary(BinaryOp.LESS, variable, variable), List.of(), List.of());
  }

  private Expr condition(int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 7)) {
      case 4 -> binary(BinaryOp.AND_THEN, condition(0), condition(0));
      case 5 -> binary(BinaryOp.OR_ELSE, condition(0), condition(0));
      case 6 ->
          new Expr.Unary(UnaryOp.NOT, flags.isEmpty() ? condition(0) : new Expr.Read(pick(flags)));
      case 3 -> binary(pick(COMPARISONS), wide(number(0)), wide(number(0)));
      default -> binary(pick(COMPARISONS), number(random.nextInt(2)), number(0));
    };
  }

  private Expr wide(Expr number) {
    return type == Scalar.LONG ? number : new Expr.Convert(Scalar.LONG, number);
  }

  private Expr number(int depth) {
    if (depth == 0) {
      return random.nextInt(5) < 3 ? new Expr.Read(pick(numbers)) : anyConstant();
    }
    Expr a = number(depth - 1);
    Expr b = number(random.nextInt(depth));
    BinaryOp op = pick(ARITHMETIC);
    return switch (random.nextInt(12)) {
      case 0 -> new Expr.Unary(pick(List.of(UnaryOp.NEGATE, UnaryOp.COMPLEMENT)), a);
      case 1 -> call(pick(List.of("min", "max")), a, b);
      case 2 -> call(pick(List.of("abs", "abs", "bitCount")), a);
      case 3 -> new Expr.Select(condition(0), a, b);
      case 4 -> new Expr.Convert(type, new Expr.Convert(pick(narrowTypes()), a));
      case 5 -> new Expr.Convert(type, binary(BinaryOp.MULTIPLY, wide(a), wide(b)));
      case 6, 7 -> binary(pick(List.of(BinaryOp.ADD, BinaryOp.SUBTRACT)), a, anyConstant());
      default -> binary(op, a, op.isDivision() ? constant(random.nextInt(1, 9)) : b);
    };
  }

  private static List<Scalar> narrowTypes() {
    return List.of(Scalar.BYTE, Scalar.SHORT, Scalar.CHAR, Scalar.INT);
  }

  private Expr anyConstant() {
    long most = Span.of(type).max();
    return constant(
        switch (random.nextInt(6)) {
          case 0 -> most + random.nextInt(-2, 4);
          case 1 -> most / 8 * random.nextInt(-8, 9);
          default -> random.nextInt(-2, 9);
        });
  }

  private Expr array() {
    return new Expr.Read(array);
  }

  private Expr length() {
    return new Expr.Convert(type, new Expr.Length(array()));
  }

  private Expr constant(long value) {
    return new Expr.Constant(type, Machine.wrap(type, value));
  }

  private static Expr binary(BinaryOp op, Expr a, Expr b) {
    return new Expr.Binary(op.isComparison() ? Scalar.BOOLEAN : a.scalar(), op, a, b);
  }

  private Expr call(String name, Expr... arguments) {
    MethodId id = new MethodId("java.lang.Math", name, "");
    NativeCode code = new NativeCode(id, name, List.of(), type, Intrinsic.Effect.NONE, List.of());
    return new Expr.Apply(at(), code, List.of(arguments));
  }

  private Variable variable(Type of) {
    return new Variable(variables, "v" + variables++, of);
  }

  private Label label() {
    return new Label(++lines, "loop");
  }

  private Location at() {
    return new Location("Narrow.java", ++lines, 0);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
