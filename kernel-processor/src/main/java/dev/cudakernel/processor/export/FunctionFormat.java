package dev.cudakernel.processor.export;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Input;
import dev.cudakernel.internal.Lines;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unlinked functions as text: one line for each distinct record or list of the IR. The names and
 * components of the IR's records are thus part of the format, which docs/formats.md defines.
 */
public final class FunctionFormat {
  private static final int FORMAT = 3;
  private static final String NULL = "-";

  private static final Map<String, Class<?>> KINDS =
      Stream.of(
              Stream.of(Expr.class, Stmt.class, Type.class)
                  .flatMap(root -> Arrays.stream(root.getPermittedSubclasses())),
              Stream.of(
                  Function.class,
                  Label.class,
                  Location.class,
                  MethodId.class,
                  NativeCode.class,
                  NativeCode.ArrayUse.class,
                  Stmt.Case.class,
                  StructType.Field.class,
                  Thrown.class,
                  Variable.class))
          .<Class<?>>flatMap(classes -> classes)
          .collect(Collectors.toMap(FunctionFormat::kind, type -> type));

  private FunctionFormat() {}

  private static String kind(Class<?> type) {
    return type.getName().substring(type.getPackageName().length() + 1).replace('$', '.');
  }

  /** Functions, and the class files that they were compiled to. */
  public record Stored(List<Function> functions, List<Input> inputs) {}

  public static String write(Stored stored) {
    Lines out = new Lines();
    out.add("format", FORMAT);
    stored.inputs.forEach(input -> input.writeTo(out));
    out.add("end", encode(stored.functions, new HashMap<>(), out));
    return out.toString();
  }

  /** The word for a value, whose first character says what follows. */
  private static String encode(
      @Nullable Object value, Map<List<String>, Integer> numbers, Lines out) {
    if (value == null) {
      return NULL;
    }
    List<String> line = new ArrayList<>();
    if (value instanceof List<?> list) {
      line.add("list");
      list.forEach(element -> line.add(encode(element, numbers, out)));
    } else if (value instanceof Record) {
      line.add(kind(value.getClass()));
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        line.add(encode(get(component, value), numbers, out));
      }
    } else {
      return word(value);
    }
    if (numbers.putIfAbsent(line, numbers.size()) == null) {
      out.add(line.get(0), line.subList(1, line.size()).toArray());
    }
    return "#" + numbers.get(line);
  }

  private static String word(Object value) {
    if (value instanceof Enum<?> constant) {
      return "E" + constant.name();
    }
    if (value instanceof Double real) {
      return "D" + Double.toHexString(real);
    }
    return (value instanceof String
            ? "'"
            : value instanceof Long ? "L" : value instanceof Integer ? "I" : "Z")
        + value;
  }

  private static Object get(RecordComponent component, Object record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(component + " cannot be read", e);
    }
  }

  /**
   * Reads functions of this or any earlier format.
   *
   * @throws IllegalArgumentException if the text is damaged, or of a later format
   */
  public static Stored read(String text) {
    Lines in = Lines.parse(text);
    try {
      int format = in.number("format");
      if (format > FORMAT) {
        throw new IllegalArgumentException(
            "they have format " + format + ", and this processor reads formats up to " + FORMAT);
      }
      List<Input> inputs = Input.readFrom(in);
      List<Object> values = new ArrayList<>();
      for (Lines.Line line : in.all().subList(1 + inputs.size(), in.all().size())) {
        if (line.keyword().equals("end")) {
          List<?> functions =
              (List<?>) requireNonNull(decode(line.words().get(0), Object.class, values));
          return new Stored(functions.stream().map(Function.class::cast).toList(), inputs);
        }
        values.add(build(format == 1 ? upgraded(line) : line, values));
      }
      throw new IllegalArgumentException("the file is cut short");
    } catch (ReflectiveOperationException
        | IndexOutOfBoundsException
        | NumberFormatException
        | NullPointerException
        | ClassCastException e) {
      throw new IllegalArgumentException("the file is damaged", e);
    }
  }

  /** In format 1, native code names no architecture. */
  private static Lines.Line upgraded(Lines.Line line) {
    return line.keyword().equals("NativeCode")
        ? new Lines.Line(
            line.keyword(), Stream.concat(line.words().stream(), Stream.of("'")).toList())
        : line;
  }

  private static Object build(Lines.Line line, List<Object> values)
      throws ReflectiveOperationException {
    if (line.keyword().equals("list")) {
      return line.words().stream().map(word -> decode(word, Scalar.class, values)).toList();
    }
    Class<?> type = requireNonNull(KINDS.get(line.keyword()));
    Class<?>[] components =
        Arrays.stream(type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    Object[] arguments = new Object[components.length];
    Arrays.setAll(arguments, i -> decode(line.words().get(i), components[i], values));
    return type.getConstructor(components).newInstance(arguments);
  }

  private static @Nullable Object decode(String word, Class<?> expected, List<Object> values) {
    String rest = word.substring(1);
    return switch (word.charAt(0)) {
      case '#' -> values.get(Integer.parseInt(rest));
      case '\'' -> rest;
      case 'I' -> Integer.valueOf(rest);
      case 'L' -> Long.valueOf(rest);
      case 'D' -> Double.valueOf(rest);
      case 'Z' -> Boolean.valueOf(rest);
      // Where the component is no enum itself, it is a Type, and the constant a Scalar.
      case 'E' ->
          Arrays.stream((expected.isEnum() ? expected : Scalar.class).getEnumConstants())
              .filter(constant -> ((Enum<?>) constant).name().equals(rest))
              .findFirst()
              .orElse(null);
      default -> null;
    };
  }
}
