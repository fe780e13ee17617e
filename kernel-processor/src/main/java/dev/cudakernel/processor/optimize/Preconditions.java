package dev.cudakernel.processor.optimize;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Precondition;
import dev.cudakernel.internal.Precondition.Op;
import dev.cudakernel.internal.Precondition.Step;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.optimize.range.Condition;
import dev.cudakernel.processor.optimize.range.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the conditions of a launch into steps for the runtime. */
final class Preconditions {
  private final List<Step> steps = new ArrayList<>();
  private final Map<Term, Integer> numbers = new HashMap<>();

  private Preconditions() {}

  static Precondition of(
      List<Condition> conditions, Map<Variable, Integer> alignments, List<Variable> arguments) {
    Preconditions list = new Preconditions();
    alignments.forEach(
        (array, bytes) ->
            list.add(
                new Step(
                    Op.AT_MOST,
                    list.add(new Step(Op.MISALIGNMENT, arguments.indexOf(array), bytes)),
                    list.add(new Step(Op.CONSTANT, 0, 0)))));
    conditions.forEach(
        c -> list.add(new Step(Op.AT_MOST, list.number(c.small()), list.number(c.large()))));
    return new Precondition(List.copyOf(list.steps));
  }

  private int number(Term term) {
    Integer number = numbers.get(term);
    if (number == null) {
      number =
          add(
              term.op != null
                  ? new Step(term.op, number(term.left()), number(term.right()))
                  : term.isConstant()
                      ? new Step(Op.CONSTANT, term.min, 0)
                      : (Step) requireNonNull(term.source));
      numbers.put(term, number);
    }
    return number;
  }

  private int add(Step step) {
    steps.add(step);
    return steps.size() - 1;
  }
}
