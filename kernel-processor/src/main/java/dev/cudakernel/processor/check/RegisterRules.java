package dev.cudakernel.processor.check;

import dev.cudakernel.Warp;
import dev.cudakernel.processor.analysis.Uniformity;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.link.Linked;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a kernel's calls of {@code Registers} cannot hang a GPU. It finds the place where the
 * warp groups part, and from there follows each thread of the block to its call.
 */
public final class RegisterRules {
  private static final int GROUP = 4 * Warp.SIZE;
  private static final int PER_MULTIPROCESSOR = 65_536;
  private static final int STEP = 8;
  private static final int LEAST = 24;
  private static final int MOST = 256;

  private final Program program;
  private final List<Integer> blockDim;

  /** The functions that move registers, or call one that does. */
  private final Set<MethodId> moving = new HashSet<>();

  /** The function that is being looked at. */
  private Function function;

  /** The values of those of its variables that are never assigned. */
  private final Map<Variable, Expr> definitions = new HashMap<>();

  /** Ends the proof at the first rule that is broken. */
  private static final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Finding finding;

    Broken(Stmt statement, String problem) {
      this.finding = Finding.of(Problem.REGISTERS, statement.at(), problem);
    }
  }

  private RegisterRules(Program program) {
    this.program = program;
    this.blockDim = program.options().blockDim();
    this.function = program.kernel();
    for (Function each : program.functions()) {
      if (each.body().stream().anyMatch(this::moves)) {
        moving.add(each.id());
      }
    }
  }

  public static List<Finding> check(Linked linked) {
    RegisterRules rules = new RegisterRules(linked.program());
    try {
      if (rules.moving.contains(rules.function.id())) {
        rules.findParting(rules.function.body());
      }
      return List.of();
    } catch (Broken broken) {
      return List.of(linked.trace(broken.finding, rules.function.id()));
    }
  }

  private boolean moves(Stmt statement) {
    return Stmt.flatten(List.of(statement)).stream()
        .anyMatch(
            s ->
                Builtin.movesRegisters(s)
                    || (s instanceof Stmt.Call call && moving.contains(call.callee())));
  }

  /** Goes down the calls and blocks that all threads enter. */
  private void findParting(List<Stmt> statements) {
    Uniformity uniformity = new Uniformity(function, program);
    int position = 0;
    for (; !moves(statements.get(position)); position++) {
      requireAllToGoOn(statements.get(position), uniformity);
    }
    Stmt first = statements.get(position);
    if (!(first instanceof Stmt.Call || first instanceof Stmt.Block)) {
      checkCalls(statements.subList(position, statements.size()));
      return;
    }
    for (Stmt later : statements.subList(position + 1, statements.size())) {
      if (moves(later)) {
        throw new Broken(later, "a thread may change its registers a second time here");
      }
    }
    if (first instanceof Stmt.Call call) {
      function = program.function(call.callee());
      findParting(function.body());
    } else {
      findParting(first.bodies().get(0));
    }
  }

  private static void requireAllToGoOn(Stmt statement, Uniformity uniformity) {
    List<Stmt> inside = Stmt.flatten(List.of(statement));
    Set<@Nullable Label> labels = new HashSet<>();
    inside.forEach(each -> labels.add(each.ownLabel()));
    for (Stmt each : inside) {
      boolean leaves =
          each instanceof Stmt.Return
              || (each instanceof Stmt.Break exit && !labels.contains(exit.label()));
      if (leaves && uniformity.control(each) < Uniformity.BLOCK) {
        throw new Broken(each, "some threads of a block may leave here, before the registers move");
      }
    }
  }

  private void checkCalls(List<Stmt> fromParting) {
    Stmt parting = fromParting.get(0);
    int threads = blockDim.stream().reduce((a, b) -> a * b).orElse(1);
    int blocks = program.options().minBlocks();
    if (threads % GROUP != 0 || blocks == 0) {
      throw new Broken(
          parting,
          "registers move only in a kernel with a blockDim of whole groups of 128 threads, and with"
              + " minBlocks, which fixes how many a thread starts with");
    }
    int start = Math.min(MOST, PER_MULTIPROCESSOR / (threads * blocks) / STEP * STEP);
    Set<Variable> assigned = Stmt.assignedIn(function.body());
    for (Stmt statement : function.statements()) {
      if (statement instanceof Stmt.Declare declare
          && declare.value() != null
          && !assigned.contains(declare.target())) {
        definitions.put(declare.target(), declare.value());
      }
    }
    int total = 0;
    for (int first = 0; first < threads; first += GROUP) {
      total += GROUP * countOf(callOfGroup(first, fromParting), start);
    }
    if (total > threads * start) {
      throw new Broken(
          parting,
          "the groups ask for %d registers together, but %d threads with %d each bring only %d"
              .formatted(total, threads, start, threads * start));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Equal calls in two branches are different instructions.
  private Stmt callOfGroup(int first, List<Stmt> fromParting) {
    Stmt call = new Path(first).callIn(fromParting);
    for (int rank = first + 1; rank < first + GROUP; rank++) {
      if (new Path(rank).callIn(fromParting) != call) {
        throw new Broken(
            call,
            "thread " + first + " makes this call, but thread " + rank + " of its group does not");
      }
    }
    return call;
  }

  /**
   * The assembler starts a thread with no more registers than the largest increase names, so an
   * increase that is none would shrink what the block has.
   */
  private static int countOf(Stmt call, int start) {
    if (!(call.operands().get(0) instanceof Expr.Constant constant)) {
      throw new Broken(call, "the number of registers is not a constant");
    }
    int count = (int) constant.asLong();
    if (count < LEAST || count > MOST || count % STEP != 0) {
      throw new Broken(call, count + " registers are not a multiple of 8 from 24 to 256");
    }
    boolean increases = Builtin.invokedBy(call) == Builtin.MORE_REGISTERS;
    if (increases ? count <= start : count > start || count == MOST) {
      throw new Broken(
          call,
          "a thread starts with %d registers, so %d is no %s"
              .formatted(Math.min(start, MOST - 1), count, increases ? "increase" : "decrease"));
    }
    return count;
  }

  /** The way of one thread from the place where the groups part. */
  private final class Path {
    private final int rank;
    private final Map<Variable, Expr> values = new HashMap<>();
    private @Nullable Stmt call;

    Path(int rank) {
      this.rank = rank;
    }

    Stmt callIn(List<Stmt> statements) {
      follow(statements);
      if (call == null) {
        throw new Broken(statements.get(0), "thread " + rank + " makes no call of Registers");
      }
      return call;
    }

    /** Tells whether the thread may come to the end of the statements. */
    private boolean follow(List<Stmt> statements) {
      return statements.stream().allMatch(this::passes);
    }

    private boolean passes(Stmt statement) {
      if (statement instanceof Stmt.If branch
          && (call == null || moves(branch))
          && valueOf(branch.condition()) instanceof Expr.Constant known) {
        return follow(known.equals(Expr.Constant.TRUE) ? branch.then() : branch.otherwise());
      }
      if (call != null) {
        if (moves(statement)) {
          throw new Broken(
              statement, "thread " + rank + " may change its registers a second time here");
        }
        return !(statement instanceof Stmt.Return);
      }
      if (Builtin.movesRegisters(statement)) {
        call = statement;
      } else if (moves(statement)) {
        throw new Broken(
            statement,
            statement instanceof Stmt.If
                ? "this condition decides a call of Registers, but is not made of threadIdx and"
                    + " constants alone"
                : "a call of Registers cannot stand in a loop, a switch or a helper of one branch");
      } else if (!(statement instanceof Stmt.Declare)
          || statement.operands().stream().anyMatch(Expr::readsMemory)) {
        throw new Broken(
            statement, "thread " + rank + " comes here before it has called Registers");
      }
      return true;
    }

    /** A constant, if the expression follows from the thread's place in its block. */
    private Expr valueOf(Expr expr) {
      if (expr instanceof Expr.Read read) {
        Expr definition = definitions.get(read.variable());
        if (definition != null && !values.containsKey(read.variable())) {
          Expr value = valueOf(definition);
          values.put(read.variable(), value instanceof Expr.Constant ? value : read);
        }
        return values.getOrDefault(read.variable(), read);
      }
      if (expr instanceof Expr.Apply position) {
        Builtin which = Builtin.of(position.code());
        if (which == Builtin.THREAD_INDEX || which == Builtin.BLOCK_SIZE) {
          int axis = Builtin.axisOf(position.code());
          int stride = blockDim.subList(0, axis).stream().reduce(1, (a, b) -> a * b);
          int size = blockDim.get(axis);
          return Expr.Constant.of(which == Builtin.BLOCK_SIZE ? size : rank / stride % size);
        }
      }
      return Exprs.fold(expr.map(this::valueOf));
    }
  }
}
