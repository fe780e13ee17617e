package dev.cudakernel.processor.ir;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.Aligned;
import dev.cudakernel.Intrinsic;
import java.util.List;
import java.util.stream.Stream;

/** The wide accesses that passes make, to addresses that are known to be aligned. */
public final class VectorAccess {
  public static final int BYTES = 16;

  private VectorAccess() {}

  /** Copies some elements, whose bytes are a power of two, to the start of a local array. */
  public static Stmt loadInto(Location at, Expr local, Expr array, Expr index, int count) {
    NativeCode code =
        new NativeCode(
            new MethodId(Aligned.class.getName(), "loadInto", ""),
            "java::load_into<" + count + ">($0, $1 + $2)",
            List.of(local.type(), array.type(), Scalar.INT),
            Scalar.VOID,
            Intrinsic.Effect.MEMORY,
            List.of(
                new NativeCode.ArrayUse(0, 0, false, true),
                new NativeCode.ArrayUse(1, count, true, false)));
    return new Stmt.Invoke(at, null, code, List.of(local, array, index));
  }

  /** The same access as by {@code Float4.load} or its like, with no test of its address. */
  public static Stmt aligned(Stmt.Invoke access) {
    NativeCode code = access.code();
    Type stored = ((ArrayType) code.parameters().get(0)).element();
    // Narrower elements move as the words of an Int4.
    Scalar element = Layout.size(stored) < Integer.BYTES ? Scalar.INT : (Scalar) stored;
    int count = BYTES / element.size();
    String vector = (element == Scalar.LONG ? "longlong" : element.toString()) + count;
    String fields = Stream.of("v.x", "v.y", "v.z", "v.w").limit(count).collect(joining(", "));
    String template =
        code.result() == Scalar.VOID
            ? "java::store_wide<16>($0 + $1, $2);"
            : vector + " v = *(" + vector + "*) ($0 + $1);\nreturn {" + fields + "};";
    return new Stmt.Invoke(
        access.at(),
        access.target(),
        new NativeCode(
            new MethodId(Aligned.class.getName(), code.id().name(), code.id().signature()),
            template,
            code.parameters(),
            code.result(),
            code.effect(),
            code.arrays()),
        access.arguments());
  }
}
