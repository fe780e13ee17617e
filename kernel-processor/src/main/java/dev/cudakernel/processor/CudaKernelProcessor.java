package dev.cudakernel.processor;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.CudaSignature;
import dev.cudakernel.DeviceFunction;
import dev.cudakernel.Length;
import dev.cudakernel.processor.check.DeclarationRules;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.driver.Flags;
import dev.cudakernel.processor.driver.KernelClass;
import dev.cudakernel.processor.driver.Reporter;
import dev.cudakernel.processor.driver.Toolchain;
import dev.cudakernel.processor.driver.Translation;
import dev.cudakernel.processor.driver.UnnamedClasses;
import dev.cudakernel.processor.launcher.LauncherWriter;
import dev.cudakernel.processor.model.ArrayRecord;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.ParameterList;
import dev.cudakernel.processor.model.SignatureType;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * Writes launchers during the processing rounds, and has kernels translated once javac has given
 * their bodies types. Errors wait until then too, so that one compile reports them all.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("*") // Else javac warns of our options wherever there is no kernel.
@SupportedOptions({
  Toolchain.NVRTC_OPTION,
  Toolchain.ARCH_OPTION,
  Flags.REPORT,
  Flags.OPTIMIZE,
  Flags.CHECKED
})
public final class CudaKernelProcessor extends AbstractProcessor {
  private final Set<KernelClass> waiting = new LinkedHashSet<>();
  private final Set<String> roots = new HashSet<>();
  private @Nullable Reporter reporter;
  private Optional<Translation> translation = Optional.empty();

  /** The compiler calls this. */
  public CudaKernelProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Elements elements = processingEnv.getElementUtils();
    Set<TypeElement> topLevel = ElementFilter.typesIn(round.getRootElements());
    topLevel.forEach(type -> roots.add(type.getQualifiedName().toString()));
    UnnamedClasses.check(topLevel, processingEnv);
    round
        .getElementsAnnotatedWithAny(
            Set.of(
                CudaKernel.class,
                CudaSignature.class,
                CudaRecord.class,
                DeviceFunction.class,
                Length.class))
        .stream()
        .flatMap(
            marked ->
                marked instanceof TypeElement type
                    ? withNestedTypes(type)
                    : Stream.of((TypeElement) requireNonNull(marked.getEnclosingElement())))
        .map(type -> KernelClass.of(type, elements))
        .forEach(waiting::add);
    for (KernelClass name : List.copyOf(waiting)) {
      name.resolve(elements)
          .filter(type -> round.processingOver() || !needsAnotherRound(type))
          .ifPresent(
              type -> {
                waiting.remove(name);
                process(name, type);
              });
    }
    return false;
  }

  private static Stream<TypeElement> withNestedTypes(TypeElement type) {
    return Stream.concat(
        Stream.of(type),
        ElementFilter.typesIn(type.getEnclosedElements()).stream()
            .flatMap(CudaKernelProcessor::withNestedTypes));
  }

  /** Whether a kernel's type is missing, which another processor may be about to generate. */
  private static boolean needsAnotherRound(TypeElement type) {
    return Stream.concat(
                KernelMethod.in(type).stream().map(KernelMethod::parameters),
                SignatureType.of(type).map(SignatureType::parameters).stream())
            .anyMatch(ParameterList::isUnresolved)
        || KernelMethod.in(type).stream()
            .anyMatch(kernel -> kernel.method().getReturnType().getKind() == TypeKind.ERROR)
        || (type.getAnnotation(CudaRecord.class) != null
            && type.getRecordComponents().stream()
                .anyMatch(c -> ParameterList.elementOf(c.asType()).getKind() == TypeKind.ERROR));
  }

  private void process(KernelClass name, TypeElement type) {
    Reporter errors = start();
    try {
      if (!KernelMethod.in(type).isEmpty()) {
        LauncherWriter.write(type, processingEnv);
        requireTwins(type, errors);
      }
      if (type.getAnnotation(CudaSignature.class) != null) {
        LauncherWriter.write(new SignatureType(type), processingEnv);
      }

      Optional<ArrayRecord> record = ArrayRecord.of(type.asType());
      if (record.isPresent() && ParameterList.isNameable(type.asType())) {
        DeclarationRules silent =
            new DeclarationRules(processingEnv.getTypeUtils(), (where, finding) -> {});
        LauncherWriter.write(record.get(), silent.checkRecord(type), processingEnv);
      }
    } catch (IOException e) {
      errors.error(
          type, Finding.of(Problem.OUTPUT, null, "the code for " + type.getSimpleName(), e));
    }
    translation.ifPresent(later -> later.add(name));
  }

  /** The launcher would not compile, and javac would not say why. */
  private void requireTwins(TypeElement owner, Reporter errors) {
    Elements elements = processingEnv.getElementUtils();
    for (KernelMethod kernel : KernelMethod.in(owner)) {
      for (VariableElement parameter : kernel.method().getParameters()) {
        ArrayRecord.of(parameter.asType())
            .filter(
                record ->
                    !roots.contains(
                        inPackageOf(record, KernelMethod.simpleNames(record.type()).get(0))))
            .filter(
                record ->
                    elements.getAllTypeElements(inPackageOf(record, record.twinName())).isEmpty())
            .ifPresent(
                record ->
                    errors.error(
                        parameter,
                        Finding.of(
                            Problem.CUDA_RECORD,
                            null,
                            record.type().getSimpleName(),
                            "was compiled without kernel-processor, and so lacks "
                                + record.twinName())));
      }
    }
  }

  private String inPackageOf(ArrayRecord record, String name) {
    PackageElement home = processingEnv.getElementUtils().getPackageOf(record.type());
    return home.isUnnamed() ? name : home.getQualifiedName() + "." + name;
  }

  private Reporter start() {
    if (reporter == null) {
      reporter = new Reporter(processingEnv.getMessager());
      translation = Translation.schedule(processingEnv, reporter, roots);
      if (translation.isEmpty()) {
        reporter.warning(Finding.of(Problem.NEEDS_JAVAC, null));
      }
    }
    return reporter;
  }
}
