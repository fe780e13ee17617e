package dev.cudakernel.internal;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Describes what some methods of a class do, in text that other methods, line numbers and shading
 * do not change. It needs only what every version of the format has, so a newer JDK cannot break
 * it.
 */
final class ClassFile {
  private static final int STATIC = 0x0008;
  private static final int ENUM = 0x4000;
  private static final int LDC = 18;
  private static final int IINC = 132;
  private static final int TABLESWITCH = 170;
  private static final int LOOKUPSWITCH = 171;
  private static final int GETSTATIC = 178;
  private static final int WIDE = 196;

  private record Member(int flags, String name, String type, Map<String, ByteBuffer> attributes) {}

  private final Input.Source others;
  private final ConstantPool pool;
  private final List<Member> fields;
  private final List<Member> methods;
  private final Set<String> switchMaps = new TreeSet<>();

  ClassFile(byte[] content, Input.Source others) {
    this.others = others;
    ByteBuffer bytes = ByteBuffer.wrap(content).position(8);
    pool = new ConstantPool(bytes);
    int interfaces = bytes.getChar(bytes.position() + 6);
    bytes.position(bytes.position() + 8 + 2 * interfaces);
    fields = members(bytes);
    methods = members(bytes);
    ByteBuffer bootstraps = attributes(bytes).get("BootstrapMethods");
    for (int left = bootstraps == null ? 0 : bootstraps.getChar();
        bootstraps != null && left > 0;
        left--) {
      int handle = bootstraps.getChar();
      int[] parts = new int[1 + bootstraps.getChar()];
      Arrays.setAll(parts, i -> i == 0 ? handle : bootstraps.getChar());
      pool.bootstraps.add(parts);
    }
  }

  private List<Member> members(ByteBuffer bytes) {
    List<Member> members = new ArrayList<>();
    for (int left = bytes.getChar(); left > 0; left--) {
      members.add(
          new Member(
              bytes.getChar(),
              pool.describe(bytes.getChar()),
              pool.describe(bytes.getChar()),
              attributes(bytes)));
    }
    return members;
  }

  private Map<String, ByteBuffer> attributes(ByteBuffer bytes) {
    Map<String, ByteBuffer> attributes = new HashMap<>();
    for (int left = bytes.getChar(); left > 0; left--) {
      String name = pool.utf8(bytes.getChar());
      int length = bytes.getInt();
      attributes.put(name, bytes.slice(bytes.position(), length));
      bytes.position(bytes.position() + length);
    }
    return attributes;
  }

  /** The methods with these names and their lambdas, and the fields that make up a value. */
  String describe(List<String> names) throws IOException {
    Stream<String> layout =
        fields.stream()
            .filter(f -> (f.flags & STATIC) == 0 || (f.flags & ENUM) != 0)
            .map(f -> f.name + f.type);
    Set<String> wanted = new HashSet<>(names);
    names.forEach(
        name ->
            wanted.add(
                "lambda$" + name.replace("<init>", "new").replace("<clinit>", "static") + "$"));
    Stream<String> code =
        methods.stream().filter(m -> wanted.contains(m.name)).map(this::describe).sorted();
    StringBuilder text = new StringBuilder(Stream.concat(layout, code).collect(joining("\n")));
    // A switch on an enum keeps its labels in a class of their own.
    for (String owner : switchMaps) {
      Optional<byte[]> map = others.read(owner + ".class");
      if (map.isPresent()) {
        text.append(
            new ClassFile(map.get(), path -> Optional.empty()).describe(List.of("<clinit>")));
      }
    }
    return text.toString();
  }

  private String describe(Member method) {
    ByteBuffer attribute = method.attributes.get("Code");
    StringBuilder text = new StringBuilder(method.name + method.type);
    ByteBuffer annotations = method.attributes.get("RuntimeInvisibleAnnotations");
    if (annotations != null) {
      // An intrinsic's CUDA C is in its annotation.
      ByteBuffer values = annotations.duplicate();
      for (int left = values.getChar(); left > 0; left--) {
        String annotation = annotationValue(values, '@');
        text.append(annotation.startsWith("Intrinsic;") ? annotation : "");
      }
    }
    if (attribute != null) {
      ByteBuffer code = attribute.slice(8, attribute.getInt(4));
      // Jumps are counted in instructions, since an instruction's size depends on the pool's order.
      Map<Integer, Integer> numbers = new HashMap<>();
      List<Object> parts = new ArrayList<>();
      while (code.hasRemaining()) {
        numbers.put(code.position(), numbers.size());
        readInstruction(code, parts);
      }
      parts.forEach(
          part ->
              text.append(' ').append(part instanceof Jump jump ? numbers.get(jump.target) : part));
    }
    return text.toString();
  }

  /** JVMS 4.7.16.1. */
  private String annotationValue(ByteBuffer bytes, int tag) {
    StringBuilder text = new StringBuilder(tag == '[' ? "" : pool.describe(bytes.getChar()));
    if (tag == 'e') {
      text.append(pool.describe(bytes.getChar()));
    }
    for (int left = tag == '@' || tag == '[' ? bytes.getChar() : 0; left > 0; left--) {
      text.append(tag == '@' ? pool.describe(bytes.getChar()) : ",")
          .append(annotationValue(bytes, bytes.get()));
    }
    return text.toString();
  }

  private record Jump(int target) {}

  /** JVMS 6.5. */
  private void readInstruction(ByteBuffer code, List<Object> parts) {
    int start = code.position();
    int op = code.get() & 0xFF;
    parts.add(op == LDC + 1 ? LDC : op);
    int plainBytes = 0;
    switch (op) {
      case LDC -> parts.add(pool.describe(code.get() & 0xFF));
      case 19, 20, GETSTATIC, 179, 180, 181, 182, 183, 184, 185, 186, 187, 189, 192, 193, 197 -> {
        int index = code.getChar();
        String constant = pool.describe(index);
        parts.add(constant);
        if (op == GETSTATIC && constant.contains("$SwitchMap$")) {
          switchMaps.add(pool.ownerOf(index));
          parts.remove(parts.size() - 1);
        }
        plainBytes = op == 185 || op == 186 ? 2 : op == 197 ? 1 : 0;
      }
      case TABLESWITCH, LOOKUPSWITCH -> readSwitch(code, op == TABLESWITCH, start, parts);
      case 200, 201 -> parts.add(new Jump(start + code.getInt()));
      case 16, 21, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, 188 -> plainBytes = 1;
      case 17, IINC -> plainBytes = 2;
      case WIDE -> plainBytes = (code.get(code.position()) & 0xFF) == IINC ? 5 : 3;
      default -> {
        if ((op >= 153 && op <= 168) || op == 198 || op == 199) {
          parts.add(new Jump(start + code.getShort()));
        }
      }
    }
    for (int i = 0; i < plainBytes; i++) {
      parts.add(code.get());
    }
  }

  private static void readSwitch(ByteBuffer code, boolean dense, int start, List<Object> parts) {
    code.position((start + 4) & ~3);
    parts.add(new Jump(start + code.getInt()));
    int first = code.getInt();
    int count = dense ? code.getInt() - first + 1 : first;
    for (int i = 0; i < count; i++) {
      parts.add(dense ? first + i : code.getInt());
      parts.add(new Jump(start + code.getInt()));
    }
  }
}
