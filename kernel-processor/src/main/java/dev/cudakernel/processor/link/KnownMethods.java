package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Thrown;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The methods of boxes, enums, strings and {@code Object} that the linker carries out itself. */
final class KnownMethods {
  private static final Thrown BAD_CHAR =
      new Thrown(StringIndexOutOfBoundsException.class.getName(), Thrown.BAD_INDEX.message());

  private static final MethodId ARRAY_LENGTH =
      new MethodId(java.lang.reflect.Array.class.getName(), "getLength", Classes.OBJECT);

  private final Frame in;

  KnownMethods(Frame in) {
    this.in = in;
  }

  /** The result of a static method, or null if it is not known. */
  @Nullable Shaped call(MethodId id, List<Shaped> arguments) {
    if (Jdk.isBoxing(id)) {
      Shaped value = arguments.get(0);
      return in.unions.of(
          Kind.Value.of(id.owner(), List.of("value"), List.of(value.shape())),
          List.of(value.expr()));
    }
    if (id.equals(ARRAY_LENGTH)
        && arguments.get(0).shape().kinds.stream()
            .allMatch(
                kind ->
                    kind instanceof Kind.Array
                        || kind.isInnerArray()
                        || kind instanceof Kind.Null)) {
      return in.arrays.length(arguments.get(0));
    }
    return Jdk.makesText(id) ? in.unions.of(Kind.Text.UNKNOWN) : null;
  }

  /** The result of a method on a receiver of one class, or null if it is not known. */
  @Nullable Shaped call(MethodId id, String type, List<Shaped> arguments) {
    Shaped self = arguments.get(0);
    Kind kind = self.shape().only();
    if (!Jdk.has(id.owner())) {
      return null;
    } else if (id.name().equals("getClass")) {
      return in.unions.of(new Kind.ClassLiteral(type));
    } else if (Jdk.makesText(id)) {
      return in.unions.of(Kind.Text.UNKNOWN);
    } else if (kind instanceof Kind.Text text) {
      return ofString(id, text, arguments);
    } else if (!(kind instanceof Kind.Value value)) {
      return null;
    } else if (value.isEnum()) {
      return ofEnum(id, value, arguments);
    } else if (Jdk.boxedBy(type) != null && id.name().endsWith("Value")) {
      Shaped held = in.unions.partOf(self, value, 0);
      String wanted = id.name().substring(0, id.name().length() - "Value".length());
      Scalar result = Scalar.valueOf(wanted.toUpperCase(Locale.ROOT));
      return result == held.shape().scalar ? held : Shaped.of(Exprs.convert(held.expr(), result));
    }
    return null;
  }

  private @Nullable Shaped ofEnum(MethodId id, Kind.Value kind, List<Shaped> arguments) {
    Shaped ordinal = in.unions.partOf(arguments.get(0), kind, 0);
    return switch (id.name()) {
      case "ordinal" -> ordinal;
      case "equals" -> in.comparisons.same(arguments.get(0), arguments.get(1));
      case "compareTo" -> {
        Shaped other = in.comparisons.cast(in.operands.nonNull(arguments.get(1)), kind.className());
        yield other.shape().only() instanceof Kind.Value same
            ? Shaped.of(
                Exprs.binary(
                    BinaryOp.SUBTRACT, ordinal.expr(), in.unions.partOf(other, same, 0).expr()))
            : Shaped.dummy(Scalar.INT);
      }
      default -> null;
    };
  }

  private Shaped ofString(MethodId id, Kind.Text kind, List<Shaped> arguments) {
    String text = exact(kind, id);
    return switch (id.name()) {
      case "length" -> Shaped.of(Constant.of(text.length()));
      case "isEmpty" -> Shaped.of(Constant.of(text.isEmpty()));
      case "hashCode" -> Shaped.of(Constant.of(text.hashCode()));
      case "charAt" -> {
        Expr index = arguments.get(1).folded();
        in.arrays.requireIndex(index, text.length(), BAD_CHAR);
        yield Shaped.of(new Expr.Load(in.linker.literals.charsOf(text), index));
      }
      case "equals" -> {
        Operands.requireTranslated(arguments.get(1).shape());
        yield Shaped.of(
            in.unions.is(
                arguments.get(1),
                k -> k instanceof Kind.Text other && exact(other, id).equals(text)));
      }
      default -> throw Unlinkable.of(Problem.STRING, in.at, id);
    };
  }

  private String exact(Kind.Text text, MethodId use) {
    if (!text.exact()) {
      throw Unlinkable.of(Problem.STRING, in.at, use + " on a string that is built in a kernel");
    }
    return text.pieces().get(0);
  }
}
