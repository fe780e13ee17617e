package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cudakernel.Reduce;
import dev.cudakernel.processor.analysis.Hazards;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Reduction;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the bodies of the entries of a kernel that returns a value. The prelude's {@code Tree}
 * joins the values, and these bodies tell it how to get them.
 */
final class ReducingEntryWriter {
  private static final List<String> AXES = List.of("x", "y", "z");

  /**
   * The names of what such an entry has besides the kernel's arguments.
   *
   * @param indices the range
   * @param shareBits the logarithm of how many indices a block takes
   * @param partials the results of the blocks
   */
  record Names(String indices, String shareBits, String partials) {}

  private final TranslationUnit unit;
  private final CodeBuffer out;
  private final Reduction reduction;
  private final String type;
  private final Names own;
  private final String tree;
  private final String result;

  /** What each of the kernel's arguments is called in the entry. */
  private final Map<Variable, String> arguments;

  ReducingEntryWriter(
      TranslationUnit unit, CodeBuffer out, Names own, Map<Variable, String> arguments) {
    this.unit = unit;
    this.out = out;
    this.reduction = requireNonNull(unit.program.reduction());
    this.type = unit.typeOf(reduction.type());
    this.own = own;
    this.arguments = arguments;
    this.result = requireNonNull(arguments.get(reduction.result()));
    this.tree = unit.namer.fresh("tree");
  }

  /** Each block joins the values of its share of the range. A lone block's is the result. */
  void writeBlocks(@Nullable FastPath path) {
    declareTree();
    String start = unit.namer.fresh("start");
    String share = unit.namer.fresh("share");
    String left = unit.namer.fresh("left");
    String value = unit.namer.fresh("value");
    String number = unit.namer.fresh("number");
    String count = unit.namer.fresh("count");
    line(
        "unsigned long long %s = 1ull << %s, %s = blockIdx.x * %s, %s = %s.count() - %s;",
        share, own.shareBits, start, share, left, own.indices, start);
    ThreadShare each = ThreadShare.of(unit.program, path);
    out.open(
        "%s %s = %s.ofBlock<%s>(%s < %s ? %s : %s, [&](unsigned long long %s, int %s)"
            .formatted(type, value, tree, each.indices(), left, share, left, share, number, count));
    String first = unit.namer.fresh("first");
    line("java::Place %s = %s.at(%s + %s);", first, own.indices, start, number);
    if (path != null && path.vectorized() != null) {
      out.open("if (" + count + " == " + 32 * each.indices() + ")");
      writeVectors(path.vectorized(), each.items(), first);
      out.close("}");
    }
    String distance = unit.namer.fresh("distance");
    String place = unit.namer.fresh("place");
    out.open(
        each.elements() == 1
            ? "return %s.ofCalls<%s>(0, %s, [&](int %s)"
                .formatted(tree, each.items(), count, distance)
            : "return %s.ofCallsInParts<%s, %s>(%s, [&](int %s)"
                .formatted(tree, each.items(), each.elements(), count, distance));
    line("java::Place %s = %s.after(%s, %s);", place, own.indices, first, distance);
    MethodId function = path == null ? unit.program.kernel().id() : path.function();
    line("return %s;", call(function, place, List.of()));
    out.close("});");
    out.close("});");
    line(
        "if (threadIdx.x == 0) *(gridDim.x == 1 ? %s.data : %s + blockIdx.x) = %s;",
        result, own.partials, finished(value));
  }

  /** One block joins the results of those blocks. */
  void writeTotal() {
    declareTree();
    String value = unit.namer.fresh("value");
    line(
        "%s %s = %s.ofPartials(%s, ((%s.count() - 1) >> %s) + 1);",
        type, value, tree, own.partials, own.indices, own.shareBits);
    line("if (threadIdx.x == 0) %s[0] = %s;", result, value);
  }

  /**
   * Where all of a warp's runs are in bounds and aligned, each thread loads them all before it uses
   * one. Otherwise this code falls through to that for single elements.
   */
  private void writeVectors(FastPath.Vectorized vectorized, int items, String first) {
    String places = unit.namer.fresh("places");
    String item = unit.namer.fresh("item");
    String fit = unit.namer.fresh("fit");
    int count = vectorized.count();
    Runs runs = new Runs(unit, vectorized, true);
    List<String> names = vectorized.runs().stream().map(runs::freshName).toList();
    List<String> present = names.stream().map(name -> name + "[" + item + "]").toList();
    String start = places + "[" + item + "]";
    line("java::Place %s[%s];", places, items);
    for (int i = 0; i < names.size(); i++) {
      line("%s %s[%s];", runs.typeOf(vectorized.runs().get(i)), names.get(i), items);
    }
    line("bool %s = true;", fit);
    openLoop(item, items);
    line(
        "%s = %s.after(%s, %s * (32 * %s + %s.lane()));",
        start, own.indices, first, count, item, tree);
    for (int i = 0; i < names.size(); i++) {
      line("%s = %s;", present.get(i), runs.initializer(vectorized.runs().get(i), namesAt(start)));
    }
    // In one row, a run fits if those on both sides of it do.
    line(
        "%s%s &= %s.inOneRow(%s, %s)%s;",
        unit.program.options().indices() == 1 && items > 2
            ? "if (%s == 0 || %s == %s) ".formatted(item, item, items - 1)
            : "",
        fit,
        own.indices,
        start,
        count,
        present.stream().map(run -> " & " + run + ".fits()").collect(joining()));
    out.close("}");
    out.open("if (__all_sync(~0u, " + fit + "))");
    openLoop(item, items);
    runs.loads(present).forEach(out::line);
    out.close("}");
    String results = unit.namer.fresh("items");
    String values = unit.namer.fresh("values");
    String element = unit.namer.fresh("element");
    String place = unit.namer.fresh("at");
    line("%s %s[%s];", type, results, items);
    openLoop(item, items);
    line("%s %s[%s];", type, values, count);
    openLoop(element, count);
    line("java::Place %s = {%s.x + %s, %s.y, %s.z};", place, start, element, start, start);
    line(
        "%s[%s] = %s;",
        values, element, call(vectorized.function(), place, runs.elements(present, element)));
    out.close("}");
    runs.stores(present).forEach(out::line);
    line("%s[%s] = %s.ofOwn(%s);", results, item, tree, values);
    out.close("}");
    line("return %s.ofItems(%s, %s);", tree, results, 32 * items);
    out.close("}");
  }

  private void openLoop(String counter, int passes) {
    out.line("#pragma unroll");
    out.open("for (int %s = 0; %s < %s; %s++)".formatted(counter, counter, passes, counter));
  }

  private void declareTree() {
    String earlier = unit.namer.fresh("earlier");
    String later = unit.namer.fresh("later");
    out.open(
        "auto %s = java::tree<%s>([&](%s %s, %s %s) -> %s"
            .formatted(tree, type, type, earlier, type, later, type));
    if (unit.hasFaults() && Hazards.endangerCombiner(unit.program)) {
      // An operand may be what a thread that has faulted left unwritten.
      out.line("java::stop_if_faulted(fault);");
    }
    line("return %s;", joined(earlier, later));
    out.close("});");
  }

  private String joined(String earlier, String later) {
    String both = "(" + earlier + ", " + later + ")";
    return switch (reduction.operator()) {
      case SUM -> isFloating() ? earlier + " + " + later : "java::add" + both;
      case MIN -> (isFloating() ? "java::min" : "::min") + both;
      case MAX -> (isFloating() ? "java::max" : "::max") + both;
      case AND -> earlier + " & " + later;
      case OR -> earlier + " | " + later;
      case XOR -> earlier + " ^ " + later;
      case COMBINE, NONE -> callOfCombiner(earlier, later);
    };
  }

  private String callOfCombiner(String earlier, String later) {
    Function combiner = unit.program.function(requireNonNull(reduction.combiner()));
    List<String> all = new ArrayList<>();
    if (unit.hasFaults()) {
      // No index is negative, so the host can tell that a fault is the combiner's.
      all.add("fault.forIndex(-1)");
    }
    all.addAll(List.of(earlier, later));
    List<Variable> given = unit.program.arguments();
    given.stream()
        .skip(given.indexOf(reduction.result()) + 1L)
        .limit(combiner.parameters().size() - 2L)
        .forEach(field -> all.add(arguments.get(field)));
    return unit.nameOf(combiner.id()) + "(" + String.join(", ", all) + ")";
  }

  /** A sum starts from 0, as a loop in Java would, and so is never -0.0. */
  private String finished(String value) {
    return reduction.operator() == Reduce.SUM && isFloating() ? "0 + " + value : value;
  }

  private boolean isFloating() {
    return reduction.type() == Scalar.FLOAT || reduction.type() == Scalar.DOUBLE;
  }

  private Map<Variable, String> namesAt(String place) {
    Map<Variable, String> names = new HashMap<>(arguments);
    for (int axis = 0; axis < unit.program.options().indices(); axis++) {
      names.put(
          unit.program.kernel().parameters().get(axis),
          "((int) " + place + "." + AXES.get(axis) + ")");
    }
    return names;
  }

  private String call(MethodId function, String place, List<String> more) {
    Stream<String> fault =
        unit.hasFaults() ? Stream.of("java::fault_at(fault, " + place + ")") : Stream.empty();
    Stream<String> given = unit.program.kernel().parameters().stream().map(namesAt(place)::get);
    return unit.nameOf(function)
        + Stream.of(fault, given, more.stream())
            .flatMap(part -> part)
            .collect(joining(", ", "(", ")"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The processor has no Error Prone annotations.
  private void line(String format, Object... parts) {
    out.line(format.formatted(parts));
  }
}
