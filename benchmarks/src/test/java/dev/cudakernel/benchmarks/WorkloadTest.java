package dev.cudakernel.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
        new RayTracer(9),
        new SparseProduct(100),
        new Softmax(2, 300),
        new Hash(1000),
        new Resize(13, 9, 22, 17),
        new Sgemm(128),
        new Fdtd(32, 16, 2),
        new Bitonic(1024),
        new Gemv(5, 70, 1),
        new RowConvolution(512, 4),
        new Hotspot(17),
        new Pathfinder(230),
        new NeedlemanWunsch(2),
        new BlellochScan(1024),
        new BinomialOptions(3, 12),
        new BoxFilter(37, 23),
        new KMeans(50),
        new Srad(19),
        new BreadthFirstStep(200),
        new Syrk(19, 11),
        new Convolution3d(9, 7, 5));
  }

  @Test
  void everyWorkloadIsTested() {
    assertThat(workloads().stream().map(Object::getClass).toList())
        .isEqualTo(Kernels.workloads(1).stream().map(Object::getClass).toList());
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void everyJavaVersionGivesWhatPlainJavaGives(Workload workload) {
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom(1)))) {
      workload
          .plan()
          .javaVersions()
          .forEach(
              (version, kernel) ->
                  assertThatCode(() -> trial.verify(() -> kernel.accept(trial.onDevice)))
                      .as(version)
                      .doesNotThrowAnyException());
    }
  }

  static List<Matrices.Version> onArraysOfArrays() {
    return Matrices.versions(
        new Stencil(37), new Transpose(37), new TiledMatmul(32), new Convolution3d(9, 7, 5));
  }

  @ParameterizedTest
  @MethodSource("onArraysOfArrays")
  void soDoesTheVersionOnArraysOfArrays(Matrices.Version version) {
    try (Trial trial =
        new Trial(version.flat(), version.flat().arguments(new SplittableRandom(1)))) {
      assertThatCode(() -> trial.verify(version.shaped().apply(trial))).doesNotThrowAnyException();
    }
  }

  static List<Workload> workloadsFromBytecode() {
    return FromBytecode.among(workloads());
  }

  @ParameterizedTest
  @MethodSource("workloadsFromBytecode")
  void soDoesTheVersionFromBytecode(Workload workload) {
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom(1)))) {
      assertThatCode(() -> trial.verify(FromBytecode.launch(workload, trial)))
          .doesNotThrowAnyException();
    }
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void aWrongOutputIsNoticed(Workload workload) {
    try (Trial trial = new Trial(workload, workload.arguments(new SplittableRandom(1)))) {
      assertThatThrownBy(() -> trial.verify(() -> {})).hasMessageContaining("is wrong");
    }
  }

  /** The driver cannot tell if a twin is given the wrong arguments. */
  @ParameterizedTest
  @MethodSource("workloads")
  void everyTwinTakesTheArgumentsThatItIsGiven(Workload workload) throws IOException {
    Plan plan = workload.plan();
    List<String> given =
        Stream.concat(
                workload.arguments(new SplittableRandom(1)).values().stream(),
                plan.lengths().stream())
            .map(value -> value.getClass().isArray() ? "pointer" : value.getClass().getSimpleName())
            .toList();
    String source = Twins.text("twins.cu");
    for (String twin : plan.twins().keySet()) {
      Matcher kernel =
          Pattern.compile(
                  "KERNEL\\s+(?:__launch_bounds__\\([^)]*\\)\\s+)?" + twin + "\\(([^)]*)\\)")
              .matcher(source);
      assertThat(kernel.find()).as(twin).isTrue();
      assertThat(Stream.of(kernel.group(1).split(",")).map(WorkloadTest::kindOf))
          .as(twin)
          .isEqualTo(given);
    }
  }

  private static String kindOf(String parameter) {
    if (parameter.contains("*")) {
      return "pointer";
    }
    return parameter.contains("long long ")
        ? "Long"
        : parameter.contains("float ") ? "Float" : "Integer";
  }
}
