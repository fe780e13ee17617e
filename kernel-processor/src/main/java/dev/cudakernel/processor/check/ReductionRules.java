package dev.cudakernel.processor.check;

import dev.cudakernel.Combinable;
import dev.cudakernel.Reduce;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.ParameterList;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The rules for the declaration of a kernel that names a way to reduce. */
final class ReductionRules {
  private static final Set<TypeKind> NUMBERS =
      Set.of(TypeKind.INT, TypeKind.LONG, TypeKind.FLOAT, TypeKind.DOUBLE);
  private static final Set<TypeKind> BITS = Set.of(TypeKind.BOOLEAN, TypeKind.INT, TypeKind.LONG);
  private static final Set<TypeKind> NARROW = Set.of(TypeKind.BYTE, TypeKind.SHORT, TypeKind.CHAR);

  private final KernelMethod kernel;
  private final Reduce operator;
  private final Types types;

  ReductionRules(KernelMethod kernel, Types types) {
    this.kernel = kernel;
    this.operator = kernel.annotation().reduce();
    this.types = types;
  }

  /** The first rule that is broken. */
  Optional<Finding> problem() {
    String reason = reasonAgainstKernel();
    if (reason != null) {
      return Optional.of(Finding.of(Problem.REDUCE_KERNEL, null, kernel.name(), operator, reason));
    }
    if (kernel.isIntoNameTaken()) {
      return Optional.of(Finding.of(Problem.REDUCE_NAME, null, kernel.name(), kernel.intoName()));
    }
    Stream<TypeMirror> results =
        kernel.isGeneric()
            ? kernel.specializations().stream().map(record -> kernel.resultType(record, types))
            : Stream.of(kernel.resultType(null, types));
    return results.map(this::problemWith).filter(Objects::nonNull).findFirst();
  }

  private @Nullable String reasonAgainstKernel() {
    if (kernel.method().getReturnType().getKind() == TypeKind.VOID) {
      return "is void";
    }
    if (kernel.indices() == 0) {
      return "no @Index parameter";
    }
    return kernel.namedSignature().isPresent() ? "a signature, whose kernels are void" : null;
  }

  private @Nullable Finding problemWith(TypeMirror result) {
    if (result.getKind() == TypeKind.ERROR) {
      return null;
    }
    if (!ParameterList.isNameable(result)) {
      return Finding.of(Problem.PRIVATE_KERNEL, null, "type " + result);
    }
    String reason =
        operator == Reduce.COMBINE ? reasonAgainstRecord(result) : reasonAgainst(result);
    return reason == null
        ? null
        : Finding.of(Problem.REDUCE_TYPE, null, kernel.name(), operator, result + reason);
  }

  private @Nullable String reasonAgainst(TypeMirror result) {
    boolean bitwise = operator == Reduce.AND || operator == Reduce.OR || operator == Reduce.XOR;
    if ((bitwise ? BITS : NUMBERS).contains(result.getKind())) {
      return null;
    }
    return NARROW.contains(result.getKind())
        ? ", on which Java computes in int"
        : ", which has no such operation";
  }

  private @Nullable String reasonAgainstRecord(TypeMirror result) {
    if (!(result instanceof DeclaredType record)
        || record.asElement().getKind() != ElementKind.RECORD) {
      return ", which is no record";
    }
    if (!((TypeElement) record.asElement()).getTypeParameters().isEmpty()) {
      return ", which is generic";
    }
    if (!combinesWith(record, record)) {
      return ", which does not implement Combinable<" + record.asElement().getSimpleName() + ">";
    }
    TypeMirror obstacle = new Layouts().obstacleInArgument(result, result);
    return obstacle == null || obstacle.getKind() == TypeKind.ERROR
        ? null
        : ", which holds a " + obstacle + " and not only primitives, enums and such records";
  }

  /** Whether a type is, or is below, {@code Combinable<record>}. */
  private boolean combinesWith(TypeMirror type, DeclaredType record) {
    if (type instanceof DeclaredType declared
        && ((TypeElement) declared.asElement())
            .getQualifiedName()
            .contentEquals(Combinable.class.getName())) {
      return declared.getTypeArguments().stream().anyMatch(each -> types.isSameType(each, record));
    }
    return types.directSupertypes(type).stream().anyMatch(above -> combinesWith(above, record));
  }
}
