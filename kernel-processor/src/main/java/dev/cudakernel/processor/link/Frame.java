package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Scoping;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The linking of one function, with all that is inlined into it. A pass links it under the shapes
 * that its cells have so far. If one of them grows, the pass's code is void and another follows.
 */
final class Frame {
  /** Far above the ids of the front ends, and below those of the optimiser. */
  private static final int FIRST_ID = 1 << 22;

  private static final int MAX_DEEPENINGS = 16;

  final Linker linker;
  final Unions unions;
  final Classes classes;
  final Specializer statements = new Specializer(this);
  final Operands operands = new Operands(this);
  final ArgumentObjects argumentObjects = new ArgumentObjects(this);
  final InnerArrays innerArrays = new InnerArrays(this);
  final ArraySteps arrays = new ArraySteps(this);
  final ObjectSteps objects = new ObjectSteps(this);
  final Snapshots snapshots = new Snapshots(this);
  final Comparisons comparisons = new Comparisons(this);
  final TileCalls tiles = new TileCalls(this);
  final Messages messages = new Messages(this);
  final Dispatch dispatch = new Dispatch(this);
  final Invocations calls = new Invocations(this);

  /** The loops around the present statement, from the outermost on. */
  final List<Object> loops = new ArrayList<>();

  final List<Finding> findings = new ArrayList<>();
  final List<Instance.Callee> callees = new ArrayList<>();
  Activation activation;
  Flow flow = new Flow();

  /** The present statement's place in its own source. */
  Location at;

  /** How many refusals this pass has met, with those that report nothing. */
  int refusals;

  /** If an entry takes the function's result, the shape that it has as an array's element. */
  final @Nullable Shape expectedResult;

  private final Activation root;
  private final Set<Variable> undeclared = new HashSet<>();
  private List<Stmt> out = new ArrayList<>();
  private int nextId = FIRST_ID;
  private boolean grown;

  Frame(Linker linker, Function function, @Nullable Shape expectedResult) {
    this.expectedResult = expectedResult;
    this.linker = linker;
    this.unions = linker.unions;
    this.classes = linker.classes;
    this.root = new Activation(this, function, List.of(), null);
    this.activation = root;
    this.at = function.at();
  }

  Instance link(Body body, MethodId id, List<Shape> arguments) {
    Cell result = newCell("result");
    root.result = result;
    if (expectedResult != null) {
      widen(result, expectedResult);
    }
    Function source = root.function;
    List<Variable> parameters = new ArrayList<>();
    List<Stmt> linked;
    do {
      startPass();
      parameters.clear();
      admit(body);
      linked =
          nested(
              () -> {
                receive(arguments, parameters);
                statements.all(source.body());
              });
    } while (grown);
    boolean returns = flow.land(root) || flow.isReachable();
    Type type =
        source.result() instanceof Scalar declared
            ? declared
            : result.shape.isNothing() ? Scalar.VOID : result.shape.type();
    return new Instance(
        new Function(id, source.at(), parameters, type, Scoping.declare(linked, undeclared)),
        result.shape,
        returns,
        List.copyOf(findings),
        List.copyOf(callees),
        refusals == 0);
  }

  private void startPass() {
    grown = false;
    refusals = 0;
    flow = new Flow();
    at = root.function.at();
    findings.clear();
    callees.clear();
    undeclared.clear();
    root.lost.clear();
    calls.startPass();
  }

  /** Reports what the front end refused in a body. */
  void admit(Body body) {
    body.findings().forEach(this::report);
    if (!body.complete()) {
      refusals++;
    }
  }

  private void receive(List<Shape> arguments, List<Variable> parameters) {
    List<Variable> declared = root.function.parameters();
    for (int i = 0; i < declared.size(); i++) {
      // A body whose parameter was refused has fewer, and is looked at only for its other problems.
      Shape shape =
          arguments.size() == declared.size() ? arguments.get(i) : Shape.of(declared.get(i).type());
      Cell cell = root.cellOf(declared.get(i));
      cell.isParameter = widen(cell, shape).general().equals(shape) && cell.needsVariable();
      Variable parameter = cell.isParameter ? cell.variable() : temporary(cell.name, shape.type());
      parameters.add(parameter);
      if (!cell.isParameter) {
        store(cell, new Shaped(new Expr.Read(parameter), shape));
      }
    }
  }

  Cell newCell(String name) {
    return new Cell(nextId++, name, loops);
  }

  Cell namedCell(Variable variable) {
    Cell cell = new Cell(variable.id(), variable.name(), loops);
    cell.isNamed = true;
    return cell;
  }

  Label newLabel(String name) {
    return new Label(nextId++, name);
  }

  Variable temporary(String name, Type type) {
    return new Variable(nextId++, name, type);
  }

  /** The place for what is emitted now. */
  Location here() {
    return activation.place(at);
  }

  void emit(Stmt statement) {
    if (flow.isReachable()) {
      out.add(statement);
    }
  }

  /** Adds statements that were linked aside, where they could be reached. */
  void append(List<Stmt> linked) {
    out.addAll(linked);
  }

  List<Stmt> nested(Runnable linking) {
    List<Stmt> outer = out;
    out = new ArrayList<>();
    try {
      linking.run();
      return out;
    } finally {
      out = outer;
    }
  }

  /** Links each choice under its condition. The last needs none, as one of them always holds. */
  void branch(List<Expr> conditions, List<Runnable> choices) {
    if (choices.size() == 1) {
      choices.get(0).run();
    } else if (!choices.isEmpty()) {
      branch(
          conditions.get(0),
          choices.get(0),
          () ->
              branch(conditions.subList(1, conditions.size()), choices.subList(1, choices.size())));
    }
  }

  void branch(Expr condition, Runnable then, Runnable otherwise) {
    if (!flow.isReachable()) {
      return;
    }
    Location own = at;
    Flow before = flow.copy();
    List<Stmt> first = nested(then);
    Flow after = flow.copy();
    flow.restore(before);
    at = own;
    List<Stmt> second = nested(otherwise);
    flow.merge(after);
    at = own;
    out.add(new Stmt.If(here(), condition, first, second));
  }

  /** Faults if a condition holds. One that always does ends the path, even without checks. */
  void fault(Expr condition, Thrown thrown, List<Expr> values, boolean implicit) {
    boolean always = condition.equals(Constant.TRUE);
    if (!condition.equals(Constant.FALSE)) {
      tiles.refuseViolation(thrown, values);
      emit(new Stmt.Fault(here(), condition, thrown, values, implicit && !always));
    }
    if (always) {
      flow.stop();
    }
  }

  /** Lets a cell hold a shape too, and gives all that it may hold. */
  Shape widen(Cell cell, Shape shape) {
    Shape joined = cell.shape.join(shape);
    if (!joined.equals(cell.shape)) {
      if (joined.depth > cell.shape.depth && cell.deepenings++ > MAX_DEEPENINGS) {
        throw Unlinkable.of(Problem.OBJECT, at, "a chain of values that may grow to any length");
      }
      if (joined.size > StructType.MAX_FIELDS) {
        throw Unlinkable.of(Problem.VALUE_SIZE, at, "'" + cell.name + "'", StructType.MAX_FIELDS);
      }
      grown |= cell.wasRead || !cell.shape.isNothing();
      cell.shape = joined;
    }
    return cell.shape;
  }

  void needAnotherPass() {
    grown = true;
  }

  Shaped read(Cell cell) {
    cell.wasRead = true;
    if (cell.needsVariable()) {
      Shaped any = new Shaped(new Expr.Read(cell.variable()), cell.shape);
      Shape held = flow.heldBy(cell);
      if (held != null && held.scalar != null) {
        return new Shaped(any.expr(), held);
      }
      return held == null ? any : unions.narrow(any, kind -> held.match(kind) != null);
    }
    return cell.shape.constant != null ? Shaped.of(cell.shape.constant) : unions.known(cell.shape);
  }

  void store(@Nullable Cell cell, Shaped value) {
    if (cell != null && flow.isReachable()) {
      hand(cell, snapshots.keptIn(cell, value));
    }
  }

  /** Stores a value as a return does, which leaves the loops around it. */
  void hand(Cell cell, Shaped value) {
    Shape shape = widen(cell, value.shape());
    flow.hold(cell, value.shape());
    if (cell.needsVariable()) {
      if (!cell.isParameter) {
        undeclared.add(cell.variable());
      }
      emit(new Stmt.Assign(here(), cell.variable(), unions.convert(value, shape)));
    }
  }

  /** Emits a statement that declares the variable for its result, and stores that in a cell. */
  void produce(
      @Nullable Cell cell,
      Shape shape,
      java.util.function.Function<@Nullable Variable, Stmt> maker) {
    if (cell == null || !flow.isReachable()) {
      emit(maker.apply(null));
    } else if (!widen(cell, shape).isKnown()
        && !cell.isShared
        && cell.shape.general().equals(shape.general())) {
      flow.hold(cell, shape);
      emit(maker.apply(cell.variable()));
    } else {
      Variable result = temporary(cell.name, shape.type());
      emit(maker.apply(result));
      hand(cell, new Shaped(new Expr.Read(result), shape));
    }
  }

  /** The cell for a statement's result, if that is wanted. */
  @Nullable Cell targetOf(Stmt statement) {
    return statement.target() == null ? null : activation.cellOf(statement.target());
  }

  /** Runs one step, and goes on if it is refused, so that one compile reports every problem. */
  void attempt(@Nullable Variable target, Runnable step) {
    try {
      step.run();
    } catch (Unlinkable e) {
      report(e.finding);
      if (target != null) {
        spoil(activation.cellOf(target), target.type(), e.finding);
      }
    }
  }

  /** Gives a cell a stand-in for the result of something that was refused. */
  void spoil(Cell cell, Type declared, @Nullable Finding reason) {
    Shape shape = declared.isConcrete() ? Shape.of(declared) : Shape.of(new Kind.Opaque(reason));
    if (cell.shape.isNothing() || declared instanceof Scalar) {
      widen(cell, shape);
    }
    flow.hold(cell, cell.shape);
  }

  void report(@Nullable Finding finding) {
    refusals++;
    if (finding != null) {
      findings.add(finding.reachedBy(activation.chain));
    }
  }
}
