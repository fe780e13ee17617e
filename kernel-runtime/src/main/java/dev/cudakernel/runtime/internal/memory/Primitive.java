package dev.cudakernel.runtime.internal.memory;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Java's primitive types, with their sizes on a device. */
enum Primitive implements Layout {
  BOOLEAN(1),
  BYTE(1),
  SHORT(2),
  CHAR(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  private final int size;

  Primitive(int size) {
    this.size = size;
  }

  static Primitive of(Class<?> type) {
    return valueOf(type.getName().toUpperCase(Locale.ROOT));
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return size;
  }

  @Override
  public String describe() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void put(ByteBuffer buffer, int at, Object value) {
    switch (this) {
      case BOOLEAN -> buffer.put(at, (byte) ((Boolean) value ? 1 : 0));
      case BYTE -> buffer.put(at, (Byte) value);
      case SHORT -> buffer.putShort(at, (Short) value);
      case CHAR -> buffer.putChar(at, (Character) value);
      case INT -> buffer.putInt(at, (Integer) value);
      case LONG -> buffer.putLong(at, (Long) value);
      case FLOAT -> buffer.putFloat(at, (Float) value);
      case DOUBLE -> buffer.putDouble(at, (Double) value);
    }
  }

  @Override
  public Object get(ByteBuffer buffer, int at) {
    return switch (this) {
      case BOOLEAN -> buffer.get(at) != 0;
      case BYTE -> buffer.get(at);
      case SHORT -> buffer.getShort(at);
      case CHAR -> buffer.getChar(at);
      case INT -> buffer.getInt(at);
      case LONG -> buffer.getLong(at);
      case FLOAT -> buffer.getFloat(at);
      case DOUBLE -> buffer.getDouble(at);
    };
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
