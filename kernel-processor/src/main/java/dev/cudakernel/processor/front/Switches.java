package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.front.Jumps.Kind;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lowers switch statements and expressions. */
final class Switches {
  private final MethodLowering in;

  Switches(MethodLowering in) {
    this.in = in;
  }

  void statement(SwitchTree tree) {
    lower(tree, tree.getExpression(), tree.getCases(), null);
  }

  Expr expression(SwitchExpressionTree tree, Type type) {
    Variable result = in.out.variable("chosen", type);
    in.out.add(new Stmt.Declare(in.at(tree), result, null));
    lower(tree, tree.getExpression(), tree.getCases(), result);
    return new Expr.Read(result);
  }

  void yieldValue(ExpressionTree value) {
    Jumps.Target target = in.jumps.find(null, Kind.SWITCH_EXPRESSION);
    Variable result = requireNonNull(target.result());
    Location at = in.at(value);
    in.out.add(new Stmt.Assign(at, result, in.expressions.lower(value, result.type())));
    in.out.add(new Stmt.Break(at, target.label()));
  }

  private void lower(
      Tree tree,
      ExpressionTree selectorTree,
      List<? extends CaseTree> trees,
      @Nullable Variable result) {
    Location at = in.at(tree);
    Expr value = in.expressions.lower(selectorTree);
    Expr selector =
        in.typeOf(selectorTree) instanceof StructType struct && struct.constants() != null
            ? new Expr.Field(value, 0, Scalar.INT)
            : value;
    if (!(selector.type() instanceof Scalar scalar)
        || scalar.promoted() != Scalar.INT
        || trees.stream().anyMatch(Switches::isPattern)) {
      throw in.refuse(
          tree, Problem.UNSUPPORTED, "a switch with patterns, or on a " + selector.type() + ",");
    }
    Label label = in.out.label("switch");
    List<Stmt.Case> cases = new ArrayList<>();
    List<Stmt> scope = new ArrayList<>();
    in.jumps.within(
        new Jumps.Target(
            result == null ? Kind.SWITCH : Kind.SWITCH_EXPRESSION, label, List.of(), result),
        () -> {
          for (CaseTree each : trees) {
            List<Integer> values = each.getExpressions().stream().map(this::value).toList();
            if (each.getCaseKind() == CaseTree.CaseKind.RULE) {
              cases.add(
                  new Stmt.Case(values, in.out.nested(() -> rule(each, label, result != null))));
            } else {
              List<Stmt> body = in.out.nested(() -> in.statements.lowerAll(each.getStatements()));
              cases.add(new Stmt.Case(values, hoist(each, body, scope)));
            }
          }
        });
    scope.add(new Stmt.Switch(at, label, Exprs.promote(selector), cases));
    in.out.add(new Stmt.Block(at, in.out.label("block"), scope));
  }

  /** JDK 17 has no API for patterns, whose cases have no expressions, just like the default. */
  private static boolean isPattern(CaseTree tree) {
    return tree.getExpressions().isEmpty() && !tree.toString().strip().startsWith("default");
  }

  private int value(ExpressionTree tree) {
    Expr label = in.expressions.lower(tree);
    if ((label instanceof Expr.Construct member ? member.fields().get(0) : label)
        instanceof Expr.Constant constant) {
      return (int) constant.asLong();
    }
    throw Refusal.silent();
  }

  private void rule(CaseTree tree, Label label, boolean yields) {
    if (tree.getBody() instanceof ExpressionTree value) {
      in.attempt(
          () -> {
            if (yields) {
              yieldValue(value);
            } else {
              in.expressions.discard(value);
            }
          });
    } else {
      in.out.addAll(in.statements.body((StatementTree) tree.getBody()));
    }
    if (!yields) {
      in.out.add(new Stmt.Break(in.at(tree), label));
    }
  }

  /** JLS 6.3: a variable that one case declares is in scope in the cases after it. */
  private List<Stmt> hoist(CaseTree tree, List<Stmt> body, List<Stmt> scope) {
    Set<Variable> declared = new HashSet<>();
    for (StatementTree statement : tree.getStatements()) {
      if (statement instanceof VariableTree variable) {
        in.attempt(() -> in.scope.find(in.elementOf(variable)).ifPresent(declared::add));
      }
    }
    List<Stmt> rest = new ArrayList<>();
    for (Stmt statement : body) {
      if (statement instanceof Stmt.Declare declare && declared.contains(declare.target())) {
        scope.add(new Stmt.Declare(declare.at(), declare.target(), null));
        if (declare.value() != null) {
          rest.add(new Stmt.Assign(declare.at(), declare.target(), declare.value()));
        }
      } else {
        rest.add(statement);
      }
    }
    return rest;
  }
}
