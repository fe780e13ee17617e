package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Finding.Step;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows a kernel's calls. */
public final class Linker {
  private final Bodies bodies;
  private final Map<MethodId, Function> done = new LinkedHashMap<>();
  private final Map<MethodId, List<Step>> chains = new HashMap<>();
  private final List<Step> chain = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private boolean complete = true;

  private Linker(Bodies bodies) {
    this.bodies = bodies;
  }

  public static Linked link(MethodId kernel, KernelOptions options, Bodies bodies) {
    Linker linker = new Linker(bodies);
    linker.visit(bodies.find(kernel).orElseThrow());
    return new Linked(
        new Program(options, List.copyOf(linker.done.values())),
        linker.chains,
        linker.findings,
        linker.complete);
  }

  private void visit(Body body) {
    Function function = body.function();
    chains.put(function.id(), List.copyOf(chain));
    complete &= body.complete();
    body.findings().forEach(this::report);
    for (Stmt statement : function.statements()) {
      if (statement instanceof Stmt.Call call && !done.containsKey(call.callee())) {
        follow(function, call);
      }
    }
    done.put(function.id(), function);
  }

  private void follow(Function caller, Stmt.Call call) {
    if (chains.containsKey(call.callee())) {
      report(Finding.of(Problem.RECURSION, call.at(), call.callee()));
      return;
    }
    Optional<Body> callee = bodies.find(call.callee());
    if (callee.isEmpty()) {
      report(Finding.of(Problem.NO_SOURCE, call.at(), call.callee()));
      return;
    }
    chain.add(new Step(caller.id(), call.callee(), call.at()));
    visit(callee.get());
    chain.remove(chain.size() - 1);
  }

  private void report(Finding finding) {
    complete = false;
    findings.add(finding.reachedBy(chain));
  }
}
