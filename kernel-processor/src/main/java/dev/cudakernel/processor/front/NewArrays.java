package dev.cudakernel.processor.front;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lowers the making of a thread's own arrays. Linking checks that their lengths are constant. */
final class NewArrays {
  private final MethodLowering in;

  NewArrays(MethodLowering in) {
    this.in = in;
  }

  Expr lower(NewArrayTree tree, ArrayType type) {
    if (tree.getInitializers() != null) {
      return of(tree, type, tree.getInitializers());
    }
    if (tree.getDimensions().size() != rank(type)) {
      throw in.refuse(tree, Problem.JAGGED_ARRAY, "this one leaves its rows open");
    }
    Expr array = allocate(tree, type, lengths(tree, tree.getDimensions()), null);
    in.out.add(new Stmt.Clear(in.at(tree), array));
    return array;
  }

  Expr like(MethodInvocationTree tree) {
    Expr example = in.expressions.lower(tree.getArguments().get(0));
    return allocate(
        tree, in.typeOf(tree), lengths(tree, tree.getArguments().subList(1, 2)), example);
  }

  List<Expr> lengths(Tree where, List<? extends ExpressionTree> trees) {
    return in.out.inOrder(
        in.at(where),
        trees.stream()
            .<Supplier<Expr>>map(t -> () -> in.expressions.lower(t, Scalar.INT))
            .toList());
  }

  /** An array of the given elements. */
  Expr of(Tree where, ArrayType type, List<? extends ExpressionTree> elements) {
    List<Integer> shape = new ArrayList<>(List.of(elements.size()));
    for (List<? extends ExpressionTree> row = elements;
        shape.size() < rank(type);
        shape.add(row.size())) {
      row = row.isEmpty() ? row : elementsOf(row.get(0));
    }
    Expr array = allocate(where, type, shape.stream().<Expr>map(Expr.Constant::of).toList(), null);
    fill(array, elements, shape);
    return array;
  }

  private void fill(Expr array, List<? extends ExpressionTree> elements, List<Integer> shape) {
    for (int i = 0; i < elements.size(); i++) {
      ExpressionTree element = elements.get(i);
      Expr.Load place = new Expr.Load(array, Expr.Constant.of(i));
      if (shape.size() == 1) {
        in.out.add(
            new Stmt.Store(
                in.at(element), array, place.index(), in.expressions.lower(element, place.type())));
      } else if (elementsOf(element).size() == shape.get(1)) {
        fill(place, elementsOf(element), shape.subList(1, shape.size()));
      } else {
        throw in.refuse(
            element, Problem.JAGGED_ARRAY, "this row's length differs from the first's");
      }
    }
  }

  private List<? extends ExpressionTree> elementsOf(ExpressionTree row) {
    if (row instanceof NewArrayTree array && array.getInitializers() != null) {
      return array.getInitializers();
    }
    throw in.refuse(row, Problem.JAGGED_ARRAY, "this row is not written out in braces");
  }

  Expr allocate(Tree where, Type type, List<Expr> lengths, @Nullable Expr example) {
    Variable array = in.out.variable("array", type);
    in.out.add(new Stmt.Allocate(in.at(where), array, Stmt.Space.LOCAL, lengths, example));
    return new Expr.Read(array);
  }

  private static int rank(Type type) {
    return type instanceof ArrayType array ? 1 + rank(array.element()) : 0;
  }
}
