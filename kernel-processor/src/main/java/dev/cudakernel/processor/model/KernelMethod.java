package dev.cudakernel.processor.model;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Reduce;
import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.KernelFiles;
import dev.cudakernel.internal.Variants;
import dev.cudakernel.processor.ir.KernelOptions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * A method marked as a kernel, which may yet be refused.
 *
 * @param duplicate whether an earlier kernel of its class has the same generated names
 */
public record KernelMethod(ExecutableElement method, boolean duplicate) {
  /** The kernels of a class, in the order of the source. */
  public static List<KernelMethod> in(TypeElement owner) {
    Set<String> prefixes = new HashSet<>();
    return ElementFilter.methodsIn(owner.getEnclosedElements()).stream()
        .filter(method -> method.getAnnotation(CudaKernel.class) != null)
        .map(method -> new KernelMethod(method, !prefixes.add(capitalized(method))))
        .toList();
  }

  /** The simple names from the top-level class in to this one. */
  public static List<String> simpleNames(TypeElement type) {
    Deque<String> names = new ArrayDeque<>();
    for (Element scope = type; scope instanceof TypeElement; scope = scope.getEnclosingElement()) {
      names.addFirst(scope.getSimpleName().toString());
    }
    return List.copyOf(names);
  }

  /** The element, or the class around it, that hides it from its package. */
  public static Optional<Element> privateScope(Element element) {
    return Stream.<Element>iterate(element, Objects::nonNull, Element::getEnclosingElement)
        .filter(scope -> scope.getModifiers().contains(Modifier.PRIVATE))
        .findFirst();
  }

  private static String capitalized(ExecutableElement method) {
    String name = method.getSimpleName().toString();
    int first = name.codePointAt(0);
    return Character.toString(Character.toUpperCase(first))
        + name.substring(Character.charCount(first));
  }

  public TypeElement owner() {
    return (TypeElement) requireNonNull(method.getEnclosingElement());
  }

  public String name() {
    return method.getSimpleName().toString();
  }

  /** As in {@code Outer.Inner.sum}, or {@code Blas.mul.Fp} for one record of a generic kernel. */
  public String displayName(@Nullable Specialization record) {
    return String.join(".", simpleNames(owner()))
        + "."
        + name()
        + (record == null ? "" : "." + record.type().getSimpleName());
  }

  /** What the names of its generated types start with. */
  public String typePrefix() {
    return capitalized(method);
  }

  public KernelFiles files(@Nullable Specialization record) {
    return KernelFiles.of(displayName(record));
  }

  public CudaKernel annotation() {
    return requireNonNull(method.getAnnotation(CudaKernel.class));
  }

  public ParameterList parameters() {
    return new ParameterList(method.getParameters());
  }

  public int indices() {
    return parameters().indices();
  }

  /** Whether it returns a value, and says how to reduce those of its indices. */
  public boolean reduces() {
    return annotation().reduce() != Reduce.NONE
        && method.getReturnType().getKind() != TypeKind.VOID
        && indices() > 0;
  }

  /** What it returns, for one record if it is generic. */
  public TypeMirror resultType(@Nullable Specialization record, Types types) {
    return record == null ? method.getReturnType() : record.apply(method.getReturnType(), types);
  }

  /** The name of the launcher's method that leaves its result in a slice. */
  public String intoName() {
    return name() + "Into";
  }

  /** Whether another kernel of its class has the name {@link #intoName}. */
  public boolean isIntoNameTaken() {
    return in(owner()).stream().anyMatch(other -> other.name().equals(intoName()));
  }

  public boolean isPublic() {
    return method.getModifiers().contains(Modifier.PUBLIC);
  }

  public boolean isGeneric() {
    return !method.getTypeParameters().isEmpty();
  }

  public boolean hasBody() {
    return Collections.disjoint(method.getModifiers(), Set.of(Modifier.NATIVE, Modifier.ABSTRACT));
  }

  /** Whether a launcher can call it. If not, the launcher only has to compile. */
  public boolean isCallable() {
    return method.getModifiers().contains(Modifier.STATIC)
        && hasBody()
        && privateScope(method).isEmpty()
        && !parameters().isUnresolved()
        && indices() <= 3
        && ParameterList.isNameable(method.getReturnType())
        && method.getReturnType().getKind() != TypeKind.ERROR
        && method.getParameters().stream()
            .allMatch(parameter -> ParameterList.isNameable(parameter.asType()))
        && method.getParameters().stream()
            .limit(indices())
            .allMatch(index -> index.asType().getKind() == TypeKind.INT);
  }

  /** The class that {@link CudaKernel#signature} names. */
  public Optional<TypeElement> namedSignature() {
    return classes("signature").findFirst();
  }

  /** The shared signature, if the kernel names one and fits it. */
  public Optional<SignatureType> signature(Types types) {
    return namedSignature()
        .filter(unused -> !reduces())
        .flatMap(SignatureType::of)
        .filter(SignatureType::isWellFormed)
        .filter(signature -> parameters().differenceFrom(signature.parameters(), types).isEmpty());
  }

  /** The classes that {@link CudaKernel#specialize} lists. */
  public List<TypeElement> listedTypes() {
    return classes("specialize").toList();
  }

  public List<Specialization> specializations() {
    return method.getTypeParameters().size() != 1
        ? List.of()
        : classes("specialize")
            .map(type -> new Specialization(method.getTypeParameters().get(0), type))
            .toList();
  }

  /** Its parameters that are marked as {@link Constant}. */
  public List<? extends VariableElement> constants() {
    return parameters().arguments().stream()
        .filter(p -> p.getAnnotation(Constant.class) != null)
        .toList();
  }

  /** There is one, with no values, if no parameter is constant. */
  public Variants variants(@Nullable Specialization record, Types types) {
    List<Variants.Choice> choices = new ArrayList<>();
    int position = 0;
    for (VariableElement parameter : parameters().arguments()) {
      Constant constant = parameter.getAnnotation(Constant.class);
      if (constant != null) {
        choices.add(new Variants.Choice(position, IntStream.of(constant.value()).boxed().toList()));
      }
      TypeMirror type = parameter.asType();
      position += ArrayRecord.argumentsFor(record == null ? type : record.apply(type, types));
    }
    return new Variants(List.copyOf(choices));
  }

  /** A class in an annotation can be read only as a mirror. */
  private Stream<TypeElement> classes(String attribute) {
    return method.getAnnotationMirrors().stream()
        .filter(mirror -> mirror.getAnnotationType().toString().equals(CudaKernel.class.getName()))
        .flatMap(mirror -> mirror.getElementValues().entrySet().stream())
        .filter(entry -> entry.getKey().getSimpleName().contentEquals(attribute))
        .flatMap(
            entry ->
                entry.getValue().getValue() instanceof List<?> list
                    ? list.stream()
                    : Stream.of(entry.getValue()))
        .map(value -> ((AnnotationValue) value).getValue())
        .filter(DeclaredType.class::isInstance)
        .map(type -> (TypeElement) ((DeclaredType) type).asElement());
  }

  public KernelOptions options() {
    return options(true);
  }

  /** Its options in a build that may have switched the checks of all kernels off. */
  public KernelOptions options(boolean buildIsChecked) {
    CudaKernel annotation = annotation();
    int[] sides = annotation.blockDim();
    List<Integer> blockDim =
        IntStream.range(0, sides.length == 0 ? 0 : 3)
            .mapToObj(i -> i < sides.length ? sides[i] : 1)
            .toList();
    return new KernelOptions(
        indices(),
        blockDim,
        buildIsChecked && annotation.checked(),
        annotation.fastMath(),
        annotation.minBlocks(),
        annotation.maxRegisters(),
        Architecture.parse(annotation.architecture()).orElse(Architecture.ANY));
  }
}
