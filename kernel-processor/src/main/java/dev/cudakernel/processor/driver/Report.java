package dev.cudakernel.processor.driver;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.Precondition;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code -Acudakernel.report} prints of a kernel. */
final class Report {

  private static final int USUAL_ARCHITECTURE = 90;

  private static final Pattern USAGE =
      Pattern.compile(
          "Function properties for (\\S+)\\D+(\\d+) bytes stack frame, (\\d+) bytes spill"
              + " stores[^\\n"
              + "]*\\n"
              + "[^\\n"
              + "]*Used (\\d+) registers");

  private Report() {}

  /**
   * The lines of the checks that an entry's function has left inside loops, in it or in its
   * helpers.
   */
  static List<String> checksInLoops(Program program, MethodId root) {
    Map<MethodId, Function> functions =
        program.functions().stream().collect(Collectors.toMap(Function::id, function -> function));
    Set<String> found = new LinkedHashSet<>();
    new Search(functions, found, new HashSet<>(), new HashMap<>()).enter(root, false);
    return List.copyOf(found);
  }

  private record Search(
      Map<MethodId, Function> functions,
      Set<String> found,
      Set<List<Object>> visited,
      Map<Variable, String> rows) {
    void enter(MethodId function, boolean inLoop) {
      if (visited.add(List.of(function, inLoop))) {
        look(requireNonNull(functions.get(function)).body(), inLoop);
      }
    }

    private void look(List<Stmt> statements, boolean inLoop) {
      for (Stmt statement : statements) {
        if (statement instanceof Stmt.Declare declare
            && declare.value() instanceof Expr.Load row
            && row.array() instanceof Expr.Read whole) {
          rows.put(
              declare.target(),
              "a row of " + rows.getOrDefault(whole.variable(), whole.variable().name()));
        } else if (statement instanceof Stmt.Call call) {
          enter(call.callee(), inLoop);
        } else if (inLoop && statement.isCheck()) {
          found.add(statement.at() + ": " + describe(statement));
        } else if (statement instanceof Stmt.If branch && branch.picksVersion()) {
          look(branch.then(), inLoop);
        } else {
          statement.bodies().forEach(body -> look(body, inLoop || statement instanceof Stmt.Loop));
        }
      }
    }

    private String describe(Stmt check) {
      if (check instanceof Stmt.CheckIndex index) {
        return "an index"
            + (index.array() instanceof Expr.Read array
                ? " into " + rows.getOrDefault(array.variable(), array.variable().name())
                : "");
      }
      return ((Stmt.Fault) check).thrown().equals(Thrown.DIVISION_BY_ZERO)
          ? "a divisor"
          : "an operand";
    }
  }

  static String of(TranslatedKernel kernel, Toolchain toolchain) throws NvrtcException {
    KernelDescriptor descriptor = kernel.descriptor();
    Nvrtc nvrtc = toolchain.nvrtc();
    Architecture needs = descriptor.build().needs();
    String architecture =
        needs.target(
            Stream.concat(toolchain.cubins().stream(), Stream.of(USUAL_ARCHITECTURE))
                .filter(needs::includes)
                .findFirst()
                .orElse(needs.number()));
    String log =
        nvrtc == null
            ? ""
            : nvrtc.resourceUsage(
                kernel.files().source(),
                kernel.source(),
                architecture,
                descriptor.build().options());
    StringBuilder text =
        new StringBuilder(
            descriptor.name()
                + (nvrtc == null
                    ? ", without NVRTC to count registers"
                    : ", for sm_" + architecture));
    for (int i = 0; i < descriptor.entries().size(); i++) {
      KernelDescriptor.Entry entry = descriptor.entries().get(i);
      text.append("\n")
          .append(entry.symbol())
          .append(" (")
          .append(role(entry, i == 0))
          .append("): ")
          .append(usage(log, entry.symbol(), descriptor.sharedBytes()));
      // The last two entries differ in their pointers alone.
      if (i < kernel.checksInLoops().size()) {
        kernel
            .checksInLoops()
            .get(i)
            .forEach(
                check -> text.append("\n  ").append(check).append(" is checked inside a loop"));
      }
    }
    return text.toString();
  }

  private static String role(KernelDescriptor.Entry entry, boolean first) {
    String lanes = entry.lanes() > 1 ? ", " + entry.lanes() + " indices a thread" : "";
    if (!entry.precondition().steps().isEmpty()) {
      boolean onlyAlignment =
          entry.precondition().steps().stream()
              .map(Precondition.Step::op)
              .allMatch(
                  Set.of(
                          Precondition.Op.CONSTANT,
                          Precondition.Op.MISALIGNMENT,
                          Precondition.Op.AT_MOST)
                      ::contains);
      return (onlyAlignment ? "launches with aligned arrays" : "launches that are proven in bounds")
          + lanes;
    }
    return (entry.requires().isEmpty()
            ? (first ? "all" : "all other") + " launches"
            : "launches without aliasing")
        + lanes;
  }

  private static String usage(String log, String symbol, int declaredSharedBytes) {
    Matcher usage = USAGE.matcher(log);
    while (usage.find()) {
      if (usage.group(1).equals(symbol)
          || usage.group(1).startsWith("_Z" + symbol.length() + symbol)) {
        Matcher shared =
            Pattern.compile("(\\d+) bytes smem")
                .matcher(log.substring(usage.end()).lines().findFirst().orElse(""));
        return usage.group(4)
            + " registers, "
            + usage.group(3)
            + " bytes spilled, "
            + usage.group(2)
            + " local bytes, "
            + (shared.find() ? shared.group(1) : "0")
            + " shared bytes";
      }
    }
    return declaredSharedBytes + " shared bytes";
  }
}
