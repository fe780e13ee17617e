package dev.cudakernel.processor.link;

import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.UnhandledKindException;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Links statements, and leaves out those that cannot be reached. */
final class Specializer {
  /** Where a continue goes. A break goes to the label itself. */
  private record NextPass(Label loop) {}

  private final Frame in;

  /** Whether the present statement can only lead to a throw. */
  boolean isDoomed;

  Specializer(Frame in) {
    this.in = in;
  }

  void all(List<Stmt> statements) {
    int doomed = ThrowPaths.start(statements, in.activation.buildsException);
    Set<Variable> lostBefore = Set.copyOf(in.activation.lost);
    for (int i = 0; i < statements.size() && in.flow.isReachable(); i++) {
      Stmt statement = statements.get(i);
      if (i >= doomed && i < statements.size() - 1) {
        beforeThrow(statement);
      } else {
        one(statement);
      }
    }
    if (doomed < statements.size()) {
      in.activation.lost.retainAll(lostBefore);
    }
  }

  private void one(Stmt statement) {
    in.at = statement.at();
    in.attempt(statement.target(), () -> link(statement));
  }

  /** A statement that can only lead to a throw is left out if any part of it is refused. */
  private void beforeThrow(Stmt statement) {
    boolean outer = isDoomed;
    isDoomed = true;
    boolean isLinked = unlessRefused(() -> one(statement));
    isDoomed = outer;
    if (!isLinked) {
      Stmt.flatten(List.of(statement)).stream()
          .map(Stmt::target)
          .filter(Objects::nonNull)
          .forEach(in.activation.lost::add);
    }
  }

  /** Links a step, or leaves all of it out if a part is refused. It tells which. */
  boolean unlessRefused(Runnable step) {
    int refusals = in.refusals;
    int findings = in.findings.size();
    int callees = in.callees.size();
    Flow flow = in.flow.copy();
    List<Stmt> linked = in.nested(() -> in.attempt(null, step));
    if (in.refusals == refusals) {
      in.append(linked);
      return true;
    }
    in.refusals = refusals;
    in.findings.subList(findings, in.findings.size()).clear();
    in.callees.subList(callees, in.callees.size()).clear();
    in.flow.restore(flow);
    return false;
  }

  private void link(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      Cell cell = in.activation.cellOf(declare.target());
      if (declare.value() != null) {
        in.store(cell, in.operands.link(declare.value(), declare.target()));
      }
    } else if (statement instanceof Stmt.Assign assign) {
      in.store(in.targetOf(assign), in.operands.link(assign.value(), assign.target()));
    } else if (statement instanceof Stmt.Call call) {
      in.dispatch.call(call);
    } else if (statement instanceof Stmt.Invoke invoke) {
      invoke(invoke);
    } else if (statement instanceof Stmt.Operate step) {
      in.objects.link(step);
    } else if (statement instanceof Stmt.Allocate array) {
      in.arrays.allocate(array);
    } else if (statement instanceof Stmt.Clear clear) {
      in.arrays.clear(clear);
    } else if (statement instanceof Stmt.Store store) {
      in.arrays.store(store);
    } else if (statement instanceof Stmt.CheckIndex check) {
      in.arrays.check(check);
    } else if (statement instanceof Stmt.Fault fault) {
      fault(fault);
    } else if (statement instanceof Stmt.Unroll hint) {
      in.emit(new Stmt.Unroll(in.here(), hint.passes()));
    } else {
      control(statement);
    }
  }

  private void control(Stmt statement) {
    if (statement instanceof Stmt.If choice) {
      choose(choice);
    } else if (statement instanceof Stmt.Loop loop) {
      loop(loop);
    } else if (statement instanceof Stmt.Block block) {
      block(in.activation.label(block.label()), () -> all(block.body()));
    } else if (statement instanceof Stmt.Switch choice) {
      choose(choice);
    } else if (statement instanceof Stmt.Break exit) {
      leave(in.activation.label(exit.label()));
    } else if (statement instanceof Stmt.Continue next) {
      Label label = in.activation.label(next.label());
      in.emit(new Stmt.Continue(in.here(), label));
      in.flow.jump(new NextPass(label));
    } else if (statement instanceof Stmt.Return exit) {
      leave(exit);
    } else {
      throw new UnhandledKindException(Specializer.class, statement);
    }
  }

  private void fault(Stmt.Fault fault) {
    Expr condition = in.operands.scalar(fault.condition());
    Thrown thrown = fault.thrown();
    if (thrown.message() != null && fault.values().stream().anyMatch(in.messages::isLost)) {
      String message = FaultTable.fill(thrown.message(), Kind.Text.GAP, Kind.Text.GAP);
      in.fault(condition, new Thrown(thrown.type(), message), List.of(), fault.implicit());
    } else {
      List<Expr> values = fault.values().stream().map(in.operands::scalar).toList();
      in.fault(condition, thrown, values, fault.implicit());
    }
  }

  private void invoke(Stmt.Invoke invoke) {
    NativeCode code = invoke.code();
    List<Shaped> arguments = in.operands.forNative(code, invoke.arguments());
    if (Builtin.of(code) == Builtin.TILE_QUESTION) {
      in.store(in.targetOf(invoke), in.tiles.answer(code, arguments));
      return;
    }
    Shape result =
        code.result().isConcrete() ? Shape.of(code.result()) : arguments.get(0).shape().general();
    if (result.type().holdsArray() || result.isLocal) {
      String what =
          result.isLocal ? "an object that can change" : result.type() + ", which holds an array,";
      throw Unlinkable.of(Problem.UNSUPPORTED, in.at, code.id() + " on " + what);
    }
    List<Expr> values = in.tiles.operandsOf(code, arguments);
    in.produce(
        in.targetOf(invoke), result, target -> new Stmt.Invoke(in.here(), target, code, values));
  }

  private void choose(Stmt.If choice) {
    Expr condition = in.operands.scalar(choice.condition());
    if (condition instanceof Constant && in.operands.isSure) {
      all(condition.equals(Constant.TRUE) ? choice.then() : choice.otherwise());
    } else {
      in.branch(condition, () -> all(choice.then()), () -> all(choice.otherwise()));
    }
  }

  void block(Label label, Runnable linking) {
    Location at = in.here();
    List<Stmt> body = in.nested(linking);
    in.flow.land(label);
    in.append(List.of(new Stmt.Block(at, label, body)));
  }

  private void leave(Label label) {
    in.emit(new Stmt.Break(in.here(), label));
    in.flow.jump(label);
  }

  private void loop(Stmt.Loop loop) {
    Label label = in.activation.label(loop.label());
    Location at = in.here();
    in.flow.enterLoop();
    Expr[] test = new Expr[1];
    List<Stmt> checks = in.nested(() -> test[0] = in.operands.scalar(loop.condition()));
    boolean sure = in.operands.isSure;
    if (!in.flow.isReachable() || (sure && test[0].equals(Constant.FALSE))) {
      in.append(checks);
      return;
    }
    // A pass only sets fields, so those that may be unset after the loop are unset before it.
    Flow before = in.flow.copy();
    in.loops.add(label);
    List<Stmt> body = in.nested(() -> all(loop.body()));
    in.flow.land(new NextPass(label));
    List<Stmt> update = in.nested(() -> all(loop.update()));
    in.loops.remove(in.loops.size() - 1);
    in.flow.stop();
    if (!test[0].equals(Constant.TRUE)) {
      in.flow.merge(before);
    }
    in.flow.land(label);
    if (!checks.isEmpty()) {
      checks.add(
          new Stmt.If(at, Exprs.not(test[0]), List.of(new Stmt.Break(at, label)), List.of()));
      body.addAll(loop.unroll() == null ? 0 : 1, checks);
      test[0] = Constant.TRUE;
    }
    in.append(List.of(new Stmt.Loop(at, label, test[0], body, update)));
  }

  private void choose(Stmt.Switch choice) {
    Label label = in.activation.label(choice.label());
    Location at = in.here();
    Expr selector = in.operands.scalar(choice.selector());
    if (!in.flow.isReachable()) {
      return;
    }
    int taken = -1;
    for (int i = 0; i < choice.cases().size(); i++) {
      List<Integer> values = choice.cases().get(i).values();
      if (values.isEmpty()
          ? taken < 0
          : selector instanceof Constant known && values.contains((int) known.asLong())) {
        taken = i;
      }
    }
    boolean isKnown = selector instanceof Constant && in.operands.isSure;
    Flow before = in.flow.copy();
    in.flow.stop();
    List<Stmt.Case> cases = new ArrayList<>();
    for (int i = 0; i < choice.cases().size(); i++) {
      Stmt.Case each = choice.cases().get(i);
      if (!isKnown || i == taken) {
        in.flow.merge(before);
      }
      if (in.flow.isReachable()) {
        cases.add(new Stmt.Case(each.values(), in.nested(() -> all(each.body()))));
      }
    }
    if (taken < 0) {
      in.flow.merge(before);
    }
    in.flow.land(label);
    in.append(List.of(new Stmt.Switch(at, label, selector, cases)));
  }

  private void leave(Stmt.Return exit) {
    Activation activation = in.activation;
    Cell result = activation.result;
    Expr[] returned = new Expr[1];
    try {
      if (exit.value() != null) {
        Shaped value = in.operands.linkResult(exit.value());
        if (result != null && activation.isInlined()) {
          in.hand(result, value);
        } else if (in.expectedResult != null) {
          Shaped present =
              in.expectedResult.scalar != null
                  ? value
                  : in.operands.nonNull(in.operands.asDeclared(value, in.expectedResult.type()));
          returned[0] = in.arrays.asPlain(present, in.expectedResult);
        } else if (result != null) {
          returned[0] = in.unions.convert(value, in.widen(result, value.shape()));
        }
      }
    } catch (Unlinkable e) {
      in.report(e.finding);
      if (result != null) {
        in.spoil(result, activation.function.result(), e.finding);
      }
    }
    if (!activation.isInlined()) {
      in.emit(new Stmt.Return(in.here(), returned[0]));
      in.flow.jump(activation);
    } else if (activation.exit != null) {
      leave(activation.exit);
    }
  }
}
