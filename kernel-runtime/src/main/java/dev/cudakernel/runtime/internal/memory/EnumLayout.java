package dev.cudakernel.runtime.internal.memory;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.List;

/** An enum constant is its ordinal, as an int. */
record EnumLayout(List<Enum<?>> constants) implements Layout {
  @Override
  public int size() {
    return Integer.BYTES;
  }

  @Override
  public int alignment() {
    return Integer.BYTES;
  }

  @Override
  public String describe() {
    return constants.stream().map(Enum::name).collect(joining("|", "(", ")"));
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The descriptor lists the constants, so a new order is noticed.
  public void put(ByteBuffer buffer, int at, Object value) {
    buffer.putInt(at, ((Enum<?>) value).ordinal());
  }

  @Override
  public Object get(ByteBuffer buffer, int at) {
    int ordinal = buffer.getInt(at);
    if (ordinal < 0 || ordinal >= constants.size()) {
      throw new IllegalArgumentException(ordinal + " is not an ordinal of " + describe());
    }
    return constants.get(ordinal);
  }
}
