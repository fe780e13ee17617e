package dev.cudakernel.processor;

import com.google.auto.service.AutoService;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.driver.KernelClass;
import dev.cudakernel.processor.driver.Reporter;
import dev.cudakernel.processor.driver.Toolchain;
import dev.cudakernel.processor.driver.Translation;
import dev.cudakernel.processor.launcher.LauncherWriter;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Writes launchers during the processing rounds, and has kernels translated once javac has given
 * their bodies types. Errors wait until then too, so that one compile reports them all.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("*") // Else javac warns of our options wherever there is no kernel.
@SupportedOptions({Toolchain.NVRTC_OPTION, Toolchain.ARCH_OPTION})
public final class CudaKernelProcessor extends AbstractProcessor {
  private @Nullable Reporter reporter;
  private Optional<Translation> translation = Optional.empty();

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    round.getElementsAnnotatedWith(CudaKernel.class).stream()
        .filter(element -> element.getKind() == ElementKind.METHOD)
        .map(method -> (TypeElement) method.getEnclosingElement())
        .distinct()
        .forEach(this::process);
    return false;
  }

  private void process(TypeElement owner) {
    Reporter errors = start();
    try {
      LauncherWriter.write(owner, processingEnv);
    } catch (IOException e) {
      errors.error(owner, Finding.of(Problem.OUTPUT, null, LauncherWriter.simpleName(owner), e));
    }
    translation.ifPresent(
        later -> later.add(KernelClass.of(owner, processingEnv.getElementUtils())));
  }

  private Reporter start() {
    if (reporter == null) {
      reporter = new Reporter(processingEnv.getMessager());
      translation = Translation.schedule(processingEnv, reporter);
      if (translation.isEmpty()) {
        reporter.warning(Finding.of(Problem.NEEDS_JAVAC, null));
      }
    }
    return reporter;
  }
}
