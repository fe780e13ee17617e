package dev.cudakernel.processor.bytecode;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.front.Emitter;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.ObjectOp;
import dev.cudakernel.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a reducible graph into nested statements, much as Ramsey's "Beyond Relooper" does. Each
 * method is told the node that control reaches by running off the end of its statements, and emits
 * no jump to that one.
 */
final class Structuring {
  /** How control gets to a node from the statements that are being emitted. */
  private record Jump(Label label, boolean continues) {}

  private final Node entry;
  private final Emitter names;
  private final Placement placement;
  private final Map<Node, Jump> jumps = new HashMap<>();
  private final Set<Label> broken = new HashSet<>();

  Structuring(Node entry, Emitter names) {
    this.entry = entry;
    this.names = names;
    this.placement = new Placement(entry);
  }

  List<Stmt> statements() {
    List<Stmt> out = new ArrayList<>();
    emit(entry, null, out);
    if (!out.isEmpty()
        && out.get(out.size() - 1) instanceof Stmt.Return last
        && last.value() == null) {
      out.remove(out.size() - 1);
    }
    return out;
  }

  private void emit(Node node, @Nullable Node next, List<Stmt> out) {
    if (placement.startsLoop(node)) {
      sequence(
          node.at, placement.afterLoop(node), next, out, (after, list) -> loop(node, after, list));
    } else {
      emitOwn(node, next, out);
    }
  }

  private void emitOwn(Node node, @Nullable Node next, List<Stmt> out) {
    out.addAll(node.statements);
    sequence(node.at, placement.after(node), next, out, (after, list) -> leave(node, after, list));
  }

  /**
   * Emits some statements and then the nodes that follow them, each after a block that leads to it.
   */
  private void sequence(
      Location at,
      List<Node> followers,
      @Nullable Node next,
      List<Stmt> out,
      BiConsumer<@Nullable Node, List<Stmt>> start) {
    if (followers.isEmpty()) {
      start.accept(next, out);
      return;
    }
    Node last = followers.get(followers.size() - 1);
    Label label = names.label("block");
    List<Stmt> inside = new ArrayList<>();
    with(
        last,
        new Jump(label, false),
        () -> sequence(at, followers.subList(0, followers.size() - 1), last, inside, start));
    if (broken.contains(label)) {
      out.add(new Stmt.Block(at, label, inside));
    } else {
      out.addAll(inside);
    }
    emit(last, next, out);
  }

  private void with(@Nullable Node target, Jump jump, Runnable emission) {
    if (target == null) {
      emission.run();
      return;
    }
    Jump outer = jumps.put(target, jump);
    emission.run();
    jumps.compute(target, (unused, inner) -> outer);
  }

  private void loop(Node head, @Nullable Node next, List<Stmt> out) {
    Label label = names.label("loop");
    List<Stmt> body = new ArrayList<>();
    with(
        next,
        new Jump(label, false),
        () -> with(head, new Jump(label, true), () -> emitOwn(head, head, body)));
    out.add(new Stmt.Loop(head.at, label, Constant.TRUE, body, List.of()));
  }

  private void leave(Node node, @Nullable Node next, List<Stmt> out) {
    if (node.keys != null) {
      choose(node, node.keys, next, out);
    } else if (node.test != null) {
      branch(node, node.test, next, out);
    } else if (!node.successors.isEmpty()) {
      go(node, node.successors.get(0), next, out);
    }
  }

  private void go(Node from, Node to, @Nullable Node next, List<Stmt> out) {
    if (placement.isInline(from, to)) {
      emit(to, next, out);
    } else if (to != next) {
      Jump jump = requireNonNull(jumps.get(to));
      if (jump.continues) {
        out.add(new Stmt.Continue(from.at, jump.label));
      } else {
        broken.add(jump.label);
        out.add(new Stmt.Break(from.at, jump.label));
      }
    }
  }

  private void branch(Node node, Expr condition, @Nullable Node next, List<Stmt> out) {
    List<Stmt> yes = new ArrayList<>();
    List<Stmt> no = new ArrayList<>();
    go(node, node.successors.get(0), next, yes);
    go(node, node.successors.get(1), next, no);
    // An arm that leaves stays inside the choice, and the other one follows it.
    boolean swap = yes.isEmpty() || (!no.isEmpty() && urgency(no) > urgency(yes));
    List<Stmt> first = swap ? no : yes;
    List<Stmt> second = swap ? yes : no;
    Expr test = swap ? Exprs.opposite(condition) : condition;
    out.add(new Stmt.If(node.at, test, first, completes(first) ? second : List.of()));
    if (!completes(first)) {
      out.addAll(second);
    }
  }

  /** How much some statements are a mere way out of the code around them. */
  private int urgency(List<Stmt> statements) {
    if (completes(statements)) {
      return 0;
    }
    Stmt last = statements.get(statements.size() - 1);
    return statements.size() == 1 && !(last instanceof Stmt.Return) && last.bodies().isEmpty()
        ? 3
        : last instanceof Stmt.Operate ? 2 : 1;
  }

  private void choose(Node node, List<Integer> keys, @Nullable Node next, List<Stmt> out) {
    Node otherwise = node.successors.get(0);
    Map<Node, List<Integer>> values = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      values
          .computeIfAbsent(node.successors.get(i + 1), unused -> new ArrayList<>())
          .add(keys.get(i));
    }
    values.put(otherwise, List.of());
    // Of a switch on an enum, the last successors may be cases that no ordinal leads to.
    int unused = -1;
    for (Node target : node.successors) {
      values.putIfAbsent(target, List.of(unused--));
    }
    Label label = names.label("switch");
    List<Stmt.Case> cases = new ArrayList<>();
    with(
        next,
        new Jump(label, false),
        () ->
            values.forEach(
                (target, own) -> {
                  List<Stmt> body = new ArrayList<>();
                  go(node, target, next, body);
                  if (completes(body)) {
                    broken.add(label);
                    body.add(new Stmt.Break(node.at, label));
                  }
                  cases.add(new Stmt.Case(own, body));
                }));
    out.add(new Stmt.Switch(node.at, label, requireNonNull(node.test), cases));
  }

  /** Whether control may run off the end of some statements. */
  private boolean completes(List<Stmt> statements) {
    if (statements.isEmpty()) {
      return true;
    }
    Stmt last = statements.get(statements.size() - 1);
    if (last instanceof Stmt.Operate step) {
      return step.op() != ObjectOp.THROW;
    }
    return !(last instanceof Stmt.Return
        || last instanceof Stmt.Break
        || last instanceof Stmt.Continue);
  }
}
