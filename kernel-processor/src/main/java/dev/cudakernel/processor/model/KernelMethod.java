package dev.cudakernel.processor.model;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.internal.KernelFiles;
import dev.cudakernel.processor.ir.KernelOptions;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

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

  /** As in {@code Outer.Inner.sum}. */
  public String displayName() {
    return String.join(".", simpleNames(owner())) + "." + name();
  }

  /** What the names of its generated types start with. */
  public String typePrefix() {
    return capitalized(method);
  }

  public KernelFiles files() {
    return KernelFiles.of(displayName());
  }

  public CudaKernel annotation() {
    return requireNonNull(method.getAnnotation(CudaKernel.class));
  }

  public boolean isPublic() {
    return method.getModifiers().contains(Modifier.PUBLIC);
  }

  public boolean hasBody() {
    return Collections.disjoint(method.getModifiers(), Set.of(Modifier.NATIVE, Modifier.ABSTRACT));
  }

  /** The method, or the class around it, that hides it from its package. */
  public Optional<Element> privateScope() {
    return Stream.<Element>iterate(
            method, e -> !(e instanceof PackageElement), Element::getEnclosingElement)
        .filter(scope -> scope.getModifiers().contains(Modifier.PRIVATE))
        .findFirst();
  }

  /**
   * Whether a launcher can call it. If not, it will be refused, and its launcher only has to
   * compile.
   */
  public boolean isCallable() {
    return method.getModifiers().contains(Modifier.STATIC)
        && privateScope().isEmpty()
        && indices() <= 3
        && method.getParameters().stream()
            .limit(indices())
            .allMatch(index -> index.asType().getKind() == TypeKind.INT);
  }

  /** How many leading parameters are marked as indices. */
  public int indices() {
    return (int)
        method.getParameters().stream()
            .takeWhile(p -> p.getAnnotation(Index.class) != null)
            .count();
  }

  /** The parameters that a launch supplies. */
  public List<? extends VariableElement> arguments() {
    return method.getParameters().subList(indices(), method.getParameters().size());
  }

  public KernelOptions options() {
    CudaKernel annotation = annotation();
    int[] sides = annotation.blockDim();
    List<Integer> blockDim =
        IntStream.range(0, sides.length == 0 ? 0 : 3)
            .mapToObj(i -> i < sides.length ? sides[i] : 1)
            .toList();
    return new KernelOptions(indices(), blockDim, annotation.checked(), annotation.fastMath());
  }
}
