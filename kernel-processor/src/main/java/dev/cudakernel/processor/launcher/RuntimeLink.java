package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.ParameterList;
import dev.cudakernel.processor.model.Specialization;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;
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
    List<TypeName> arguments =
        kernel.parameters().arguments().stream()
            .map(
                p ->
                    Argument.typeName(
                        record == null ? p.asType() : record.apply(p.asType(), types), null, types))
            .toList();
    return TypeSpec.anonymousClassBuilder(
            "$L, $S", KernelDescriptor.FORMAT, kernel.files(record).stem())
        .superclass(RuntimeTypes.GENERATED_KERNEL)
        .addMethod(
            override("open")
                .returns(InputStream.class)
                .addParameter(String.class, "name")
                .addStatement("return $T.class.getResourceAsStream(name)", launcher)
                .build())
        .addMethod(
            override("run")
                .addParameter(RuntimeTypes.CPU_CALL, "call")
                .addException(Throwable.class)
                .addCode(callable ? run(kernel, arguments) : CodeBlock.of(""))
                .build())
        .build();
  }

  private static MethodSpec.Builder override(String name) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PROTECTED);
  }

  /** An index kernel's loop is here, where the JIT can inline the kernel into it. */
  private static CodeBlock run(KernelMethod kernel, List<TypeName> arguments) {
    CodeBlock.Builder code = CodeBlock.builder();
    List<String> names = new ArrayList<>(List.of("x", "y", "z").subList(0, kernel.indices()));
    for (String axis : names) {
      code.addStatement("int $L = call.$L()", axis, axis.equals("x") ? "from" : axis);
    }
    for (int i = 0; i < arguments.size(); i++) {
      names.add("argument" + i);
      if (arguments.get(i) instanceof ParameterizedTypeName) {
        code.add("@$T($S)\n", SuppressWarnings.class, "unchecked");
      }
      code.addStatement("$1T argument$2L = ($1T) call.argument($2L)", arguments.get(i), i);
    }
    CodeBlock invocation =
        CodeBlock.of(
            "$T.$L($L)", ClassName.get(kernel.owner()), kernel.name(), String.join(", ", names));
    if (kernel.indices() == 0) {
      return code.addStatement(invocation).build();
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
