package dev.cudakernel.processor.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.KernelFiles;
import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.processor.cuda.CudaSource;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.model.KernelMethod;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.annotation.processing.ProcessingEnvironment;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Compiles translated kernels with NVRTC, and leaves their files beside the classes. */
final class Packaging {
  /** A kernel's files by name, and what NVRTC said if it refused. */
  private record Compiled(Map<String, byte[]> files, @Nullable String rejection) {}

  private final ProcessingEnvironment environment;
  private final Reporter reporter;
  private final Toolchain toolchain;

  Packaging(ProcessingEnvironment environment, Reporter reporter) {
    this.environment = environment;
    this.reporter = reporter;
    this.toolchain = Toolchain.choose(environment.getOptions(), reporter);
  }

  void write(List<TranslatedKernel> kernels) {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      // javac's objects stay on this thread.
      List<CompletableFuture<Compiled>> results = new ArrayList<>();
      for (TranslatedKernel kernel : kernels) {
        KernelFiles names = kernel.method().files();
        results.add(CompletableFuture.supplyAsync(() -> compile(kernel.source(), names), threads));
      }
      for (int i = 0; i < kernels.size(); i++) {
        write(kernels.get(i), results.get(i).join());
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private Compiled compile(CudaSource source, KernelFiles names) {
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put(names.source(), source.text().getBytes(UTF_8));
    Nvrtc nvrtc = toolchain.nvrtc();
    try {
      if (nvrtc != null) {
        String ptx =
            nvrtc.toPtx(
                names.source(), source.text(), Toolchain.PTX_ARCHITECTURE, source.options());
        files.put(names.ptx(), ptx.getBytes(UTF_8));
        for (int architecture : toolchain.cubins()) {
          files.put(
              names.cubin(architecture),
              nvrtc.toCubin(names.source(), source.text(), architecture, source.options()));
        }
      }
      return new Compiled(files, null);
    } catch (NvrtcException e) {
      return new Compiled(files, String.valueOf(e.getMessage()));
    }
  }

  private void write(TranslatedKernel kernel, Compiled compiled) {
    KernelMethod method = kernel.method();
    if (compiled.rejection != null) {
      reporter.error(
          method.method(),
          Finding.of(Problem.NVRTC_REJECTED, null, method.name(), compiled.rejection));
    } else {
      int ptx = toolchain.nvrtc() == null ? 0 : Toolchain.PTX_ARCHITECTURE;
      String descriptor = DescriptorFormat.write(kernel.describe(ptx, toolchain.cubins()));
      compiled.files.put(method.files().descriptor(), descriptor.getBytes(UTF_8));
    }
    CharSequence folder =
        environment.getElementUtils().getPackageOf(method.owner()).getQualifiedName();
    compiled.files.forEach(
        (name, content) -> {
          try (OutputStream out =
              environment
                  .getFiler()
                  .createResource(StandardLocation.CLASS_OUTPUT, folder, name, method.owner())
                  .openOutputStream()) {
            out.write(content);
          } catch (IOException e) {
            reporter.error(method.method(), Finding.of(Problem.OUTPUT, null, name, e));
          }
        });
  }
}
