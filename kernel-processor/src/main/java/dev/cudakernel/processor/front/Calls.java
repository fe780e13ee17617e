package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import dev.cudakernel.Gpu;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Lowers calls of methods and constructors. */
final class Calls {
  private static final Set<String> ENUM_METHODS = Set.of("ordinal", "compareTo");
  private static final MethodId FORMAT =
      new MethodId(String.class.getName(), "format", "java.lang.String,java.lang.Object[]");

  private final MethodLowering in;
  private final NativeCalls natives;

  Calls(MethodLowering in) {
    this.in = in;
    this.natives = new NativeCalls(in.out);
  }

  /** Gives the call's result if it is wanted, and otherwise may give null. */
  @Nullable Expr lower(MethodInvocationTree tree, boolean wanted) {
    ExpressionTree select = tree.getMethodSelect();
    ExecutableElement method = in.methodOf(select);
    MethodId id = in.javac.idOf(method);
    if (id.owner().equals(Local.class.getName())) {
      return in.arrays.like(tree);
    }
    Expr shared = in.shared.asArgument(tree);
    if (shared != null) {
      return shared;
    }
    if (id.owner().equals(Gpu.class.getName()) && id.name().equals("printf")) {
      Printf.lower(in, tree);
      return null;
    }
    if (id.equals(FORMAT)) {
      Optional<Concatenation> text = Concatenation.ofFormat(in, tree);
      if (text.isPresent()) {
        return text.get().text(in, in.at(tree));
      }
    }
    if (method.getKind() == ElementKind.CONSTRUCTOR) {
      throw Refusal.silent();
    }
    ArrayMethods arrays = new ArrayMethods(in, tree);
    Expr made = arrays.expression(method);
    if (made != null || arrays.statement(id)) {
      return made;
    }
    requireTranslatable(tree, method);
    boolean hasReceiver = hasReceiver(method);
    List<Supplier<Expr>> operands = new ArrayList<>();
    boolean viaSuper = select instanceof MemberSelectTree member && isSuper(member.getExpression());
    if (hasReceiver) {
      operands.add(() -> in.names.objectOf(select));
    } else {
      in.names.discardQualifier(select);
    }
    operands.addAll(arguments(tree, method, tree.getArguments()));
    List<Expr> values = in.expressions.inOrder(in.at(tree), operands);
    return call(tree, method, values, wanted ? in.typeOf(tree) : null, !viaSuper);
  }

  static boolean isSuper(Tree qualifier) {
    return "super".contentEquals(Names.lastName(qualifier));
  }

  /** The receiver of threadIdx.x() and its like carries no data. */
  static boolean hasReceiver(ExecutableElement method) {
    return method.getKind() == ElementKind.METHOD
        && !method.getModifiers().contains(Modifier.STATIC)
        && (method.getAnnotation(Intrinsic.class) == null
            || requireNonNull(method.getEnclosingElement()).getKind() == ElementKind.RECORD);
  }

  /**
   * Refuses a method that has no translation. This comes before the arguments are looked at, whose
   * types would otherwise be blamed.
   */
  void requireTranslatable(Tree tree, ExecutableElement method) {
    MethodId id = in.javac.idOf(method);
    if (id.owner().equals(Shared.class.getName())
        && method.getAnnotation(Intrinsic.class) == null) {
      throw in.refuse(tree, Problem.SHARED_PLACEMENT, id);
    }
    if (ImplicitMembers.isUntranslatable(in, method)) {
      throw in.refuse(tree, Problem.UNSUPPORTED, id);
    }
  }

  private static boolean isEnumMethod(MethodId id) {
    return id.owner().equals(Enum.class.getName()) && ENUM_METHODS.contains(id.name());
  }

  List<Supplier<Expr>> arguments(
      Tree call, ExecutableElement method, List<? extends ExpressionTree> trees) {
    List<? extends VariableElement> parameters = method.getParameters();
    int last = parameters.size() - 1;
    Types types = in.javac.names.types();
    boolean packs =
        method.isVarArgs()
            && (trees.size() != parameters.size()
                || !types.isAssignable(
                    types.erasure(in.validMirrorOf(trees.get(last))),
                    types.erasure(parameters.get(last).asType())));
    if (packs ? trees.size() < last : trees.size() != parameters.size()) {
      throw Refusal.silent();
    }
    List<Supplier<Expr>> operands = new ArrayList<>();
    for (int i = 0; i <= last; i++) {
      TypeMirror type = parameters.get(i).asType();
      if (packs && i == last) {
        operands.add(
            () ->
                in.arrays.of(
                    call, (ArrayType) in.typeOf(type, call), trees.subList(last, trees.size())));
      } else {
        ExpressionTree argument = trees.get(i);
        operands.add(() -> in.expressions.lower(argument, in.typeOf(type, argument)));
      }
    }
    return operands;
  }

  /**
   * Calls a method on values that have its parameters' types.
   *
   * @param result the type of the result, or null if it is not wanted
   * @param overridable whether the receiver's own type decides which body runs
   */
  @Nullable Expr call(
      Tree tree,
      ExecutableElement method,
      List<Expr> values,
      @Nullable Type result,
      boolean overridable) {
    MethodId id = in.methods.register(method);
    NativeCode intrinsic = Intrinsics.read(in, method, tree);
    if (intrinsic != null) {
      return natives.invoke(
          in.at(tree), intrinsic, Intrinsics.guardOf(method, intrinsic), values, result);
    }
    JdkMethods.Translation translation = JdkMethods.find(id);
    if (translation != null) {
      return natives.callJdk(
          in.at(tree), id, translation, values, in.typeOf(method.getReturnType(), tree));
    }
    if (isEnumMethod(id) && result != null) {
      List<Expr> ordinals =
          values.stream().<Expr>map(value -> new Expr.Field(value, 0, Scalar.INT)).toList();
      return ordinals.size() == 1
          ? ordinals.get(0)
          : Exprs.binary(BinaryOp.SUBTRACT, ordinals.get(0), ordinals.get(1));
    }
    Expr implicit = result == null ? null : ImplicitMembers.inline(in, method, values, result);
    if (implicit != null) {
      return implicit;
    }
    boolean virtual = overridable && hasReceiver(method);
    Variable target =
        result == null ? null : in.out.variable(id.name().replace("<init>", "made"), result);
    in.out.add(new Stmt.Call(in.at(tree), target, id, virtual, values));
    return target == null ? null : new Expr.Read(target);
  }
}
