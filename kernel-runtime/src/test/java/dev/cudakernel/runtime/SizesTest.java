package dev.cudakernel.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class SizesTest {
  @Test
  void coveringRoundsUp() {
    assertThat(LaunchConfig.covering(257, 256)).isEqualTo(LaunchConfig.of(2, 256));
    assertThat(LaunchConfig.covering(0, 256).gridDim()).isEqualTo(Dim3.of(0));
    assertThat(LaunchConfig.covering(1L << 33, 256).gridDim()).isEqualTo(Dim3.of(1 << 25));
    assertThat(LaunchConfig.covering(Dim3.of(16, 17), Dim3.of(16, 16)).gridDim())
        .isEqualTo(Dim3.of(1, 2));
  }

  @Test
  void theBuilderStartsWithOneThread() {
    assertThat(LaunchConfig.builder().build()).isEqualTo(LaunchConfig.of(1, 1));
  }

  @Test
  void sizesOutOfRangeAreRefused() {
    List<Runnable> refused =
        List.of(
            () -> Range.of(-1),
            () -> Range.of(1, 1L << 31),
            () -> LaunchConfig.of(1L << 32, 1),
            () -> LaunchConfig.of(1, 0),
            () -> LaunchConfig.covering(5, 0),
            () -> LaunchConfig.covering(-1, 8),
            () -> LaunchConfig.covering(Long.MAX_VALUE, 8),
            () -> LaunchConfig.builder().dynamicSharedBytes(-1));
    refused.forEach(
        call -> assertThatThrownBy(call::run).isInstanceOf(IllegalArgumentException.class));
  }
}
