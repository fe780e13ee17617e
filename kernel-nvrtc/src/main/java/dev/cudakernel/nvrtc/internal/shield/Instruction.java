package dev.cudakernel.nvrtc.internal.shield;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * One PTX instruction.
 *
 * @param start where it starts in the module's text
 * @param end where the text after its semicolon starts
 * @param guard its predicate, such as {@code "@%p1 "}, or nothing
 * @param opcode with its modifiers and types, such as {@code max.s32}
 * @param operands of which the first is the result, or the address of a store
 */
record Instruction(int start, int end, String guard, String opcode, List<String> operands) {
  /** An instruction starts a line or, in inline assembly, follows a semicolon or a brace. */
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?m)(?:^|(?<=[;{]))[ \\t]*+(@!?[%\\w]++\\s++)?([a-z]\\w*+\\.[\\w.:]++)[ \\t]++([^;\\n"
              + "]++);");

  /** A comma inside braces separates the parts of one vector operand. */
  private static final Pattern BETWEEN_OPERANDS = Pattern.compile("\\s*,\\s*(?![^{]*})");

  private static final Pattern INTEGER = Pattern.compile("-?\\d+");

  /** The instructions in a part of a module, without the jumps and calls. */
  static List<Instruction> allIn(String module, int from, int to) {
    return SYNTAX.matcher(module).region(from, to).results().map(Instruction::of).toList();
  }

  private static Instruction of(MatchResult match) {
    boolean guarded = match.group(1) != null;
    return new Instruction(
        match.start(guarded ? 1 : 2),
        match.end(),
        guarded ? match.group(1) : "",
        match.group(2),
        Arrays.asList(BETWEEN_OPERANDS.split(match.group(3).strip(), -1)));
  }

  static boolean isInteger(String operand) {
    return INTEGER.matcher(operand).matches();
  }

  /** The opcode without its modifiers and types. */
  String name() {
    return opcode.substring(0, opcode.indexOf('.'));
  }

  /** The type that ends the opcode, such as {@code s32}. */
  String type() {
    return opcode.substring(opcode.lastIndexOf('.') + 1);
  }

  String result() {
    return operands.get(0);
  }

  /** The registers and literals after the first operand, with each part of a vector apart. */
  List<String> inputs() {
    return operands.stream()
        .skip(1)
        .flatMap(operand -> Arrays.stream(operand.replaceAll("[{}\\s]", "").split(",", -1)))
        .toList();
  }

  /** The text of another instruction that runs whenever this one does. */
  String inItsPlace(String newOpcode, String... newOperands) {
    return guard + newOpcode + " " + String.join(", ", newOperands) + ";";
  }
}
