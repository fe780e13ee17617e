package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.cudakernel.processor.model.ArrayRecord;
import dev.cudakernel.processor.model.ParameterList;
import dev.cudakernel.processor.model.TensorMaps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's parameter, as generated code declares it.
 *
 * @param name the source's, unless generated code needs that
 * @param sourceName empty for the array that takes a kernel's result, which the source lacks
 * @param record its type, if that is a record which a launch takes apart
 */
record Argument(String name, String sourceName, TypeName type, @Nullable ArrayRecord record) {
  /** JLS 8.10.1: no record component may have one of these names. */
  private static final Set<String> OBJECT_METHODS =
      Set.of(
          "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

  /** {@code variable} is the one type parameter that the generated types have, if they have one. */
  static List<Argument> of(
      ParameterList parameters,
      Set<String> reserved,
      @Nullable TypeVariableName variable,
      Types types) {
    Set<String> taken = new HashSet<>(reserved);
    taken.addAll(OBJECT_METHODS);
    Set<String> forbidden = Set.copyOf(taken);
    parameters.arguments().forEach(parameter -> taken.add(parameter.getSimpleName().toString()));
    List<Argument> arguments = new ArrayList<>();
    for (VariableElement parameter : parameters.arguments()) {
      String sourceName = parameter.getSimpleName().toString();
      String name = sourceName;
      if (forbidden.contains(name)) {
        do {
          name += "_";
        } while (!taken.add(name));
      }
      arguments.add(of(name, parameter, variable, types));
    }
    return arguments;
  }

  private static Argument of(
      String name, Element declared, @Nullable TypeVariableName variable, Types types) {
    TypeMirror type = declared.asType();
    ArrayRecord record =
        ArrayRecord.of(type).filter(unused -> ParameterList.isNameable(type)).orElse(null);
    return new Argument(
        name, declared.getSimpleName().toString(), typeName(type, variable, types), record);
  }

  /** The array that takes a kernel's result, under a name that no other argument has. */
  static Argument forResult(
      TypeMirror value, List<Argument> others, @Nullable TypeVariableName variable, Types types) {
    List<String> taken = others.stream().map(Argument::name).toList();
    String name = "result";
    while (taken.contains(name)) {
      name += "_";
    }
    // A kernel that returns an array will be refused, and its launcher only has to compile.
    TypeName element =
        value.getKind() == TypeKind.ARRAY || TensorMaps.arrayOf(value).isPresent()
            ? ClassName.OBJECT
            : typeName(value, variable, types);
    return new Argument(name, "", ArrayTypeName.of(element), null);
  }

  static List<Argument> componentsOf(ArrayRecord record, Types types) {
    return record.components().stream()
        .map(c -> of(nameInTwin(c.getSimpleName().toString()), c, null, types))
        .toList();
  }

  /** An accessor cannot share its name with a method that the twin has besides. */
  private static String nameInTwin(String component) {
    return component.matches("(close|toHost)_*") ? component + "_" : component;
  }

  static ClassName twinOf(ArrayRecord record) {
    return ClassName.get(ClassName.get(record.type()).packageName(), record.twinName());
  }

  /** The type that callers pass for a type argument: for a record of arrays, its twin. */
  static TypeName typeArgument(TypeMirror type, @Nullable TypeVariableName variable, Types types) {
    Optional<ArrayRecord> record =
        ArrayRecord.of(type).filter(unused -> ParameterList.isNameable(type));
    return record.isPresent() ? twinOf(record.get()) : typeName(type, variable, types);
  }

  static TypeName typeName(TypeMirror type, @Nullable TypeVariableName variable, Types types) {
    if (type instanceof javax.lang.model.type.ArrayType array) {
      return ArrayTypeName.of(typeName(array.getComponentType(), variable, types));
    }
    if (TensorMaps.arrayOf(type).isPresent()) {
      return TypeName.get(type);
    }
    if (type.getKind() == TypeKind.TYPEVAR && variable != null) {
      return variable;
    }
    // The kernel will be refused, and its launcher must not add errors of its own.
    return ParameterList.isNameable(type) && type.getKind() != TypeKind.ERROR
        ? TypeName.get(types.erasure(type))
        : ClassName.OBJECT;
  }

  boolean isArray() {
    return type instanceof ArrayTypeName;
  }

  /** Whether its type differs between the launch on slices and that on plain arrays. */
  boolean holdsArray() {
    return isArray() || record != null;
  }

  private TypeName declaredAs(boolean asSlices) {
    if (asSlices && holdsArray()) {
      return record == null ? ParameterizedTypeName.get(RuntimeTypes.SLICE, type) : twinOf(record);
    }
    if (!(type instanceof ParameterizedTypeName map)) {
      return type;
    }
    TypeName array = map.typeArguments().get(0);
    boolean isShaped =
        array instanceof ArrayTypeName outer && outer.componentType() instanceof ArrayTypeName;
    return ParameterizedTypeName.get(
        RuntimeTypes.SLICE.peerClass(isShaped ? "ShapedTensorSlice" : "TensorSlice"), array);
  }

  static List<ParameterSpec> parameters(List<Argument> arguments, boolean asSlices) {
    return arguments.stream()
        .map(a -> ParameterSpec.builder(a.declaredAs(asSlices), a.name).build())
        .toList();
  }

  /** The calls of {@code KernelCall} that take the arguments. */
  static CodeBlock puts(List<Argument> arguments, String qualifier, boolean asSlices, Types types) {
    return arguments.stream()
        .map(a -> a.put(CodeBlock.of("$L$L", qualifier, a.name), a.sourceName, asSlices, types))
        .collect(CodeBlock.joining(""));
  }

  private CodeBlock put(CodeBlock value, String path, boolean asSlices, Types types) {
    if (record == null) {
      return CodeBlock.of("$Z.$L($L)", putMethod(asSlices), value);
    }
    CodeBlock present = CodeBlock.of("$T.requireNonNull($L, $S)", Objects.class, value, path);
    return asSlices
        ? CodeBlock.of("$Z.putValue($L)", present)
        : componentsOf(record, types).stream()
            .map(
                part ->
                    part.put(
                        CodeBlock.of("$L.$L()", present, part.sourceName),
                        path + "." + part.sourceName,
                        false,
                        types))
            .collect(CodeBlock.joining(""));
  }

  private String putMethod(boolean asSlice) {
    return type.isPrimitive() ? "put" : !isArray() ? "putValue" : asSlice ? "putSlice" : "putArray";
  }
}
