package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.TypeVariableName;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * The Signature and Arguments types of one parameter list.
 *
 * @param variable their type parameter, if they have one. It needs no bounds: only the listed
 *     records have functions.
 */
record SignatureTypes(
    ClassName signature, @Nullable TypeVariableName variable, String subject, boolean isPublic) {
  static @Nullable TypeVariableName variableOf(List<? extends TypeParameterElement> parameters) {
    return parameters.size() == 1
        ? TypeVariableName.get(parameters.get(0).getSimpleName().toString())
        : null;
  }

  Modifier[] visibility() {
    return isPublic ? new Modifier[] {Modifier.PUBLIC} : new Modifier[0];
  }

  TypeName applied() {
    return variable == null ? signature : ParameterizedTypeName.get(signature, variable);
  }

  TypeSpec.Builder signatureType() {
    return generic(
            TypeSpec.interfaceBuilder(signature)
                .addJavadoc("Names the parameter list of {@code $L}.\n\n", subject))
        .addSuperinterface(RuntimeTypes.SIGNATURE);
  }

  TypeSpec.Builder argumentsType(List<Argument> arguments, KernelDoc doc, Types types) {
    MethodSpec.Builder writeTo =
        MethodSpec.methodBuilder("writeTo")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .addParameter(RuntimeTypes.KERNEL_CALL, "call");
    if (!arguments.isEmpty()) {
      writeTo.addStatement("call$L", Argument.puts(arguments, "this.", true, types));
    }
    String name = signature.simpleName().replaceFirst("Signature$", "Arguments");
    return generic(
            TypeSpec.recordBuilder(name).addJavadoc("The arguments of {@code $L}.\n\n", subject))
        .addJavadoc(doc.tags(arguments))
        .recordConstructor(
            MethodSpec.constructorBuilder()
                .addParameters(Argument.parameters(arguments, true))
                .build())
        .addSuperinterface(ParameterizedTypeName.get(RuntimeTypes.ARGUMENTS, applied()))
        .addMethod(writeTo.build());
  }

  TypeSpec.Builder generic(TypeSpec.Builder type) {
    if (variable != null) {
      type.addTypeVariable(variable)
          .addJavadoc("@param <$L> the record that the kernel works on\n", variable.name());
    }
    return type.addModifiers(visibility());
  }
}
