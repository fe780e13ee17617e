package dev.cudakernel.processor.optimize;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Gpu;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Warp;
import dev.cudakernel.Wgmma;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the test of one of our intrinsics apart, into checks that the analyses understand. Together
 * they say what the intrinsic's {@code requires} says, and each throws what that would.
 */
final class IntrinsicChecks {
  private static final int ROW_BYTES = 16;
  private static final int BOX_BYTES = 128;
  private static final int SWIZZLE_BYTES = 1024;
  private static final int MAX_ARRIVALS = (1 << 20) - 1;
  private static final int PRODUCT_STEPS = 4;

  private final Location at;
  private final List<Expr> arguments;
  private final List<Expr> demands = new ArrayList<>();

  private IntrinsicChecks(Expr.Apply test) {
    this.at = test.at();
    this.arguments = test.arguments();
  }

  static List<Stmt> split(List<Stmt> statements) {
    List<Stmt> result = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Stmt statement = statements.get(i);
      Expr.Apply test = Builtin.requiredBy(statement);
      List<Expr> demands =
          test == null
              ? List.of()
              : new IntrinsicChecks(test)
                  .of(operationAfter(statements.subList(i, statements.size())));
      if (demands.isEmpty()) {
        result.add(statement.map(expr -> expr, IntrinsicChecks::split));
      }
      for (Expr demand : demands) {
        Thrown thrown = ((Stmt.Fault) statement).thrown();
        result.add(new Stmt.Fault(statement.at(), Exprs.not(demand), thrown, List.of(), true));
      }
    }
    return result;
  }

  /** An intrinsic with an effect follows its test, after at most some declarations. */
  private static @Nullable NativeCode operationAfter(List<Stmt> statements) {
    Stmt next =
        statements.stream()
            .skip(1)
            .dropWhile(Stmt.Declare.class::isInstance)
            .findFirst()
            .orElse(null);
    return next instanceof Stmt.Invoke invoke
            && invoke
                .code()
                .id()
                .equals(requireNonNull(Builtin.requiredBy(statements.get(0))).code().id())
        ? invoke.code()
        : null;
  }

  /** The conditions that an operation's test splits into. Empty if the test stays as it is. */
  private List<Expr> of(@Nullable NativeCode operation) {
    if (operation == null) {
      return demands;
    }
    switch (Builtin.of(operation)) {
      case ALIGNED_ACCESS ->
          aligned(Builtin.IS_ALIGNED, 0, operation.arrays().get(0).count() * elementBytes());
      case REQUIRE_SHARED -> demands.add(Builtin.IS_SHARED.apply(at, arguments.get(0)));
      case ASYNC_COPY -> {
        aligned(Builtin.IS_ALIGNED_IN_SHARED, 0, ROW_BYTES);
        demands.add(Builtin.IS_GLOBAL.apply(at, arguments.get(2)));
        aligned(Builtin.IS_ALIGNED, 2, ROW_BYTES);
      }
      case MATRIX_LOAD -> {
        aligned(Builtin.IS_ALIGNED_IN_SHARED, 0, ROW_BYTES);
        demands.add(Builtin.IS_WHOLE_WARP.apply(at));
      }
      case MATRIX_PRODUCT -> demands.add(Builtin.IS_WHOLE_WARP.apply(at));
      case GROUP_STEP, TILE_PRODUCT -> demands.add(Builtin.IS_WHOLE_GROUP.apply(at));
      case GROUP_PRODUCT -> groupProduct();
      case BARRIER_INIT -> {
        aligned(Builtin.IS_ALIGNED_IN_SHARED, 0, Long.BYTES);
        between(1, arguments.get(2), MAX_ARRIVALS);
      }
      case BARRIER_USE -> aligned(Builtin.IS_ALIGNED_IN_SHARED, 0, Long.BYTES);
      case NAMED_SYNC, NAMED_ARRIVAL -> namedBarrier();
      case BOX_LOAD -> {
        box();
        aligned(Builtin.IS_ALIGNED_IN_SHARED, operation.arrays().get(2).position(), Long.BYTES);
      }
      case BOX_STORE -> {
        box();
        // The lengths of the arrays follow the corner.
        int end = arguments.size() - operation.arrays().size();
        arguments.subList(3, end).forEach(corner -> between(0, corner, Integer.MAX_VALUE));
      }
      default -> {}
    }
    return demands;
  }

  private void groupProduct() {
    Expr sums = new Expr.Length(arguments.get(0));
    demands.add(
        IntStream.of(32, 64, 128)
            .mapToObj(count -> Exprs.binary(BinaryOp.EQUAL, sums, Expr.Constant.of(count)))
            .reduce((a, b) -> Exprs.binary(BinaryOp.OR_ELSE, a, b))
            .orElseThrow());
    // An A in registers is one argument, and one in shared memory an array and an index.
    boolean isShared = arguments.get(1).type() instanceof ArrayType;
    int b = isShared ? 3 : 2;
    between(0, arguments.get(b + 2), PRODUCT_STEPS - 1);
    if (isShared) {
      aligned(Builtin.IS_ALIGNED_IN_SHARED, 1, SWIZZLE_BYTES);
      hasRoom(1, Expr.Constant.of(Wgmma.BOX * Wgmma.BOX));
    }
    aligned(Builtin.IS_ALIGNED_IN_SHARED, b, SWIZZLE_BYTES);
    hasRoom(b, Exprs.binary(BinaryOp.MULTIPLY, sums, Expr.Constant.of(2 * Wgmma.BOX)));
    demands.add(Builtin.IS_WHOLE_GROUP.apply(at));
  }

  private void namedBarrier() {
    between(1, arguments.get(0), GridPlace.BARRIERS - 1);
    Expr threads = arguments.get(1);
    Expr odd = Exprs.binary(BinaryOp.AND, threads, Expr.Constant.of(Warp.SIZE - 1));
    demands.add(Exprs.binary(BinaryOp.EQUAL, odd, Expr.Constant.of(0)));
    demands.add(Exprs.binary(BinaryOp.GREATER, threads, Expr.Constant.of(0)));
    Expr inBlock =
        Stream.of("x", "y", "z")
            .map(this::blockSize)
            .reduce((a, b) -> Exprs.binary(BinaryOp.MULTIPLY, a, b))
            .orElseThrow();
    demands.add(Exprs.binary(BinaryOp.LESS_OR_EQUAL, threads, inBlock));
  }

  /** What {@code blockDim.x()} and its like are lowered to. */
  private Expr blockSize(String axis) {
    MethodId id = new MethodId(Gpu.BlockDim.class.getName(), axis, "");
    NativeCode code =
        new NativeCode(
            id, "blockDim." + axis, List.of(), Scalar.INT, Intrinsic.Effect.POSITION, List.of());
    return new Expr.Apply(at, code, List.of());
  }

  private void box() {
    aligned(Builtin.IS_ALIGNED_IN_SHARED, 0, BOX_BYTES);
    hasRoom(0, new Expr.Length(arguments.get(2)));
    Expr mask = Expr.Constant.of(ROW_BYTES / elementBytes() - 1);
    Expr odd = Exprs.binary(BinaryOp.AND, arguments.get(3), mask);
    demands.add(Exprs.binary(BinaryOp.EQUAL, odd, Expr.Constant.of(0)));
  }

  private int elementBytes() {
    return (int) Layout.size(((ArrayType) arguments.get(0).type()).element());
  }

  /**
   * Adds a test of alignment, for the array at a position among the arguments and the index that
   * follows it.
   */
  private void aligned(Builtin test, int array, int bytes) {
    demands.add(
        test.apply(at, arguments.get(array), arguments.get(array + 1), Expr.Constant.of(bytes)));
  }

  private void hasRoom(int array, Expr elements) {
    Expr last = Exprs.binary(BinaryOp.SUBTRACT, new Expr.Length(arguments.get(array)), elements);
    demands.add(Exprs.binary(BinaryOp.LESS_OR_EQUAL, arguments.get(array + 1), last));
  }

  private void between(int least, Expr value, int most) {
    demands.add(
        Exprs.binary(
            BinaryOp.AND_THEN,
            Exprs.binary(BinaryOp.GREATER_OR_EQUAL, value, Expr.Constant.of(least)),
            Exprs.binary(BinaryOp.LESS_OR_EQUAL, value, Expr.Constant.of(most))));
  }
}
