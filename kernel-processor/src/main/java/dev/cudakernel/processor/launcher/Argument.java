package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.cudakernel.processor.model.ParameterList;
import dev.cudakernel.processor.model.TensorMaps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's parameter, as generated code declares it.
 *
 * @param name the source's, unless generated code needs that
 */
record Argument(String name, String sourceName, TypeName type) {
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
      arguments.add(new Argument(name, sourceName, typeName(parameter.asType(), variable, types)));
    }
    return arguments;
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

  static List<ParameterSpec> parameters(List<Argument> arguments, boolean asSlices) {
    return arguments.stream()
        .map(
            a ->
                ParameterSpec.builder(
                        a.isArray() && asSlices
                            ? ParameterizedTypeName.get(RuntimeTypes.SLICE, a.type)
                            : a.type instanceof ParameterizedTypeName map
                                ? ParameterizedTypeName.get(
                                    RuntimeTypes.SLICE.peerClass("TensorSlice"),
                                    map.typeArguments().get(0))
                                : a.type,
                        a.name)
                    .build())
        .toList();
  }

  /** The calls of {@code KernelCall} that take the arguments. */
  static CodeBlock puts(List<Argument> arguments, String qualifier, boolean asSlices) {
    return arguments.stream()
        .map(a -> CodeBlock.of("$Z.$L($L$L)", a.putMethod(asSlices), qualifier, a.name))
        .collect(CodeBlock.joining(""));
  }

  private String putMethod(boolean asSlice) {
    return type.isPrimitive() ? "put" : !isArray() ? "putValue" : asSlice ? "putSlice" : "putArray";
  }
}
