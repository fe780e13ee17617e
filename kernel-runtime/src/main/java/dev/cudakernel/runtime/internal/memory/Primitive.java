package dev.cudakernel.runtime.internal.memory;

import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Java's primitive types, with their sizes on a device. */
enum Primitive {
  BOOLEAN(1),
  BYTE(1),
  SHORT(2),
  CHAR(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  final int size;

  Primitive(int size) {
    this.size = size;
  }

  static Primitive of(Class<?> type) {
    return valueOf(type.getName().toUpperCase(Locale.ROOT));
  }

  /** The boxed value of this type that equals {@code value}, or null if there is none. */
  @Nullable Object exactly(Object value) {
    if (this == BOOLEAN) {
      return value instanceof Boolean ? value : null;
    }
    Object widened = value instanceof Character c ? (Object) (int) c : value;
    if (!(widened instanceof Number number)) {
      return null;
    }
    Number converted =
        switch (this) {
          case BYTE -> (Number) number.byteValue();
          case SHORT -> (Number) number.shortValue();
          case CHAR -> (Number) (number.intValue() & 0xFFFF);
          case INT -> (Number) number.intValue();
          case LONG -> (Number) number.longValue();
          case FLOAT -> (Number) number.floatValue();
          case DOUBLE, BOOLEAN -> (Number) number.doubleValue();
        };
    if (!sameValue(number, converted)) {
      return null;
    }
    return this == CHAR ? (Object) (char) converted.intValue() : converted;
  }

  private static boolean sameValue(Number a, Number b) {
    if (!Double.isFinite(a.doubleValue()) || !Double.isFinite(b.doubleValue())) {
      return Double.compare(a.doubleValue(), b.doubleValue()) == 0;
    }
    return decimal(a).compareTo(decimal(b)) == 0;
  }

  private static BigDecimal decimal(Number number) {
    return number instanceof Float || number instanceof Double
        ? new BigDecimal(number.doubleValue())
        : new BigDecimal(number.toString());
  }
}
