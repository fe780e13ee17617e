package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Entry;
import dev.cudakernel.internal.KernelDescriptor.Guarantee;
import dev.cudakernel.processor.analysis.Aliasing;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one entry variant of a kernel. docs/formats.md gives the order of its parameters. */
final class EntryWriter {
  private static final int MAX_BLOCK_THREADS = 1024;
  private static final List<String> AXES = List.of("x", "y", "z");
  private static final List<String> SIZES = List.of("width", "height", "depth");

  /** Bulk copies need its address, which an ordinary parameter has only as a local copy. */
  private static final String TENSOR_MAP = "const __grid_constant__ java::TensorMap";

  private final TranslationUnit unit;
  private final CodeBuffer out;
  private final Entry entry;
  private final @Nullable FastPath path;
  private final Map<Variable, String> names = new HashMap<>();
  private final List<String> parameters = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private final List<String> setUp = new ArrayList<>();
  private final List<String> inRange = new ArrayList<>();
  private final String[] origins = {"0", "0", "0"};
  private String width = "";
  private String upstream = "";
  private ReducingEntryWriter.@Nullable Names reducing;

  /** {@code path} is null for an entry that calls the kernel itself. */
  EntryWriter(TranslationUnit unit, CodeBuffer out, Entry entry, @Nullable FastPath path) {
    this.path = path;
    this.unit = unit;
    this.out = out;
    this.entry = entry;
  }

  void write() {
    write(
        unit.program.reduction() == null
            ? this::writeCalls
            : () -> reducingBody().writeBlocks(path));
  }

  /**
   * Writes the function that joins the results of an entry's blocks. It has the same parameters.
   */
  void writeTotal() {
    write(() -> reducingBody().writeTotal());
  }

  private void write(Runnable body) {
    out.allAt(unit.program.kernel().at(), () -> unit.namer.inScope(() -> writeInScope(body)));
  }

  private ReducingEntryWriter reducingBody() {
    return new ReducingEntryWriter(unit, out, requireNonNull(reducing), names);
  }

  private void writeInScope(Runnable body) {
    gather();
    KernelOptions options = unit.program.options();
    out.line("extern \"C\" __global__ void" + limits(options));
    out.open(entry.symbol() + "(" + String.join(", ", parameters) + ")");
    for (int axis = 0; axis < options.blockDim().size(); axis++) {
      out.line(
          "__builtin_assume(blockDim.# == N); __builtin_assume(threadIdx.# < N);"
              .replace("#", AXES.get(axis))
              .replace("N", options.blockDim().get(axis).toString()));
    }
    setUp.forEach(out::line);
    if (unit.uses("is_whole_group")) {
      out.line("java::enter_groups();");
    }
    if (unit.uses("expect_losses")
        && unit.mayLoseThreads(path == null ? unit.program.kernel().id() : path.function())) {
      out.line("java::expect_losses(fault);");
    }
    boolean holdsCluster = unit.hasFaults() && unit.uses("sync_cluster");
    if (holdsCluster) {
      out.line("java::enter_cluster();");
    }
    if (unit.facts.cooperation().syncsGrid()) {
      out.line("java::enter_grid();");
    }
    if (unit.facts.needsSoundInput()) {
      // In a graph the launch's own fault counts too, so some threads may stop and others go on.
      // Those of a block that waits agree, so that its warps start whole.
      String spoiled = "java::is_spoiled(" + upstream + ")";
      boolean waits = unit.facts.cooperation().waits() || reducing != null;
      out.line(
          "if ("
              + (waits ? "__syncthreads_or(" + spoiled + ")" : spoiled)
              + ") "
              + (unit.hasFaults()
                  ? "java::raise(fault, " + FaultTable.SPOILED_INPUT + ");"
                  : "return;"));
    }
    body.run();
    if (unit.facts.cooperation().syncsGrid()) {
      out.line("java::leave_grid(fault);");
    }
    if (holdsCluster) {
      out.line("java::leave_cluster(fault.slot);");
    }
    out.close("}");
  }

  private void writeCalls() {
    String call =
        unit.nameOf(path == null ? unit.program.kernel().id() : path.function())
            + "("
            + String.join(", ", arguments)
            + ");";
    if (entry.lanes() > 1) {
      if (!inRange.isEmpty()) {
        out.line("if (!(" + String.join(" && ", inRange) + ")) return;");
      }
      new VectorEntryWriter(unit, out, requireNonNull(path), names).write(width);
    } else {
      out.line(inRange.isEmpty() ? call : "if (" + String.join(" && ", inRange) + ") " + call);
    }
  }

  private String limits(KernelOptions options) {
    if (options.maxRegisters() > 0) {
      // CUDA allows no launch bounds beside __maxnreg__.
      return " __maxnreg__(" + options.maxRegisters() + ")";
    }
    int threads =
        options.indices() > 0
            ? KernelDescriptor.INDEX_BLOCK_THREADS
            : options.blockDim().stream()
                .reduce((a, b) -> a * b)
                .orElse(
                    entry.coarse() != null
                        ? KernelDescriptor.Coarse.MAX_BLOCK_THREADS
                        : isFallback() ? MAX_BLOCK_THREADS : 0);
    return threads == 0
        ? ""
        : " __launch_bounds__("
            + threads
            + (options.minBlocks() > 0 ? ", " + options.minBlocks() : "")
            + ")";
  }

  /**
   * Whether this entry only stands in for a fast path. Its checks may take more registers than the
   * fast path does, and must not make a block too large to launch. A kernel with local arrays needs
   * many anyway.
   */
  private boolean isFallback() {
    return path == null
        && unit.program.fastPaths().stream().anyMatch(fast -> fast.coarse() == null)
        && unit.program.functions().stream()
            .filter(
                function ->
                    unit.program.fastPaths().stream()
                        .noneMatch(fast -> fast.includes(function.id())))
            .flatMap(function -> function.statements().stream())
            .noneMatch(s -> s instanceof Stmt.Allocate array && array.space() == Stmt.Space.LOCAL);
  }

  private void gather() {
    // The user's parameters are named first, so that they keep their names.
    List<Variable> userParameters = unit.program.arguments();
    List<String> given = userParameters.stream().map(p -> unit.namer.fresh(p.name())).toList();
    String slot = unit.hasFaults() ? parameter("java::FaultSlot*", "slot") : "";
    String assertions =
        unit.facts.faults().assertionClasses().isEmpty()
            ? "0"
            : parameter("unsigned long long", "assertions");
    if (unit.facts.needsSoundInput()) {
      upstream = parameter("java::Upstream", "upstream");
    }
    if (unit.program.reduction() != null) {
      gatherRange(unit.typeOf(unit.program.reduction().type()));
    } else {
      for (int axis = 0; axis < unit.program.options().indices(); axis++) {
        gatherIndex(axis);
      }
    }
    if (unit.hasFaults()) {
      setUp.add(
          "java::Fault fault = {"
              + String.join(", ", slot, "0", origins[0], origins[1], origins[2], assertions)
              + (unit.uses("is_spoiled_after_wait") ? ", " + upstream : "")
              + "};");
      arguments.add(0, "fault");
    }
    for (int i = 0; i < given.size(); i++) {
      gatherArgument(userParameters.get(i), given.get(i));
    }
    if (entry.coarse() != null) {
      arguments.add(parameter("int", "size"));
    }
  }

  private void gatherRange(String valueType) {
    int axes = unit.program.options().indices();
    List<String> sizes = new ArrayList<>();
    for (int axis = 0; axis < SIZES.size(); axis++) {
      sizes.add(axis < axes ? parameter("unsigned", SIZES.get(axis)) : "1");
    }
    String indices = unit.namer.fresh("indices");
    setUp.add("java::Indices<" + axes + "> " + indices + " = {" + String.join(", ", sizes) + "};");
    reducing =
        new ReducingEntryWriter.Names(
            indices, parameter("int", "share_bits"), parameter(valueType + "*", "partials"));
  }

  private void gatherIndex(int axis) {
    String position = "blockIdx.# * blockDim.# + threadIdx.#".replace("#", AXES.get(axis));
    if (axis > 0) {
      origins[axis] = parameter("int", "origin_" + AXES.get(axis));
      position = origins[axis] + " + " + position;
    }
    Variable variable = unit.program.kernel().parameters().get(axis);
    String index = unit.namer.fresh(variable.name());
    String size = parameter("unsigned", SIZES.get(axis));
    arguments.add(index);
    if (axis == 0 && entry.lanes() > 1) {
      names.put(variable, index);
      width = size;
      return;
    }
    names.put(variable, "((int) " + index + ")");
    setUp.add("unsigned " + index + " = " + position + ";");
    inRange.add(index + " < " + size);
  }

  private void gatherArgument(Variable variable, String name) {
    if (!(variable.type() instanceof ArrayType array)) {
      parameters.add(unit.typeOf(variable.type()) + " " + name);
      arguments.add(name);
      names.put(variable, name);
      return;
    }
    String pointer = unit.typeOf(array.leaf()) + "*";
    if (array.isTensorMap()) {
      parameters.add(TENSOR_MAP + " " + name);
      pass(
          variable,
          name,
          "{(" + pointer + ") &" + name + ", " + parameter("int", name + "_box") + "}");
      return;
    }
    boolean written = unit.facts.flow().writes(variable) || unit.program.isResult(variable);
    // With __restrict__, the compiler may keep across a barrier what another thread has changed.
    boolean restrict =
        entry.requires().contains(Guarantee.UNALIASED)
            || !Aliasing.isPossible(unit.program, unit.facts.flow());
    restrict &= !written || !unit.facts.cooperation().communicates();
    // Nor may it load, ahead of the wait, what an earlier kernel has yet to write.
    restrict &= !unit.facts.cooperation().startsEarly();
    parameters.add(
        (written ? "" : "const ") + pointer + (restrict ? " __restrict__ " : " ") + name);
    String fields = fieldsOf(array, (written ? "" : "(" + pointer + ") ") + name, name);
    if (unit.facts.flow().isCopiedInBulk(variable)) {
      fields += ", {&" + parameter(TENSOR_MAP, name + "_map") + "}";
    }
    pass(variable, name, "{" + fields + "}");
  }

  /** Adds the parameters of an array's axes, from the outermost on, and lists its fields. */
  private String fieldsOf(ArrayType array, String pointer, String hint) {
    String length = parameter("int", hint + "_length");
    if (!array.hasOpenRows()) {
      return pointer + ", " + length;
    }
    String stride = parameter(TranslationUnit.strideTypeOf(array), hint + "_stride");
    return "{" + fieldsOf(array.row(), pointer, hint + "_row") + "}, " + length + ", " + stride;
  }

  private void pass(Variable variable, String name, String value) {
    arguments.add(value);
    if (entry.lanes() > 1 || reducing != null) {
      names.put(variable, unit.namer.fresh(name + "_array"));
      setUp.add(unit.typeOf(variable.type()) + " " + names.get(variable) + " = " + value + ";");
    }
  }

  private String parameter(String type, String hint) {
    String name = unit.namer.fresh(hint);
    parameters.add(type + " " + name);
    return name;
  }
}
