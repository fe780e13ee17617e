package dev.cudakernel.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** A class file's constants, as JVMS 4.4 lays them out. */
final class ConstantPool {
  static final int UTF8 = 1;
  static final int INTEGER = 3;
  static final int FLOAT = 4;
  static final int LONG = 5;
  static final int DOUBLE = 6;
  static final int CLASS = 7;
  static final int STRING = 8;
  static final int NAME_AND_TYPE = 12;
  static final int METHOD_HANDLE = 15;
  static final int METHOD_TYPE = 16;
  static final int DYNAMIC = 17;
  static final int INVOKE_DYNAMIC = 18;

  /** The size of each kind of constant, by its tag. */
  private static final int[] SIZES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  /** A reference to a field or a method. */
  record Reference(String owner, String name, String type) {}

  private final ByteBuffer bytes;
  private final int[] starts;

  /** Reads the pool at the buffer's position, and moves past it. */
  ConstantPool(ByteBuffer bytes) {
    this.bytes = bytes;
    this.starts = new int[bytes.getChar()];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = bytes.position();
      int tag = bytes.get();
      int size = tag == UTF8 ? bytes.getChar() : SIZES[tag];
      bytes.position(bytes.position() + size);
      if (tag == LONG || tag == DOUBLE) {
        i++;
      }
    }
  }

  int tag(int index) {
    return bytes.get(starts[index]);
  }

  /** The first index that a constant holds. */
  int first(int index) {
    return bytes.getChar(starts[index] + (tag(index) == METHOD_HANDLE ? 2 : 1));
  }

  int second(int index) {
    return bytes.getChar(starts[index] + 3);
  }

  String utf8(int index) {
    return UTF_8.decode(bytes.slice(starts[index] + 3, first(index))).toString();
  }

  /** The name of a class, the type of a method type, or the value of a string. */
  String text(int index) {
    return utf8(first(index));
  }

  /** The tag and the bits of a number. */
  String number(int index) {
    int at = starts[index] + 1;
    return tag(index) + ":" + (SIZES[tag(index)] == 8 ? bytes.getLong(at) : bytes.getInt(at));
  }

  Reference reference(int index) {
    int member = second(index);
    return new Reference(text(first(index)), text(member), utf8(second(member)));
  }
}
