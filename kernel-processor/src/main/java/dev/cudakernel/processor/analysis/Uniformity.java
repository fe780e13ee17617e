package dev.cudakernel.processor.analysis;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Warp;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds how many threads agree on each value of a function, and on whether each statement runs.
 * That number is called the grain: the threads of a block, in the order in which they form warps,
 * agree in runs of that many. It is a power of two.
 */
public final class Uniformity {
  /** The grain of what a whole block agrees on. */
  public static final int BLOCK = 1 << 20;

  /** The grain of what all threads of a launch agree on. */
  public static final int LAUNCH = 1 << 30;

  private final List<Integer> blockDim;
  private final Map<Variable, Integer> variables = new HashMap<>();
  private final Map<Label, Integer> labels = new HashMap<>();
  private final IdentityHashMap<Stmt, Integer> control = new IdentityHashMap<>();

  /** The variables that always hold {@code threadIdx.x()}. */
  private final Set<Variable> threadIndices = new HashSet<>();

  private final Set<Variable> constantArrays;
  private boolean changed;

  public Uniformity(Function function, Program program) {
    this.blockDim = program.options().blockDim();
    this.constantArrays =
        program.isRoot(function.id()) ? TileKernels.constantArguments(program) : Set.of();
    for (Variable parameter : function.parameters()) {
      boolean shared = program.isRoot(function.id()) && program.arguments().contains(parameter);
      variables.put(parameter, shared ? LAUNCH : 1);
    }
    Set<Variable> assigned = Stmt.assignedIn(function.body());
    for (Stmt statement : function.statements()) {
      if (statement instanceof Stmt.Declare declare
          && declare.value() != null
          && isThreadIndex(declare.value())
          && !assigned.contains(declare.target())) {
        threadIndices.add(declare.target());
      }
    }
    do {
      changed = false;
      walk(function.body(), LAUNCH);
    } while (changed);
  }

  /** The grain of whether a statement runs, leaving aside the threads that have ended. */
  public int control(Stmt statement) {
    return requireNonNull(control.get(statement));
  }

  /** The grain in which a statement divides the threads that enter it. */
  public int division(Stmt statement) {
    int grain = labels.getOrDefault(statement.ownLabel(), LAUNCH);
    for (Expr operand : statement.operands()) {
      grain = Math.min(grain, grain(operand));
    }
    return grain;
  }

  /** Whether all threads of a block run a statement, and with the same operands, or none does. */
  public boolean isCommonToBlock(Stmt statement) {
    return Math.min(control(statement), division(statement)) >= BLOCK;
  }

  private void walk(List<Stmt> statements, int around) {
    for (Stmt statement : statements) {
      control.put(statement, around);
      int own = division(statement);
      statement.bodies().forEach(body -> walk(body, Math.min(around, own)));
      if (statement instanceof Stmt.Break exit) {
        lower(labels, exit.label(), around);
      } else if (statement instanceof Stmt.Continue next) {
        lower(labels, next.label(), around);
      } else if (statement instanceof Stmt.Assign assign) {
        lower(variables, assign.target(), Math.min(around, own));
      } else if (statement.target() != null) {
        lower(variables, statement.target(), isCall(statement) ? resultOf(statement) : own);
      }
    }
  }

  private static boolean isCall(Stmt statement) {
    return statement instanceof Stmt.Call || statement instanceof Stmt.Invoke;
  }

  private int resultOf(Stmt call) {
    Builtin invoked = Builtin.invokedBy(call);
    if (invoked == Builtin.TILE_PADDING) {
      return division(call);
    }
    return invoked == Builtin.WARP_VOTE
            || (invoked == Builtin.WARP_BROADCAST && grain(call.operands().get(1)) >= Warp.SIZE)
        ? Warp.SIZE
        : 1;
  }

  private <K> void lower(Map<K, Integer> grains, K key, int grain) {
    if (grain < grains.getOrDefault(key, LAUNCH)) {
      grains.put(key, grain);
      changed = true;
    }
  }

  private int grain(Expr expr) {
    if (expr instanceof Expr.Read read) {
      return variables.getOrDefault(read.variable(), LAUNCH);
    } else if (expr instanceof Expr.Load load && !load.isRow() && !isConstant(load)) {
      return 1;
    }
    int cut = cutOf(expr);
    int grain = cut > 0 ? Math.min(Integer.lowestOneBit(cut), rowGrain()) : LAUNCH;
    for (Expr operand : cut > 0 ? List.<Expr>of() : expr.operands()) {
      grain = Math.min(grain, grain(operand));
    }
    return expr instanceof Expr.Apply call ? Math.min(grain, ownGrain(call.code())) : grain;
  }

  private boolean isConstant(Expr.Load load) {
    return Exprs.wholeOf(load.array()) instanceof Expr.Read array
        && constantArrays.contains(array.variable());
  }

  private int ownGrain(NativeCode code) {
    return switch (Builtin.of(code)) {
      case THREAD_INDEX -> Builtin.axisOf(code) == 0 ? 1 : rowGrain();
      case BLOCK_INDEX -> BLOCK;
      case BLOCK_SIZE, GRID_SIZE, DYNAMIC_SHARED_SIZE -> LAUNCH;
      case IS_WHOLE_WARP -> Warp.SIZE;
      case IS_WHOLE_GROUP -> 4 * Warp.SIZE;
      case FOREIGN, IS_SPOILED_AFTER_WAIT -> 1;
      default -> code.id().isInJdk() || !code.parameters().isEmpty() ? LAUNCH : 1;
    };
  }

  /** The grain of the threads which share a row of their block. */
  private int rowGrain() {
    if (blockDim.isEmpty()) {
      return 1;
    }
    return blockDim.get(1) * blockDim.get(2) == 1 ? BLOCK : Integer.lowestOneBit(blockDim.get(0));
  }

  /**
   * The grain at which an expression cuts the threads: 32 for {@code threadIdx.x() / 32} or {@code
   * threadIdx.x() < 32}. It is 0 for any other form.
   */
  private int cutOf(Expr expr) {
    if (!(Exprs.wrapping(expr) instanceof Expr.Binary binary
        && isThreadIndex(binary.left())
        && binary.right() instanceof Expr.Constant constant
        && constant.asLong() > 0
        && constant.asLong() <= BLOCK)) {
      return 0;
    }
    int value = (int) constant.asLong();
    return switch (binary.op()) {
      case DIVIDE, LESS, GREATER_OR_EQUAL -> value;
      case LESS_OR_EQUAL, GREATER -> value + 1;
      case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> value < 16 ? 1 << value : 0;
      default -> 0;
    };
  }

  /** How many threads a condition picks from the start of a block of one row, or else 0. */
  public int firstThreads(Expr condition) {
    return condition instanceof Expr.Binary test
            && test.op() == BinaryOp.LESS
            && rowGrain() == BLOCK
        ? Math.min(cutOf(test), blockDim.get(0))
        : 0;
  }

  private boolean isThreadIndex(Expr expr) {
    return expr instanceof Expr.Apply call
        ? Builtin.of(call.code()) == Builtin.THREAD_INDEX && Builtin.axisOf(call.code()) == 0
        : expr instanceof Expr.Read read && threadIndices.contains(read.variable());
  }
}
