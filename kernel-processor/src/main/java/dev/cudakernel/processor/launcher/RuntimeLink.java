package dev.cudakernel.processor.launcher;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Variants;
import dev.cudakernel.processor.model.ArrayRecord;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.ParameterList;
import dev.cudakernel.processor.model.Specialization;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The subclass of {@code GeneratedKernel} through which the runtime reaches one kernel. */
final class RuntimeLink {
  private RuntimeLink() {}

  static TypeSpec of(
      KernelMethod kernel, @Nullable Specialization record, ClassName launcher, Types types) {
    boolean callable =
        kernel.isCallable()
            && (record == null
                || (record.isWithinBounds(types)
                    && ParameterList.isNameable(record.type().asType())));
    List<TypeMirror> arguments =
        kernel.parameters().arguments().stream()
            .map(p -> record == null ? p.asType() : record.apply(p.asType(), types))
            .toList();
    return TypeSpec.anonymousClassBuilder(
            "$L, $S$L",
            KernelDescriptor.FORMAT,
            kernel.files(record).stem(),
            constants(kernel.variants(record, types)))
        .superclass(RuntimeTypes.GENERATED_KERNEL)
        .addMethod(
            override("open")
                .returns(InputStream.class)
                .addParameter(String.class, "name")
                .addStatement("return $T.class.getResourceAsStream(name)", launcher)
                .build())
        .addMethod(
            override("lookup")
                .returns(MethodHandles.Lookup.class)
                .addStatement("return $T.lookup()", MethodHandles.class)
                .build())
        .addMethod(
            override("run")
                .addParameter(RuntimeTypes.CPU_CALL, "call")
                .addException(Throwable.class)
                .addCode(
                    callable
                        ? run(kernel, arguments, kernel.resultType(record, types), types)
                        : CodeBlock.of(""))
                .build())
        .build();
  }

  private static String constants(Variants variants) {
    return variants.choices().isEmpty()
        ? ""
        : variants.choices().stream()
            .map(choice -> Stream.concat(Stream.of(choice.position()), choice.values().stream()))
            .map(numbers -> numbers.map(String::valueOf).collect(joining(", ", "{", "}")))
            .collect(joining(", ", ", new int[][] {", "}"));
  }

  /** Declares a variable for each of the launch's next arguments that a parameter is made of. */
  private static CodeBlock valueOf(
      TypeMirror type, List<String> declared, CodeBlock.Builder code, Types types) {
    TypeName name = Argument.typeName(type, null, types);
    ArrayRecord record = ArrayRecord.of(type).orElse(null);
    if (record != null) {
      CodeBlock parts =
          record.components().stream()
              .map(part -> valueOf(part.asType(), declared, code, types))
              .collect(CodeBlock.joining(",$W"));
      return CodeBlock.of("new $T($L)", name, parts);
    }
    if (name instanceof ParameterizedTypeName) {
      code.add("@$T($S)\n", SuppressWarnings.class, "unchecked");
    }
    code.addStatement("$1T argument$2L = ($1T) call.argument($2L)", name, declared.size());
    declared.add("argument" + declared.size());
    return CodeBlock.of("$L", declared.get(declared.size() - 1));
  }

  private static MethodSpec.Builder override(String name) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PROTECTED);
  }

  /** An index kernel's loop is here, where the JIT can inline the kernel into it. */
  private static CodeBlock run(
      KernelMethod kernel, List<TypeMirror> arguments, TypeMirror result, Types types) {
    CodeBlock.Builder code = CodeBlock.builder();
    List<String> names = new ArrayList<>(List.of("x", "y", "z").subList(0, kernel.indices()));
    for (String axis : names) {
      code.addStatement("int $L = call.$L()", axis, axis.equals("x") ? "from" : axis);
    }
    List<String> declared = new ArrayList<>();
    for (TypeMirror type : arguments) {
      CodeBlock value = valueOf(type, declared, code, types);
      if (ArrayRecord.of(type).isPresent()) {
        code.addStatement("var record$L = $L", names.size(), value);
        value = CodeBlock.of("record$L", names.size());
      }
      names.add(value.toString());
    }
    CodeBlock invocation =
        CodeBlock.of(
            "$T.$L($L)", ClassName.get(kernel.owner()), kernel.name(), String.join(", ", names));
    if (kernel.indices() == 0) {
      return code.addStatement(invocation).build();
    }
    if (kernel.reduces()) {
      TypeName value = Argument.typeName(result, null, types);
      code.addStatement(
              "$1T[] values = ($1T[]) call.values()",
              value.isPrimitive() ? value : ClassName.OBJECT)
          .addStatement("int offset = call.firstValue() - x");
      invocation =
          value.isPrimitive()
              ? CodeBlock.of("values[offset + x] = $L", invocation)
              : CodeBlock.of(
                  "values[offset + x] = $T.requireNonNull($L)", Objects.class, invocation);
    }
    return code.beginControlFlow("try")
        .beginControlFlow("for (int end = call.to(); x < end; x++)")
        .addStatement(invocation)
        .endControlFlow()
        .nextControlFlow("finally")
        .addStatement("call.reached(x)")
        .endControlFlow()
        .build();
  }
}
