package dev.cudakernel.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A class file's constants, as text that does not depend on their order or on package names. */
final class ConstantPool {
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int STRING = 8;
  private static final int METHOD_HANDLE = 15;
  private static final int DYNAMIC = 17;
  private static final int INVOKE_DYNAMIC = 18;

  /** JVMS 4.4: the size of each kind of constant, by its tag. */
  private static final int[] SIZES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  /** Shading moves classes to other packages, and javac numbers lambdas through the whole class. */
  private static final Pattern INCIDENTAL =
      Pattern.compile("[^/;()\\[]+/|(?<=^lambda\\$\\w{1,200}\\$)\\d+$");

  /** For each bootstrap method, its handle and its arguments. */
  final List<int[]> bootstraps = new ArrayList<>();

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

  String utf8(int index) {
    return UTF_8
        .decode(bytes.slice(starts[index] + 3, bytes.getChar(starts[index] + 1)))
        .toString();
  }

  /** The class that a field or method reference names. */
  String ownerOf(int reference) {
    return utf8(bytes.getChar(starts[bytes.getChar(starts[reference] + 1)] + 1));
  }

  String describe(int index) {
    int at = starts[index] + 1;
    int tag = bytes.get(at - 1);
    return switch (tag) {
      // No name has a space, but an intrinsic's code may.
      case UTF8 ->
          utf8(index).contains(" ") ? utf8(index) : INCIDENTAL.matcher(utf8(index)).replaceAll("");
      case 3, 4 -> tag + ":" + bytes.getInt(at);
      case LONG, DOUBLE -> tag + ":" + bytes.getLong(at);
      case STRING -> utf8(bytes.getChar(at));
      case METHOD_HANDLE -> describe(bytes.getChar(at + 1));
      case DYNAMIC, INVOKE_DYNAMIC ->
          Arrays.stream(bootstraps.get(bytes.getChar(at)))
                  .mapToObj(this::describe)
                  .collect(joining(","))
              + describe(bytes.getChar(at + 2));
      default ->
          describe(bytes.getChar(at))
              + (SIZES[tag] == 4 ? "." + describe(bytes.getChar(at + 2)) : "");
    };
  }
}
