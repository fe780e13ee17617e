package dev.cudakernel.processor.ir;

import dev.cudakernel.Intrinsic.Effect;
import java.util.List;
import java.util.regex.Pattern;

/**
 * An operation that the IR does not look into: an intrinsic, or a method of the JDK.
 *
 * @param template its code, with {@code $0} and so on for the arguments
 * @param arrays what it does to each of its array arguments
 * @param architecture the name of the oldest that has it, or nothing
 */
public record NativeCode(
    MethodId id,
    String template,
    List<Type> parameters,
    Type result,
    Effect effect,
    List<ArrayUse> arrays,
    String architecture) {
  public NativeCode(
      MethodId id,
      String template,
      List<Type> parameters,
      Type result,
      Effect effect,
      List<ArrayUse> arrays) {
    this(id, template, parameters, result, effect, arrays, "");
  }

  /** Matches an argument's place in a template. */
  public static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d{1,3})");

  /**
   * The use of one array argument.
   *
   * @param count how many elements are touched from the index that follows it; 0 if that is unknown
   */
  public record ArrayUse(int position, int count, boolean reads, boolean writes) {}

  public boolean isFunctionBody() {
    return template.contains(";");
  }

  public boolean isPure() {
    return (effect == Effect.NONE || effect == Effect.POSITION) && arrays.isEmpty();
  }

  public boolean needsGrid() {
    return effect == Effect.POSITION || waits();
  }

  public boolean waits() {
    return effect == Effect.COLLECTIVE || effect == Effect.GRID;
  }

  public boolean communicates() {
    return effect == Effect.ATOMIC || waits();
  }

  public long usesOf(int position) {
    return PLACEHOLDER
        .matcher(template)
        .results()
        .filter(use -> Integer.parseInt(use.group(1)) == position)
        .count();
  }
}
