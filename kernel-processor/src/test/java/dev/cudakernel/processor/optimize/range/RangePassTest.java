package dev.cudakernel.processor.optimize.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.Precondition;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.KernelOptions;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever the analysis concludes must hold on every run that meets its conditions: each bound,
 * each operation that it calls plain, and each check that it drops.
 */
class RangePassTest {
  private static final KernelOptions OPTIONS =
      new KernelOptions(0, List.of(), true, false, 0, 0, Architecture.ANY);
  private static final int SCALE = Integer.getInteger("range.scale", 1);

  private long droppedChecks;
  private long runsOnAssumptions;

  @ParameterizedTest
  @CsvSource({"BYTE, 120", "SHORT, 400", "INT, 300", "LONG, 300"})
  void conclusionsAboutRandomCodeHoldOnEveryRun(Scalar type, int programs) {
    List<long[]> inputs = inputs(type);
    for (int seed = 0; seed < programs * SCALE; seed++) {
      Function function = new NarrowPrograms(type, seed).random();
      for (Region region : regions(function)) {
        verify(function, region, inputs, "seed " + seed);
      }
    }
    assertThat(droppedChecks).isGreaterThan(programs / 10);
    assertThat(runsOnAssumptions).isGreaterThan(programs);
  }

  @Test
  void aCounterThatWrapsLeavesItsStrides() {
    for (long start = -128; start < 128; start += 17) {
      for (long limit = start; limit < 128; limit += 17) {
        for (long stride = 1; stride < 128; stride += 7) {
          for (BinaryOp test : List.of(BinaryOp.LESS, BinaryOp.EQUAL, BinaryOp.GREATER)) {
            Function function =
                new NarrowPrograms(Scalar.BYTE, 0).striding(start, limit, stride, test, start);
            verify(
                function,
                regions(function).get(0),
                List.of(new long[NarrowPrograms.MAX_VARIABLES]),
                List.of(start, limit, stride, test).toString());
          }
        }
      }
    }
  }

  /** One of each kind. The loop runs the function's body once. */
  private static List<Region> regions(Function function) {
    Program program = new Program(OPTIONS, List.of(function), Map.of());
    Label once = new Label(0, "once");
    List<Stmt> body =
        Stream.concat(function.body().stream(), Stream.of(new Stmt.Break(function.at(), once)))
            .toList();
    Stmt.Loop loop = new Stmt.Loop(function.at(), once, Expr.Constant.TRUE, body, List.of());
    return List.of(
        Region.ofFunction(function, program),
        Region.ofLaunch(program),
        Region.ofLoop(loop, function, OPTIONS, Map.of()));
  }

  /** For bytes, the first operand takes every value. */
  private static List<long[]> inputs(Scalar type) {
    long most = Span.of(type).max();
    long[] edges = {0, 1, 2, 3, 7, -1, -2, most, most - 1, most / 2 + 1, -most, -most - 1};
    long[] lengths = {0, 1, 4, 9, Math.min(most, Integer.MAX_VALUE)};
    List<long[]> inputs = new ArrayList<>();
    for (long x : type == Scalar.BYTE ? LongStream.range(-128, 128).toArray() : edges) {
      for (int i = 0; i < edges.length; i += type == Scalar.BYTE ? 3 : 1) {
        long[] state = new long[NarrowPrograms.MAX_VARIABLES];
        state[0] = x;
        state[1] = edges[Math.floorMod(x + i, edges.length)];
        state[2] = lengths[inputs.size() % lengths.length];
        inputs.add(state);
      }
    }
    return inputs;
  }

  private void verify(Function function, Region region, List<long[]> inputs, String name) {
    RangePass.Result result = RangePass.run(region);
    droppedChecks += checks(region.code) - checks(result.code());
    for (long[] input : inputs) {
      if (result.conditions().stream()
          .allMatch(c -> value(c.small(), input) <= value(c.large(), input))) {
        runsOnAssumptions += result.conditions().isEmpty() ? 0 : 1;
        try {
          String expected = new Machine(input, Map.of()).outcomeOf(region.code);
          String actual = new Machine(input, result.beforeLoops()).outcomeOf(result.code());
          if (!actual.equals(expected)) {
            throw new AssertionError(actual + " in place of " + expected);
          }
        } catch (AssertionError e) {
          throw new AssertionError(
              "%s, %s, on %d, %d and %d: %s%n%s"
                  .formatted(
                      name, region.kind, input[0], input[1], input[2], e.getMessage(), function),
              e);
        }
      }
    }
  }

  private static long checks(List<Stmt> code) {
    return Stmt.flatten(code).stream().filter(Stmt::isCheck).count();
  }

  private static long value(Term term, long[] input) {
    return TermsTest.value(
        term,
        source ->
            source instanceof Precondition.Step step
                ? input[(int) step.first()]
                : new Machine(input, Map.of()).value((Expr) source));
  }
}
