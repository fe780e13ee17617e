package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.Warp;
import dev.cudakernel.internal.Precondition;
import dev.cudakernel.internal.Precondition.Op;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The code that one analysis covers, and what stays the same while that code runs. */
public final class Region {
  private static final long ORDINARY_NUMBER = 64;

  /**
   * The size that a launch is taken to have. Such a grid overshoots its work, so that a guard gives
   * the better bound.
   */
  private static final long ORDINARY_SIZE = 32;

  private static final int MAX_LAUNCH_CONDITIONS = 256;
  private static final int MAX_LOOP_CONDITIONS = 48;

  /** The widest access, and so all of an address that matters. */
  private static final int ACCESS_BYTES = 16;

  /** When a region's assumptions are tested. */
  enum Kind {
    NEVER,
    AT_LAUNCH,
    BEFORE_LOOP
  }

  final List<Stmt> code;
  final Kind kind;
  final boolean isKernel;
  final Function function;
  final KernelOptions options;
  final Program program;

  /** Whether it assumes only what a launch without a fault must meet anyway. */
  final boolean cautious;

  private final Map<Variable, Span> spans;

  private Region(
      Kind kind,
      List<Stmt> code,
      Function function,
      Program program,
      boolean isKernel,
      boolean cautious,
      Map<Variable, Span> spans) {
    this.kind = kind;
    this.code = code;
    this.function = function;
    this.options = program.options();
    this.program = program;
    this.isKernel = isKernel;
    this.cautious = cautious;
    this.spans = spans;
  }

  /**
   * A whole function, of which nothing may be assumed.
   *
   * @param arguments the ranges that all its calls keep some parameters in
   */
  public static Region ofFunction(
      Function function, Program program, Map<Variable, Span> arguments) {
    boolean isKernel = program.isRoot(function.id());
    Map<Variable, Span> spans = new HashMap<>(arguments);
    function.parameters().stream()
        .limit(isKernel ? program.options().indices() : 0)
        .forEach(index -> spans.put(index, new Span(0, Integer.MAX_VALUE - 1)));
    return new Region(Kind.NEVER, function.body(), function, program, isKernel, false, spans);
  }

  /**
   * All threads of one launch. Its inputs are steps that read the launch.
   *
   * @param cautious whether to assume only what a launch without a fault must meet anyway
   */
  public static Region ofLaunch(Function kernel, Program program, boolean cautious) {
    return new Region(Kind.AT_LAUNCH, kernel.body(), kernel, program, true, cautious, Map.of());
  }

  /** One thread's run of a loop. Its inputs are expressions, as they are before the loop. */
  public static Region ofLoop(
      Stmt.Loop loop, Function function, Program program, Map<Variable, Span> spans) {
    return new Region(Kind.BEFORE_LOOP, List.of(loop), function, program, false, false, spans);
  }

  /** The variables that some code uses and does not declare, in the order of their first use. */
  static Set<Variable> inputsOf(List<Stmt> code) {
    Set<Variable> inputs = new LinkedHashSet<>();
    List<Stmt> statements = Stmt.flatten(code);
    statements.stream()
        .flatMap(s -> s.expressions().stream())
        .filter(Expr.Read.class::isInstance)
        .forEach(read -> inputs.add(((Expr.Read) read).variable()));
    statements.stream()
        .filter(s -> !(s instanceof Stmt.Assign))
        .forEach(s -> inputs.remove(s.target()));
    return inputs;
  }

  AbstractState atStart() {
    Symbols symbols = new Symbols();
    int limit =
        kind == Kind.NEVER
            ? 0
            : kind == Kind.AT_LAUNCH ? MAX_LAUNCH_CONDITIONS : MAX_LOOP_CONDITIONS;
    AbstractState known =
        new AbstractState(
            symbols, new Assumptions(symbols, limit, kind == Kind.BEFORE_LOOP), cautious);
    // A thread's index then comes after its block's, so that a guard on their sum bounds it with no
    // division.
    for (Builtin position : List.of(Builtin.BLOCK_INDEX, Builtin.THREAD_INDEX)) {
      for (int axis = 2; axis >= 0 && kind != Kind.BEFORE_LOOP && options.indices() == 0; axis--) {
        index(position, axis, symbols);
      }
    }
    Set<Variable> inputs = inputsOf(code);
    Set<Variable> assigned = Stmt.assignedIn(code);
    // A variable that is declared without a value may have none yet, so a test cannot read it.
    function.statements().stream()
        .filter(s -> s instanceof Stmt.Declare declare && declare.value() == null)
        .filter(s -> assigned.contains(s.target()))
        .forEach(s -> inputs.remove(s.target()));
    for (Variable variable : inputs) {
      Span span = spans.getOrDefault(variable, Span.of(variable.type()));
      known.variables.put(
          variable,
          kind == Kind.AT_LAUNCH
              ? parameter(variable, symbols)
              : variable(new Expr.Read(variable), span, symbols));
    }
    return known;
  }

  private AbstractValue variable(Expr place, Span span, Symbols symbols) {
    Type type = place.type();
    if (type instanceof StructType struct) {
      return fields(
          struct,
          i -> {
            Type inner = struct.fields().get(i).type();
            return variable(new Expr.Field(place, i, inner), Span.of(inner), symbols);
          });
    } else if (type instanceof ArrayType array && array.hasOpenRows()) {
      return new AbstractValue.Array(
          symbols.input(new Expr.Length(place), span, ORDINARY_NUMBER),
          AbstractValue.Memory.GLOBAL,
          Term.ZERO,
          1,
          null,
          rowsOf(place, symbols));
    } else if (type instanceof ArrayType) {
      Expr address = Builtin.MISALIGNMENT.apply(function.at(), place);
      return new AbstractValue.Array(
          symbols.input(new Expr.Length(place), span, ORDINARY_NUMBER),
          isKernel ? AbstractValue.Memory.GLOBAL : AbstractValue.Memory.UNKNOWN,
          symbols.input(address, new Span(0, ACCESS_BYTES - 1), 0),
          ACCESS_BYTES);
    }
    return Span.isInteger(type)
        ? new AbstractValue.IntegerValue(symbols.input(place, span, ORDINARY_NUMBER))
        : AbstractValue.unknown(type, "", symbols);
  }

  /** The first row stands for all. Its length can be read even if there is no such row. */
  private static AbstractValue.@Nullable OpenRows rowsOf(Expr place, Symbols symbols) {
    if (!((ArrayType) place.type()).hasOpenRows()) {
      return null;
    }
    Expr first = new Expr.Load(place, Expr.Constant.of(0));
    Term length = symbols.input(new Expr.Length(first), Span.of(first.type()), ORDINARY_NUMBER);
    return new AbstractValue.OpenRows(length, Term.ZERO, rowsOf(first, symbols));
  }

  private static AbstractValue.@Nullable OpenRows rowsOf(
      ArrayType type, int argument, int axis, Symbols symbols) {
    return type.hasOpenRows()
        ? new AbstractValue.OpenRows(
            read(Op.LENGTH, argument, axis + 1, Span.of(type), ORDINARY_NUMBER, symbols),
            read(Op.STRIDE, argument, axis, new Span(0, ACCESS_BYTES - 1), 0, symbols),
            rowsOf(type.row(), argument, axis + 1, symbols))
        : null;
  }

  private static AbstractValue fields(StructType struct, IntFunction<AbstractValue> field) {
    return new AbstractValue.Fields(
        IntStream.range(0, struct.fields().size()).mapToObj(field).toList());
  }

  private AbstractValue parameter(Variable variable, Symbols symbols) {
    int position = function.parameters().indexOf(variable);
    if (position < options.indices()) {
      Term size =
          read(Op.SIZE, position, 0, new Span(1, Integer.MAX_VALUE), ORDINARY_NUMBER, symbols);
      return new AbstractValue.IntegerValue(symbols.position(variable, size));
    }
    int argument = position - options.indices();
    Span span = Span.of(variable.type());
    if (variable.type() instanceof ArrayType array) {
      return new AbstractValue.Array(
          read(Op.LENGTH, argument, 0, span, ORDINARY_NUMBER, symbols),
          AbstractValue.Memory.GLOBAL,
          read(Op.MISALIGNMENT, argument, ACCESS_BYTES, new Span(0, ACCESS_BYTES - 1), 0, symbols),
          ACCESS_BYTES,
          null,
          rowsOf(array, argument, 0, symbols));
    }
    if (variable.type() == Scalar.BOOLEAN) {
      return flag(Op.ARGUMENT, argument, 0, symbols);
    }
    return Span.isInteger(variable.type())
        ? new AbstractValue.IntegerValue(
            read(Op.ARGUMENT, argument, 0, span, ORDINARY_NUMBER, symbols))
        : part(variable.type(), argument, 0, symbols);
  }

  /** What lies so many bytes into an argument. The host can read only ints and booleans there. */
  private static AbstractValue part(Type type, int argument, long offset, Symbols symbols) {
    if (type instanceof StructType struct) {
      return fields(
          struct,
          i ->
              part(
                  struct.fields().get(i).type(),
                  argument,
                  offset + Layout.offset(struct, i),
                  symbols));
    }
    if (type == Scalar.BOOLEAN) {
      return flag(Op.FLAG, argument, offset, symbols);
    }
    return type == Scalar.INT
        ? new AbstractValue.IntegerValue(
            read(Op.FIELD, argument, offset, Span.of(type), ORDINARY_NUMBER, symbols))
        : AbstractValue.unknown(type, "it comes from a field that is not an int", symbols);
  }

  private static AbstractValue flag(Op op, int argument, long offset, Symbols symbols) {
    Term value = read(op, argument, offset, new Span(0, 1), 1, symbols);
    return new AbstractValue.BooleanValue(
        Inequalities.NONE.withPremise(value.plus(-1)),
        Inequalities.NONE.withPremise(value.negate()));
  }

  private static Term read(Op op, int first, long second, Span span, long sample, Symbols symbols) {
    return symbols.input(new Precondition.Step(op, first, second), span, sample);
  }

  /** A thread's place in its grid, or a size of the launch. */
  Term position(Expr.Apply call, Symbols symbols) {
    Builtin which = Builtin.of(call.code());
    boolean here = kind == Kind.BEFORE_LOOP;
    if (which == Builtin.DYNAMIC_SHARED_SIZE) {
      Span bytes = new Span(0, Integer.MAX_VALUE);
      return here
          ? symbols.input(Exprs.placeless(call), bytes, 1 << 16)
          : read(Op.DYNAMIC_SHARED, 0, 0, bytes, 1 << 16, symbols);
    } else if (which == Builtin.LANE) {
      return here
          ? symbols.input(Exprs.placeless(call), new Span(0, Warp.SIZE - 1), 0)
          : symbols.position(which, Term.of(Warp.SIZE));
    } else if (options.indices() > 0) {
      return symbols.unknown(Scalar.INT, "an index kernel's grid is not known");
    }
    int axis = Builtin.axisOf(call.code());
    boolean isIndex = which == Builtin.THREAD_INDEX || which == Builtin.BLOCK_INDEX;
    if (!here) {
      return isIndex ? index(which, axis, symbols) : size(which, axis, symbols);
    }
    Span size = sizes(which, axis);
    return isIndex
        ? symbols.input(Exprs.placeless(call), new Span(0, size.max() - 1), 0)
        : symbols.input(Exprs.placeless(call), size, ORDINARY_SIZE);
  }

  private Term index(Builtin which, int axis, Symbols symbols) {
    return symbols.position(List.of(which, axis), size(which, axis, symbols));
  }

  private Term size(Builtin which, int axis, Symbols symbols) {
    return read(
        isInBlock(which) ? Op.BLOCK : Op.SIZE, axis, 0, sizes(which, axis), ORDINARY_SIZE, symbols);
  }

  private Span sizes(Builtin which, int axis) {
    if (!isInBlock(which)) {
      return new Span(1, axis == 0 ? Integer.MAX_VALUE : 65535);
    }
    return options.blockDim().isEmpty()
        ? new Span(1, axis == 2 ? 64 : 1024)
        : new Span(options.blockDim().get(axis), options.blockDim().get(axis));
  }

  private static boolean isInBlock(Builtin which) {
    return which == Builtin.THREAD_INDEX || which == Builtin.BLOCK_SIZE;
  }
}
