package dev.cudakernel.processor.driver;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.model.KernelMethod;
import java.lang.annotation.AnnotationTypeMismatchException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/**
 * Translates every kernel at javac's first finished ANALYZE event. Before it, bodies have no types;
 * after it, a class that has been generated has no tree.
 */
public final class Translation implements TaskListener {
  /** Every stage recurses over the source's nesting, and javac's own thread has little to spare. */
  private static final long STACK_BYTES = 512 << 20;

  private final ProcessingEnvironment environment;
  private final Trees trees;
  private final Reporter reporter;
  private final Packaging packaging;
  private final UncompiledHelpers uncompiled;
  private final Set<KernelClass> classes = new LinkedHashSet<>();
  private final List<Element> untranslated = new ArrayList<>();

  private Translation(
      ProcessingEnvironment environment, Trees trees, Reporter reporter, Set<String> roots) {
    this.uncompiled = new UncompiledHelpers(roots);
    this.environment = environment;
    this.trees = trees;
    this.reporter = reporter;
    this.packaging = new Packaging(environment, reporter);
  }

  /**
   * Empty if the compiler is not javac.
   *
   * @param roots the classes that javac was told to compile, to which later rounds may add
   */
  public static Optional<Translation> schedule(
      ProcessingEnvironment environment, Reporter reporter, Set<String> roots) {
    return JavacAccess.unwrap(environment)
        .map(
            own -> {
              Translation translation =
                  new Translation(environment, Trees.instance(own), reporter, roots);
              JavacTask.instance(own).addTaskListener(translation);
              return translation;
            });
  }

  public void add(KernelClass type) {
    classes.add(type);
  }

  @Override
  public void started(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.GENERATE) {
      // These kernels were skipped for javac to report their errors. It is generating code, so it
      // found none.
      untranslated.forEach(kernel -> internalError(kernel, "a part of it was not understood"));
      untranslated.clear();
      if (event.getTypeElement() != null) {
        uncompiled.generated(binaryName(event.getTypeElement()));
      }
    }
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.ANALYZE && !classes.isEmpty()) {
      List<TypeElement> types =
          classes.stream()
              .flatMap(type -> type.resolve(environment.getElementUtils()).stream())
              .toList();
      classes.clear();
      CompletableFuture.runAsync(
              () -> translate(types),
              task -> new Thread(null, task, "cudakernel", STACK_BYTES).start())
          .join();
    } else if (event.getKind() == TaskEvent.Kind.COMPILATION && !uncompiled.report(reporter)) {
      packaging.finish();
    }
  }

  private void translate(List<TypeElement> types) {
    try (Packaging.Batch batch = packaging.new Batch()) {
      translate(types, batch);
      batch.await();
    }
  }

  private void translate(List<TypeElement> types, Packaging.Batch batch) {
    KernelTranslator translator = new KernelTranslator(environment, trees, reporter);
    List<TranslatedKernel> kernels = new ArrayList<>();
    for (TypeElement type : types) {
      int first = kernels.size();
      List<Function> exports = new ArrayList<>();
      guard(type, () -> exports.addAll(translator.checkAndGather(type)));
      packaging.export(type, exports);
      for (KernelMethod kernel : KernelMethod.in(type)) {
        int before = kernels.size();
        guard(kernel.method(), () -> kernels.addAll(translator.translate(kernel)));
        kernels.subList(before, kernels.size()).forEach(batch::start);
        if (kernels.size() - before < Math.max(1, kernel.specializations().size())) {
          untranslated.add(kernel.method());
        }
      }
      packaging
          .helpersOf(type, kernels.subList(first, kernels.size()))
          .filter(translator::hasSource)
          .forEach(helper -> uncompiled.translated(helper, binaryName(type)));
    }
  }

  private String binaryName(TypeElement type) {
    return environment.getElementUtils().getBinaryName(type).toString();
  }

  /** An exception that escaped would make javac ask for a bug report about itself. */
  private void guard(Element subject, Runnable step) {
    try {
      step.run();
    } catch (AnnotationTypeMismatchException e) {
      // The annotation has an error, which javac reports.
      untranslated.add(subject);
    } catch (RuntimeException | StackOverflowError e) {
      internalError(
          subject,
          e
              + Arrays.stream(e.getStackTrace())
                  .filter(
                      frame ->
                          Objects.equals(
                              frame.getModuleName(), Translation.class.getModule().getName()))
                  .findFirst()
                  .map(frame -> " at " + frame)
                  .orElse(""));
    }
  }

  private void internalError(Element subject, String reason) {
    reporter.error(subject, Finding.of(Problem.INTERNAL, null, subject.getSimpleName(), reason));
  }
}
