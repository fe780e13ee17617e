package dev.cudakernel.benchmarks;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WorkloadTest {
  static List<Workload> workloads() {
    return List.of(new Saxpy(1000), new Stencil(37), new TiledMatmul(64));
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void bothJavaKernelsGiveWhatPlainJavaGives(Workload workload) {
    List<float[]> arrays = workload.arrays(new SplittableRandom(1));
    for (boolean checked : List.of(true, false)) {
      try (Contender contender = new JavaContender(workload, checked, arrays)) {
        assertThatCode(() -> Benchmarks.verify(workload, contender, arrays))
            .doesNotThrowAnyException();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void aWrongOutputIsNoticed(Workload workload) {
    try (Contender contender =
        new JavaContender(workload, true, workload.arrays(new SplittableRandom(1)))) {
      assertThatThrownBy(
              () ->
                  Benchmarks.verify(workload, contender, workload.arrays(new SplittableRandom(2))))
          .hasMessageContaining("is wrong");
    }
  }
}
