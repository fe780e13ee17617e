package dev.cudakernel.processor.cuda;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The code for the runs of elements that a thread moves as vectors. Where a method takes a list of
 * variables, that has one for each run.
 *
 * @param alone whether each thread says where its own runs start, and not where the block's do
 */
record Runs(TranslationUnit unit, FastPath.Vectorized vectorized, boolean alone) {
  String freshName(FastPath.Run run) {
    return unit.namer.fresh(((Expr.Read) Exprs.wholeOf(run.array())).variable().name() + "_run");
  }

  String typeOf(FastPath.Run run) {
    String element = unit.typeOf(((ArrayType) run.array().type()).element());
    if (run.index() instanceof Expr.Constant) {
      return "java::Head<" + element + ", " + (run.after() + 1) + ">";
    }
    boolean hasNeighbours = run.before() + run.after() > 0;
    return (hasNeighbours ? "java::Window<" : "java::Run<")
        + element
        + ", "
        + vectorized.count()
        + (hasNeighbours ? ", " + run.before() + ", " + run.after() : "")
        + (alone ? ", true>" : ">");
  }

  /** {@code names} says what each of the kernel's parameters is called. */
  String initializer(FastPath.Run run, Map<Variable, String> names) {
    ExprWriter writer = new ExprWriter(unit, names, Map.of());
    String start = run.index() instanceof Expr.Constant ? "" : ", " + writer.write(run.index());
    return "{" + arrayOf(run.array(), writer) + start + "}";
  }

  /**
   * A run does not fit into a row that does not exist, and the ordinary calls then find that out.
   */
  private static String arrayOf(Expr array, ExprWriter writer) {
    return array instanceof Expr.Load row
        ? arrayOf(row.array(), writer) + ".orEmpty(" + writer.write(row.index()) + ")"
        : writer.write(array);
  }

  List<String> loads(List<String> variables) {
    return calls(variables, FastPath.Run::read, ".load();");
  }

  List<String> stores(List<String> variables) {
    return calls(variables, FastPath.Run::written, ".store();");
  }

  private List<String> calls(List<String> variables, Predicate<FastPath.Run> wanted, String call) {
    return IntStream.range(0, variables.size())
        .filter(i -> wanted.test(vectorized.runs().get(i)))
        .mapToObj(i -> variables.get(i) + call)
        .toList();
  }

  /** What the kernel's copy takes for one element, after the kernel's own arguments. */
  List<String> elements(List<String> variables, String element) {
    List<String> elements = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      elements.add(variables.get(i) + ".element(" + element + ")");
      if (vectorized.runs().get(i).written()) {
        elements.add(variables.get(i) + ".flag(" + element + ")");
      }
    }
    return elements;
  }
}
