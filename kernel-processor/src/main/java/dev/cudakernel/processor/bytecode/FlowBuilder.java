package dev.cudakernel.processor.bytecode;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a method's blocks to a graph of nodes, in which branches that only compute a condition or
 * a value have become expressions again. Where paths still meet with different stacks, each assigns
 * its own values to a variable.
 */
final class FlowBuilder {
  private final Code code;
  private final Steps steps;
  private final OperandStack stack;
  private final Instructions instructions;
  private final List<Node> nodes = new ArrayList<>();

  /** The lowered nodes that lead to each node. */
  private final Map<Node, Set<Node>> arrivals = new HashMap<>();

  /** The stack at the end of each node. */
  private final Map<Node, List<Operand>> stacks = new HashMap<>();

  /** The stack at the start of each loop. */
  private final Map<Node, List<Operand>> loops = new HashMap<>();

  FlowBuilder(Code code, Steps steps, OperandStack stack, Instructions instructions) {
    this.code = code;
    this.steps = steps;
    this.stack = stack;
    this.instructions = instructions;
  }

  /** Gives the node that control starts in, which runs the prologue. */
  Node build(List<Stmt> prologue) {
    code.blocks.forEach(block -> nodes.add(new Node(block.start, code.at(block.start))));
    Node entry = new Node(-1, code.at(0));
    entry.statements.addAll(prologue);
    entry.jumpTo(nodes.get(0));
    stacks.put(entry, List.of());
    arrivalsAt(nodes.get(0)).add(entry);
    code.blocks.forEach(this::lower);
    return entry;
  }

  private Set<Node> arrivalsAt(Node node) {
    return arrivals.computeIfAbsent(node, unused -> new LinkedHashSet<>());
  }

  private List<Operand> stackOf(Node node) {
    return requireNonNull(stacks.get(node));
  }

  private void lower(Code.Block block) {
    Node node = enter(block, nodes.get(block.order));
    node.successors =
        new ArrayList<>(block.successors.stream().map(next -> nodes.get(next.order)).toList());
    node.statements.addAll(steps.out.nested(() -> instructions.lower(block, node)));
    node.at = steps.at;
    stacks.put(node, stack.content());
    List<Node> targets = node.successors.stream().distinct().toList();
    if (targets.size() == 1) {
      node.jumpTo(targets.get(0));
    }
    for (Node next : targets) {
      List<Operand> variables = loops.get(next);
      if (variables != null) {
        pass(node, next, variables);
      }
      if (node.successors.contains(next)) {
        arrivalsAt(next).add(node);
      }
    }
    Node last = node;
    while (last != null && last.isBranch()) {
      last = joinCondition(last);
    }
  }

  /**
   * Sets the stack for a block, and gives the node for its statements, which may be an earlier one.
   */
  private Node enter(Code.Block block, Node node) {
    Set<Node> from = arrivalsAt(node);
    Deque<Node> arms = new ArrayDeque<>(from);
    while (!arms.isEmpty()) {
      Node joined = joinValues(arms.removeLast(), node);
      if (joined != null) {
        arms.add(joined);
      }
    }
    Node first = from.iterator().next();
    boolean startsLoop = block.startsLoop();
    if (from.size() == 1 && !startsLoop) {
      stack.reset(stackOf(first));
      return first.test == null ? first : node;
    }
    List<Operand> merged = new ArrayList<>(stackOf(first));
    BitSet chosen = new BitSet();
    for (int i = 0; i < merged.size(); i++) {
      int depth = i;
      if ((startsLoop && merged.get(i) instanceof Operand.Computed)
          || !from.stream().allMatch(each -> stackOf(each).get(depth).equals(merged.get(depth)))) {
        Variable variable =
            steps.out.variable("chosen", Frames.typeOf(code.frame(block.start).getStack(i)));
        merged.set(i, new Operand.Computed(new Expr.Read(variable)));
        chosen.set(i);
      }
    }
    if (!chosen.isEmpty()) {
      from.forEach(each -> pass(each, node, merged));
    }
    if (startsLoop) {
      loops.put(node, merged);
    }
    stack.reset(merged);
    return node;
  }

  /** Assigns, on the way between two nodes, the variables that the second has on its stack. */
  private void pass(Node from, Node to, List<Operand> variables) {
    List<Operand> values = stackOf(from);
    if (values.equals(variables)) {
      return;
    }
    Node edge = from;
    if (from.test != null) {
      edge = new Node(from.position, from.at);
      edge.jumpTo(to);
      Collections.replaceAll(from.successors, to, edge);
    }
    steps.at = from.at;
    edge.statements.addAll(
        steps.out.nested(() -> assign(variables, values, loops.containsKey(to))));
  }

  private void assign(List<Operand> variables, List<Operand> values, boolean mayReadThem) {
    List<Stmt> assignments = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).equals(variables.get(i))) {
        if (!(variables.get(i) instanceof Operand.Computed held
            && held.value() instanceof Expr.Read read)) {
          throw new BrokenRule("builds an object or a string on its stack in a loop");
        }
        Variable target = read.variable();
        Expr value = Conditions.as(target.type(), steps.valueOf(values.get(i)));
        assignments.add(
            new Stmt.Assign(
                steps.at,
                target,
                mayReadThem ? steps.out.snapshot(steps.at, "next", value) : value));
      }
    }
    steps.out.addAll(assignments);
  }

  /** The branch that alone leads to a node with no statements, or else null. */
  private @Nullable Node branchBefore(Node node) {
    Set<Node> from = arrivalsAt(node);
    if (!node.statements.isEmpty()
        || from.size() != 1
        || loops.containsKey(node)
        || !stacks.containsKey(node)) {
      return null;
    }
    Node branch = from.iterator().next();
    return branch.isBranch() && branch.successors.contains(node) ? branch : null;
  }

  /**
   * Makes one branch of {@code a && b}, {@code a || b} or {@code a ? b : c}, and gives it if so.
   */
  private @Nullable Node joinCondition(Node second) {
    Node first = branchBefore(second);
    if (first == null || !stackOf(first).equals(stackOf(second))) {
      return null;
    }
    int side = first.successors.indexOf(second);
    Node other = first.successors.get(1 - side);
    Expr reached =
        side == 0 ? requireNonNull(first.test) : Exprs.opposite(requireNonNull(first.test));
    Expr test = requireNonNull(second.test);
    Expr joined;
    if (other == second.successors.get(1)) {
      joined = Exprs.binary(BinaryOp.AND_THEN, reached, test);
    } else if (other == second.successors.get(0)) {
      joined = Exprs.binary(BinaryOp.OR_ELSE, Exprs.opposite(reached), test);
    } else if (branchBefore(other) == first
        && other.isBranch()
        && other.successors.containsAll(second.successors)
        && stackOf(other).equals(stackOf(second))) {
      Expr alternative = requireNonNull(other.test);
      joined =
          Exprs.select(
              Exprs.opposite(reached),
              other.successors.equals(second.successors)
                  ? alternative
                  : Exprs.opposite(alternative),
              test);
    } else {
      return null;
    }
    if (joined.flatten().size() > OperandStack.MAX_PARTS) {
      return null;
    }
    for (Node next : second.successors) {
      arrivalsAt(next).remove(second);
      if (!second.successors.contains(other)) {
        arrivalsAt(next).remove(other);
      }
      arrivalsAt(next).add(first);
    }
    first.branch(joined, second.successors.get(0), second.successors.get(1));
    return first;
  }

  /** Makes a choice of a branch whose two arms only push a value, and gives the branch if so. */
  private @Nullable Node joinValues(Node arm, Node end) {
    Node branch = arrivalsAt(end).contains(arm) ? branchBefore(arm) : null;
    if (branch == null
        || !branch.successors.stream()
            .allMatch(
                each -> branchBefore(each) == branch && each.successors.equals(List.of(end)))) {
      return null;
    }
    List<Operand> yes = stackOf(branch.successors.get(0));
    List<Operand> no = stackOf(branch.successors.get(1));
    List<Operand> merged = new ArrayList<>(yes);
    for (int i = 0; i < merged.size(); i++) {
      if (!yes.get(i).equals(no.get(i))) {
        if (!(yes.get(i) instanceof Operand.Computed a && no.get(i) instanceof Operand.Computed b)
            || !(a.value().type() instanceof Scalar || a.value().type().equals(b.value().type()))) {
          return null;
        }
        Expr choice = Conditions.select(requireNonNull(branch.test), a.value(), b.value());
        if (choice.flatten().size() > OperandStack.MAX_PARTS) {
          return null;
        }
        merged.set(i, new Operand.Computed(choice));
      }
    }
    branch.successors.forEach(arrivalsAt(end)::remove);
    arrivalsAt(end).add(branch);
    branch.jumpTo(end);
    stacks.put(branch, merged);
    return branch;
  }
}
