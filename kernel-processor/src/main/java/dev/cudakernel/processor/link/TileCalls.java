package dev.cudakernel.processor.link;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.internal.TileRuleViolation;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import java.util.List;

/** Links the intrinsics of the library of tiles, and answers what it asks of {@link TileTarget}. */
final class TileCalls {
  private static final String LIBRARY = "dev.cudakernel.algorithms.tiles";

  private final Frame in;

  TileCalls(Frame in) {
    this.in = in;
  }

  static boolean asksForHopper(MethodId id) {
    return id.owner().equals(TileTarget.class.getName()) && id.name().equals("isHopper");
  }

  Shaped answer(NativeCode question, List<Shaped> arguments) {
    if (asksForHopper(question.id())) {
      return Shaped.of(Constant.of(in.linker.options.isHopperForm()));
    }
    return Shaped.of(
        arguments.isEmpty() ? Constant.of(threads()) : Constant.of(holdsBFloats(arguments.get(0))));
  }

  private int threads() {
    List<Integer> block = in.linker.options.blockDim();
    return !block.isEmpty() && block.get(1) * block.get(2) == 1 ? block.get(0) : 0;
  }

  private boolean holdsBFloats(Shaped matrix) {
    if (!(matrix.shape().type() instanceof ArrayType array)) {
      throw new Unlinkable(null);
    }
    String element = array.leaf() instanceof StructType struct ? struct.name() : "";
    if (!element.equals(Half.class.getName()) && !element.equals(BFloat16.class.getName())) {
      throw Unlinkable.of(
          Problem.TILE,
          in.at,
          "a tile holds Half or BFloat16, but this matrix has " + array.leaf());
    }
    return element.equals(BFloat16.class.getName());
  }

  /** Refuses a throw of {@link TileRuleViolation} that the constants have not ruled out. */
  void refuseViolation(Thrown thrown, List<Expr> values) {
    if (!thrown.type().equals(TileRuleViolation.class.getName()) || !in.flow.isReachable()) {
      return;
    }
    // What follows would only fail again for the same reason.
    in.flow.stop();
    String message = String.valueOf(thrown.message());
    throw Unlinkable.of(
        Problem.TILE, in.at, FaultTable.fill(message, shown(values, 0), shown(values, 1)));
  }

  private static String shown(List<Expr> values, int index) {
    return index < values.size() && values.get(index) instanceof Constant known
        ? Exprs.show(known)
        : "a number that is not constant";
  }

  /**
   * Whether the library is indexing an array of constant length, as a tile's registers are. Those
   * indices follow from constants alone, and proving them would take a copy of each loop's passes.
   */
  boolean needsNoCheck(Shaped array) {
    return in.activation.function.id().isIn(LIBRARY)
        && array.shape().only() instanceof Kind.Array plain
        && plain.length() != null;
  }

  /** The operands of any native code, in the form that its text needs. */
  List<Expr> operandsOf(NativeCode code, List<Shaped> arguments) {
    Builtin which = Builtin.of(code);
    if ((which == Builtin.TILE_BOX || which == Builtin.TILE_COPY)
        && arguments.stream()
            .noneMatch(each -> each.shape().type() instanceof ArrayType a && a.hasOpenRows())) {
      throw Unlinkable.of(
          Problem.TILE,
          in.at,
          "a shared tile is loaded from a kernel's argument, and no other array");
    }
    if (which == Builtin.TILE_PRODUCT
        && arguments.stream()
            .anyMatch(
                each -> each.shape().scalar == Scalar.BOOLEAN && each.shape().constant == null)) {
      throw Unlinkable.of(
          Problem.TILE,
          in.at,
          "whether an operand is transposed must be constant, so give each case a product of its"
              + " own");
    }
    return arguments.stream()
        .map(each -> which == Builtin.TILE_PRODUCT ? each.folded() : each.expr())
        .toList();
  }
}
