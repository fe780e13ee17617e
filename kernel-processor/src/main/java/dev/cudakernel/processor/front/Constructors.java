package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/**
 * Lowers a constructor to a function that returns the new value. Its fields are locals until then.
 */
final class Constructors {
  private final MethodLowering in;
  private final MethodTree tree;
  private final TypeElement owner;
  private final StructType type;

  Constructors(MethodLowering in, MethodTree tree) {
    this.in = in;
    this.tree = tree;
    this.owner = (TypeElement) requireNonNull(in.origin.getEnclosingElement());
    this.type = (StructType) in.typeOf(owner.asType(), tree);
  }

  /** Whether a statement is {@code this(…)} or {@code super(…)}. */
  static boolean calls(StatementTree statement, String keyword) {
    return statement instanceof ExpressionStatementTree expression
        && expression.getExpression() instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof IdentifierTree name
        && name.getName().contentEquals(keyword);
  }

  void lower() {
    in.result = type;
    List<? extends StatementTree> statements = tree.getBody().getStatements();
    if (statements.stream().noneMatch(statement -> calls(statement, "this"))) {
      declareFields();
    }
    for (StatementTree statement : statements) {
      if (calls(statement, "this")) {
        delegate((MethodInvocationTree) ((ExpressionStatementTree) statement).getExpression());
      } else if (calls(statement, "super")) {
        runInitializers();
      } else {
        in.statements.lowerAll(List.of(statement));
      }
    }
    in.out.add(new Stmt.Return(in.at(tree), in.implicitResult.get()));
  }

  private void delegate(MethodInvocationTree call) {
    Expr made =
        in.calls.construct(call, in.methodOf(call.getMethodSelect()), call.getArguments(), type);
    Expr self = in.out.reusable(in.at(call), "self", made);
    in.scope.defineSelf(() -> Optional.of(self));
    in.implicitResult = () -> self;
  }

  private void declareFields() {
    List<VariableElement> elements = JavaTypes.instanceFields(owner);
    List<Variable> fields = new ArrayList<>();
    for (int i = 0; i < elements.size(); i++) {
      fields.add(in.scope.declare(elements.get(i), type.fields().get(i).type()));
      in.out.add(new Stmt.Declare(in.at(tree), fields.get(i), null));
    }
    in.scope.defineSelf(
        () -> Optional.of(of(fields)).filter(unused -> in.scope.assigned.containsAll(fields)));
    // JLS 8.10.4.2: a compact constructor assigns no field, and ends by taking its parameters.
    in.implicitResult =
        () ->
            of(
                owner.getKind() == ElementKind.RECORD
                        && Collections.disjoint(fields, in.scope.assigned)
                    ? in.parameters
                    : fields);
  }

  private Expr of(List<Variable> values) {
    if (values.size() != type.fields().size()) {
      throw Refusal.silent();
    }
    return new Expr.Construct(type, values.stream().<Expr>map(Expr.Read::new).toList());
  }

  /** JLS 12.5: field initialisers and instance initialisers run in the order of the source. */
  private void runInitializers() {
    for (Tree member : in.methods.membersOf(owner)) {
      if (member instanceof BlockTree block && !block.isStatic()) {
        in.statements.lowerAll(List.of(block));
      } else if (member instanceof VariableTree field && field.getInitializer() != null) {
        in.scope
            .find(in.elementOf(field))
            .ifPresent(variable -> in.attempt(() -> initialize(variable, field)));
      }
    }
  }

  private void initialize(Variable variable, VariableTree field) {
    in.out.add(
        new Stmt.Assign(
            in.at(field), variable, in.expressions.lower(field.getInitializer(), variable.type())));
    in.scope.assigned.add(variable);
  }
}
