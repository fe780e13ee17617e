package dev.cudakernel.processor.driver;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import dev.cudakernel.processor.analysis.Facts;
import dev.cudakernel.processor.check.DeclarationRules;
import dev.cudakernel.processor.check.ProgramRules;
import dev.cudakernel.processor.cuda.CudaSource;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.front.Javac;
import dev.cudakernel.processor.front.SourceMethods;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.link.Linked;
import dev.cudakernel.processor.link.Linker;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.optimize.Optimizer;
import java.lang.annotation.AnnotationTypeMismatchException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;

/**
 * Translates every kernel at javac's first finished ANALYZE event. Before it, bodies have no types;
 * after it, a class that has been generated has no tree.
 */
public final class Translation implements TaskListener {
  private final ProcessingEnvironment environment;
  private final Javac javac;
  private final Reporter reporter;
  private final SourceMethods methods;
  private final Set<KernelClass> classes = new LinkedHashSet<>();

  private Translation(ProcessingEnvironment environment, Trees trees, Reporter reporter) {
    this.environment = environment;
    this.javac = new Javac(trees, environment);
    this.reporter = reporter;
    this.methods = new SourceMethods(javac);
  }

  /** Empty if the compiler is not javac. */
  public static Optional<Translation> schedule(
      ProcessingEnvironment environment, Reporter reporter) {
    return JavacAccess.unwrap(environment)
        .map(
            own -> {
              Translation translation = new Translation(environment, Trees.instance(own), reporter);
              JavacTask.instance(own).addTaskListener(translation);
              return translation;
            });
  }

  public void add(KernelClass type) {
    classes.add(type);
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() != TaskEvent.Kind.ANALYZE || classes.isEmpty()) {
      return;
    }
    List<KernelClass> all = List.copyOf(classes);
    classes.clear();
    List<TranslatedKernel> kernels =
        all.stream()
            .flatMap(type -> type.resolve(environment.getElementUtils()).stream())
            .flatMap(type -> KernelMethod.in(type).stream())
            .flatMap(kernel -> translateOrReport(kernel).stream())
            .toList();
    if (!kernels.isEmpty()) {
      new Packaging(environment, reporter).write(kernels);
    }
  }

  /** An exception that escaped would make javac ask for a bug report about itself. */
  private Optional<TranslatedKernel> translateOrReport(KernelMethod kernel) {
    try {
      return translate(kernel);
    } catch (StackOverflowError e) {
      String text = "kernel '" + kernel.name() + "' nests more deeply than javac's stack allows";
      reporter.error(kernel.method(), Finding.of(Problem.TOO_LARGE, null, text));
    } catch (AnnotationTypeMismatchException e) {
      // The annotation has an error, which javac reports.
      return Optional.empty();
    } catch (RuntimeException e) {
      String place =
          Arrays.stream(e.getStackTrace()).findFirst().map(frame -> " at " + frame).orElse("");
      reporter.error(kernel.method(), Finding.of(Problem.INTERNAL, null, kernel.name(), e + place));
    }
    return Optional.empty();
  }

  private Optional<TranslatedKernel> translate(KernelMethod kernel) {
    if (!DeclarationRules.check(kernel, reporter::error)) {
      return Optional.empty();
    }
    Linked linked = Linker.link(methods.register(kernel.method()), kernel.options(), methods);
    List<Finding> findings = new ArrayList<>(linked.findings());
    findings.addAll(ProgramRules.check(linked));
    findings.forEach(finding -> reporter.error(finding, javac, kernel.method()));
    if (!findings.isEmpty() || !linked.complete()) {
      return Optional.empty();
    }
    Program program = Optimizer.run(linked.program());
    Facts facts = Facts.of(program);
    if (!facts.faults().fit()) {
      String text =
          "kernel '"
              + kernel.name()
              + "' has over 2 billion checks once its helpers are inlined, or asserts in over 64"
              + " classes";
      reporter.error(kernel.method(), Finding.of(Problem.TOO_LARGE, null, text));
      return Optional.empty();
    }
    return Optional.of(
        new TranslatedKernel(kernel, program, facts, CudaSource.write(program, facts)));
  }
}
