package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Verifier;
import dev.cudakernel.processor.optimize.range.CheckReasons;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Runs the passes, in order. */
public final class Optimizer {
  /**
   * A program that is ready to be written.
   *
   * @param checkReasons why each function's checks stayed, unless it was not analysed
   * @param asWritten the same program, while its checks still had the operands of the source
   */
  public record Optimized(
      Program program, Map<MethodId, CheckReasons> checkReasons, Program asWritten) {
    public Optimized with(Program changed) {
      return new Optimized(changed, checkReasons, asWritten);
    }
  }

  private final FreshNames fresh = new FreshNames();
  private Program program;

  private Optimizer(Program program) {
    this.program = program;
  }

  /** With {@code thorough} false, it only makes the program ready to be written. */
  public static Optimized run(Program program, boolean thorough) {
    return new Optimizer(program).run(thorough);
  }

  private Optimized run(boolean thorough) {
    onBodies(
        "RepeatedChecks",
        program.options().checked() ? RepeatedChecks::remove : CheckStripping::apply);
    onBodies("Cleanup", Cleanup::apply);
    onProgram("UnrollLimit", UnrollLimit::apply);
    if (thorough) {
      onBodies("IntrinsicChecks", IntrinsicChecks::split);
      onProgram("Inliner", given -> Inliner.run(given, fresh));
      onBodies("RowLengths", RowLengths::unify);
    }
    Program asWritten = program;
    Map<MethodId, CheckReasons> checkReasons = thorough ? optimize() : Map.of();
    onProgram("FaultStops", FaultStops::insert);
    onProgram("WatchedWaits", WatchedWaits::apply);
    onProgram("Convergence", Convergence::thin);
    return new Optimized(program, checkReasons, asWritten);
  }

  private Map<MethodId, CheckReasons> optimize() {
    onBodies(
        "ConditionHoisting",
        body -> RepeatedChecks.remove(ConditionHoisting.hoist(body, Set.of(), fresh)));
    CheckElimination elimination = new CheckElimination(program, fresh);
    onProgram("CheckElimination", given -> new FastPaths(given, elimination, fresh).add());
    onProgram("Convergence", Convergence::prove);
    onBodies("SpeculativeGathers", body -> SpeculativeGathers.defer(body, fresh));
    onBodies("CheckMerging", body -> CopyPropagation.propagate(CheckMerging.apply(body, fresh)));
    onBodies("Cleanup", Cleanup::apply);
    return elimination.checkReasons;
  }

  private void onBodies(String name, UnaryOperator<List<Stmt>> pass) {
    onProgram(name, given -> given.mapBodies(pass));
  }

  private void onProgram(String name, UnaryOperator<Program> pass) {
    program = Verifier.after(name, pass.apply(program));
  }

  static boolean waits(Stmt statement, Set<MethodId> waiting) {
    return (statement instanceof Stmt.Invoke invoke && invoke.code().waits())
        || (statement instanceof Stmt.Call call && waiting.contains(call.callee()));
  }

  static MethodId copyOf(MethodId kernel, String role) {
    return new MethodId(kernel.owner(), kernel.name(), kernel.signature() + "~" + role);
  }
}
