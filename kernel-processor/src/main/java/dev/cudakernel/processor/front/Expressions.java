package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Lowers an expression to statements for its effects, and a pure expression for its value. */
final class Expressions {
  private final MethodLowering in;

  Expressions(MethodLowering in) {
    this.in = in;
  }

  static ExpressionTree withoutParentheses(ExpressionTree tree) {
    return tree instanceof ParenthesizedTree inner
        ? withoutParentheses(inner.getExpression())
        : tree;
  }

  /**
   * The value converted to what its context needs.
   *
   * <p>Where no parentheses stand between them, javac converts the branches of a choice straight to
   * that type, and skips the choice's own. So {@code double d = c ? anInt : aFloat} never rounds to
   * float, though JLS 15.25 says so. A kernel must agree with its bytecode.
   */
  Expr lower(ExpressionTree tree, Type target) {
    if (target instanceof Scalar && tree instanceof ConditionalExpressionTree choice) {
      return conditional(choice, target);
    }
    if (target instanceof Scalar && tree instanceof SwitchExpressionTree choice) {
      return in.switches.expression(choice, target);
    }
    return Exprs.convert(lower(tree), target);
  }

  Expr lower(ExpressionTree whole) {
    ExpressionTree tree = withoutParentheses(whole);
    if (tree instanceof IdentifierTree && !in.elementOf(tree).getKind().isField()) {
      in.requireKnown(tree);
    }
    // This is where a value of a type that a GPU lacks is refused, whatever produced it.
    Type type = in.typeOf(tree);
    if (tree instanceof LiteralTree literal) {
      return Exprs.constant(literal.getValue());
    }
    if (Assignments.isAssignment(tree)) {
      return requireNonNull(in.assignments.lower(tree, true));
    }
    if (tree instanceof UnaryTree unary) {
      return in.operators.lower(unary);
    }
    if (tree instanceof BinaryTree binary) {
      return in.operators.lower(binary);
    }
    return switch (tree.getKind()) {
      case IDENTIFIER, MEMBER_SELECT -> name(tree, type);
      case TYPE_CAST -> lower(((TypeCastTree) tree).getExpression(), type);
      case ARRAY_ACCESS -> element((ArrayAccessTree) tree);
      case CONDITIONAL_EXPRESSION -> conditional((ConditionalExpressionTree) tree, type);
      case SWITCH_EXPRESSION -> in.switches.expression((SwitchExpressionTree) tree, type);
      case METHOD_INVOCATION -> requireNonNull(in.calls.lower((MethodInvocationTree) tree, true));
      case NEW_ARRAY -> throw in.refuse(tree, Problem.UNSUPPORTED, "a new array");
      case INSTANCE_OF -> throw in.refuse(tree, Problem.UNSUPPORTED, "instanceof");
      default -> throw in.refuse(tree, Problem.UNSUPPORTED, "this expression");
    };
  }

  /** Lowers an expression for its effects alone. */
  void discard(ExpressionTree tree) {
    if (Assignments.isAssignment(tree)) {
      in.assignments.lower(tree, false);
    } else if (tree instanceof MethodInvocationTree call) {
      in.calls.lower(call, false);
    } else {
      lower(tree);
    }
  }

  private Expr name(ExpressionTree tree, Type type) {
    if (tree instanceof MemberSelectTree select
        && in.mirrorOf(select.getExpression()) instanceof javax.lang.model.type.ArrayType) {
      return new Expr.Length(lower(select.getExpression()));
    }
    VariableElement element = (VariableElement) in.elementOf(tree);
    Object constant = element.getConstantValue();
    if (constant != null) {
      discardQualifier(tree);
      return Exprs.convert(Exprs.constant(constant), type);
    }
    return new Expr.Read(variable(tree));
  }

  /** JLS 15.11.1: what stands before a static member is evaluated, if it is more than a name. */
  void discardQualifier(ExpressionTree member) {
    if (member instanceof MemberSelectTree select) {
      ExpressionTree qualifier = withoutParentheses(select.getExpression());
      if (qualifier instanceof MemberSelectTree) {
        discardQualifier(qualifier);
      } else if (!(qualifier instanceof IdentifierTree)) {
        lower(qualifier);
      }
    }
  }

  /** The local variable that a name stands for. */
  Variable variable(ExpressionTree name) {
    Element element = in.elementOf(name);
    if (!element.getKind().isField()) {
      return in.variable(element);
    }
    if (name instanceof MemberSelectTree select
        && in.mirrorOf(select.getExpression()) instanceof javax.lang.model.type.ArrayType) {
      throw Refusal.silent();
    }
    Set<Modifier> modifiers = element.getModifiers();
    if (!modifiers.contains(Modifier.STATIC)) {
      if (name instanceof MemberSelectTree select) {
        lower(select.getExpression());
      }
      throw in.refuse(name, Problem.OBJECT, "field '" + element.getSimpleName() + "'");
    }
    Problem problem =
        modifiers.contains(Modifier.FINAL) ? Problem.NON_CONSTANT_FIELD : Problem.MUTABLE_STATIC;
    throw in.refuse(name, problem, element.getSimpleName());
  }

  private Expr.Load element(ArrayAccessTree tree) {
    Location at = in.at(tree);
    List<Expr> operands =
        in.out.inOrder(
            at,
            List.of(() -> lower(tree.getExpression()), () -> lower(tree.getIndex(), Scalar.INT)));
    return checked(at, operands.get(0), operands.get(1), 1);
  }

  /** Checks an index, and gives the element with an array and an index that may be used again. */
  Expr.Load checked(Location at, Expr array, Expr index, int count) {
    Expr.Load element =
        new Expr.Load(in.out.reusable(at, "array", array), in.out.reusable(at, "index", index));
    in.out.add(new Stmt.CheckIndex(at, element.array(), element.index(), count));
    return element;
  }

  private Expr conditional(ConditionalExpressionTree tree, Type target) {
    Type own = in.typeOf(tree);
    Expr condition = lower(tree.getCondition());
    Type type = condition instanceof Constant ? own : target;
    return Exprs.convert(
        choose(
            in.at(tree),
            condition,
            () -> lower(tree.getTrueExpression(), type),
            () -> lower(tree.getFalseExpression(), type),
            Exprs::select),
        target);
  }

  /** Builds a choice between two pure values. */
  interface PureChoice {
    Expr of(Expr condition, Expr ifTrue, Expr ifFalse);
  }

  /** One of two values, with the effects of that one alone. */
  Expr choose(
      Location at, Expr condition, Supplier<Expr> ifTrue, Supplier<Expr> ifFalse, PureChoice pure) {
    if (condition instanceof Constant) {
      return (condition.equals(Constant.TRUE) ? ifTrue : ifFalse).get();
    }
    Emitter.Captured yes = in.out.capture(ifTrue);
    Emitter.Captured no = in.out.capture(ifFalse);
    if (yes.statements().isEmpty() && no.statements().isEmpty()) {
      return pure.of(condition, yes.value(), no.value());
    }
    Variable result = in.out.variable("chosen", yes.value().type());
    yes.statements().add(new Stmt.Assign(at, result, yes.value()));
    no.statements().add(new Stmt.Assign(at, result, no.value()));
    in.out.add(new Stmt.Declare(at, result, null));
    in.out.add(new Stmt.If(at, condition, yes.statements(), no.statements()));
    return new Expr.Read(result);
  }
}
