package dev.cudakernel.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.VariableTree;
import dev.cudakernel.Shared;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;

/** Lowers the declarations of shared arrays. */
final class SharedArrays {
  private SharedArrays() {}

  /** Lowers the declaration if it makes a shared array where one may be made. */
  static boolean declare(MethodLowering in, VariableTree tree, Variable variable) {
    if (!(Expressions.withoutParentheses(tree.getInitializer())
            instanceof MethodInvocationTree call)
        || !(in.elementOf(call.getMethodSelect()) instanceof ExecutableElement method)
        || !in.javac.idOf(method).owner().equals(Shared.class.getName())
        || !in.tree().getBody().getStatements().contains(tree)) {
      return false;
    }
    int length = constantLength(in, call.getArguments().get(0));
    in.out.add(new Stmt.Allocate(in.at(call), variable, Stmt.Space.SHARED, length));
    return true;
  }

  static int constantLength(MethodLowering in, ExpressionTree tree) {
    Expr length = in.expressions.lower(tree, Scalar.INT);
    if (length instanceof Expr.Constant constant) {
      if (constant.asLong() < 0) {
        throw in.refuse(tree, Problem.ARRAY_SIZE, constant.asLong() + " is negative");
      }
      return (int) constant.asLong();
    }
    String reason = " is known only at run time";
    if (tree instanceof IdentifierTree) {
      reason =
          in.elementOf(tree).getKind() == ElementKind.PARAMETER
              ? " is a parameter"
              : " is not a final constant";
    }
    throw in.refuse(tree, Problem.ARRAY_SIZE, "'" + tree + "'" + reason);
  }
}
