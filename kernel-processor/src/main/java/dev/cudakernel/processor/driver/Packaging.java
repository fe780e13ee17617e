package dev.cudakernel.processor.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.Input;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.nvrtc.internal.shield.KernelCompiler;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.export.FunctionFormat;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.model.TypeNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** Compiles translated kernels with NVRTC, and leaves their files beside the classes. */
final class Packaging {
  /** What NVRTC made of a kernel, or why the kernel is refused. */
  private record Compiled(
      TranslatedKernel kernel,
      @Nullable String ptx,
      @Nullable String newerPtx,
      Map<Integer, byte[]> cubins,
      @Nullable Finding rejection,
      @Nullable String report) {}

  /** A class's device functions, and the class files that they were made from. */
  private record Export(List<Function> functions, Map<String, List<String>> inputs) {}

  private final ProcessingEnvironment environment;
  private final Reporter reporter;
  private final List<Compiled> accepted = new ArrayList<>();
  private final Map<TypeElement, Export> exports = new LinkedHashMap<>();

  Packaging(ProcessingEnvironment environment, Reporter reporter) {
    this.environment = environment;
    this.reporter = reporter;
  }

  /** Compiles kernels on other threads, while javac's thread translates the next ones. */
  final class Batch implements AutoCloseable {
    private final ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    private final List<CompletableFuture<Compiled>> started = new ArrayList<>();

    /** Null until there is a kernel, since a build without one needs no NVRTC. */
    private @Nullable Toolchain toolchain;

    void start(TranslatedKernel kernel) {
      if (toolchain == null) {
        toolchain = Toolchain.choose(environment.getOptions(), reporter);
        Flags.check(environment, reporter);
      }
      Toolchain chosen = toolchain;
      boolean report = Flags.isOn(environment, Flags.REPORT, false);
      started.add(CompletableFuture.supplyAsync(() -> compile(kernel, chosen, report), threads));
    }

    /** Writes the results in their order. javac's objects stay on this thread. */
    void await() {
      started.forEach(result -> write(result.join()));
    }

    @Override
    public void close() {
      threads.shutdownNow();
    }
  }

  private static Compiled compile(TranslatedKernel kernel, Toolchain toolchain, boolean report) {
    Nvrtc nvrtc = toolchain.nvrtc();
    Map<Integer, byte[]> cubins = new TreeMap<>();
    // Rooted, or else the line information would name the folder of this build.
    String name = "/" + kernel.files().source();
    KernelDescriptor.Build build = kernel.descriptor().build();
    try {
      String ptx = null;
      String newerPtx = null;
      if (nvrtc != null) {
        KernelCompiler compiler =
            new KernelCompiler(nvrtc, name, kernel.source(), build.options(), !kernel.isForeign());
        ptx = compiler.toPtx(build.needs().target(build.ptx()));
        newerPtx = NewerPtx.of(kernel, compiler, ptx);
        for (int architecture : toolchain.cubins()) {
          if (build.needs().includes(architecture)) {
            cubins.put(architecture, compiler.toCubin(build.needs().target(architecture)));
          }
        }
      }
      Finding tooLarge = LocalMemory.check(kernel, nvrtc, ptx).orElse(null);
      return new Compiled(
          kernel, ptx, newerPtx, cubins, tooLarge, report ? Report.of(kernel, toolchain) : null);
    } catch (NvrtcException e) {
      return new Compiled(
          kernel,
          null,
          null,
          Map.of(),
          Rejections.explain(kernel, String.valueOf(e.getMessage())),
          null);
    }
  }

  private void write(Compiled compiled) {
    TranslatedKernel kernel = compiled.kernel;
    ExecutableElement method = kernel.method().method();
    ClassPathFiles files = new ClassPathFiles(environment, reporter);
    files.write(method, kernel.files().source(), kernel.source().getBytes(UTF_8));
    if (compiled.ptx != null) {
      files.write(method, kernel.files().ptx(), compiled.ptx.getBytes(UTF_8));
    }
    if (compiled.newerPtx != null) {
      files.write(
          method,
          kernel.files().newerPtx(NewerPtx.ARCHITECTURE),
          compiled.newerPtx.getBytes(UTF_8));
    }
    compiled.cubins.forEach(
        (architecture, cubin) -> files.write(method, kernel.files().cubin(architecture), cubin));
    if (compiled.report != null) {
      reporter.note(compiled.report);
    }
    if (compiled.rejection == null) {
      accepted.add(compiled);
    } else {
      reporter.error(method, compiled.rejection);
    }
  }

  /** Has a class's device functions stored once the class files exist. */
  void export(TypeElement type, List<Function> functions) {
    if (!functions.isEmpty()) {
      exports.put(
          type, new Export(functions, Fingerprints.classFiles(Exports.membersBehind(functions))));
    }
  }

  /** The classes that {@link #finish} will fingerprint for a type's exports and for its kernels. */
  Stream<String> helpersOf(TypeElement type, List<TranslatedKernel> kernels) {
    return Stream.concat(
            Stream.ofNullable(exports.get(type)).map(Export::inputs),
            kernels.stream().map(TranslatedKernel::inputs))
        .flatMap(inputs -> inputs.keySet().stream())
        .filter(resource -> resource.endsWith(".class"))
        .map(Fingerprints::typeOf);
  }

  /** Writes the files that hold the fingerprints of class files, and so come last. */
  void finish() {
    ClassPathFiles files = new ClassPathFiles(environment, reporter);
    Fingerprints fingerprints = new Fingerprints(files);
    for (Compiled compiled : accepted) {
      TranslatedKernel kernel = compiled.kernel;
      KernelDescriptor descriptor =
          kernel.complete(
              compiled.ptx,
              compiled.newerPtx == null ? 0 : NewerPtx.ARCHITECTURE,
              List.copyOf(compiled.cubins.keySet()),
              fingerprints.of(kernel.inputs()));
      files.write(
          kernel.method().method(),
          kernel.files().descriptor(),
          DescriptorFormat.write(descriptor).getBytes(UTF_8));
    }
    exports.forEach(
        (type, export) -> {
          List<Input> inputs = fingerprints.of(export.inputs);
          files.write(
              type,
              Library.fileName(TypeNames.of(environment).binaryName(type)),
              FunctionFormat.write(new FunctionFormat.Stored(export.functions, inputs))
                  .getBytes(UTF_8));
        });
    accepted.clear();
    exports.clear();
  }
}
