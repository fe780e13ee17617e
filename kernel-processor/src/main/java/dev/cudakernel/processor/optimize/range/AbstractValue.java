package dev.cudakernel.processor.optimize.range;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the analysis knows of a value. */
sealed interface AbstractValue {
  /** A value of which nothing is known, such as a float. */
  AbstractValue NOTHING = new Fields(List.of());

  /** An integer that equals a term. */
  record IntegerValue(Term term) implements AbstractValue {}

  /** A boolean, with what holds in each case. Null says that it never has that value. */
  record BooleanValue(@Nullable Inequalities ifTrue, @Nullable Inequalities ifFalse)
      implements AbstractValue {
    static final BooleanValue TRUE = new BooleanValue(Inequalities.NONE, null);
    static final BooleanValue FALSE = new BooleanValue(null, Inequalities.NONE);
    static final BooleanValue UNKNOWN =
        new BooleanValue(
            Inequalities.NONE.withIncomplete(true), Inequalities.NONE.withIncomplete(true));
  }

  /** A struct. It may list no fields at all, and then nothing is known of them. */
  record Fields(List<AbstractValue> fields) implements AbstractValue {}

  /** Which memory an array lies in. */
  enum Memory {
    GLOBAL,
    SHARED,
    UNKNOWN
  }

  /**
   * An array.
   *
   * @param address congruent to that of its first element, modulo {@code modulus} bytes
   * @param table the constants that it holds, if it is a table of integers or a row of one
   * @param rows what is known of its rows, if a launch supplies their length
   */
  record Array(
      Term length,
      Memory memory,
      Term address,
      int modulus,
      @Nullable IntegerTable table,
      @Nullable OpenRows rows)
      implements AbstractValue {
    Array(Term length, Memory memory, Term address, int modulus) {
      this(length, memory, address, modulus, null, null);
    }

    Array(Term length) {
      this(length, Memory.UNKNOWN, Term.ZERO, 1);
    }
  }

  /**
   * The rows of an argument, which all have one length.
   *
   * @param stride congruent to the bytes from one to the next, modulo the array's modulus
   * @param rows the same for their own rows, if they have any
   */
  record OpenRows(Term length, Term stride, @Nullable OpenRows rows) {}

  /** A new value of a type. {@code imprecision} says why no more is known. */
  static AbstractValue unknown(Type type, String imprecision, Symbols symbols) {
    if (type instanceof ArrayType) {
      return new Array(symbols.unknown(type, imprecision));
    } else if (type == Scalar.BOOLEAN) {
      return BooleanValue.UNKNOWN;
    }
    return Span.isInteger(type) ? new IntegerValue(symbols.unknown(type, imprecision)) : NOTHING;
  }
}
