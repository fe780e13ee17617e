package dev.cudakernel.processor.check;

import dev.cudakernel.Index;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.model.KernelMethod;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The rules for a kernel's modifiers, parameters and annotations. */
public final class DeclarationRules {
  private static final int MAX_INDICES = 3;
  private static final int MAX_BLOCK_THREADS = 1024;
  private static final int MAX_BLOCK_DEPTH = 64;

  private final KernelMethod kernel;
  private final BiConsumer<Element, Finding> report;
  private boolean sound = true;

  private DeclarationRules(KernelMethod kernel, BiConsumer<Element, Finding> report) {
    this.kernel = kernel;
    this.report = report;
  }

  /** Reports every broken rule, and tells whether there was none. */
  public static boolean check(KernelMethod kernel, BiConsumer<Element, Finding> report) {
    DeclarationRules rules = new DeclarationRules(kernel, report);
    rules.checkMethod();
    rules.checkParameters();
    rules.checkBlockDim();
    return rules.sound;
  }

  private void checkMethod() {
    ExecutableElement method = kernel.method();
    if (!method.getModifiers().contains(Modifier.STATIC)) {
      refuse(method, Problem.INSTANCE_KERNEL, kernel.name());
    }
    kernel
        .privateScope()
        .ifPresent(
            scope -> refuse(method, Problem.PRIVATE_KERNEL, "'" + scope.getSimpleName() + "'"));
    if (method.getReturnType().getKind() != TypeKind.VOID) {
      refuse(method, Problem.NON_VOID_KERNEL, kernel.name(), method.getReturnType());
    }
    if (!kernel.hasBody()) {
      refuse(method, Problem.BODILESS_KERNEL, kernel.name());
    }
    if (!method.getTypeParameters().isEmpty()) {
      refuse(method, Problem.GENERIC_KERNEL, kernel.name());
    }
    if (kernel.duplicate()) {
      refuse(method, Problem.OVERLOADED_KERNEL, kernel.name());
    }
  }

  private void checkParameters() {
    List<? extends VariableElement> parameters = kernel.method().getParameters();
    for (int i = 0; i < parameters.size(); i++) {
      VariableElement parameter = parameters.get(i);
      TypeMirror type = parameter.asType();
      CharSequence name = parameter.getSimpleName();
      if (parameter.getAnnotation(Index.class) == null) {
        checkArgument(parameter);
      } else if (i >= kernel.indices()) {
        refuse(
            parameter, Problem.INDEX_PARAMETER, name, "follows a parameter that is not an index");
      } else if (i >= MAX_INDICES) {
        refuse(parameter, Problem.INDEX_PARAMETER, name, "is one more than a range has");
      } else if (type.getKind() != TypeKind.INT) {
        refuse(parameter, Problem.INDEX_PARAMETER, name, "has type " + type);
      }
    }
  }

  private void checkArgument(VariableElement parameter) {
    TypeMirror type = parameter.asType();
    TypeMirror element =
        type instanceof javax.lang.model.type.ArrayType array ? array.getComponentType() : type;
    if (element.getKind() == TypeKind.ERROR || element.getKind() == TypeKind.TYPEVAR) {
      sound = false;
    } else if (!element.getKind().isPrimitive()) {
      refuse(parameter, Problem.PARAMETER_TYPE, parameter.getSimpleName(), type);
    }
  }

  private void checkBlockDim() {
    int[] sides = kernel.annotation().blockDim();
    if (sides.length > 0 && kernel.indices() > 0) {
      refuse(
          kernel.method(),
          Problem.BLOCK_DIM,
          "is set on an index kernel, whose launcher picks the grid");
    } else if (sides.length > 3
        || Arrays.stream(sides).anyMatch(side -> side < 1 || side > MAX_BLOCK_THREADS)
        || Arrays.stream(sides).reduce(1, (a, b) -> a * b) > MAX_BLOCK_THREADS
        || (sides.length == 3 && sides[2] > MAX_BLOCK_DEPTH)) {
      refuse(
          kernel.method(),
          Problem.BLOCK_DIM,
          Arrays.toString(sides) + " is not a block that CUDA can launch");
    }
  }

  private void refuse(Element where, Problem problem, Object... details) {
    sound = false;
    report.accept(where, Finding.of(problem, null, details));
  }
}
