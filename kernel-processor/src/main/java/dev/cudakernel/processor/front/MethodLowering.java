package dev.cudakernel.processor.front;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.link.Body;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** The state of one method's lowering, and the parts that carry it out. */
final class MethodLowering {
  final Javac javac;
  final SourceMethods methods;
  final ExecutableElement method;
  final Emitter out = new Emitter();
  final Jumps jumps = new Jumps();
  final Statements statements = new Statements(this);
  final Loops loops = new Loops(this);
  final Switches switches = new Switches(this);
  final Throws throwing = new Throws(this);
  final Expressions expressions = new Expressions(this);
  final Operators operators = new Operators(this);
  final Assignments assignments = new Assignments(this);
  final Calls calls = new Calls(this);

  private final TreePath path;
  private final Map<Element, Variable> variables = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private boolean complete = true;

  MethodLowering(Javac javac, SourceMethods methods, ExecutableElement method, TreePath path) {
    this.javac = javac;
    this.methods = methods;
    this.method = method;
    this.path = path;
  }

  Body lower() {
    MethodTree tree = tree();
    // Asking for an element inside the body makes javac attribute the class.
    javac.trees.getElement(new TreePath(path, tree.getBody()));
    List<Variable> parameters = new ArrayList<>();
    tree.getParameters().forEach(parameter -> attempt(() -> parameters.add(declare(parameter))));
    Type[] result = {Scalar.VOID};
    attempt(() -> result[0] = resultType());
    if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
      attempt(
          () -> {
            throw refuse(tree, Problem.SYNCHRONIZED);
          });
    }
    List<Stmt> body = out.nested(() -> statements.lowerAll(tree.getBody().getStatements()));
    Function function = new Function(javac.idOf(method), at(tree), parameters, result[0], body);
    return new Body(function, findings, complete);
  }

  MethodTree tree() {
    return (MethodTree) path.getLeaf();
  }

  Type resultType() {
    return JavaTypes.of(method.getReturnType(), () -> at(tree().getReturnType()));
  }

  /** Runs one step, and goes on if it is refused, so that one compile reports every problem. */
  void attempt(Runnable step) {
    try {
      step.run();
    } catch (Refusal refusal) {
      complete = false;
      if (refusal.finding != null) {
        findings.add(refusal.finding);
      }
    }
  }

  Refusal refuse(Tree tree, Problem problem, Object... details) {
    return new Refusal(Finding.of(problem, at(tree), details));
  }

  Location at(Tree tree) {
    return javac.locate(new TreePath(path, tree));
  }

  @Nullable TypeMirror mirrorOf(Tree tree) {
    return javac.trees.getTypeMirror(new TreePath(path, tree));
  }

  void requireValid(Tree tree) {
    TypeMirror type = mirrorOf(tree);
    if (type == null || type.getKind() == TypeKind.ERROR) {
      throw Refusal.silent();
    }
  }

  Type typeOf(Tree tree) {
    return typeOf(mirrorOf(tree), tree);
  }

  Type typeOf(@Nullable TypeMirror type, Tree where) {
    return JavaTypes.of(type, () -> at(where));
  }

  Element elementOf(Tree tree) {
    Element element = javac.trees.getElement(new TreePath(path, tree));
    if (element == null || element.asType().getKind() == TypeKind.ERROR) {
      throw Refusal.silent();
    }
    return element;
  }

  Variable declare(VariableTree tree) {
    Element element = elementOf(tree);
    Variable variable = out.variable(tree.getName().toString(), typeOf(element.asType(), tree));
    variables.put(element, variable);
    return variable;
  }

  Variable variable(Element element) {
    Variable variable = variables.get(element);
    if (variable == null) {
      throw Refusal.silent();
    }
    return variable;
  }

  Optional<Variable> declared(VariableTree tree) {
    return Optional.ofNullable(variables.get(javac.trees.getElement(new TreePath(path, tree))));
  }

  /** A variable whose declaration was refused needs no second report. */
  void requireKnown(Tree name) {
    if (elementOf(name) instanceof VariableElement element && element.getConstantValue() == null) {
      variable(element);
    }
  }
}
