package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ArrayTypeTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.model.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/**
 * Lowers a lambda or a method reference to a value of its captures, and a function that takes that.
 */
final class Lambdas {
  private static final Set<String> OBJECT_METHODS =
      Set.of("equals(1)", "hashCode(0)", "toString(0)");

  private final MethodLowering outer;
  private final MethodLowering in;
  private final ExpressionTree tree;
  private final Location at;

  Lambdas(MethodLowering outer, ExpressionTree tree) {
    this.outer = outer;
    this.tree = tree;
    this.at = outer.at(tree);
    String enclosing =
        outer.origin.getKind().isField()
            ? "static"
            : outer.origin.getSimpleName().toString().replace("<init>", "new");
    String place = outer.id.signature() + " " + outer.id.name() + "@" + at.offset();
    this.in = outer.nested(new MethodId(outer.id.owner(), "lambda$" + enclosing, place));
  }

  Expr lower() {
    TypeMirror target = outer.validMirrorOf(tree);
    if (target instanceof IntersectionType || !(target instanceof DeclaredType declared)) {
      throw outer.refuse(tree, Problem.UNSUPPORTED, "a lambda of an intersection type");
    }
    Variable self = in.out.variable("lambda", outer.typeOf(target, tree));
    ExecutableType signature = signatureOf(declared);
    in.parameters.add(self);
    in.result = outer.typeOf(signature.getReturnType(), tree);
    List<Stmt> statements =
        in.out.nested(
            () -> {
              if (tree instanceof LambdaExpressionTree lambda) {
                body(lambda);
              } else {
                reference((MemberReferenceTree) tree, signature);
              }
            });

    List<Stmt> body = new ArrayList<>();
    List<StructType.Field> fields = new ArrayList<>();
    for (Scope.Capture capture : in.scope.captures) {
      Variable inner = capture.inner();
      body.add(
          new Stmt.Declare(
              at, inner, new Expr.Field(new Expr.Read(self), fields.size(), inner.type())));
      fields.add(new StructType.Field(inner.name(), inner.type()));
    }
    body.addAll(statements);
    outer.methods.define(in.finish(tree, body));
    StructType type = new StructType(outer.javac.names.erasedName(target), fields, null, in.id);
    return new Expr.Construct(type, in.scope.captures.stream().map(Scope.Capture::outer).toList());
  }

  private ExecutableType signatureOf(DeclaredType target) {
    TypeNames names = outer.javac.names;
    List<ExecutableElement> methods =
        ElementFilter.methodsIn(names.elements().getAllMembers((TypeElement) target.asElement()));
    return methods.stream()
        .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT))
        .filter(
            method ->
                !OBJECT_METHODS.contains(
                    method.getSimpleName() + "(" + method.getParameters().size() + ")"))
        .filter(
            method ->
                methods.stream()
                    .noneMatch(
                        other ->
                            names
                                .elements()
                                .overrides(other, method, (TypeElement) target.asElement())))
        .map(method -> (ExecutableType) names.types().asMemberOf(target, method))
        .findFirst()
        .orElseThrow(Refusal::silent);
  }

  private void body(LambdaExpressionTree lambda) {
    in.declareParameters(lambda.getParameters());
    if (lambda.getBody() instanceof BlockTree block) {
      in.statements.lowerAll(block.getStatements());
    } else if (in.result == Scalar.VOID) {
      in.attempt(() -> in.expressions.discard((ExpressionTree) lambda.getBody()));
    } else {
      in.attempt(
          () -> in.statements.leave((ExpressionTree) lambda.getBody(), in.at(lambda.getBody())));
    }
  }

  private void reference(MemberReferenceTree reference, ExecutableType signature) {
    if (reference.getQualifierExpression() instanceof ArrayTypeTree) {
      throw outer.refuse(tree, Problem.UNSUPPORTED, "a reference to an array's constructor");
    }
    ExecutableElement method = outer.methodOf(reference);
    in.calls.requireTranslatable(tree, method);
    int receivers = Calls.hasReceiver(method) ? 1 : 0;
    int count = method.getParameters().size() + receivers;
    List<Expr> values = new ArrayList<>();
    if (receivers == 1 && signature.getParameterTypes().size() == count - 1) {
      // JLS 15.13.3: a bound receiver is evaluated when the reference is.
      values.add(
          new Expr.Read(
              in.scope.capture(
                  "receiver", outer.expressions.lower(reference.getQualifierExpression()))));
    }
    for (TypeMirror type : signature.getParameterTypes()) {
      Variable parameter = in.out.variable("argument", outer.typeOf(type, tree));
      in.parameters.add(parameter);
      values.add(new Expr.Read(parameter));
    }
    if (values.size() != count
        || (method.isVarArgs() && !(values.get(count - 1).type() instanceof ArrayType))) {
      throw outer.refuse(
          tree, Problem.UNSUPPORTED, "a reference that passes a variable number of arguments");
    }
    for (int i = receivers; i < count; i++) {
      values.set(
          i,
          in.expressions.convert(
              values.get(i),
              in.typeOf(method.getParameters().get(i - receivers).asType(), tree),
              tree));
    }
    TypeMirror returned =
        method.getKind() == ElementKind.CONSTRUCTOR
            ? requireNonNull(method.getEnclosingElement()).asType()
            : method.getReturnType();
    boolean wanted = in.result != Scalar.VOID;
    Expr value =
        in.calls.call(tree, method, values, wanted ? in.typeOf(returned, tree) : null, true);
    if (wanted) {
      in.out.add(
          new Stmt.Return(at, in.expressions.convert(requireNonNull(value), in.result, tree)));
    }
  }
}
