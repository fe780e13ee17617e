package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.internal.Precondition;
import dev.cudakernel.internal.Precondition.Op;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The code that one analysis covers, and what stays the same while that code runs. */
public final class Region {
  private static final long ORDINARY_NUMBER = 256;
  private static final long ORDINARY_BLOCK = 32;
  private static final int MAX_LAUNCH_CONDITIONS = 96;

  /** Every thread tests these, each time that it reaches the loop. */
  private static final int MAX_LOOP_CONDITIONS = 32;

  private static final Pattern POSITION =
      Pattern.compile("(threadIdx|blockIdx|blockDim|gridDim)\\.([xyz])");

  /** When its assumptions are tested. */
  enum Kind {
    NEVER,
    AT_LAUNCH,
    BEFORE_LOOP
  }

  final List<Stmt> code;
  final Kind kind;

  /** The variables that the code uses and does not declare, in the order of their first use. */
  final Set<Variable> inputs = new LinkedHashSet<>();

  private final Function function;
  private final KernelOptions options;
  private final Map<Variable, Span> spans;
  private final Set<Variable> assigned;

  private Region(
      Kind kind,
      List<Stmt> code,
      Function function,
      KernelOptions options,
      Map<Variable, Span> spans) {
    this.kind = kind;
    this.code = code;
    this.function = function;
    this.options = options;
    this.spans = spans;
    this.assigned = Stmt.assignedIn(code);
    inputs.addAll(inputsOf(code));
    // Such a variable may have no value yet, so a test cannot read it.
    function.statements().stream()
        .filter(
            s ->
                s instanceof Stmt.Declare declare
                    && declare.value() == null
                    && assigned.contains(declare.target()))
        .forEach(s -> inputs.remove(s.target()));
  }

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

  /** A whole function, of which nothing may be assumed. */
  public static Region ofFunction(Function function, Program program) {
    Map<Variable, Span> spans = new HashMap<>();
    if (program.isRoot(function.id())) {
      function.parameters().stream()
          .limit(program.options().indices())
          .forEach(index -> spans.put(index, new Span(0, Integer.MAX_VALUE - 1)));
    }
    return new Region(Kind.NEVER, function.body(), function, program.options(), spans);
  }

  /** All threads of one launch. Its leaves are steps that read the launch. */
  public static Region ofLaunch(Program program) {
    return new Region(
        Kind.AT_LAUNCH, program.kernel().body(), program.kernel(), program.options(), Map.of());
  }

  /** One thread's run of a loop. Its leaves are expressions, as they are before the loop. */
  public static Region ofLoop(
      Stmt.Loop loop, Function function, KernelOptions options, Map<Variable, Span> spans) {
    return new Region(Kind.BEFORE_LOOP, List.of(loop), function, options, spans);
  }

  Assumptions assumptions() {
    return new Assumptions(
        kind == Kind.NEVER
            ? 0
            : kind == Kind.AT_LAUNCH ? MAX_LAUNCH_CONDITIONS : MAX_LOOP_CONDITIONS);
  }

  Knowledge atStart(Terms terms) {
    Knowledge known = new Knowledge();
    for (Variable variable : inputs) {
      if (Span.isFollowed(variable.type())) {
        known.set(variable, input(variable, terms));
      }
    }
    return known;
  }

  private Bounds input(Variable variable, Terms terms) {
    Span span = spans.getOrDefault(variable, Span.of(variable.type()));
    boolean isArray = variable.type() instanceof ArrayType;
    Expr read = new Expr.Read(variable);
    if (kind != Kind.AT_LAUNCH) {
      return leaf(isArray ? new Expr.Length(read) : read, span, terms);
    }
    int position = function.parameters().indexOf(variable);
    if (position < options.indices()) {
      return indexBelow(
          terms.leaf(
              new Precondition.Step(Op.SIZE, position, 0), 1, Integer.MAX_VALUE, ORDINARY_NUMBER),
          terms);
    }
    return leaf(
        new Precondition.Step(isArray ? Op.LENGTH : Op.ARGUMENT, position - options.indices(), 0),
        span,
        terms);
  }

  private static Bounds leaf(Object source, Span span, Terms terms) {
    return Bounds.exactly(terms.leaf(source, span.min(), span.max(), ORDINARY_NUMBER));
  }

  private static Bounds indexBelow(Term size, Terms terms) {
    return new Bounds(terms.constant(0), terms.plus(size, -1));
  }

  /** A field, or the length of one, in a value that does not change. Null for anything else. */
  @Nullable Bounds part(Expr expr, Terms terms) {
    Expr holder = expr instanceof Expr.Length length ? length.array() : expr;
    long offset = 0;
    while (holder instanceof Expr.Field field) {
      offset += Layout.offset((StructType) field.value().type(), field.index());
      holder = field.value();
    }
    if (!(holder instanceof Expr.Read root)
        || !inputs.contains(root.variable())
        || assigned.contains(root.variable())) {
      return null;
    }
    Span span = Span.of(expr instanceof Expr.Length length ? length.array().type() : expr.type());
    if (kind != Kind.AT_LAUNCH) {
      return leaf(expr, span, terms);
    }
    int position = function.parameters().indexOf(root.variable()) - options.indices();
    return expr instanceof Expr.Field && expr.type() == Scalar.INT
        ? leaf(new Precondition.Step(Op.FIELD, position, offset), span, terms)
        : null;
  }

  /** A thread's place in its grid, or the grid's size. Null for any other intrinsic. */
  @Nullable Bounds position(Expr.Apply call, Terms terms) {
    Matcher name = POSITION.matcher(call.code().template());
    if (!name.matches() || call.type() != Scalar.INT || options.indices() > 0) {
      return null;
    }
    int axis = name.group(2).charAt(0) - 'x';
    boolean inBlock = name.group(1).equals("threadIdx") || name.group(1).equals("blockDim");
    long most = inBlock ? (axis == 2 ? 64 : 1024) : (axis == 0 ? Integer.MAX_VALUE : 65535);
    long least = 1;
    if (inBlock && !options.blockDim().isEmpty()) {
      least = options.blockDim().get(axis);
      most = least;
    }
    boolean isIndex = name.group(1).endsWith("Idx");
    long ordinary = inBlock ? ORDINARY_BLOCK : 1;
    if (kind == Kind.BEFORE_LOOP) {
      return Bounds.exactly(
          isIndex
              ? terms.leaf(Exprs.placeless(call), 0, most - 1, 0)
              : terms.leaf(Exprs.placeless(call), least, most, ordinary));
    }
    Term size =
        terms.leaf(
            new Precondition.Step(inBlock ? Op.BLOCK : Op.SIZE, axis, 0), least, most, ordinary);
    return isIndex ? indexBelow(size, terms) : Bounds.exactly(size);
  }
}
