package dev.cudakernel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.runtime.Kernel;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WorkloadTest {
  static List<Workload> workloads() {
    return List.of(
        new Saxpy(1000),
        new Chain(1000),
        new Stencil(37),
        new Transpose(37),
        new Reduction(1000, 2),
        new Histogram(1000, 2),
        new NaiveMatmul(37),
        new TiledMatmul(64),
        new NBody(50),
        new BlackScholes(1000),
        new Mandelbrot(37),
        new SparseProduct(100),
        new Softmax(2, 300),
        new Hash(1000));
  }

  @Test
  void everyWorkloadIsTested() {
    assertThat(workloads().stream().map(Object::getClass).toList())
        .isEqualTo(Kernels.workloads(1).stream().map(Object::getClass).toList());
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void bothJavaKernelsGiveWhatPlainJavaGives(Workload workload) {
    Workload.Plan plan = workload.plan();
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom(1)))) {
      for (Kernel kernel : List.of(plan.checked(), plan.unchecked())) {
        assertThatCode(() -> trial.verify(kernel.name(), () -> plan.launch(kernel, trial.onDevice)))
            .doesNotThrowAnyException();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void aWrongOutputIsNoticed(Workload workload) {
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom(1)))) {
      assertThatThrownBy(() -> trial.verify("no launch", () -> {}))
          .hasMessageContaining("is wrong");
    }
  }

  @Test
  void resultsAreWrittenInEveryForm() throws Exception {
    Results results = new Results("a \"card\"");
    results.kernels(
        "nvcc",
        new Kernels.Ceilings(1e12, 1e13),
        List.of(
            new Kernels.Row("one", 1, 2, 4, 0.5, "memory"),
            new Kernels.Row("two", 1, 0.5, 1, 0.25, "arithmetic")));
    results.compare("a cost", 3, "another", 2);

    assertThat(results.tables()).contains("| geometric mean | | 1.000 | 2.000 |", "| 1.50 |");
    assertThat(results.json())
        .contains("\"machine\": \"a \\\"card\\\"\"", "\"checkedMillis\": 4.0000");
    assertThat(
            javax.xml.parsers.DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(Chart.of(results.rows()).getBytes(UTF_8)))
                .getDocumentElement()
                .getTextContent())
        .contains("two", "4.00");
  }
}
