package dev.cudakernel.processor.check;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.analysis.ArrayFlow;
import dev.cudakernel.processor.analysis.LoopDepth;
import dev.cudakernel.processor.analysis.SharedMemory;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Reduction;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.link.Linked;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The rules that depend on which kernel a function is called from. */
public final class ProgramRules {
  private static final int MAX_STATIC_SHARED_BYTES = 48 * 1024;

  /** The most bytes of arguments: CUDA's 4,096, less our own parameters. */
  private static final int MAX_ARGUMENT_BYTES = 4000;

  /** The size of a tensor map argument, with its length and the padding that aligns it. */
  private static final int TENSOR_MAP_BYTES = 192;

  /** NVRTC takes seconds for this depth, and minutes for some hundreds. */
  private static final int MAX_LOOP_DEPTH = 128;

  /** The largest value that a kernel may return. A block keeps some sixty in shared memory. */
  private static final int MAX_RESULT_BYTES = 512;

  private ProgramRules() {}

  public static List<Finding> check(Linked linked) {
    Program program = linked.program();
    List<Finding> findings = new ArrayList<>();
    for (Function function : program.functions()) {
      List<Finding.Step> chain = requireNonNull(linked.chains().get(function.id()));
      Consumer<Finding> report = finding -> findings.add(linked.trace(finding, function.id()));
      for (Stmt statement : function.statements()) {
        Architectures.check(statement, program.options().architecture()).ifPresent(report);
        if (isShared(statement) && !chain.isEmpty()) {
          report.accept(
              Finding.of(Problem.SHARED_PLACEMENT, statement.at(), "this call in a helper"));
        } else if (program.options().indices() > 0) {
          requireNoGrid(statement, report);
        }
      }
    }
    long sharedBytes = findings.isEmpty() ? SharedMemory.staticBytes(program) : 0;
    if (sharedBytes > MAX_STATIC_SHARED_BYTES) {
      Stmt last =
          program.kernel().body().stream()
              .filter(ProgramRules::isShared)
              .reduce((a, b) -> b)
              .orElseThrow();
      findings.add(Finding.of(Problem.SHARED_SIZE, last.at(), sharedBytes));
    }
    if (LoopDepth.of(program) > MAX_LOOP_DEPTH) {
      String text = "loops nest more than " + MAX_LOOP_DEPTH + " deep, with those of the helpers";
      findings.add(Finding.of(Problem.TOO_LARGE, program.kernel().at(), text));
    }
    long argumentBytes = argumentBytes(program) + (linked.complete() ? mapBytes(program) : 0);
    if (argumentBytes > MAX_ARGUMENT_BYTES) {
      findings.add(
          Finding.of(
              Problem.TOO_LARGE,
              program.kernel().at(),
              "the arguments take "
                  + argumentBytes
                  + " bytes, and the limit is "
                  + MAX_ARGUMENT_BYTES));
    }
    Reduction reduction = program.reduction();
    if (reduction != null && Layout.size(reduction.type()) > MAX_RESULT_BYTES) {
      findings.add(
          Finding.of(
              Problem.REDUCE_TYPE,
              program.kernel().at(),
              program.kernel().id().name(),
              reduction.operator(),
              reduction.type() + ", which takes more than " + MAX_RESULT_BYTES + " bytes"));
    }
    return findings;
  }

  private static long argumentBytes(Program program) {
    return program.arguments().stream()
        .mapToLong(
            p ->
                p.type() instanceof ArrayType array && array.isTensorMap()
                    ? TENSOR_MAP_BYTES
                    : Layout.roundUp(Layout.size(p.type()), Long.BYTES))
        .sum();
  }

  /** The tensor maps that a launch adds for tiles. */
  private static long mapBytes(Program program) {
    return program.options().isHopperForm()
        ? TENSOR_MAP_BYTES
            * program.arguments().stream()
                .filter(ArrayFlow.ofKernel(program)::isCopiedInBulk)
                .count()
        : 0;
  }

  private static boolean isShared(Stmt statement) {
    return statement instanceof Stmt.Allocate allocate && allocate.space() != Stmt.Space.LOCAL;
  }

  private static void requireNoGrid(Stmt statement, Consumer<Finding> report) {
    if (isShared(statement)) {
      report.accept(Finding.of(Problem.GRID_ONLY, statement.at(), "a shared array"));
    }
    if (statement instanceof Stmt.Invoke invoke && invoke.code().needsGrid()) {
      report.accept(Finding.of(Problem.GRID_ONLY, invoke.at(), invoke.code().id()));
    }
    for (Expr expr : statement.expressions()) {
      if (expr instanceof Expr.Apply apply && apply.code().needsGrid()) {
        report.accept(Finding.of(Problem.GRID_ONLY, apply.at(), apply.code().id()));
      }
    }
  }
}
