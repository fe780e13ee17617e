package dev.cudakernel.processor.driver;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.FaultTable;
import dev.cudakernel.internal.Input;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Build;
import dev.cudakernel.internal.KernelDescriptor.Entry;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.internal.KernelDescriptor.Static;
import dev.cudakernel.internal.KernelDescriptor.Trait;
import dev.cudakernel.internal.KernelFiles;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.internal.Variants;
import dev.cudakernel.processor.analysis.LocalArrays;
import dev.cudakernel.processor.analysis.ProgramFacts;
import dev.cudakernel.processor.analysis.SharedMemory;
import dev.cudakernel.processor.check.Architectures;
import dev.cudakernel.processor.cuda.CudaSource;
import dev.cudakernel.processor.foreign.Prototype;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.Specialization;
import dev.cudakernel.processor.optimize.Optimizer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel as CUDA C.
 *
 * @param descriptor all but its cubins and the fingerprints of its inputs; its PTX is still to be
 *     made
 * @param inputs the resources that it was made from, with the methods that matter in each
 * @param checks for each entry, the lines of the report that name its checks
 * @param localBytes our estimate of a thread's local arrays together; 0 for a kernel in CUDA C
 */
record TranslatedKernel(
    KernelMethod method,
    KernelFiles files,
    String source,
    KernelDescriptor descriptor,
    Map<String, List<String>> inputs,
    List<List<String>> checks,
    long localBytes) {
  static TranslatedKernel ofJava(
      KernelMethod method,
      @Nullable Specialization record,
      Optimizer.Optimized optimized,
      ProgramFacts facts,
      List<Static> statics,
      boolean asksForHopper,
      Set<MethodId> members) {
    Program program = optimized.program();
    CudaSource source = CudaSource.write(program, facts);
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (facts.cooperation().waits()) {
      traits.add(Trait.WAITS);
    }
    if (facts.cooperation().syncsGrid()) {
      traits.add(Trait.SYNCS_GRID);
    }
    if (Builtin.SET_INNER_ELEMENT.isInvokedIn(program)) {
      traits.add(Trait.WRITES_INNER_ARRAYS);
    }
    if (facts.needsSoundInput()) {
      traits.add(Trait.NEEDS_SOUND_INPUT);
    }
    if (program.options().isHopperForm()) {
      traits.add(Trait.IS_HOPPER_FORM);
    } else if (asksForHopper && program.options().architecture().includes(TileTarget.HOPPER)) {
      traits.add(Trait.HAS_HOPPER_FORM);
    }
    KernelDescriptor descriptor =
        new KernelDescriptor(
            method.displayName(record),
            program.options().indices(),
            program.options().blockDim(),
            (int) SharedMemory.staticBytes(program),
            traits,
            program.arguments().stream()
                .limit(program.arguments().size() - statics.size())
                .map(parameter -> describe(parameter, program, facts))
                .toList(),
            statics,
            source.entries(),
            facts.faults().table(),
            facts.faults().assertionClasses(),
            List.of(),
            new Build(
                source.options(),
                ptxFor(program.options(), source.architecture()),
                List.of(),
                Architectures.neededBy(program)),
            source.reduction());
    return new TranslatedKernel(
        method,
        method.files(record),
        source.text(),
        descriptor,
        Fingerprints.classFiles(members),
        IntStream.range(0, source.entries().size())
            .mapToObj(
                i ->
                    i < program.fastPaths().size()
                        ? program.fastPaths().get(i).function()
                        : program.kernel().id())
            .map(root -> RemainingChecks.of(optimized, root))
            .toList(),
        LocalArrays.peakBytes(program));
  }

  private static int ptxFor(KernelOptions options, int preferred) {
    Architecture stated = options.architecture();
    return stated.exact()
        ? stated.number()
        : Math.max(stated.number(), Math.max(Toolchain.PTX_ARCHITECTURE, preferred));
  }

  private static Parameter describe(Variable parameter, Program program, ProgramFacts facts) {
    if (program.isResult(parameter)) {
      return new Parameter(parameter.name(), Layout.describe(parameter.type()), false, true, true);
    }
    boolean read = facts.flow().reads(parameter);
    return new Parameter(
        parameter.name(),
        Layout.describe(parameter.type()),
        read,
        facts.flow().writes(parameter),
        !read && facts.covered().contains(parameter),
        facts.flow().isCopiedInBulk(parameter));
  }

  /** Until the compiler has seen the prototype, every array counts as written. */
  static TranslatedKernel ofCudaC(
      KernelMethod method, List<Variable> parameters, String text, List<String> resources) {
    KernelOptions options = method.options();
    KernelDescriptor descriptor =
        new KernelDescriptor(
            method.displayName(null),
            0,
            options.blockDim(),
            0,
            Set.of(Trait.FOREIGN),
            parameters.stream()
                .map(
                    p ->
                        new Parameter(
                            p.name(),
                            Layout.describe(p.type()),
                            p.type() instanceof ArrayType,
                            p.type() instanceof ArrayType,
                            false))
                .toList(),
            List.of(),
            List.of(new Entry(method.name(), Set.of())),
            new FaultTable(List.of()),
            List.of(),
            List.of(),
            new Build(
                options.fastMath()
                    ? List.of("--std=c++17", "-lineinfo", "--use_fast_math")
                    : List.of("--std=c++17", "-lineinfo"),
                ptxFor(options, 0),
                List.of(),
                options.architecture()),
            null);
    Map<String, List<String>> inputs = new TreeMap<>();
    resources.forEach(resource -> inputs.put(resource, List.of()));
    return new TranslatedKernel(
        method,
        method.files(null),
        text + Prototype.check(method.name(), parameters),
        descriptor,
        inputs,
        List.of(List.of()),
        0);
  }

  /** The same under the names of one of its variants, as in {@code Blas.scale(width = 64)}. */
  TranslatedKernel asVariant(Variants variants, int number) {
    List<Integer> values = variants.valuesOf(number);
    String suffix =
        IntStream.range(0, values.size())
            .mapToObj(i -> method.constants().get(i).getSimpleName() + " = " + values.get(i))
            .collect(joining(", ", "(", ")"));
    return values.isEmpty()
        ? this
        : new TranslatedKernel(
            method,
            variants.filesOf(number, files),
            source,
            changed(
                descriptor.name() + suffix,
                descriptor.parameters(),
                descriptor.inputs(),
                descriptor.build()),
            inputs,
            checks,
            localBytes);
  }

  /** The same under the names of a kernel's form for Hopper. */
  TranslatedKernel asHopperForm() {
    return new TranslatedKernel(
        method, files.ofHopperForm(), source, descriptor, inputs, checks, localBytes);
  }

  boolean isForeign() {
    return descriptor.traits().contains(Trait.FOREIGN);
  }

  KernelDescriptor complete(
      @Nullable String ptx, int newerPtx, List<Integer> cubins, List<Input> fingerprints) {
    List<Parameter> parameters = new ArrayList<>(descriptor.parameters());
    List<Boolean> writable = isForeign() && ptx != null ? Prototype.writable(ptx) : List.of();
    for (int i = 0; i < Math.min(parameters.size(), writable.size()); i++) {
      Parameter old = parameters.get(i);
      parameters.set(i, new Parameter(old.name(), old.type(), old.read(), writable.get(i), false));
    }
    Build build = descriptor.build();
    return changed(
        descriptor.name(),
        parameters,
        fingerprints,
        new Build(build.options(), ptx == null ? 0 : build.ptx(), newerPtx, cubins, build.needs()));
  }

  private KernelDescriptor changed(
      String name, List<Parameter> parameters, List<Input> fingerprints, Build build) {
    KernelDescriptor d = descriptor;
    return new KernelDescriptor(
        name,
        d.indices(),
        d.blockDim(),
        d.sharedBytes(),
        d.traits(),
        parameters,
        d.statics(),
        d.entries(),
        d.faults(),
        d.assertions(),
        fingerprints,
        build,
        d.reduction());
  }
}
