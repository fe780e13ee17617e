package dev.cudakernel.runtime.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EarlyStartTest {
  @Test
  void everyClassThatIsLoadedAheadExists() throws ClassNotFoundException {
    assertThat(EarlyStart.loadClasses()).isPositive();
  }
}
