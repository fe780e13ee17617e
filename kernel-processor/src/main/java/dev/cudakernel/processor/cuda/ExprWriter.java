package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnaryOp;
import dev.cudakernel.processor.ir.UnhandledKindException;
import dev.cudakernel.processor.ir.Variable;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes expressions, with C's operator wherever that means what Java's does. */
final class ExprWriter {
  /** How tightly some text binds. Mixed bitwise operators always get parentheses. */
  private enum Level {
    CONDITIONAL,
    OR,
    AND,
    BITWISE,
    COMPARISON,
    SUM,
    PRODUCT,
    PREFIX,
    PRIMARY
  }

  private record Text(String code, Level level) {
    String atLeast(Level needed) {
      return level.compareTo(needed) < 0 ? "(" + code + ")" : code;
    }
  }

  private static final Pattern SIMPLE_TEMPLATE = Pattern.compile("[\\w:.]+(\\([^()]*\\))?");

  private final TranslationUnit unit;
  private final Map<Variable, String> names;

  /** The arrays whose elements are known to be aligned to so many bytes. */
  private final Map<Variable, Integer> alignments;

  ExprWriter(TranslationUnit unit, Map<Variable, String> names, Map<Variable, Integer> alignments) {
    this.alignments = alignments;
    this.unit = unit;
    this.names = names;
  }

  String write(Expr expr) {
    return text(expr).code;
  }

  String primary(Expr expr) {
    return text(expr).atLeast(Level.PRIMARY);
  }

  String list(List<Expr> exprs) {
    return exprs.stream().map(this::write).collect(joining(", "));
  }

  String store(Stmt.Store store) {
    Integer alignment = alignmentOf(store.array());
    return alignment == null
        ? write(new Expr.Load(store.array(), store.index())) + " = " + write(store.value())
        : call("java::store<" + alignment + ">", store.array(), store.index(), store.value()).code;
  }

  private @Nullable Integer alignmentOf(Expr array) {
    return array instanceof Expr.Read read ? alignments.get(read.variable()) : null;
  }

  private Text text(Expr expr) {
    if (expr instanceof Constant constant) {
      String literal = Literals.of(constant);
      return new Text(literal, literal.startsWith("-") ? Level.PREFIX : Level.PRIMARY);
    } else if (expr instanceof Expr.Read read) {
      return new Text(requireNonNull(names.get(read.variable())), Level.PRIMARY);
    } else if (expr instanceof Expr.Unary unary) {
      return unary(unary);
    } else if (expr instanceof Expr.Binary binary) {
      return binary(binary);
    } else if (expr instanceof Expr.Plain plain) {
      return plain(plain);
    } else if (expr instanceof Expr.Convert convert) {
      return convert(convert);
    } else if (expr instanceof Expr.Select select) {
      return select(select);
    } else if (expr instanceof Expr.Length length) {
      return new Text(primary(length.array()) + ".length", Level.PRIMARY);
    } else if (expr instanceof Expr.Load load) {
      Integer alignment = alignmentOf(load.array());
      if (alignment != null) {
        return call("java::load<" + alignment + ">", load.array(), load.index());
      }
      String element = primary(load.array()) + "[" + write(load.index()) + "]";
      return new Text(
          load.isRow() && !((ArrayType) load.array().type()).hasOpenRows()
              ? "java::view(" + element + ")"
              : element,
          Level.PRIMARY);
    } else if (expr instanceof Expr.Table table) {
      return new Text("java::view(" + unit.tables.get(table) + ")", Level.PRIMARY);
    } else if (expr instanceof Expr.Field field) {
      return new Text(
          primary(field.value())
              + "."
              + unit.namesOf(field.value().type()).fields().get(field.index()),
          Level.PRIMARY);
    } else if (expr instanceof Expr.Construct struct) {
      return new Text(
          unit.typeOf(struct.type())
              + struct.fields().stream().map(this::exactly).collect(joining(", ", "{", "}")),
          Level.PRIMARY);
    } else if (expr instanceof Expr.Apply apply) {
      return nativeCall(apply.code(), apply.arguments(), true);
    } else if (expr instanceof Expr.AssertionsOn flag) {
      int bit = unit.facts.faults().assertionClasses().indexOf(flag.topLevelClass());
      return new Text("fault.assertions >> " + bit + " & 1", Level.BITWISE);
    }
    throw new UnhandledKindException(ExprWriter.class, expr);
  }

  /**
   * C promotes what an operator makes of a small type to int, and braces do not narrow that back.
   */
  private String exactly(Expr expr) {
    boolean promoted =
        (expr instanceof Expr.Select || expr instanceof Expr.Binary || expr instanceof Expr.Apply)
            && expr.type() instanceof Scalar scalar
            && scalar.size() < Integer.BYTES;
    return promoted ? cast(expr.type(), text(expr)).code : write(expr);
  }

  private Text select(Expr.Select select) {
    return new Text(
        text(select.condition()).atLeast(Level.OR)
            + " ? "
            + text(select.ifTrue()).atLeast(Level.OR)
            + " : "
            + write(select.ifFalse()),
        Level.CONDITIONAL);
  }

  private Text unary(Expr.Unary unary) {
    if (unary.op() == UnaryOp.NEGATE && !unary.scalar().isFloating()) {
      return call("java::neg", unary.operand());
    }
    String sign =
        switch (unary.op()) {
          case NEGATE -> "-";
          case COMPLEMENT -> "~";
          case NOT -> "!";
        };
    return new Text(sign + primary(unary.operand()), Level.PREFIX);
  }

  private Text convert(Expr.Convert convert) {
    if (convert.operand().scalar().isFloating() && !convert.type().isFloating()) {
      return call("java::to_" + convert.type(), convert.operand());
    }
    return cast(convert.type(), text(convert.operand()));
  }

  private Text cast(Type type, Text operand) {
    return new Text("(" + unit.typeOf(type) + ") " + operand.atLeast(Level.PREFIX), Level.PREFIX);
  }

  private Text binary(Expr.Binary binary) {
    String function = function(binary);
    if (function != null) {
      return call(function, binary.left(), binary.right());
    }
    return operator(binary);
  }

  private Text plain(Expr.Plain plain) {
    Expr.Binary binary = new Expr.Binary(plain.type(), plain.op(), plain.left(), plain.right());
    if (!plain.op().isShift()) {
      return operator(binary);
    }
    if (plain.op() == BinaryOp.SHIFT_RIGHT) {
      return infix(binary, ">>", Level.BITWISE, Level.PREFIX);
    }
    // In C, only an unsigned value loses its high bits, or shifts zeros in.
    String operator = plain.op() == BinaryOp.SHIFT_LEFT ? " << " : " >> ";
    return cast(
        plain.type(),
        new Text(
            call("java::as_unsigned", plain.left()).code
                + operator
                + text(plain.right()).atLeast(Level.PREFIX),
            Level.BITWISE));
  }

  private Text operator(Expr.Binary binary) {
    return switch (binary.op()) {
      case ADD -> chain(binary, "+", Level.SUM);
      case SUBTRACT -> chain(binary, "-", Level.SUM);
      case MULTIPLY -> chain(binary, "*", Level.PRODUCT);
      case DIVIDE -> chain(binary, "/", Level.PRODUCT);
      case REMAINDER -> chain(binary, "%", Level.PRODUCT);
      case AND_THEN -> chain(binary, "&&", Level.AND);
      case OR_ELSE -> infix(binary, "||", Level.OR, Level.BITWISE);
      case AND -> infix(binary, "&", Level.BITWISE, Level.PREFIX);
      case OR -> infix(binary, "|", Level.BITWISE, Level.PREFIX);
      case XOR -> infix(binary, "^", Level.BITWISE, Level.PREFIX);
      case EQUAL -> comparison(binary, "==");
      case NOT_EQUAL -> comparison(binary, "!=");
      case LESS -> comparison(binary, "<");
      case LESS_OR_EQUAL -> comparison(binary, "<=");
      case GREATER -> comparison(binary, ">");
      case GREATER_OR_EQUAL -> comparison(binary, ">=");
      case SHIFT_LEFT -> call("java::shl", binary.left(), binary.right());
      case SHIFT_RIGHT -> call("java::shr", binary.left(), binary.right());
      case SHIFT_RIGHT_UNSIGNED -> call("java::ushr", binary.left(), binary.right());
    };
  }

  /** The function for an arithmetic operation that C's operator would get wrong. */
  private static @Nullable String function(Expr.Binary binary) {
    if (binary.type().isFloating()) {
      return binary.op() != BinaryOp.REMAINDER
          ? null
          : binary.type() == Scalar.FLOAT ? "fmodf" : "fmod";
    }
    boolean safeDivision =
        binary.op().isDivision()
            && binary.right() instanceof Constant divisor
            && divisor.asLong() > 0;
    return switch (binary.op()) {
      case ADD -> "java::add";
      case SUBTRACT -> "java::sub";
      case MULTIPLY -> "java::mul";
      case DIVIDE -> safeDivision ? null : "java::div";
      case REMAINDER -> safeDivision ? null : "java::rem";
      default -> null;
    };
  }

  private Text comparison(Expr.Binary binary, String operator) {
    Expr left = binary.left();
    Expr right = binary.right();
    // Only where both sides could be one NaN. arithmetic.cu gives the reason.
    boolean guarded =
        left.scalar().isFloating()
            && operator.contains("=")
            && !(left instanceof Constant || right instanceof Constant)
            && !unit.program.options().fastMath();
    if (guarded) {
      return switch (binary.op()) {
        case EQUAL -> call("java::eq", left, right);
        case NOT_EQUAL -> new Text("!" + call("java::eq", left, right).code, Level.PREFIX);
        case LESS_OR_EQUAL -> call("java::le", left, right);
        default -> call("java::le", right, left);
      };
    }
    return infix(binary, operator, Level.COMPARISON, Level.SUM);
  }

  private Text chain(Expr.Binary binary, String operator, Level level) {
    Text right = text(binary.right());
    return new Text(
        text(binary.left()).atLeast(level)
            + " "
            + operator
            + " "
            + right.atLeast(right.level == level ? Level.PRIMARY : level),
        level);
  }

  private Text infix(Expr.Binary binary, String operator, Level level, Level operands) {
    return new Text(
        text(binary.left()).atLeast(operands)
            + " "
            + operator
            + " "
            + text(binary.right()).atLeast(operands),
        level);
  }

  private Text call(String function, Expr... arguments) {
    return new Text(function + "(" + list(List.of(arguments)) + ")", Level.PRIMARY);
  }

  String invocation(Stmt.Invoke invoke) {
    return nativeCall(invoke.code(), invoke.arguments(), invoke.target() != null).code;
  }

  private Text nativeCall(NativeCode code, List<Expr> arguments, boolean used) {
    List<Text> texts = arguments.stream().map(this::nativeArgument).toList();
    if (code.isFunctionBody()) {
      String list = texts.stream().map(Text::code).collect(joining(", "));
      return new Text(unit.nativeFunctions.get(code) + "(" + list + ")", Level.PRIMARY);
    }
    String template = code.template().strip();
    String filled =
        NativeCode.PLACEHOLDER
            .matcher(template)
            .replaceAll(
                use -> {
                  Text argument = texts.get(Integer.parseInt(use.group(1)));
                  boolean alone =
                      template.substring(0, use.start()).matches("(?s).*(\\(|, )")
                          && template.substring(use.end()).matches("(?s)[,)].*");
                  return Matcher.quoteReplacement(
                      alone ? argument.code : argument.atLeast(Level.PRIMARY));
                });
    Text result =
        new Text(
            filled,
            SIMPLE_TEMPLATE.matcher(template).matches() ? Level.PRIMARY : Level.CONDITIONAL);
    // An intrinsic's code may have any type that converts to its result.
    boolean typeIsKnown =
        !used
            || code.id().isInJdk()
            || Builtin.of(code).isMadeByPasses()
            || !(code.result() instanceof Scalar);
    return typeIsKnown ? result : cast(code.result(), result);
  }

  /** An argument's matrix is passed whole, with its stride. */
  private Text nativeArgument(Expr argument) {
    return argument.type() instanceof ArrayType array && !array.hasOpenRows()
        ? new Text(primary(argument) + ".data", Level.PRIMARY)
        : text(argument);
  }
}
