package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.SignatureType;
import dev.cudakernel.processor.model.Specialization;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The types and the shortcuts that a launcher has for one kernel. */
final class KernelMembers {
  private static final String KERNEL_FIELD = "KERNEL";

  private final KernelMethod kernel;
  private final Types types;
  private final ClassName launcher;
  private final ClassName function;
  private final SignatureTypes own;
  private final boolean indexed;
  private final String placement;
  private final List<Argument> arguments;

  /** For a kernel that returns a value, the array that a launch takes after the arguments. */
  private final @Nullable Argument result;

  private final KernelDoc doc;

  KernelMembers(KernelMethod kernel, ClassName launcher, ProcessingEnvironment environment) {
    this.kernel = kernel;
    this.types = environment.getTypeUtils();
    this.launcher = launcher;
    this.function = launcher.nestedClass(kernel.typePrefix() + "Function");
    this.own =
        new SignatureTypes(
            launcher.nestedClass(kernel.typePrefix() + "Signature"),
            SignatureTypes.variableOf(kernel.method().getTypeParameters()),
            kernel.displayName(null),
            kernel.isPublic());
    this.indexed = kernel.indices() > 0;
    this.placement = indexed ? "range" : "config";
    this.arguments =
        Argument.of(
            kernel.parameters(), Set.of(placement, function.simpleName()), own.variable(), types);
    this.result =
        kernel.reduces()
            ? Argument.forResult(kernel.method().getReturnType(), arguments, own.variable(), types)
            : null;
    this.doc = KernelDoc.of(environment.getElementUtils().getDocComment(kernel.method()));
  }

  void addTo(TypeSpec.Builder type) {
    Optional<TypeName> shared = kernel.signature(types).map(this::sharedSignature);
    if (shared.isEmpty()) {
      type.addType(own.signatureType().build())
          .addType(own.argumentsType(withResult(), doc, types).build());
    }
    type.addType(functionType(shared.orElseGet(own::applied)));
    if (kernel.isGeneric()) {
      return;
    }
    type.addMethod(shortcut(true));
    if (arguments.stream().anyMatch(Argument::holdsArray)) {
      type.addMethod(shortcut(false));
    }
    if (result != null && !kernel.isIntoNameTaken()) {
      String meaning =
          "Launches the kernel, and leaves its result in a slice. It waits only if a slice is on"
              + " the heap.";
      type.addMethod(
          declare(kernel.intoName(), meaning, withResult(), true)
              .addStatement(launch(Argument.puts(withResult(), "", true, types)))
              .build());
    }
  }

  private List<Argument> withResult() {
    return Stream.concat(arguments.stream(), Stream.ofNullable(result)).toList();
  }

  private TypeName sharedSignature(SignatureType signature) {
    ClassName name = LauncherWriter.signatureName(signature);
    if (signature.type().getTypeParameters().isEmpty()) {
      return name;
    }
    TypeName argument =
        kernel
            .parameters()
            .typeArgumentFor(signature.parameters())
            .map(type -> Argument.typeArgument(type, own.variable(), types))
            .orElse(ClassName.OBJECT);
    return ParameterizedTypeName.get(name, argument);
  }

  private TypeSpec functionType(TypeName signature) {
    TypeSpec.Builder type =
        own.generic(
                TypeSpec.classBuilder(function)
                    .addJavadoc(doc.describe("Kernel {@code " + own.subject() + "}, as a value.")))
            .addModifiers(Modifier.STATIC, Modifier.FINAL)
            .superclass(
                ParameterizedTypeName.get(
                    indexed ? RuntimeTypes.INDEX_FUNCTION : RuntimeTypes.GRID_FUNCTION, signature));
    return (kernel.isGeneric() ? withConstants(type) : withConstructor(type)).build();
  }

  private TypeSpec.Builder withConstructor(TypeSpec.Builder type) {
    return type.addField(
            FieldSpec.builder(
                    RuntimeTypes.GENERATED_KERNEL,
                    KERNEL_FIELD,
                    Modifier.PRIVATE,
                    Modifier.STATIC,
                    Modifier.FINAL)
                .initializer("$L", RuntimeLink.of(kernel, null, launcher, types))
                .build())
        .addMethod(
            MethodSpec.constructorBuilder()
                .addJavadoc("Loads nothing yet.\n")
                .addModifiers(own.visibility())
                .addStatement("super($L)", KERNEL_FIELD)
                .build());
  }

  private TypeSpec.Builder withConstants(TypeSpec.Builder type) {
    Set<String> names = new HashSet<>();
    for (Specialization record : kernel.specializations()) {
      if (names.add(record.constantName())) {
        TypeName constantType =
            ParameterizedTypeName.get(
                function, Argument.typeArgument(record.type().asType(), null, types));
        type.addField(
            FieldSpec.builder(constantType, record.constantName(), Modifier.STATIC, Modifier.FINAL)
                .addJavadoc("The kernel for {@code $L}.\n", record.type().getSimpleName())
                .addModifiers(own.visibility())
                .initializer(
                    "new $T<>($L)", function, RuntimeLink.of(kernel, record, launcher, types))
                .build());
      }
    }
    return type.addMethod(
        MethodSpec.constructorBuilder()
            .addModifiers(Modifier.PRIVATE)
            .addParameter(RuntimeTypes.GENERATED_KERNEL, "kernel")
            .addStatement("super(kernel)")
            .build());
  }

  private MethodSpec shortcut(boolean withSlices) {
    CodeBlock puts = Argument.puts(arguments, "", withSlices, types);
    String meaning =
        !withSlices
            ? "Copies the arrays in, runs the kernel, and copies back those that it writes."
            : result == null
                ? "Launches the kernel. It waits for it only if a slice is on the heap."
                : "Launches the kernel, and waits for its result.";
    MethodSpec.Builder method = declare(kernel.name(), meaning, arguments, withSlices);
    if (result == null) {
      return method.addStatement(launch(puts)).build();
    }
    TypeName value = ((ArrayTypeName) result.type()).componentType();
    return method
        .addJavadoc(
            "@return the values of all indices, reduced by {@code $L}\n",
            kernel.annotation().reduce())
        .returns(value)
        .addStatement("$T $L = new $T[1]", result.type(), result.name(), value)
        .addStatement(
            launch(CodeBlock.of("$L$L", puts, Argument.puts(List.of(result), "", false, types))))
        .addStatement("return $L[0]", result.name())
        .build();
  }

  private MethodSpec.Builder declare(
      String name, String meaning, List<Argument> parameters, boolean withSlices) {
    return MethodSpec.methodBuilder(name)
        .addJavadoc(doc.describe(meaning))
        .addJavadoc(
            "\n@param $L $L\n",
            placement,
            indexed ? "the indices to call it for" : "the grid to run it on")
        .addJavadoc(doc.tags(parameters))
        .addModifiers(own.visibility())
        .addModifiers(Modifier.STATIC)
        .addParameter(indexed ? RuntimeTypes.RANGE : RuntimeTypes.LAUNCH_CONFIG, placement)
        .addParameters(Argument.parameters(parameters, withSlices));
  }

  private CodeBlock launch(CodeBlock puts) {
    return CodeBlock.of("$T.$L.call()$L$Z.launch($L)", function, KERNEL_FIELD, puts, placement);
  }
}
