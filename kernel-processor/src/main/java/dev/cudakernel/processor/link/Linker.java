package dev.cudakernel.processor.link;

import dev.cudakernel.Reduce;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Finding.Step;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Origin;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Reduction;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a kernel's calls, and specialises each function once for each list of its arguments'
 * {@link Shape}s. What is left knows nothing of objects, null, dispatch or recursion.
 */
public final class Linker {
  private static final int MAX_CALL_DEPTH = 200;
  private static final int MAX_FUNCTIONS = 10_000;

  /** {@code level} is null for a function that is the same at every depth of recursion. */
  private record Key(MethodId id, List<Shape> arguments, OpenCalls.@Nullable Level level) {}

  /** What a try at linking has learnt too late, and the next one knows from its start. */
  private record Lessons(
      Set<String> compared,
      Set<String> nullable,
      Map<String, String> obstacles,
      Set<String> replaced) {}

  /** Ends a try at linking, for good if it has a finding. */
  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;
    final transient @Nullable Finding finding;

    Abandoned(@Nullable Finding finding) {
      super(null, null, false, false);
      this.finding = finding;
    }
  }

  final Set<MethodId> inputs = new HashSet<>();
  final Classes classes;
  final Unions unions;
  final Literals literals;
  final JavaBodies javaBodies = new JavaBodies();
  final OpenCalls open;
  final KernelOptions options;
  private final Lessons lessons;
  private final Map<MethodId, List<Expr>> tables = new HashMap<>();
  private final Map<MethodId, Body> bodies = new HashMap<>();
  private final Map<Key, Instance> done = new HashMap<>();
  private final Map<Location, Origin> origins = new HashMap<>();
  private final Map<Location, Linked.Inlined> inlined = new HashMap<>();
  private final Set<String> structs = new HashSet<>();
  private final Set<String> inLocalArrays = new HashSet<>();

  /** For each method, the recursions on whose depth one of its functions has depended. */
  private final Map<MethodId, Set<MethodId>> recursions = new HashMap<>();

  private int functions;

  private Linker(
      Constants constants, KernelOptions options, int maxDepth, Lessons lessons, Location kernel) {
    this.options = options;
    this.classes = constants.classes;
    this.open = new OpenCalls(maxDepth);
    this.lessons = lessons;
    this.unions = new Unions(tables, kernel);
    this.literals = new Literals(this, constants, tables);
  }

  /** {@code maxDepth} is how many calls of a recursive method may be open at once. */
  public static Linked link(Roots roots, KernelOptions options, int maxDepth, Constants constants) {
    Body root = roots.kernel();
    Lessons lessons =
        new Lessons(new HashSet<>(), new HashSet<>(), new HashMap<>(), new LinkedHashSet<>());
    while (true) {
      Linker linker = new Linker(constants, options, maxDepth, lessons, root.function().at());
      try {
        return linker.link(roots);
      } catch (Abandoned e) {
        if (e.finding != null) {
          Function empty = root.function().withBody(List.of());
          Instance refused =
              new Instance(empty, Shape.NOTHING, true, List.of(e.finding), List.of(), false);
          return linker.gather(List.of(refused), null);
        }
      }
    }
  }

  private Linked link(Roots roots) {
    roots.arguments().forEach(this::dependOn);
    List<Shape> shapes = roots.arguments().stream().map(Shape::of).toList();
    Location at = roots.kernel().function().at();
    if (roots.operator() == Reduce.NONE) {
      return gather(List.of(instance(roots.kernel(), shapes, at)), null);
    }
    int last = shapes.size() - 1;
    Shape value = Shape.of(((ArrayType) roots.arguments().get(last)).element());
    Instance kernel = instance(roots.kernel(), shapes, at, value);
    Instance combiner =
        roots.combiner() == null
            ? null
            : instance(roots.combiner(), List.of(value, value), at, value);
    List<Variable> parameters = kernel.function().parameters();
    return gather(
        combiner == null ? List.of(kernel) : List.of(combiner, kernel),
        new Reduction(
            roots.operator(),
            parameters.get(parameters.size() - 1),
            combiner == null ? null : combiner.function().id()));
  }

  /** Passes that were repeated leave functions behind that nothing calls. */
  private Linked gather(List<Instance> roots, @Nullable Reduction reduction) {
    Map<MethodId, List<Step>> chains = new HashMap<>();
    List<Function> reached = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    roots.forEach(root -> visit(root, List.of(), chains, reached, findings));
    Program program =
        new Program(options, List.copyOf(reached), tables, origins, List.of(), reduction);
    boolean complete = roots.stream().allMatch(Instance::isComplete);
    return new Linked(program, chains, inlined, findings, inputs, complete);
  }

  private static void visit(
      Instance instance,
      List<Step> chain,
      Map<MethodId, List<Step>> chains,
      List<Function> reached,
      List<Finding> findings) {
    if (chains.putIfAbsent(instance.function().id(), chain) == null) {
      instance.findings().forEach(finding -> findings.add(finding.after(chain)));
      for (Instance.Callee callee : instance.callees()) {
        List<Step> longer = Stream.concat(chain.stream(), callee.steps().stream()).toList();
        visit(callee.instance(), longer, chains, reached, findings);
      }
      reached.add(instance.function());
    }
  }

  Body find(MethodId id, Location at) {
    Body body = bodies.get(id);
    if (body == null) {
      Body found = Jdk.allows(id) ? classes.bodies.find(id).orElse(null) : null;
      if (found == null) {
        throw Jdk.has(id.owner()) ? Jdk.refuse(id, at) : Unlinkable.of(Problem.NO_SOURCE, at, id);
      }
      body = new Body(TailCalls.remove(found.function()), found.findings(), found.complete());
      bodies.put(id, body);
      inputs.add(id);
    }
    return body;
  }

  /** A method as a function of its own, for arguments that name no objects. */
  Instance instance(Body body, List<Shape> arguments, Location call) {
    return instance(body, arguments, call, null);
  }

  /** {@code result} is the shape that an entry expects, or null if any will do. */
  private Instance instance(
      Body body, List<Shape> arguments, Location call, @Nullable Shape result) {
    MethodId source = body.function().id();
    enter(source, call);
    try {
      Instance known = linkedBefore(source, arguments);
      if (known != null) {
        return known;
      }
      if (functions > MAX_FUNCTIONS) {
        String limit =
            "a kernel reaches more than " + MAX_FUNCTIONS + " functions" + open.remarkOnRecursion();
        throw new Abandoned(Finding.of(Problem.TOO_LARGE, call, limit));
      }
      MethodId id =
          new MethodId(source.owner(), source.name(), source.signature() + "#" + functions++);
      Instance instance = new Frame(this, body.function(), result).link(body, id, arguments);
      OpenCalls.Level level = open.dependence();
      done.put(new Key(source, arguments, level), instance);
      if (level != null) {
        recursions.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(level.recursion());
      }
      return instance;
    } finally {
      open.leave();
    }
  }

  private @Nullable Instance linkedBefore(MethodId source, List<Shape> arguments) {
    for (MethodId recursion : recursions.getOrDefault(source, Set.of())) {
      OpenCalls.Level level = open.levelOf(recursion);
      Instance known = level == null ? null : done.get(new Key(source, arguments, level));
      if (level != null && known != null) {
        open.dependOn(level);
        return known;
      }
    }
    return done.get(new Key(source, arguments, null));
  }

  void enter(MethodId id, Location call) {
    if (open.distinctMethods() > MAX_CALL_DEPTH) {
      String limit = "calls nest more than " + MAX_CALL_DEPTH + " deep";
      throw new Abandoned(Finding.of(Problem.TOO_LARGE, call, limit));
    }
    inputs.add(id);
    open.enter(id);
  }

  static RuntimeException tooLarge(Frame frame, String limit) {
    List<Step> chain = frame.activation.chain;
    return new Abandoned(
        Finding.of(Problem.TOO_LARGE, chain.isEmpty() ? frame.at : chain.get(0).at(), limit));
  }

  /** A place of its own for an inlined statement, told apart by an offset that no file has. */
  Location inlined(Location own, Origin origin, List<Step> chain) {
    Location copy = new Location(own.source(), own.line(), -2 - origins.size());
    origins.put(copy, origin);
    inlined.put(copy, new Linked.Inlined(own, chain));
    return copy;
  }

  /** Whether the objects of a class must stay in one place, or else may be copied as values. */
  boolean hasIdentity(String type) {
    return !classes.isImmutable(type) || lessons.compared.contains(type);
  }

  /**
   * Links again, with the objects of a class in one place so that {@code ==} can tell them apart.
   * It returns if that is not possible, as for the records that lie in arrays.
   */
  void keepIdentity(String type) {
    if (Jdk.allows(type)
        && Jdk.boxedBy(type) == null
        && !classes.isSubtype(type, Record.class.getName())
        && lessons.compared.add(type)) {
      throw new Abandoned(null);
    }
  }

  /** Links again, with no snapshots of a class's objects. It returns if there are none already. */
  void forbidSnapshots(String type, String obstacle) {
    if (lessons.obstacles.putIfAbsent(type, obstacle) == null) {
      throw new Abandoned(null);
    }
  }

  /** What the kernel does that could tell an object of a class from its snapshot, or null. */
  @Nullable String obstacleToSnapshots(String type) {
    return lessons.compared.contains(type) ? "compares them with ==" : lessons.obstacles.get(type);
  }

  /** Whether a thread's own arrays of a record or an enum need a tag for null in each element. */
  boolean needsNullElements(String type) {
    inLocalArrays.add(type);
    return lessons.nullable.contains(type);
  }

  /** Notes that the kernel tells null from values of a shape, and so must its arrays of them. */
  void noteNull(Shape shape) {
    for (Kind kind : shape.kinds) {
      if (kind instanceof Kind.Value value
          && lessons.nullable.add(value.className())
          && inLocalArrays.contains(value.className())) {
        throw new Abandoned(null);
      }
    }
  }

  /** The name of a record with inner arrays that the kernel stores into an argument, or null. */
  @Nullable String replacedRecord() {
    return lessons.replaced.stream().findFirst().orElse(null);
  }

  /** Links again, with all inner arrays as values. It returns if they are values already. */
  void noteReplaced(String record) {
    if (lessons.replaced.isEmpty()) {
      lessons.replaced.add(record);
      throw new Abandoned(null);
    }
  }

  void dependOn(Type type) {
    String objects = type instanceof ArrayType array ? array.objectClass() : null;
    if (objects != null) {
      dependOnSupertypes(objects);
    } else if ((type instanceof ArrayType array ? array.leaf() : type) instanceof StructType struct
        && struct.body() == null
        && struct.innerArray() == null
        && structs.add(struct.name())) {
      inputs.addAll(struct.implicitMembers());
    }
  }

  void dependOnSupertypes(String type) {
    if (!type.endsWith("[]") && classes.describe(type).isPresent()) {
      classes.supertypesOf(type).forEach(above -> inputs.add(new MethodId(above, "<init>", "")));
    }
  }
}
