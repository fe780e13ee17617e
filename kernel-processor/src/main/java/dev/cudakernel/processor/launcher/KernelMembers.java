package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.TypeNames;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;

/** The types and the shortcuts that a launcher has for one kernel. */
final class KernelMembers {
  private static final String KERNEL_FIELD = "KERNEL";

  private final KernelMethod kernel;
  private final ClassName launcher;
  private final ClassName signature;
  private final ClassName function;
  private final boolean indexed;
  private final String placement;
  private final List<Argument> arguments;
  private final KernelDoc doc;
  private final Modifier[] visibility;

  KernelMembers(KernelMethod kernel, ClassName launcher, ProcessingEnvironment environment) {
    this.kernel = kernel;
    this.launcher = launcher;
    this.signature = launcher.nestedClass(kernel.typePrefix() + "Signature");
    this.function = launcher.nestedClass(kernel.typePrefix() + "Function");
    this.indexed = kernel.indices() > 0;
    this.placement = indexed ? "range" : "config";
    this.arguments =
        Argument.of(
            kernel.arguments(),
            Set.of(placement, function.simpleName()),
            TypeNames.of(environment));
    this.doc = KernelDoc.of(environment.getElementUtils().getDocComment(kernel.method()));
    this.visibility = kernel.isPublic() ? new Modifier[] {Modifier.PUBLIC} : new Modifier[0];
  }

  void addTo(TypeSpec.Builder type) {
    type.addType(signatureType())
        .addType(argumentsType())
        .addType(functionType())
        .addMethod(shortcut(true));
    if (arguments.stream().anyMatch(Argument::isArray)) {
      type.addMethod(shortcut(false));
    }
  }

  private TypeSpec signatureType() {
    return TypeSpec.interfaceBuilder(signature)
        .addJavadoc("Names the parameter list of {@code $L}.\n", kernel.displayName())
        .addModifiers(visibility)
        .addSuperinterface(RuntimeTypes.SIGNATURE)
        .build();
  }

  private TypeSpec argumentsType() {
    MethodSpec.Builder writeTo =
        MethodSpec.methodBuilder("writeTo")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PUBLIC)
            .addParameter(RuntimeTypes.KERNEL_CALL, "call");
    if (!arguments.isEmpty()) {
      writeTo.addStatement("call$L", puts("this.", true));
    }
    return TypeSpec.recordBuilder(kernel.typePrefix() + "Arguments")
        .addJavadoc("The arguments of {@code $L}.\n\n", kernel.displayName())
        .addJavadoc(doc.tags(arguments))
        .addModifiers(visibility)
        .recordConstructor(MethodSpec.constructorBuilder().addParameters(parameters(true)).build())
        .addSuperinterface(ParameterizedTypeName.get(RuntimeTypes.ARGUMENTS, signature))
        .addMethod(writeTo.build())
        .build();
  }

  private TypeSpec functionType() {
    return TypeSpec.classBuilder(function)
        .addJavadoc(doc.describe("Kernel {@code " + kernel.displayName() + "}, as a value."))
        .addModifiers(visibility)
        .addModifiers(Modifier.STATIC, Modifier.FINAL)
        .superclass(
            ParameterizedTypeName.get(
                indexed ? RuntimeTypes.INDEX_FUNCTION : RuntimeTypes.GRID_FUNCTION, signature))
        .addField(
            FieldSpec.builder(
                    RuntimeTypes.GENERATED_KERNEL,
                    KERNEL_FIELD,
                    Modifier.PRIVATE,
                    Modifier.STATIC,
                    Modifier.FINAL)
                .initializer("$L", RuntimeLink.of(kernel, launcher, arguments))
                .build())
        .addMethod(
            MethodSpec.constructorBuilder()
                .addJavadoc("Loads nothing yet.\n")
                .addModifiers(visibility)
                .addStatement("super($L)", KERNEL_FIELD)
                .build())
        .build();
  }

  private MethodSpec shortcut(boolean withSlices) {
    String meaning =
        withSlices
            ? "Launches the kernel. It waits for it only if a slice is on the heap."
            : "Copies the arrays in, runs the kernel, and copies back those that it writes.";
    return MethodSpec.methodBuilder(kernel.name())
        .addJavadoc(doc.describe(meaning))
        .addJavadoc(
            "\n@param $L $L\n",
            placement,
            indexed ? "the indices to call it for" : "the grid to run it on")
        .addJavadoc(doc.tags(arguments))
        .addModifiers(visibility)
        .addModifiers(Modifier.STATIC)
        .addParameter(indexed ? RuntimeTypes.RANGE : RuntimeTypes.LAUNCH_CONFIG, placement)
        .addParameters(parameters(withSlices))
        .addStatement(
            "$T.$L.call()$L$Z.launch($L)", function, KERNEL_FIELD, puts("", withSlices), placement)
        .build();
  }

  private List<ParameterSpec> parameters(boolean withSlices) {
    return arguments.stream().map(argument -> argument.parameter(withSlices)).toList();
  }

  private CodeBlock puts(String qualifier, boolean withSlices) {
    return arguments.stream()
        .map(argument -> argument.put(qualifier, withSlices))
        .collect(CodeBlock.joining(""));
  }
}
