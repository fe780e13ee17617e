package dev.cudakernel.processor.front;

import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements around the one being lowered that a break, continue or yield can go to. */
final class Jumps {
  enum Kind {
    LOOP,
    SWITCH,
    SWITCH_EXPRESSION,
    LABELLED
  }

  /** A target, with the source's labels for it and, if it has a value, the variable for that. */
  record Target(Kind kind, Label label, List<String> names, @Nullable Variable result) {}

  private final Deque<Target> enclosing = new ArrayDeque<>();

  void within(Target target, Runnable lowering) {
    enclosing.push(target);
    try {
      lowering.run();
    } finally {
      enclosing.pop();
    }
  }

  /** The target with this name or, without a name, the innermost of one of these kinds. */
  Target find(@Nullable CharSequence name, Kind... kinds) {
    return enclosing.stream()
        .filter(
            t -> name == null ? List.of(kinds).contains(t.kind) : t.names.contains(name.toString()))
        .findFirst()
        .orElseThrow(Refusal::silent);
  }
}
