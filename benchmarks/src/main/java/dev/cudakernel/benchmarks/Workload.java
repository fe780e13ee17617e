package dev.cudakernel.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.Kernel;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.RawKernelArguments;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One algorithm, in Java with and without checks, and as a twin in twins.cu. */
interface Workload {
  String title();

  /** With fresh random data. */
  Arguments arguments(SplittableRandom random);

  /** The right value of one element of the output, after one launch. */
  Number expected(Arguments given, int index);

  /** How far the output may be from that. With 0 it must be the same, bit for bit. */
  default double tolerance() {
    return 0;
  }

  /** Every how many elements the output is compared. */
  default int checkStride() {
    return 1;
  }

  Plan plan();

  Cost cost();

  /**
   * How to launch the three versions.
   *
   * @param range null for a grid kernel, which has its twin's configuration
   * @param lengths what the twin takes after the Java kernel's arguments
   */
  record Plan(
      Kernel checked,
      Kernel unchecked,
      @Nullable Range range,
      String twin,
      LaunchConfig config,
      List<Integer> lengths) {
    void launch(Kernel kernel, RawKernelArguments arguments) {
      if (kernel instanceof IndexKernelFunction<?> function) {
        function.launch(requireNonNull(range), arguments.typed());
      } else {
        ((KernelFunction<?>) kernel).launch(config, arguments.typed());
      }
    }
  }

  /**
   * The least that any version must do.
   *
   * @param bytes each input read once, and each output written once
   * @param flops float operations, with two for a fused one; 0 where they are not the limit
   */
  record Cost(double bytes, double flops) {}
}
