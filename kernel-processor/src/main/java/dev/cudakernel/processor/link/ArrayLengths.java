package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Location;
import org.jspecify.annotations.Nullable;

/** The rule that an array made in a kernel has a constant length. */
public final class ArrayLengths {
  private ArrayLengths() {}

  /** Null if the length is acceptable. */
  public static @Nullable Finding check(Expr length, Location at, Function function) {
    if (length instanceof Expr.Constant constant) {
      return constant.asLong() < 0
          ? Finding.of(Problem.ARRAY_SIZE, at, constant.asLong() + " is negative")
          : null;
    }
    String reason = "this one is known only at run time";
    if (length instanceof Expr.Read read) {
      reason =
          "'"
              + read.variable().name()
              + (function.parameters().contains(read.variable())
                  ? "' is a parameter"
                  : "' is not a final constant");
    }
    return Finding.of(Problem.ARRAY_SIZE, at, reason);
  }
}
