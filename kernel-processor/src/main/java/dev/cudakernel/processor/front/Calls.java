package dev.cudakernel.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import dev.cudakernel.Shared;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Lowers method calls: to helpers, to intrinsics, and to the JDK. */
final class Calls {
  private final MethodLowering in;

  Calls(MethodLowering in) {
    this.in = in;
  }

  /** Gives the call's result if it is wanted, and otherwise may give null. */
  @Nullable Expr lower(MethodInvocationTree tree, boolean wanted) {
    if (!(in.elementOf(tree.getMethodSelect()) instanceof ExecutableElement method)) {
      throw Refusal.silent();
    }
    MethodId id = in.javac.idOf(method);
    Location at = in.at(tree);
    if (id.owner().equals(Shared.class.getName())) {
      throw in.refuse(tree, Problem.SHARED_PLACEMENT, id);
    }
    NativeCode intrinsic = Intrinsics.read(in, method, tree);
    if (intrinsic == null && id.owner().startsWith("java.")) {
      return callJdk(tree, method, id);
    }
    if (intrinsic == null && !method.getModifiers().contains(Modifier.STATIC)) {
      if (tree.getMethodSelect() instanceof MemberSelectTree select) {
        in.expressions.lower(select.getExpression());
      }
      throw in.refuse(tree, Problem.OBJECT, "instance method " + id);
    }
    in.expressions.discardQualifier(tree.getMethodSelect());
    List<Expr> arguments = arguments(tree, method);
    if (intrinsic != null) {
      return invoke(at, intrinsic, arguments, wanted);
    }
    in.methods.register(id, method);
    Variable result = wanted ? in.out.variable(id.name(), in.typeOf(tree)) : null;
    in.out.add(new Stmt.Call(in.at(tree), result, id, arguments));
    return result == null ? null : new Expr.Read(result);
  }

  private List<Expr> arguments(MethodInvocationTree tree, ExecutableElement method) {
    List<? extends ExpressionTree> trees = tree.getArguments();
    int count = method.getParameters().size();
    if (method.isVarArgs()
        && (trees.size() != count || !(in.typeOf(trees.get(count - 1)) instanceof ArrayType))) {
      throw in.refuse(tree, Problem.UNSUPPORTED, "a variable number of arguments");
    }
    List<Supplier<Expr>> operands = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      ExpressionTree argument = trees.get(i);
      TypeMirror type = method.getParameters().get(i).asType();
      operands.add(() -> in.expressions.lower(argument, in.typeOf(type, argument)));
    }
    return in.out.inOrder(in.at(tree), operands);
  }

  private @Nullable Expr callJdk(MethodInvocationTree tree, ExecutableElement method, MethodId id) {
    JdkMethods.Translation translation = JdkMethods.find(id);
    if (translation == null) {
      throw in.refuse(tree, Problem.JDK_METHOD, id);
    }
    in.expressions.discardQualifier(tree.getMethodSelect());
    List<Expr> arguments = new ArrayList<>(arguments(tree, method));
    Location at = in.at(tree);
    List<Type> types = arguments.stream().map(Expr::type).toList();
    if (translation.divides()) {
      arguments.set(1, in.operators.nonZero(at, arguments.get(1)));
    }
    JdkMethods.Guard guard = translation.guard();
    if (guard != null) {
      arguments.replaceAll(argument -> in.out.reusable(at, "operand", argument));
      Expr fails =
          new Expr.Apply(
              at, JdkMethods.code(id, guard.condition(), types, Scalar.BOOLEAN), arguments);
      in.out.add(new Stmt.Fault(at, fails, guard.thrown(), List.of(), true));
    }
    return invoke(
        at, JdkMethods.code(id, translation.template(), types, in.typeOf(tree)), arguments, true);
  }

  @Nullable Expr invoke(Location at, NativeCode code, List<Expr> operands, boolean wanted) {
    List<Expr> arguments = new ArrayList<>(operands);
    for (NativeCode.ArrayUse use : code.arrays()) {
      if (use.count() > 0) {
        int position = use.position();
        Expr.Load first =
            in.expressions.checked(
                at, arguments.get(position), arguments.get(position + 1), use.count());
        arguments.set(position, first.array());
        arguments.set(position + 1, first.index());
      }
    }
    for (int i = 0; i < arguments.size() && !code.isFunctionBody(); i++) {
      if (code.usesOf(i) > 1) {
        arguments.set(i, in.out.reusable(at, "operand", arguments.get(i)));
      }
    }
    if (code.isPure() && wanted) {
      return new Expr.Apply(at, code, arguments);
    }
    Variable result = wanted ? in.out.variable(code.id().name(), code.result()) : null;
    in.out.add(new Stmt.Invoke(at, result, code, arguments));
    return result == null ? null : new Expr.Read(result);
  }
}
