package dev.cudakernel.nvrtc.internal.shield;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Replaces the instructions that ptxas is known to get wrong by others that mean the same. All
 * other text stays as it is.
 *
 * <p>The CUDA C would be too early a place for this: NVRTC makes negations, minima and absolute
 * values out of selects, shifts and subtractions, and across the calls that it inlines.
 */
public final class PtxShields {
  /** Changes whenever a shield does, so that no machine code from before it is taken as current. */
  public static final int VERSION = 1;

  private static final Set<String> COPIES = Set.of("mov", "selp");

  /** ptxas simplifies these further, and may so find that one only passes a negation on. */
  private static final Set<String> SUMS = Set.of("mov", "selp", "add", "sub", "neg");

  /** ptxas works out what these make of constants. */
  private static final Set<String> PACKING = Set.of("mov", "selp", "cvt", "or", "shl", "prmt");

  private static final String NEGATIVE_ZERO = "0f80000000";

  /** As a float, as an int, and as a short. */
  private static final Set<String> SIGN_BITS = Set.of(NEGATIVE_ZERO, "-2147483648", "-32768");

  private static final Pattern HALF_RESULT =
      Pattern.compile("cvt(\\.\\w+)*\\.b?f16\\.\\w+|(?!cvt)[\\w.]+\\.b?f16");

  private final PtxFunction function;
  private final Map<Instruction, String> replacements;

  private PtxShields(PtxFunction function, Map<Instruction, String> replacements) {
    this.function = function;
    this.replacements = replacements;
  }

  public static String apply(String module) {
    Map<Instruction, String> replacements =
        new TreeMap<>(Comparator.comparingInt(Instruction::start));
    for (PtxFunction function : PtxFunction.allIn(module)) {
      PtxShields shields = new PtxShields(function, replacements);
      shields.keepNegations(16);
      shields.keepNegations(32);
      shields.letNegatedShortsWrap();
      shields.letAbsoluteValuesWrap();
      shields.keepSignedShifts();
      shields.letAbsoluteValuesBeNan();
      shields.keepNegativeZeroInSelects();
      shields.keepNegativeZeroInPairs();
      shields.storeBitsOfHalves();
    }
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Instruction, String> replacement : replacements.entrySet()) {
      text.append(module, copied, replacement.getKey().start()).append(replacement.getValue());
      copied = replacement.getKey().end();
    }
    return LoopShield.apply(text.append(module, copied, module.length()).toString());
  }

  /**
   * For sm_90 and sm_100, ptxas joins two minima or maxima into one instruction of three operands,
   * and drops the negation of an operand: {@code max(max(0, -9), 2)} is 9. It does so only if the
   * negation has their type. NVRTC makes all negations signed, so those that reach a signed minimum
   * or maximum become unsigned, which gives the same bits in the same time.
   */
  private void keepNegations(int bits) {
    makeUnsigned(sourcesOfExtremes("s" + bits), bits);
  }

  /** Retypes the negations and subtractions among these. */
  private void makeUnsigned(Collection<Instruction> sources, int bits) {
    Set<Instruction> beforeUnsigned = sourcesOfExtremes("u" + bits);
    for (Instruction source : sources) {
      boolean negates = source.opcode().equals("neg.s" + bits);
      if (!negates && !source.opcode().equals("sub.s" + bits)) {
        continue;
      }
      List<String> inputs = source.inputs();
      String unsigned =
          source.inItsPlace(
              "sub.u" + bits,
              source.result(),
              negates ? "0" : inputs.get(0),
              inputs.get(inputs.size() - 1));
      // Where it reaches both kinds, neither type is safe.
      replacements.put(
          source,
          beforeUnsigned.contains(source)
              ? unsigned + " " + hiddenCopy(source, source.result(), source.result(), bits)
              : unsigned);
    }
  }

  private Set<Instruction> sourcesOfExtremes(String type) {
    return function.sourcesOf(
        function.all("(min|max)\\." + type).stream()
            .flatMap(extreme -> extreme.inputs().stream())
            .toList(),
        SUMS);
  }

  /**
   * ptxas negates a signed 16-bit value in 32 bits, and takes the result to fit: {@code (short) -x}
   * of -32768 is 32768. Bytes are computed in 16 bits too, at the top. A complement and an addition
   * take as many instructions, and wrap. So does an unsigned subtraction, which serves where ptxas
   * may yet work out that the minuend is 0.
   */
  private void letNegatedShortsWrap() {
    makeUnsigned(
        function.all("sub\\.s16").stream()
            .filter(
                difference ->
                    function
                        .operandsBehind(difference.inputs().subList(0, 1), PACKING)
                        .anyMatch(operand -> !operand.startsWith("%")))
            .toList(),
        16);
    for (Instruction negation : function.all("neg\\.s16")) {
      String result = negation.result();
      replacements.put(
          negation,
          negation.inItsPlace("not.b16", result, negation.inputs().get(0))
              + " "
              + negation.inItsPlace("add.s16", result, result, "1"));
    }
  }

  /**
   * ptxas takes an absolute value to be non-negative, but that of {@code MIN_VALUE} is negative:
   * {@code abs(x) < 0} is always false. It assumes nothing of the absolute difference from 0, which
   * up to sm_100 is one instruction as well.
   */
  private void letAbsoluteValuesWrap() {
    for (Instruction abs : function.all("abs\\.s\\d+")) {
      replacements.put(
          abs, abs.inItsPlace("sad." + abs.type(), abs.result(), abs.inputs().get(0), "0", "0"));
    }
  }

  /**
   * ptxas takes {@code (x << 5) + (x >> 59)} of a long for a rotation, as it would be with {@code
   * >>>}. It does not if the left shift is a multiplication.
   */
  private void keepSignedShifts() {
    Set<List<String>> rotating = new HashSet<>();
    for (Instruction right : function.all("shr\\.s64")) {
      String count = right.inputs().get(1);
      if (count.matches("\\d+")) {
        String rest = Integer.toString(Long.SIZE - Integer.parseInt(count));
        function
            .operandsBehind(right.inputs().subList(0, 1), COPIES)
            .forEach(value -> rotating.add(List.of(value, rest)));
      }
    }
    for (Instruction left : function.all("shl\\.b64")) {
      String count = left.inputs().get(1);
      if (function
          .operandsBehind(left.inputs().subList(0, 1), COPIES)
          .anyMatch(value -> rotating.contains(List.of(value, count)))) {
        String factor = "0x" + Long.toHexString(1L << Integer.parseInt(count));
        replacements.put(
            left, left.inItsPlace("mul.lo.s64", left.result(), left.inputs().get(0), factor));
      }
    }
  }

  /**
   * ptxas decides a comparison of a float's absolute value with a constant by their signs alone, so
   * {@code abs(x) >= 0} is true for NaN. It does not know that clearing the sign bit is the same.
   */
  private void letAbsoluteValuesBeNan() {
    for (Instruction test : function.all("setp\\..*\\.f32")) {
      Set<Instruction> sources = function.sourcesOf(test.inputs(), Set.of("mov", "selp", "neg"));
      boolean negated = sources.stream().anyMatch(source -> source.name().equals("neg"));
      String decidingConstant = negated ? "0f.*" : "0f(0+|[89A-F].*)";
      if (function
          .operandsBehind(test.inputs(), COPIES)
          .anyMatch(operand -> operand.matches(decidingConstant))) {
        sources.stream()
            .filter(source -> source.opcode().equals("abs.f32"))
            .forEach(
                abs ->
                    replacements.put(
                        abs,
                        abs.inItsPlace(
                            "and.b32", abs.result(), abs.inputs().get(0), "0x7FFFFFFF")));
      }
    }
  }

  /** ptxas makes {@code c ? -1f : -0f} the float of an int, 0 or -1, unless it selects bits. */
  private void keepNegativeZeroInSelects() {
    for (Instruction select : function.all("selp\\.f32")) {
      if (function.operandsBehind(select.inputs(), COPIES).anyMatch(NEGATIVE_ZERO::equals)) {
        replacements.put(
            select, select.inItsPlace("selp.b32", select.operands().toArray(String[]::new)));
      }
    }
  }

  /**
   * The pair of 16-bit floats (0, -0) has the bits of the float -0. Given it as a constant, ptxas
   * swaps the signs of the two.
   */
  private void keepNegativeZeroInPairs() {
    for (Instruction fma : function.all("fma\\.rn\\.b?f16x2")) {
      List<String> operands = new ArrayList<>(fma.operands());
      StringBuilder copies = new StringBuilder();
      for (int i = 1; i < operands.size(); i++) {
        if (function
            .operandsBehind(List.of(operands.get(i)), PACKING)
            .anyMatch(SIGN_BITS::contains)) {
          String copy = "%shield_operand" + i;
          copies.append(".reg .b32 " + copy + "; " + hiddenCopy(fma, copy, operands.get(i), 32));
          operands.set(i, copy);
        }
      }
      if (!copies.isEmpty()) {
        String shielded = fma.inItsPlace(fma.opcode(), operands.toArray(String[]::new));
        replacements.put(fma, "{ " + copies + " " + shielded + " }");
      }
    }
  }

  /**
   * Asked to store the low byte of a 16-bit float, ptxas converts the number to a byte. It stores
   * the bits once they have passed through an integer instruction.
   */
  private void storeBitsOfHalves() {
    for (Instruction store : function.all("st(\\.global|\\.shared|\\.local)?\\.[bsu]8")) {
      if (store.inputs().get(0).startsWith("%rs")
          && function.sourcesOf(store.inputs(), COPIES).stream()
              .anyMatch(source -> HALF_RESULT.matcher(source.opcode()).matches())) {
        replacements.put(
            store,
            "{ .reg .b16 %shield_bits; "
                + hiddenCopy(store, "%shield_bits", store.inputs().get(0), 16)
                + " "
                + store.inItsPlace(store.opcode(), store.result(), "%shield_bits")
                + " }");
      }
    }
  }

  /** Copies a register by a permutation of bytes, which ptxas does not look through. */
  private static String hiddenCopy(Instruction beside, String to, String from, int bits) {
    return bits == 32
        ? beside.inItsPlace("prmt.b32", to, from, "0", "0x3210")
        : "{ .reg .b32 %shield_pair; "
            + beside.inItsPlace("mov.b32", "%shield_pair", "{" + from + ", " + from + "}")
            + " "
            + beside.inItsPlace("cvt.u16.u32", to, "%shield_pair")
            + " }";
  }
}
