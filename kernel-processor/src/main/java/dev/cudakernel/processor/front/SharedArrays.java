package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.cudakernel.Shared;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Variable;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Lowers the declarations of shared arrays. */
final class SharedArrays {
  private static final Thrown NO_ROOM =
      new Thrown(IllegalArgumentException.class.getName(), KernelDescriptor.NO_DYNAMIC_ROOM);

  private final MethodLowering in;

  /** Where the last dynamic array ends, in bytes. */
  private Expr dynamicEnd = Constant.of(0);

  SharedArrays(MethodLowering in) {
    this.in = in;
  }

  /** Lowers the declaration if it makes a shared array where one may be made. */
  boolean declare(VariableTree tree, Variable variable) {
    if (Expressions.withoutParentheses(tree.getInitializer()) instanceof MethodInvocationTree call
        && makesArray(call)
        && topLevel().contains(tree)) {
      allocate(call, variable);
      return true;
    }
    return false;
  }

  /**
   * Lowers a call if it makes a shared array as an argument of a top-level declaration's
   * initialiser, as in {@code Tiles.of(Shared.dynamicLongs())}. It is null for any other call.
   */
  @Nullable Expr asArgument(MethodInvocationTree call) {
    if (!makesArray(call) || topLevel().stream().noneMatch(s -> argumentsOf(s).contains(call))) {
      return null;
    }
    Variable variable = in.out.variable("shared", in.typeOf(call));
    allocate(call, variable);
    return new Expr.Read(variable);
  }

  private static List<? extends ExpressionTree> argumentsOf(StatementTree statement) {
    Tree value = statement instanceof VariableTree declared ? declared.getInitializer() : null;
    if (value instanceof MethodInvocationTree call) {
      return call.getArguments();
    }
    return value instanceof NewClassTree creation ? creation.getArguments() : List.of();
  }

  private List<? extends StatementTree> topLevel() {
    return in.tree() instanceof MethodTree method ? method.getBody().getStatements() : List.of();
  }

  private boolean makesArray(MethodInvocationTree call) {
    return in.javac.idOf(in.methodOf(call.getMethodSelect())).owner().equals(Shared.class.getName())
        && in.typeOf(call) instanceof ArrayType;
  }

  private void allocate(MethodInvocationTree call, Variable variable) {
    ArrayType type = (ArrayType) in.typeOf(call);
    String name = in.methodOf(call.getMethodSelect()).getSimpleName().toString();
    List<? extends ExpressionTree> arguments = call.getArguments();
    boolean hasExample = name.equals("like") || name.equals("dynamicLike");
    Expr example = hasExample ? in.expressions.lower(arguments.get(0)) : null;
    List<Expr> lengths =
        in.arrays.lengths(call, arguments.subList(example == null ? 0 : 1, arguments.size()));
    if (name.startsWith("dynamic")) {
      // Only the linker knows how large an example's elements are, so such an array counts bytes.
      dynamic(call, variable, hasExample ? Scalar.BYTE : (Scalar) type.element(), lengths, example);
    } else {
      in.out.add(new Stmt.Allocate(in.at(call), variable, Stmt.Space.SHARED, lengths, example));
    }
  }

  private void dynamic(
      MethodInvocationTree call,
      Variable variable,
      Scalar element,
      List<Expr> lengths,
      @Nullable Expr example) {
    Location at = in.at(call);
    int alignment = KernelDescriptor.SHARED_ALIGNMENT;
    Expr size = Constant.of(element.size());
    Expr padded = Exprs.binary(BinaryOp.ADD, dynamicEnd, Constant.of(alignment - 1));
    Expr start =
        in.out.snapshot(at, "start", Exprs.binary(BinaryOp.AND, padded, Constant.of(-alignment)));
    Expr left =
        in.out.snapshot(at, "left", Exprs.binary(BinaryOp.SUBTRACT, totalBytes(call), start));
    Expr fitting =
        Exprs.select(
            Exprs.binary(BinaryOp.LESS, left, Constant.of(0)),
            Constant.of(0),
            Exprs.binary(BinaryOp.DIVIDE, left, size));
    Expr room = in.out.snapshot(at, "room", fitting);
    Expr length = lengths.isEmpty() ? room : in.out.snapshot(at, "length", lengths.get(0));
    if (!lengths.isEmpty()) {
      Expr fails =
          Exprs.binary(
              BinaryOp.OR_ELSE,
              Exprs.binary(BinaryOp.LESS, length, Constant.of(0)),
              Exprs.binary(BinaryOp.GREATER, length, room));
      List<Expr> values =
          List.of(Exprs.convert(length, Scalar.LONG), Exprs.convert(room, Scalar.LONG));
      in.out.add(new Stmt.Fault(at, fails, NO_ROOM, values, true));
    }
    in.out.add(
        new Stmt.Allocate(
            at, variable, Stmt.Space.DYNAMIC_SHARED, List.of(length, start), example));
    dynamicEnd = Exprs.binary(BinaryOp.ADD, start, Exprs.binary(BinaryOp.MULTIPLY, length, size));
  }

  private Expr totalBytes(MethodInvocationTree call) {
    ExecutableElement size =
        ElementFilter.methodsIn(
                requireNonNull(in.methodOf(call.getMethodSelect()).getEnclosingElement())
                    .getEnclosedElements())
            .stream()
            .filter(method -> method.getSimpleName().contentEquals("dynamicSize"))
            .findFirst()
            .orElseThrow();
    return requireNonNull(in.calls.call(call, size, List.of(), Scalar.INT, false));
  }
}
