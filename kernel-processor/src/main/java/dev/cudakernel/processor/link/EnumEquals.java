package dev.cudakernel.processor.link;

import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.List;

/** {@code Enum.equals}, which the equals of a record with an enum component calls. */
final class EnumEquals {
  static final MethodId ID = new MethodId(Enum.class.getName(), "equals", Object.class.getName());

  private EnumEquals() {}

  static Body of(Location at, Type type) {
    List<Variable> both = List.of(new Variable(0, "self", type), new Variable(1, "other", type));
    List<Expr> ordinals =
        both.stream()
            .<Expr>map(value -> new Expr.Field(new Expr.Read(value), 0, Scalar.INT))
            .toList();
    Stmt compare =
        new Stmt.Return(at, Exprs.binary(BinaryOp.EQUAL, ordinals.get(0), ordinals.get(1)));
    return new Body(new Function(ID, at, both, Scalar.BOOLEAN, List.of(compare)), List.of(), true);
  }
}
