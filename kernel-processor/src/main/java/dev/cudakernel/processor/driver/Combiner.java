package dev.cudakernel.processor.driver;

import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.link.Body;
import java.util.List;

/** Makes the function by which a kernel's entries call {@code Combinable.combine}. */
final class Combiner {
  private Combiner() {}

  /**
   * The function has the kernel's name and place, since a stack trace from a GPU always ends in the
   * kernel.
   */
  static Body of(Function kernel, Type record, MethodId combine) {
    Variable earlier = new Variable(0, "earlier", record);
    Variable later = new Variable(1, "later", record);
    Variable both = new Variable(2, "both", record);
    List<Expr> operands = List.of(new Expr.Read(earlier), new Expr.Read(later));
    MethodId id = kernel.id();
    return new Body(
        new Function(
            new MethodId(id.owner(), id.name(), id.signature() + "~combiner"),
            kernel.at(),
            List.of(earlier, later),
            record,
            List.of(
                new Stmt.Call(kernel.at(), both, combine, true, operands),
                new Stmt.Return(kernel.at(), new Expr.Read(both)))),
        List.of(),
        true);
  }
}
