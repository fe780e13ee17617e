package dev.cudakernel.processor.driver;

import com.sun.source.util.Trees;
import dev.cudakernel.Combinable;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.Reduce;
import dev.cudakernel.internal.KernelDescriptor.Static;
import dev.cudakernel.internal.Variants;
import dev.cudakernel.processor.analysis.ProgramFacts;
import dev.cudakernel.processor.check.DeclarationRules;
import dev.cudakernel.processor.check.LocalArrayRules;
import dev.cudakernel.processor.check.ProgramRules;
import dev.cudakernel.processor.check.RegisterRules;
import dev.cudakernel.processor.check.StoredArrayRules;
import dev.cudakernel.processor.cuda.NvvmShields;
import dev.cudakernel.processor.cuda.WideConversions;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.foreign.Includes;
import dev.cudakernel.processor.front.Javac;
import dev.cudakernel.processor.front.RecordRules;
import dev.cudakernel.processor.front.SourceMethods;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.ir.Verifier;
import dev.cudakernel.processor.link.Body;
import dev.cudakernel.processor.link.Constants;
import dev.cudakernel.processor.link.Linked;
import dev.cudakernel.processor.link.Linker;
import dev.cudakernel.processor.link.Roots;
import dev.cudakernel.processor.model.KernelMethod;
import dev.cudakernel.processor.model.PlainClass;
import dev.cudakernel.processor.model.SignatureType;
import dev.cudakernel.processor.model.Specialization;
import dev.cudakernel.processor.optimize.Optimizer;
import dev.cudakernel.processor.optimize.ReturnedArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Takes kernels and device functions from their declarations to CUDA C and to stored bodies. */
final class KernelTranslator {
  private final ProcessingEnvironment environment;
  private final Trees trees;
  private final Javac javac;
  private final Reporter reporter;
  private final ClassPathFiles files;
  private final SourceMethods methods;
  private final Library library;
  private final Constants constants;

  KernelTranslator(ProcessingEnvironment environment, Trees trees, Reporter reporter) {
    this.environment = environment;
    this.trees = trees;
    this.javac = new Javac(trees, environment);
    this.reporter = reporter;
    this.files = new ClassPathFiles(environment, reporter);
    this.methods = new SourceMethods(javac);
    this.library = new Library(methods, files);
    this.constants = new Constants(library);
  }

  boolean hasSource(String binaryName) {
    return methods.hasSource(binaryName);
  }

  private DeclarationRules rules() {
    return new DeclarationRules(environment.getTypeUtils(), reporter::error);
  }

  /**
   * Checks the type if it is a shared signature or a record of arrays, and gives its device
   * functions.
   */
  List<Function> checkAndGather(TypeElement type) {
    SignatureType.of(type).ifPresent(rules()::check);
    rules().checkLengths(type);
    if (type.getAnnotation(CudaRecord.class) != null && rules().checkRecord(type)) {
      RecordRules.check(type, trees, reporter::error);
    }
    return new Exports(methods, library, finding -> reporter.error(finding, javac, type))
        .gather(type);
  }

  /**
   * One result for each record, variant and form of a kernel, and none for a kernel with an error.
   */
  List<TranslatedKernel> translate(KernelMethod kernel) {
    if (!rules().check(kernel)) {
      return List.of();
    }
    if (!kernel.hasBody()) {
      return parameters(kernel, null).flatMap(all -> fromCudaC(kernel, all)).stream().toList();
    }
    return kernel.isGeneric()
        ? kernel.specializations().stream()
            .flatMap(record -> variants(kernel, record).stream())
            .toList()
        : variants(kernel, null);
  }

  /** It stops at the first that is refused, since the others would mostly repeat its errors. */
  private List<TranslatedKernel> variants(KernelMethod kernel, @Nullable Specialization record) {
    Variants variants = kernel.variants(record, environment.getTypeUtils());
    KernelOptions options = kernel.options(Flags.isOn(environment, Flags.CHECKED, true));
    List<TranslatedKernel> all = new ArrayList<>();
    for (int i = 0; i < variants.count(); i++) {
      Optional<TranslatedKernel> one = fromJava(kernel, record, variants.valuesOf(i), options);
      if (one.isEmpty()) {
        return List.of();
      }
      all.add(one.get().asVariant(variants, i));
      if (one.get().descriptor().hasHopperForm()) {
        one = fromJava(kernel, record, variants.valuesOf(i), options.onHopper());
        if (one.isEmpty()) {
          return List.of();
        }
        all.add(one.get().asVariant(variants, i).asHopperForm());
      }
    }
    return all;
  }

  private TypeMirror mirrorOf(VariableElement parameter, @Nullable Specialization record) {
    return record == null
        ? parameter.asType()
        : record.apply(parameter.asType(), environment.getTypeUtils());
  }

  private Optional<Type> typeOf(TypeMirror type, Element parameter) {
    Optional<Type> plain = javac.typeOf(type, finding -> reporter.error(parameter, finding));
    PlainClass objects = PlainClass.ofArray(type).orElse(null);
    if (objects == null) {
      return plain.map(known -> InnerArrayTypes.layOut(type, known));
    }
    List<StructType.Field> fields = new ArrayList<>();
    for (VariableElement field : objects.fields()) {
      typeOf(field.asType(), parameter)
          .ifPresent(
              known -> fields.add(new StructType.Field(field.getSimpleName().toString(), known)));
    }
    String name = environment.getElementUtils().getBinaryName(objects.type()).toString();
    return plain
        .filter(unused -> fields.size() == objects.fields().size())
        .map(unused -> ArrayType.ofObjects(name, List.copyOf(fields)));
  }

  /** Empty if the type of one is refused. */
  private Optional<List<Variable>> parameters(
      KernelMethod kernel, @Nullable Specialization record) {
    List<Variable> parameters = new ArrayList<>();
    for (VariableElement parameter : kernel.method().getParameters()) {
      String name = parameter.getSimpleName().toString();
      typeOf(mirrorOf(parameter, record), parameter)
          .ifPresent(known -> parameters.add(new Variable(parameters.size(), name, known)));
    }
    return Optional.of(parameters)
        .filter(all -> all.size() == kernel.method().getParameters().size());
  }

  /** Empty if the type of a parameter or of the result is refused. */
  private Optional<Roots> roots(
      KernelMethod kernel, @Nullable Specialization record, List<Integer> values) {
    List<Variable> parameters = parameters(kernel, record).orElse(null);
    if (parameters == null) {
      return Optional.empty();
    }
    Body body = library.find(methods.register(kernel.method())).orElseThrow();
    LaunchParameters launch = new LaunchParameters(body.function());
    Iterator<Integer> next = values.iterator();
    for (Variable parameter : parameters) {
      VariableElement declared = kernel.method().getParameters().get(parameter.id());
      if (kernel.constants().contains(declared)) {
        launch.add(next.next());
      } else {
        launch.add(mirrorOf(declared, record), parameter.type());
      }
    }
    Reduce operator = kernel.annotation().reduce();
    Body combiner = null;
    if (operator != Reduce.NONE) {
      TypeMirror mirror = kernel.resultType(record, environment.getTypeUtils());
      Type result = typeOf(mirror, kernel.method()).orElse(null);
      if (result == null) {
        return Optional.empty();
      }
      launch.addResult(result);
      combiner =
          operator == Reduce.COMBINE ? Combiner.of(body.function(), result, combine()) : null;
    }
    Body root = new Body(launch.function(), body.findings(), body.complete());
    return Optional.of(new Roots(root, launch.types(), operator, combiner));
  }

  private MethodId combine() {
    TypeElement combinable =
        environment.getElementUtils().getTypeElement(Combinable.class.getName());
    return methods.register(ElementFilter.methodsIn(combinable.getEnclosedElements()).get(0));
  }

  private Optional<TranslatedKernel> fromJava(
      KernelMethod kernel,
      @Nullable Specialization record,
      List<Integer> values,
      KernelOptions options) {
    Roots roots = roots(kernel, record, values).orElse(null);
    if (roots == null) {
      return Optional.empty();
    }
    Linked linked = Linker.link(roots, options, kernel.annotation().maxDepth(), constants);
    List<Finding> findings = new ArrayList<>(linked.findings());
    findings.addAll(ProgramRules.check(linked));
    List<Static> statics = List.of();
    if (linked.complete()) {
      StaticParameters hidden = new StaticParameters(linked);
      statics = hidden.fields();
      linked = linked.withProgram(hidden.program());
      if (findings.isEmpty() && !statics.isEmpty()) {
        // The fields count towards the limit on the arguments' size.
        findings.addAll(ProgramRules.check(linked));
      }
      hidden.check(findings::add);
    }
    if (findings.isEmpty() && linked.complete()) {
      Program whole = Verifier.after("Linker", linked.program());
      Program moved = ReturnedArrays.move(whole, findings::add);
      linked = linked.withProgram(Verifier.after("ReturnedArrays", moved));
      findings.addAll(LocalArrayRules.check(linked));
      findings.addAll(StoredArrayRules.check(linked));
      findings.addAll(RegisterRules.check(linked));
    }
    findings.forEach(finding -> reporter.error(finding, javac, kernel.method()));
    if (!findings.isEmpty() || !linked.complete()) {
      return Optional.empty();
    }
    boolean thorough = Flags.isOn(environment, Flags.OPTIMIZE, true);
    Optimizer.Optimized optimized = Optimizer.run(linked.program(), thorough);
    Program program = Verifier.after("NvvmShields", NvvmShields.apply(optimized.program()));
    program = Verifier.after("WideConversions", WideConversions.apply(program));
    ProgramFacts facts = ProgramFacts.of(program);
    if (!facts.faults().fit()) {
      String text =
          "kernel '"
              + kernel.name()
              + "' asserts in over 64 classes, or has over 2 billion checks once its helpers are"
              + " inlined; if they are recursive, lower its maxDepth";
      reporter.error(kernel.method(), Finding.of(Problem.TOO_LARGE, null, text));
      return Optional.empty();
    }
    return Optional.of(
        TranslatedKernel.ofJava(
            kernel,
            record,
            optimized.with(program),
            facts,
            statics,
            linked.asksForHopper(),
            library.inputsBehind(linked.inputs())));
  }

  private Optional<TranslatedKernel> fromCudaC(KernelMethod kernel, List<Variable> parameters) {
    String name = kernel.annotation().source();
    String folder =
        environment
                .getElementUtils()
                .getPackageOf(kernel.owner())
                .getQualifiedName()
                .toString()
                .replace('.', '/')
            + "/";
    Optional<Path> javaFile = javac.fileOf(kernel.owner());
    Includes includes =
        new Includes(
            path -> {
              Path beside =
                  javaFile
                      .map(file -> file.resolveSibling(path))
                      .filter(Files::isRegularFile)
                      .orElse(null);
              return beside != null
                  ? Optional.of(Files.readAllBytes(beside))
                  : files.read(Includes.sibling(folder, path));
            });
    String problem = "is neither beside the Java file nor among the resources of its package";
    try {
      Optional<String> text = includes.join(Includes.sibling("", name));
      if (text.isPresent()) {
        List<String> resources =
            includes.used().stream().map(path -> Includes.sibling(folder, path)).toList();
        return Optional.of(TranslatedKernel.ofCudaC(kernel, parameters, text.get(), resources));
      }
    } catch (Includes.TooLarge e) {
      reporter.error(kernel.method(), Finding.of(Problem.INCLUDE_SIZE, null, name, e.limit));
      return Optional.empty();
    } catch (IOException | InvalidPathException e) {
      problem = "cannot be read: " + e;
    }
    reporter.error(
        kernel.method(), Finding.of(Problem.CUDA_SOURCE, null, "'" + name + "' " + problem));
    return Optional.empty();
  }
}
