package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Finding.Step;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a kernel's calls, and specialises each function once for each list of argument types. */
public final class Linker {
  private static final int MAX_CALL_DEPTH = 200;
  private static final int MAX_FUNCTIONS = 10_000;

  /** A function may call itself on other types, as lambdas that compose do, but not without end. */
  private static final int MAX_REENTRIES = 12;

  private record Instance(MethodId id, List<Type> arguments) {}

  final Set<MethodId> inputs = new HashSet<>();
  private final Set<String> structs = new HashSet<>();
  private final Bodies bodies;
  private final Constants constants;
  private final Map<Instance, Function> done = new LinkedHashMap<>();
  private final List<Instance> open = new ArrayList<>();
  private final Map<MethodId, List<Step>> chains = new HashMap<>();
  private final List<Step> chain = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private boolean complete = true;

  private Linker(Bodies bodies, Constants constants) {
    this.bodies = bodies;
    this.constants = constants;
  }

  public static Linked link(
      Body root, List<Type> arguments, KernelOptions options, Bodies bodies, Constants constants) {
    Linker linker = new Linker(bodies, constants);
    linker.specialize(root, new Instance(root.function().id(), arguments));
    Program program = new Program(options, List.copyOf(linker.done.values()), constants.tables());
    return new Linked(program, linker.chains, linker.findings, linker.inputs, linker.complete);
  }

  private Function specialize(Body body, Instance instance) {
    MethodId source = instance.id;
    MethodId id =
        new MethodId(source.owner(), source.name(), source.signature() + "#" + chains.size());
    chains.put(id, List.copyOf(chain));
    inputs.add(source);
    complete &= body.complete();
    body.findings().forEach(this::report);
    open.add(instance);
    Function function = new Specializer(this, body.function()).specialize(id, instance.arguments);
    open.remove(open.size() - 1);
    done.put(instance, function);
    return function;
  }

  /** The function that a call reaches with arguments of these types. */
  Function resolve(MethodId caller, Stmt.Call call, List<Type> arguments) {
    Instance instance =
        new Instance(call.virtual() ? dispatch(call, arguments.get(0)) : call.callee(), arguments);
    Function known = done.get(instance);
    if (known != null) {
      return known;
    }
    if (open.contains(instance)
        || open.stream().filter(outer -> outer.id.equals(instance.id)).count() > MAX_REENTRIES) {
      throw Unlinkable.of(Problem.RECURSION, call.at(), instance.id);
    }
    if (open.size() > MAX_CALL_DEPTH || chains.size() > MAX_FUNCTIONS) {
      String limit =
          open.size() > MAX_CALL_DEPTH
              ? "calls nest more than " + MAX_CALL_DEPTH + " deep"
              : "a kernel reaches more than " + MAX_FUNCTIONS + " functions";
      throw Unlinkable.of(Problem.TOO_LARGE, call.at(), limit);
    }
    Body body =
        EnumMethods.find(instance.id, call.at(), arguments)
            .orElseGet(() -> find(instance.id, call.at()));
    chain.add(new Step(caller, instance.id, call.at()));
    try {
      return specialize(body, instance);
    } finally {
      chain.remove(chain.size() - 1);
    }
  }

  private Body find(MethodId id, Location at) {
    return bodies
        .find(id)
        .orElseThrow(
            () -> Unlinkable.of(id.isInJdk() ? Problem.JDK_METHOD : Problem.NO_SOURCE, at, id));
  }

  private MethodId dispatch(Stmt.Call call, Type receiver) {
    if (!(receiver instanceof StructType struct)) {
      throw Unlinkable.of(Problem.JDK_METHOD, call.at(), call.callee() + " on an array");
    }
    inputs.add(new MethodId(struct.name(), call.callee().name(), ""));
    return bodies
        .implementation(struct.name(), call.callee())
        .or(() -> Optional.ofNullable(struct.body()))
        .orElseThrow(
            () -> Unlinkable.of(Problem.NO_SOURCE, call.at(), struct + "." + call.callee().name()));
  }

  Expr valueOf(Expr.StaticValue field) {
    Location start = chain.isEmpty() ? field.at() : chain.get(0).at();
    return constants.valueOf(field, find(field.initializer(), field.at()), start, inputs);
  }

  void dependOn(StructType struct) {
    if (struct.body() == null && structs.add(struct.name())) {
      inputs.addAll(struct.implicitMembers());
    }
  }

  boolean isComplete() {
    return complete;
  }

  void report(@Nullable Finding finding) {
    complete = false;
    if (finding != null) {
      findings.add(finding.reachedBy(chain));
    }
  }
}
