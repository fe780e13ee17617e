package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Answers questions about the hierarchy of classes, whichever front end they come from. */
final class Classes {
  static final String OBJECT = Object.class.getName();
  static final String ENUM = Enum.class.getName();
  private static final Set<String> ABOVE_ARRAYS =
      Set.of(OBJECT, Cloneable.class.getName(), "java.io.Serializable");

  /** An instance field, with the class that declares it. */
  record Member(String owner, String name, Type type, boolean isFinal) {}

  final Bodies bodies;
  private final Map<String, Optional<ClassInfo>> described = new HashMap<>();
  private final Map<String, Set<String>> supertypes = new HashMap<>();
  private final Map<String, List<Member>> members = new HashMap<>();

  Classes(Bodies bodies) {
    this.bodies = bodies;
  }

  Optional<ClassInfo> describe(String name) {
    return described.computeIfAbsent(name, bodies::describe);
  }

  boolean isSubtype(String type, String above) {
    if (type.equals(above)) {
      return true;
    }
    if (!type.endsWith("[]")) {
      return supertypesOf(type).contains(above);
    }
    String element = type.substring(0, type.length() - 2);
    boolean primitive = Arrays.stream(Scalar.values()).anyMatch(s -> s.toString().equals(element));
    return above.endsWith("[]")
        ? !primitive && isSubtype(element, above.substring(0, above.length() - 2))
        : ABOVE_ARRAYS.contains(above);
  }

  /**
   * Whether a reference of a kind may have a class's members. An enum's constant may have a body.
   */
  boolean mayBe(Kind kind, String type) {
    return isSubtype(kind.className(), type)
        || (kind instanceof Kind.Value value
            && value.isEnum()
            && isSubtype(type, kind.className()));
  }

  /**
   * Whether a reference of a kind is sure not to be of a type. A lambda may have marker interfaces,
   * and an array in an argument may be a tensor map.
   */
  boolean cannotBe(Kind kind, String type) {
    boolean isExact =
        kind instanceof Site
            || (kind instanceof Kind.Value value && value.form().body() == null)
            || kind instanceof Kind.Element
            || kind instanceof Kind.Text
            || (kind instanceof Kind.Array array && array.cell() != null);
    return isExact && !mayBe(kind, type);
  }

  boolean isThrowable(String type) {
    return isSubtype(type, Throwable.class.getName());
  }

  /** The class itself, and all that it extends or implements. */
  Set<String> supertypesOf(String type) {
    Set<String> all = supertypes.get(type);
    if (all == null) {
      Set<String> found = new LinkedHashSet<>(List.of(type, OBJECT));
      // It is stored first, since damaged class files may extend each other.
      supertypes.put(type, found);
      describe(type).stream()
          .flatMap(c -> Stream.concat(Stream.ofNullable(c.superclass()), c.interfaces().stream()))
          .forEach(above -> found.addAll(supertypesOf(above)));
      all = found;
    }
    return all;
  }

  /** All instance fields of a class, from those of its topmost superclass on. */
  List<Member> membersOf(String type) {
    List<Member> all = members.get(type);
    if (all == null) {
      members.put(type, List.of());
      ClassInfo info = describe(type).orElse(null);
      all = new ArrayList<>();
      if (info != null) {
        all.addAll(info.superclass() == null ? List.of() : membersOf(info.superclass()));
        for (ClassInfo.Field field : info.fields()) {
          all.add(new Member(type, field.name(), field.type(), field.isFinal()));
        }
      }
      members.put(type, all);
    }
    return all;
  }

  /** The position among a class's members of the field that a step names, or -1. */
  int indexOf(String type, List<String> field) {
    List<Member> all = membersOf(type);
    for (int i = all.size() - 1; i >= 0; i--) {
      if (all.get(i).name.equals(field.get(1)) && isSubtype(field.get(0), all.get(i).owner)) {
        return i;
      }
    }
    return -1;
  }

  boolean isImmutable(String type) {
    return membersOf(type).stream().allMatch(Member::isFinal);
  }

  /** The struct of an enum, or nothing for another class. */
  Optional<StructType> enumeration(String type) {
    List<StructType.Field> ordinal = List.of(new StructType.Field("ordinal", Scalar.INT));
    return describe(type)
        .filter(info -> info.constants() != null)
        .map(info -> new StructType(type, ordinal, info.constants(), null));
  }

  /** The class of an enum's constant, which is its own if the constant has a body. */
  String classOf(StructType enumeration, int ordinal) {
    String name = enumeration.name();
    MethodId field = MethodId.ofField(name, requireNonNull(enumeration.constants()).get(ordinal));
    Body initializer =
        bodies.staticField(field).flatMap(found -> bodies.find(found.initializer())).orElse(null);
    if (initializer == null) {
      return name;
    }
    for (Stmt statement : initializer.function().statements()) {
      if (statement instanceof Stmt.Call call
          && call.callee().isConstructor()
          && isSubtype(call.callee().owner(), name)
          && call.arguments().size() > 1
          && call.arguments().get(1).equals(Constant.of(ordinal))) {
        return call.callee().owner();
      }
    }
    throw new Unlinkable(initializer.findings().stream().findFirst().orElse(null));
  }
}
