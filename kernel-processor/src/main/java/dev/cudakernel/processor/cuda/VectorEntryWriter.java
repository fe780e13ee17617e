package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Variable;
import java.util.List;
import java.util.Map;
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
  private final Runs code;

  /** What each of the kernel's parameters is called in the entry. */
  private final Map<Variable, String> names;

  VectorEntryWriter(
      TranslationUnit unit, CodeBuffer out, FastPath path, Map<Variable, String> names) {
    this.unit = unit;
    this.out = out;
    this.path = path;
    this.vectorized = requireNonNull(path.vectorized());
    this.code = new Runs(unit, vectorized, false);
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
    code.loads(runs).forEach(out::line);
    out.line("#pragma unroll");
    out.open(
        "for (int # = 0; # < ".replace("#", element) + vectorized.count() + "; " + element + "++)");
    out.line(
        index + " = " + first + " + " + vectorized.count() + " * threadIdx.x + " + element + ";");
    out.line(call(vectorized.function(), index, code.elements(runs, element)));
    out.close("}");
    code.stores(runs).forEach(out::line);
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
    String name = code.freshName(run);
    out.line(code.typeOf(run) + " " + name + " = " + code.initializer(run, names) + ";");
    return name;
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
