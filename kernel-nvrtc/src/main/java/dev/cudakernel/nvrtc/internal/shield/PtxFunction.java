package dev.cudakernel.nvrtc.internal.shield;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The instructions of one kernel or function, whose registers' names are its own. */
final class PtxFunction {
  private static final Pattern HEAD = Pattern.compile("\\.(entry|func)\\b");

  /** Where its text starts and ends in the module. */
  final int start;

  final int end;

  final boolean isKernel;

  private final List<Instruction> instructions;
  private final SortedMap<Integer, Instruction> byStart = new TreeMap<>();
  private final Map<String, List<Instruction>> byResult;

  private PtxFunction(String module, int start, int end) {
    this.start = start;
    this.end = end;
    this.isKernel = module.startsWith(".entry", start);
    this.instructions = Instruction.allIn(module, start, end);
    instructions.forEach(each -> byStart.put(each.start(), each));
    // The first operand of a barrier is its number, which it does not define.
    this.byResult =
        instructions.stream()
            .filter(each -> !Instruction.isInteger(each.result()))
            .collect(groupingBy(Instruction::result));
  }

  static List<PtxFunction> allIn(String module) {
    int[] starts = HEAD.matcher(module).results().mapToInt(MatchResult::start).toArray();
    List<PtxFunction> functions = new ArrayList<>();
    for (int i = 0; i < starts.length; i++) {
      int end = i + 1 < starts.length ? starts[i + 1] : module.length();
      functions.add(new PtxFunction(module, starts[i], end));
    }
    return functions;
  }

  List<Instruction> definitionsOf(String register) {
    return byResult.getOrDefault(register, List.of());
  }

  List<Instruction> between(int from, int to) {
    return List.copyOf(byStart.subMap(from, to).values());
  }

  /**
   * The instructions that may have given these registers their values.
   *
   * @param transparent the names of the instructions whose own inputs are followed further back
   */
  Set<Instruction> sourcesOf(Collection<String> registers, Set<String> transparent) {
    Set<Instruction> sources = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(registers);
    while (!pending.isEmpty()) {
      for (Instruction source : definitionsOf(pending.pop())) {
        if (sources.add(source) && transparent.contains(source.name())) {
          pending.addAll(source.inputs());
        }
      }
    }
    return sources;
  }

  /** These operands, and those of the transparent instructions that they may come from. */
  Stream<String> operandsBehind(Collection<String> operands, Set<String> transparent) {
    return Stream.concat(
        operands.stream(),
        sourcesOf(operands, transparent).stream()
            .filter(source -> transparent.contains(source.name()))
            .flatMap(source -> source.inputs().stream()));
  }

  /** Those whose opcode matches a pattern. */
  List<Instruction> all(String opcode) {
    Pattern pattern = Pattern.compile(opcode);
    return instructions.stream().filter(each -> pattern.matcher(each.opcode()).matches()).toList();
  }
}
