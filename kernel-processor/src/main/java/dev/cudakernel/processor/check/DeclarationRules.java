package dev.cudakernel.processor.check;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Constant;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.Index;
import dev.cudakernel.Length;
import dev.cudakernel.Reduce;
import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.model.ArrayRecord;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.ParameterList;
import dev.cudakernel.processor.model.PlainClass;
import dev.cudakernel.processor.model.SignatureType;
import dev.cudakernel.processor.model.Specialization;
import dev.cudakernel.processor.model.TensorMaps;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** The rules for the modifiers, parameters and annotations of kernels and of signatures. */
public final class DeclarationRules {
  /** Each level of recursion is a copy of the method. */
  private static final int MAX_DEPTH = 256;

  /** Each variant is compiled, and lies in the jar. */
  private static final int MAX_VARIANTS = 64;

  private static final int MAX_INDICES = 3;
  private static final int MAX_BLOCK_THREADS = 1024;
  private static final int MAX_BLOCK_DEPTH = 64;

  private final Types types;
  private final BiConsumer<Element, Finding> report;

  private final Layouts layouts = new Layouts();

  private boolean sound = true;

  public DeclarationRules(Types types, BiConsumer<Element, Finding> report) {
    this.types = types;
    this.report = report;
  }

  /** Reports every broken rule, and tells whether there was none. */
  public boolean check(KernelMethod kernel) {
    checkMethod(kernel);
    checkParameters(kernel.parameters(), kernel.isGeneric());
    checkBlockDim(kernel);
    checkRegisterLimits(kernel);
    checkSpecializations(kernel);
    checkConstants(kernel);
    if (kernel.annotation().reduce() == Reduce.NONE) {
      kernel.namedSignature().ifPresent(named -> checkFit(kernel, named));
    } else {
      checkReduction(kernel);
    }
    return sound;
  }

  public void check(SignatureType signature) {
    if (signature.isWellFormed()) {
      checkParameters(signature.parameters(), true);
      signature.parameters().all().stream()
          .filter(parameter -> parameter.getAnnotation(Constant.class) != null)
          .forEach(
              parameter ->
                  refuse(
                      parameter,
                      Problem.CONSTANT,
                      "@Constant has no effect in a signature, since each kernel lists its own"
                          + " values"));
    } else {
      refuse(
          signature.type(),
          Problem.SIGNATURE,
          "'"
              + signature.type().getSimpleName()
              + "' is not an interface with one void method and at most one type parameter");
    }
  }

  private void checkMethod(KernelMethod kernel) {
    ExecutableElement method = kernel.method();
    if (!method.getModifiers().contains(Modifier.STATIC)) {
      refuse(method, Problem.INSTANCE_KERNEL, kernel.name());
    }
    KernelMethod.privateScope(method)
        .ifPresent(
            scope -> refuse(method, Problem.PRIVATE_KERNEL, "'" + scope.getSimpleName() + "'"));
    if (kernel.annotation().reduce() == Reduce.NONE
        && method.getReturnType().getKind() != TypeKind.VOID) {
      refuse(method, Problem.NON_VOID_KERNEL, kernel.name(), method.getReturnType());
    }
    if (kernel.annotation().source().isEmpty()) {
      if (!kernel.hasBody()) {
        refuse(method, Problem.BODILESS_KERNEL, kernel.name());
      }
    } else if (kernel.hasBody() || kernel.indices() > 0 || kernel.isGeneric()) {
      refuse(
          method,
          Problem.CUDA_SOURCE,
          "kernel '"
              + kernel.name()
              + "' names a CUDA C file, so it can have no body, no @Index and no type parameter");
    } else if (method.getParameters().stream()
        .map(Element::asType)
        .anyMatch(
            type ->
                ParameterList.dimensionsOf(type) > 1
                    || ArrayRecord.of(type).isPresent()
                    || PlainClass.ofArray(type).isPresent())) {
      refuse(
          method,
          Problem.CUDA_SOURCE,
          "kernel '"
              + kernel.name()
              + "' names a CUDA C file, so its arrays can have only one dimension, and no objects,"
              + " and lie in no record");
    }
    if (kernel.duplicate()) {
      refuse(method, Problem.OVERLOADED_KERNEL, kernel.name());
    }
  }

  private void checkReduction(KernelMethod kernel) {
    // javac itself reports a type that is missing.
    sound &= kernel.method().getReturnType().getKind() != TypeKind.ERROR;
    new ReductionRules(kernel, types)
        .problem()
        .ifPresent(
            finding -> {
              sound = false;
              report.accept(kernel.method(), finding);
            });
  }

  private void checkParameters(ParameterList parameters, boolean generic) {
    for (int i = 0; i < parameters.all().size(); i++) {
      VariableElement parameter = parameters.all().get(i);
      TypeMirror type = parameter.asType();
      TypeMirror element = ParameterList.elementOf(type);
      CharSequence name = parameter.getSimpleName();
      if (parameter.getAnnotation(Index.class) == null) {
        if (!(generic && element.getKind() == TypeKind.TYPEVAR) || hasTooManyAxes(type)) {
          checkValueType(parameter, "parameter '" + name + "'", type, element);
        }
      } else if (i >= parameters.indices()) {
        refuse(
            parameter, Problem.INDEX_PARAMETER, name, "follows a parameter that is not an index");
      } else if (i >= MAX_INDICES) {
        refuse(parameter, Problem.INDEX_PARAMETER, name, "is one more than a range has");
      } else if (type.getKind() != TypeKind.INT) {
        refuse(parameter, Problem.INDEX_PARAMETER, name, "has type " + type);
      }
    }
  }

  /** Checks a class that is marked as a {@link CudaRecord}, and tells whether it is sound. */
  public boolean checkRecord(TypeElement type) {
    if (ArrayRecord.of(type.asType()).isEmpty()) {
      String problem =
          type.getKind() != ElementKind.RECORD
              ? "is no record"
              : type.getTypeParameters().isEmpty() ? "holds itself" : "is generic";
      refuse(type, Problem.CUDA_RECORD, type.getSimpleName(), problem);
    } else if (!ParameterList.isNameable(type.asType())) {
      refuse(type, Problem.PRIVATE_KERNEL, "type " + type);
    } else {
      for (RecordComponentElement component : type.getRecordComponents()) {
        TypeMirror part = component.asType();
        String name = component.getSimpleName().toString();
        if (TensorMaps.arrayOf(part).isPresent()) {
          refuse(type, Problem.CUDA_RECORD, type.getSimpleName(), "holds a TensorMap");
        } else if (PlainClass.ofArray(part).isPresent()) {
          refuse(type, Problem.CUDA_RECORD, type.getSimpleName(), "holds an array of objects");
        } else if (isPublic(type)
            && ParameterList.elementOf(part) instanceof DeclaredType held
            && !isPublic(held.asElement())) {
          refuse(
              type,
              Problem.CUDA_RECORD,
              type.getSimpleName(),
              "is public, but holds " + held + ", which a launcher in another package cannot name");
        }
        checkValueType(type, "component '" + name + "'", part, ParameterList.elementOf(part));
      }
    }
    return sound;
  }

  /** Checks each {@link Length} on a record's components. */
  public void checkLengths(TypeElement type) {
    for (RecordComponentElement component : type.getRecordComponents()) {
      String problem = layouts.problemWithLength(component);
      if (problem != null) {
        refuse(type, Problem.LENGTH, component.getSimpleName(), problem);
      }
    }
  }

  private static boolean isPublic(Element type) {
    return !(type instanceof TypeElement)
        || (type.getModifiers().contains(Modifier.PUBLIC)
            && isPublic(requireNonNull(type.getEnclosingElement())));
  }

  private static boolean hasTooManyAxes(TypeMirror type) {
    return ParameterList.dimensionsOf(type) > KernelDescriptor.MAX_AXES;
  }

  private void checkConstants(KernelMethod kernel) {
    for (VariableElement parameter : kernel.method().getParameters()) {
      Constant constant = parameter.getAnnotation(Constant.class);
      int[] values = constant == null ? new int[] {0} : constant.value();
      String problem = null;
      if (constant != null
          && (parameter.asType().getKind() != TypeKind.INT
              || parameter.getAnnotation(Index.class) != null)) {
        problem = parameter.asType().getKind() == TypeKind.INT ? "is an index" : "is no int";
      } else if (constant != null && !kernel.hasBody()) {
        problem = "belongs to a kernel in CUDA C";
      } else if (values.length == 0 || Arrays.stream(values).distinct().count() < values.length) {
        problem = values.length == 0 ? "lists no value" : "lists a value twice";
      }
      if (problem != null) {
        refuse(
            parameter,
            Problem.CONSTANT,
            "@Constant parameter '" + parameter.getSimpleName() + "' " + problem);
      }
    }
    int variants = kernel.variants(null, types).count();
    if (variants > MAX_VARIANTS) {
      refuse(
          kernel.method(),
          Problem.CONSTANT,
          "kernel '"
              + kernel.name()
              + "' would have "
              + variants
              + " variants, but may have "
              + MAX_VARIANTS);
    }
  }

  private void checkValueType(Element where, String what, TypeMirror type, TypeMirror element) {
    ArrayRecord record = ArrayRecord.of(type).orElse(null);
    if (record != null) {
      // Its own declaration is told what is wrong with its components.
      sound &= new DeclarationRules(types, (unused, finding) -> {}).checkRecord(record.type());
      return;
    }
    TypeMirror obstacle =
        hasTooManyAxes(type)
            ? element
            : TensorMaps.arrayOf(type).isPresent()
                ? null
                : layouts.obstacleInArgument(type, element);
    if (obstacle != null && obstacle.getKind() == TypeKind.ERROR) {
      sound = false;
    } else if (obstacle != null) {
      refuse(
          where,
          Problem.PARAMETER_TYPE,
          what,
          type + (types.isSameType(obstacle, element) ? "" : " with a " + obstacle + " in it"));
    } else if (!ParameterList.isNameable(type)) {
      refuse(where, Problem.PRIVATE_KERNEL, "type " + element);
    }
  }

  private void checkSpecializations(KernelMethod kernel) {
    ExecutableElement method = kernel.method();
    if (kernel.isGeneric() == kernel.listedTypes().isEmpty()
        || method.getTypeParameters().size() > 1) {
      String reason =
          !kernel.isGeneric()
              ? "lists records, but has no type parameter"
              : kernel.listedTypes().isEmpty()
                  ? "is generic, but a GPU needs to know each type"
                  : "has more than one type parameter";
      refuse(method, Problem.GENERIC_KERNEL, kernel.name(), reason);
    }
    Set<String> constants = new HashSet<>();
    for (Specialization record : kernel.specializations()) {
      TypeElement type = record.type();
      if (type.getKind() != ElementKind.RECORD || !record.isWithinBounds(types)) {
        refuse(
            method,
            Problem.GENERIC_KERNEL,
            kernel.name(),
            "lists "
                + type.getSimpleName()
                + ", which is not a record within the bounds of "
                + record.parameter());
      } else if (!constants.add(record.constantName())) {
        refuse(
            method,
            Problem.GENERIC_KERNEL,
            kernel.name(),
            "lists two records for the constant " + record.constantName());
      } else {
        checkValueType(method, "'" + record.parameter() + "'", type.asType(), type.asType());
        // A record of arrays may be an argument, but no element of one.
        method.getParameters().stream()
            .map(Element::asType)
            .filter(
                p ->
                    sound
                        && p.getKind() == TypeKind.ARRAY
                        && ParameterList.elementOf(p).getKind() == TypeKind.TYPEVAR)
            .findFirst()
            .ifPresent(
                p -> checkValueType(method, "'" + p + "'", record.apply(p, types), type.asType()));
      }
    }
  }

  private void checkFit(KernelMethod kernel, TypeElement named) {
    SignatureType signature = SignatureType.of(named).orElse(null);
    if (signature == null) {
      refuse(
          kernel.method(),
          Problem.SIGNATURE,
          named.getSimpleName() + " is not marked @CudaSignature");
    } else if (signature.isWellFormed()) {
      kernel
          .parameters()
          .differenceFrom(signature.parameters(), types)
          .ifPresent(
              difference ->
                  refuse(
                      kernel.method(),
                      Problem.SIGNATURE,
                      "kernel '"
                          + kernel.name()
                          + "' does not match "
                          + named.getSimpleName()
                          + ": "
                          + difference));
    }
  }

  private void checkBlockDim(KernelMethod kernel) {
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

  private void checkRegisterLimits(KernelMethod kernel) {
    int blocks = kernel.annotation().minBlocks();
    int registers = kernel.annotation().maxRegisters();
    long threads =
        kernel.indices() > 0
            ? KernelDescriptor.INDEX_BLOCK_THREADS
            : Arrays.stream(kernel.annotation().blockDim()).reduce((a, b) -> a * b).orElse(0);
    // Hardware hands out whole warps, and registers in eights.
    long paddedThreads = (threads + 31) / 32 * 32;
    String problem = null;
    if (Architecture.parse(kernel.annotation().architecture()).isEmpty()) {
      refuse(
          kernel.method(),
          Problem.ARCHITECTURE,
          "'" + kernel.annotation().architecture() + "' is no name such as sm_80 or sm_90a");
    }
    if (kernel.method().getParameters().stream()
            .anyMatch(p -> TensorMaps.arrayOf(p.asType()).isPresent())
        && (!kernel.hasBody() || kernel.options().architecture().number() < 90)) {
      refuse(
          kernel.method(),
          Problem.ARCHITECTURE,
          "a TensorMap needs a kernel in Java for sm_90 or later");
    }
    int depth = kernel.annotation().maxDepth();
    if (depth < 1 || depth > MAX_DEPTH) {
      problem = "maxDepth is " + depth + ", but must be from 1 to " + MAX_DEPTH;
    } else if (!kernel.hasBody() && (blocks | registers) != 0) {
      problem =
          "a kernel in CUDA C states its own __launch_bounds__, so minBlocks and maxRegisters"
              + " cannot be set";
    } else if (blocks != 0 && registers != 0) {
      problem = "minBlocks and maxRegisters both limit the registers, so only one can be set";
    } else if (blocks != 0 && threads == 0) {
      problem = "minBlocks needs blockDim";
    } else if (blocks < 0 || blocks > 32 || blocks * paddedThreads > 2048) {
      problem =
          "minBlocks is " + blocks + ", but a multiprocessor runs at most 32 blocks and 64 warps";
    } else if (registers != 0
        && (registers < 24
            || registers > 255
            || (registers + 7L) / 8 * 8 * paddedThreads > 65536)) {
      problem =
          "maxRegisters is "
              + registers
              + ", but a thread has from 24 to 255, and a block at most 65536, in steps of 8 for"
              + " whole warps";
    }
    if (problem != null) {
      refuse(kernel.method(), Problem.TUNING, problem);
    }
  }

  private void refuse(Element where, Problem problem, Object... details) {
    sound = false;
    report.accept(where, Finding.of(problem, null, details));
  }
}
