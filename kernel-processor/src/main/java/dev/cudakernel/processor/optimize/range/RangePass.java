package dev.cudakernel.processor.optimize.range;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks a region once, drops the checks that cannot fail, and makes arithmetic plain where it can.
 */
public final class RangePass {
  /** A wrong guess about a loop costs another walk of it, and loops nest. */
  private static final int MAX_SECOND_WALKS = 32;

  /** An index whose bound is this high in an ordinary case is simply unknown. */
  private static final long UNKNOWN_INDEX = 1 << 30;

  /** A constant bound beyond this comes from a type, and says nothing of the array. */
  private static final long LARGEST_MASK = 4096;

  /**
   * The region's code, which is right wherever the conditions hold.
   *
   * @param beforeLoops what is known of each loop's inputs as it starts
   */
  public record Result(
      List<Stmt> code, List<Condition> conditions, Map<Label, Map<Variable, Span>> beforeLoops) {}

  private final Region region;
  private final Arithmetic arithmetic;
  private final Relevance relevance;
  private final Evaluator evaluator;
  private final Set<Variable> assigned;
  private final Map<Label, Knowledge> atBreak = new HashMap<>();
  private final Map<Label, Knowledge> atContinue = new HashMap<>();
  private final Map<Label, Map<Variable, Span>> beforeLoops = new HashMap<>();
  private @Nullable Knowledge known;
  private int secondWalks;

  private RangePass(Region region) {
    this.region = region;
    this.arithmetic = new Arithmetic(region.assumptions());
    this.relevance = new Relevance(region.code);
    this.evaluator = new Evaluator(region, arithmetic, relevance);
    this.assigned = Stmt.assignedIn(region.code);
    this.known = region.atStart(arithmetic.terms);
  }

  public static Result run(Region region) {
    RangePass pass = new RangePass(region);
    List<Stmt> code = pass.walk(region.code);
    return new Result(code, pass.arithmetic.assumptions.all(), pass.beforeLoops);
  }

  private List<Stmt> walk(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : statements) {
      Stmt rewritten = known == null ? statement : step(statement, known);
      if (rewritten != null) {
        result.add(rewritten);
      }
    }
    for (Stmt statement : statements) {
      if (known != null && statement.target() != null && !(statement instanceof Stmt.Assign)) {
        known.set(statement.target(), null);
      }
    }
    return result;
  }

  /** Null for a check that is needless. */
  private @Nullable Stmt step(Stmt statement, Knowledge before) {
    if (statement instanceof Stmt.CheckIndex check) {
      return check(check, before);
    } else if (statement instanceof Stmt.Fault fault) {
      Evaluator.Outcome test = evaluator.test(fault.condition(), before, fault.implicit());
      known = test.ifFalse();
      return test.ifTrue() == null && fault.implicit()
          ? null
          : new Stmt.Fault(
              fault.at(), test.expr(), fault.thrown(), fault.values(), fault.implicit());
    } else if (statement instanceof Stmt.If branch) {
      Evaluator.Outcome test = evaluator.test(branch.condition(), before, false);
      known = test.ifTrue();
      List<Stmt> then = walk(branch.then());
      Knowledge afterThen = known;
      known = test.ifFalse();
      List<Stmt> otherwise = walk(branch.otherwise());
      known = Knowledge.join(afterThen, known, arithmetic);
      return new Stmt.If(branch.at(), test.expr(), then, otherwise);
    } else if (statement instanceof Stmt.Loop loop) {
      return loop(loop, before);
    } else if (statement instanceof Stmt.Block block) {
      List<Stmt> body = walk(block.body());
      arriveFrom(atBreak, block.label());
      return new Stmt.Block(block.at(), block.label(), body);
    } else if (statement instanceof Stmt.Switch choice) {
      return choose(choice, before);
    } else if (statement instanceof Stmt.Break exit) {
      jump(atBreak, exit.label(), before);
      return statement;
    } else if (statement instanceof Stmt.Continue next) {
      jump(atContinue, next.label(), before);
      return statement;
    }
    return simple(statement, before);
  }

  private Stmt simple(Stmt statement, Knowledge before) {
    Variable target = statement.target();
    List<Bounds> operands = new ArrayList<>();
    Stmt rewritten =
        statement.map(
            operand -> {
              boolean wanted =
                  statement instanceof Stmt.Store
                      ? operands.size() == 1
                      : (statement instanceof Stmt.Declare || statement instanceof Stmt.Assign)
                          && relevance.includes(requireNonNull(target));
              Evaluator.Value value = evaluator.value(operand, before, wanted);
              operands.add(value.bounds());
              return value.expr();
            },
            body -> body);
    if (statement instanceof Stmt.Return) {
      known = null;
    } else if (target != null) {
      boolean copied =
          !(statement instanceof Stmt.Call || statement instanceof Stmt.Invoke)
              && !operands.isEmpty()
              && Span.isFollowed(target.type());
      // An allocation's first operand is its length.
      before.set(target, copied ? operands.get(0) : null);
      if (statement instanceof Stmt.Declare declare
          && target.type() == Scalar.BOOLEAN
          && declare.value() != null
          && isLasting(target, declare.value())) {
        evaluator.tests.put(target, declare.value());
      }
    }
    return rewritten;
  }

  /** Other boolean variables are left out, since each use of one repeats its test. */
  private boolean isLasting(Variable variable, Expr test) {
    return !assigned.contains(variable)
        && !test.readsMemory()
        && test.variables().stream()
            .noneMatch(other -> assigned.contains(other) || evaluator.tests.containsKey(other));
  }

  private @Nullable Stmt check(Stmt.CheckIndex check, Knowledge before) {
    Terms terms = arithmetic.terms;
    Evaluator.Value array = evaluator.value(check.array(), before, false);
    Evaluator.Value index = evaluator.value(check.index(), before, true);
    Term zero = terms.constant(0);
    Term low = index.bounds().low();
    Term high = index.bounds().high();
    Term last = terms.plus(array.bounds().low(), -check.count());
    Condition[] inBounds = {new Condition(zero, low), new Condition(high, last)};
    boolean likely =
        low.sample >= 0
            && high.sample < (high.isConstant() ? LARGEST_MASK : UNKNOWN_INDEX)
            && last.max >= 0;
    if (likely
        ? arithmetic.assumptions.holdIfPossible(inBounds)
        : arithmetic.assumptions.hold(false, inBounds)) {
      return null;
    }
    evaluator.narrow(
        new Evaluator.Value(check.index(), index.bounds()),
        new Bounds(zero, terms.plus(terms.max(array.bounds().high(), zero), -check.count())),
        before);
    return new Stmt.CheckIndex(check.at(), array.expr(), index.expr(), check.count());
  }

  private void jump(Map<Label, Knowledge> targets, Label label, Knowledge from) {
    targets.merge(label, from, (a, b) -> Knowledge.join(a, b, arithmetic));
    known = null;
  }

  private void arriveFrom(Map<Label, Knowledge> jumps, Label label) {
    known = Knowledge.join(known, jumps.remove(label), arithmetic);
  }

  private Stmt choose(Stmt.Switch choice, Knowledge before) {
    Expr selector = evaluator.value(choice.selector(), before, false).expr();
    List<Stmt.Case> cases = new ArrayList<>();
    known = null;
    for (Stmt.Case each : choice.cases()) {
      known = Knowledge.join(known, before.copy(), arithmetic);
      cases.add(new Stmt.Case(each.values(), walk(each.body())));
    }
    if (choice.cases().stream().noneMatch(each -> each.values().isEmpty())) {
      known = Knowledge.join(known, before, arithmetic);
    }
    arriveFrom(atBreak, choice.label());
    return new Stmt.Switch(choice.at(), choice.label(), selector, cases);
  }

  /** Assumes its guesses at the start of a pass, and keeps them if they hold again at its end. */
  private Stmt loop(Stmt.Loop loop, Knowledge before) {
    beforeLoops.put(loop.label(), before.spans(Region.inputsOf(List.of(loop))));
    Induction induction = new Induction(loop, arithmetic);
    Map<Variable, Bounds> guesses = new LinkedHashMap<>();
    for (Variable variable : induction.changed()) {
      Bounds guess =
          secondWalks < MAX_SECOND_WALKS ? induction.guess(variable, before.of(variable)) : null;
      if (guess != null) {
        guesses.put(variable, guess);
      }
    }
    Set<Variable> wrapping = new HashSet<>();
    while (true) {
      int mark = arithmetic.assumptions.mark();
      Knowledge start = before.copy();
      induction.changed().forEach(variable -> start.set(variable, guesses.get(variable)));
      Evaluator.Outcome test = evaluator.test(loop.condition(), start, false);
      known = test.ifTrue();
      List<Variable> strided =
          guesses.keySet().stream()
              .filter(variable -> !wrapping.contains(variable))
              .filter(variable -> stopAtLastStride(variable, induction, before))
              .toList();
      List<Stmt> body = walk(loop.body());
      arriveFrom(atContinue, loop.label());
      List<Stmt> update = walk(loop.update());
      boolean refuted =
          wrapping.addAll(strided.stream().filter(counter -> mayWrap(counter, update)).toList())
              || guesses
                  .entrySet()
                  .removeIf(guess -> !holdsAgain(guess.getKey(), guess.getValue()));
      if (!refuted) {
        known = test.ifFalse();
        arriveFrom(atBreak, loop.label());
        return new Stmt.Loop(loop.at(), loop.label(), test.expr(), body, update);
      }
      // Jumps to outer labels keep what this walk has found, which the next can only widen.

      atBreak.remove(loop.label());
      arithmetic.assumptions.rollBack(mark);
      if (++secondWalks >= MAX_SECOND_WALKS) {
        guesses.clear();
      }
    }
  }

  private boolean holdsAgain(Variable variable, Bounds guess) {
    if (known == null) {
      return true;
    }
    Bounds end = known.of(variable);
    return end != null
        && !end.equals(arithmetic.any(variable.type()))
        && arithmetic.assumptions.hold(
            relevance.includes(variable),
            new Condition(guess.low(), end.low()),
            new Condition(end.high(), guess.high()));
  }

  /** A counter that wraps may come back within its bounds, but no longer at one of its strides. */
  private boolean mayWrap(Variable counter, List<Stmt> update) {
    return known != null
        && update.stream()
            .anyMatch(
                step ->
                    counter.equals(step.target())
                        && !(step.operands().get(0) instanceof Expr.Plain));
  }

  /**
   * A counter that starts at 0 and adds 32 stops at the last multiple of 32 below its limit.
   *
   * @return whether that was taken to be so, which the caller must prove with {@link #mayWrap}
   */
  private boolean stopAtLastStride(Variable variable, Induction induction, Knowledge before) {
    Expr stride = induction.stride(variable);
    Bounds start = before.of(variable);
    Bounds now = known == null ? null : known.of(variable);
    if (stride == null
        || start == null
        || now == null
        || !start.isExact()
        || Math.min(now.high().min, start.low().min) < Integer.MIN_VALUE) {
      return false;
    }
    Bounds step = evaluator.value(stride, before, relevance.includes(variable)).bounds();
    // A GPU is slow at a remainder by a variable.
    if (step.isExact()
        && step.low().sample > 0
        && (step.low().isConstant() || region.kind == Region.Kind.AT_LAUNCH)) {
      Terms terms = arithmetic.terms;
      Term last =
          terms.subtract(
              now.high(), terms.remainder(terms.subtract(now.high(), start.low()), step.low()));
      requireNonNull(known)
          .narrow(new Expr.Read(variable), arithmetic.both(now, new Bounds(now.low(), last)));
      return true;
    }
    return false;
  }
}
