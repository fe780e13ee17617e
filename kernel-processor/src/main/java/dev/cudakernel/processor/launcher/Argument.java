package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.cudakernel.processor.model.TypeNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/**
 * A kernel's parameter, as a launcher declares it.
 *
 * @param name the source's, unless generated code needs that
 * @param descriptorType the type as the descriptor spells it
 */
record Argument(String name, String sourceName, TypeName type, String descriptorType) {
  /** JLS 8.10.1: no record component may have one of these names. */
  private static final Set<String> OBJECT_METHODS =
      Set.of(
          "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

  static List<Argument> of(
      List<? extends VariableElement> parameters, Set<String> reserved, TypeNames types) {
    Set<String> taken = new HashSet<>(reserved);
    taken.addAll(OBJECT_METHODS);
    Set<String> forbidden = Set.copyOf(taken);
    parameters.forEach(parameter -> taken.add(parameter.getSimpleName().toString()));
    List<Argument> arguments = new ArrayList<>();
    for (VariableElement parameter : parameters) {
      String sourceName = parameter.getSimpleName().toString();
      String name = sourceName;
      if (forbidden.contains(name)) {
        do {
          name += "_";
        } while (!taken.add(name));
      }
      TypeMirror type = parameter.asType();
      arguments.add(
          new Argument(
              name, sourceName, TypeName.get(types.erasure(type)), types.erasedName(type)));
    }
    return arguments;
  }

  boolean isArray() {
    return type instanceof ArrayTypeName;
  }

  ParameterSpec parameter(boolean asSlice) {
    return ParameterSpec.builder(
            isArray() && asSlice ? ParameterizedTypeName.get(RuntimeTypes.SLICE, type) : type, name)
        .build();
  }

  /** The call of {@code KernelCall} that takes this argument. */
  CodeBlock put(String qualifier, boolean asSlice) {
    String method =
        type.isPrimitive() ? "put" : !isArray() ? "putValue" : asSlice ? "putSlice" : "putArray";
    return CodeBlock.of("$Z.$L($L$L)", method, qualifier, name);
  }
}
