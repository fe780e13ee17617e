package dev.cudakernel.processor.optimize.range;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what holds where two ways meet. */
final class Join {
  private final AbstractState left;
  private final AbstractState right;
  final AbstractState result;

  Join(AbstractState left, AbstractState right) {
    this.left = left;
    this.right = right;
    this.result = left.copy();
    result.inequalities =
        requireNonNull(Inequalities.either(left.inequalities, right.inequalities));
  }

  /** Null stands for a place that is never reached. */
  static @Nullable AbstractState of(@Nullable AbstractState a, @Nullable AbstractState b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    Join join = new Join(a, b);
    join.result.variables.keySet().retainAll(b.variables.keySet());
    join.result.variables.replaceAll(
        (variable, abstractValue) ->
            join.either(variable.type(), abstractValue, requireNonNull(b.variables.get(variable))));
    return join.result;
  }

  /** A value that is {@code a} on the left way, and {@code b} on the right. */
  AbstractValue either(Type type, AbstractValue a, AbstractValue b) {
    if (a.equals(b)) {
      return a;
    } else if (a instanceof AbstractValue.IntegerValue x
        && b instanceof AbstractValue.IntegerValue y) {
      return new AbstractValue.IntegerValue(either(type, x.term(), y.term()));
    } else if (a instanceof AbstractValue.BooleanValue x
        && b instanceof AbstractValue.BooleanValue y) {
      return new AbstractValue.BooleanValue(
          either(x.ifTrue(), y.ifTrue()), either(x.ifFalse(), y.ifFalse()));
    } else if (a instanceof AbstractValue.Array x && b instanceof AbstractValue.Array y) {
      boolean together = x.address().equals(y.address());
      return new AbstractValue.Array(
          either(type, x.length(), y.length()),
          x.memory() == y.memory() ? x.memory() : AbstractValue.Memory.UNKNOWN,
          x.address(),
          together ? Math.min(x.modulus(), y.modulus()) : 1,
          null,
          Objects.equals(x.rows(), y.rows()) ? x.rows() : null);
    } else if (a instanceof AbstractValue.Fields x
        && b instanceof AbstractValue.Fields y
        && !x.fields().isEmpty()
        && !y.fields().isEmpty()) {
      List<StructType.Field> fields = ((StructType) type).fields();
      return new AbstractValue.Fields(
          IntStream.range(0, fields.size())
              .mapToObj(i -> either(fields.get(i).type(), x.fields().get(i), y.fields().get(i)))
              .toList());
    }
    return AbstractValue.NOTHING;
  }

  private @Nullable Inequalities either(@Nullable Inequalities a, @Nullable Inequalities b) {
    return Inequalities.either(
        a == null ? null : left.inequalities.and(a), b == null ? null : right.inequalities.and(b));
  }

  private Term either(Type type, Term a, Term b) {
    if (a.equals(b)) {
      return a;
    }
    // A common factor keeps a choice between aligned indices aligned.
    BigInteger common = a.content().gcd(b.content());
    Term factor = Term.of(common);
    Term x = requireNonNull(a.divideExactly(factor));
    Term y = requireNonNull(b.divideExactly(factor));
    String imprecision = a.imprecision() != null ? a.imprecision() : b.imprecision();
    Term own = result.symbols.unknown(type, imprecision);
    own.top().origins.add(new Symbol.Origin(x, left.inequalities));
    own.top().origins.add(new Symbol.Origin(y, right.inequalities));
    lowerBounds(x, y).forEach(bound -> result.note(own.minus(bound)));
    lowerBounds(x.negate(), y.negate()).forEach(bound -> result.note(own.negate().minus(bound)));
    return own.times(factor);
  }

  private List<Term> lowerBounds(Term a, Term b) {
    List<Term> ofLeft = left.prover().lowerBounds(a);
    List<Term> ofRight = right.prover().lowerBounds(b);
    List<Term> bounds = new ArrayList<>();
    bounds.add(result.symbols.min(ofLeft.get(0), ofRight.get(0)));
    Stream.concat(Stream.of(a), ofLeft.stream())
        .filter(bound -> right.proves(b.minus(bound)))
        .forEach(bounds::add);
    Stream.concat(Stream.of(b), ofRight.stream())
        .filter(bound -> left.proves(a.minus(bound)))
        .forEach(bounds::add);
    // A variable that one way changes in a loop is compared with the limit that it has not passed.
    Stream.of(limits(left, a), limits(right, b))
        .flatMap(List::stream)
        .filter(bound -> left.proves(a.minus(bound)) && right.proves(b.minus(bound)))
        .forEach(bounds::add);
    return bounds;
  }

  /** The lower bounds that are known of a value which is one symbol, or its negation. */
  private static List<Term> limits(AbstractState known, Term value) {
    if (!value.varies() || !value.slope().isConstant() || value.parts.size() > 1) {
      return List.of();
    }
    return known.inequalities.about(value.top()).stream()
        .filter(fact -> fact.term().slope().equals(value.slope()))
        .map(fact -> value.minus(fact.term()))
        .filter(Term::varies)
        .toList();
  }
}
