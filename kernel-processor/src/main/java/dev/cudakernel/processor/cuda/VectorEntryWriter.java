package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the body of an entry in which each thread takes several indices, and moves their elements
 * as vectors.
 */
final class VectorEntryWriter {
  private final TranslationUnit unit;
  private final CodeBuffer out;
  private final FastPath path;
  private final FastPath.Vectorized vectorized;

  /** What each of the kernel's parameters is called in the entry. */
  private final Map<Variable, String> names;

  VectorEntryWriter(
      TranslationUnit unit, CodeBuffer out, FastPath path, Map<Variable, String> names) {
    this.unit = unit;
    this.out = out;
    this.path = path;
    this.vectorized = requireNonNull(path.vectorized());
    this.names = names;
  }

  /**
   * A block takes one stretch of a row. Where that is whole, in bounds and aligned, a thread takes
   * neighbouring indices. Otherwise neighbouring threads do, which keeps narrow accesses together.
   */
  void write(String width) {
    String index = requireNonNull(names.get(unit.program.kernel().parameters().get(0)));
    String first = unit.namer.fresh("first");
    String stretch = unit.namer.fresh("stretch");
    String element = unit.namer.fresh("lane");
    out.line(
        "unsigned "
            + stretch
            + " = "
            + vectorized.count()
            + " * blockDim.x, "
            + first
            + " = blockIdx.x * "
            + stretch
            + ";");
    out.line("int " + index + " = " + first + ";");
    List<String> runs = vectorized.runs().stream().map(this::declare).toList();
    out.open(
        "if ("
            + width
            + " - "
            + first
            + " >= "
            + stretch
            + runs.stream().map(run -> " && " + run + ".fits()").collect(joining())
            + ")");
    List<String> elements = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      if (vectorized.runs().get(i).read()) {
        out.line(runs.get(i) + ".load();");
      }
      elements.add(runs.get(i) + ".element(" + element + ")");
      if (vectorized.runs().get(i).written()) {
        elements.add(runs.get(i) + ".flag(" + element + ")");
      }
    }
    out.line("#pragma unroll");
    out.open(
        "for (int # = 0; # < ".replace("#", element) + vectorized.count() + "; " + element + "++)");
    out.line(
        index + " = " + first + " + " + vectorized.count() + " * threadIdx.x + " + element + ";");
    out.line(call(vectorized.function(), index, elements));
    out.close("}");
    IntStream.range(0, runs.size())
        .filter(i -> vectorized.runs().get(i).written())
        .forEach(i -> out.line(runs.get(i) + ".store();"));
    out.reopen("else");
    out.line("#pragma unroll 1");
    out.open(
        "for (unsigned # = threadIdx.x; # < ".replace("#", element)
            + stretch
            + " && "
            + element
            + " < "
            + width
            + " - "
            + first
            + "; "
            + element
            + " += blockDim.x)");
    out.line(index + " = " + first + " + " + element + ";");
    out.line(call(path.function(), index, List.of()));
    out.close("}");
    out.close("}");
  }

  private String declare(FastPath.Run run) {
    String name =
        unit.namer.fresh(((Expr.Read) Exprs.wholeOf(run.array())).variable().name() + "_run");
    String element = unit.typeOf(((ArrayType) run.array().type()).element());
    String array = arrayOf(run.array());
    if (run.index() instanceof Expr.Constant) {
      out.line(
          "java::Head<" + element + ", " + (run.after() + 1) + "> " + name + " = {" + array + "};");
      return name;
    }
    String type =
        run.before() + run.after() == 0
            ? "java::Run<" + element + ", " + vectorized.count() + ">"
            : "java::Window<"
                + element
                + ", "
                + vectorized.count()
                + ", "
                + run.before()
                + ", "
                + run.after()
                + ">";
    out.line(
        type
            + " "
            + name
            + " = {"
            + array
            + ", "
            + new ExprWriter(unit, names, Map.of()).write(run.index())
            + "};");
    return name;
  }

  /**
   * A run does not fit into a row that does not exist, and the ordinary calls then find that out.
   */
  private String arrayOf(Expr array) {
    ExprWriter writer = new ExprWriter(unit, names, Map.of());
    return array instanceof Expr.Load row
        ? arrayOf(row.array()) + ".orEmpty(" + writer.write(row.index()) + ")"
        : writer.write(array);
  }

  private String call(MethodId function, String index, List<String> more) {
    Stream<String> fault =
        unit.hasFaults() ? Stream.of("fault.forIndex(" + index + ")") : Stream.empty();
    Stream<String> own = unit.program.kernel().parameters().stream().map(names::get);
    return unit.nameOf(function)
        + Stream.of(fault, own, more.stream())
            .flatMap(part -> part)
            .collect(joining(", ", "(", ");"));
  }
}
