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
import java.util.Map;
import java.util.Optional;

/** The methods of {@code Enum} that a call through an interface or a type variable may reach. */
final class EnumMethods {
  private static final Map<String, BinaryOp> ON_ORDINALS =
      Map.of("equals", BinaryOp.EQUAL, "compareTo", BinaryOp.SUBTRACT);

  private EnumMethods() {}

  static Optional<Body> find(MethodId id, Location at, List<Type> arguments) {
    BinaryOp op = id.owner().equals(Enum.class.getName()) ? ON_ORDINALS.get(id.name()) : null;
    if (op == null) {
      return Optional.empty();
    }
    List<Variable> both =
        List.of(
            new Variable(0, "self", arguments.get(0)), new Variable(1, "other", arguments.get(0)));
    List<Expr> ordinals =
        both.stream()
            .<Expr>map(value -> new Expr.Field(new Expr.Read(value), 0, Scalar.INT))
            .toList();
    Expr result = Exprs.binary(op, ordinals.get(0), ordinals.get(1));
    return Optional.of(
        new Body(
            new Function(id, at, both, result.type(), List.of(new Stmt.Return(at, result))),
            List.of(),
            true));
  }
}
