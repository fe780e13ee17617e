package dev.cudakernel.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.Length;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Races within one element of an argument. */
class ElementRacesTest {
  static final class Counter {
    int count;
    int other;
  }

  @SuppressWarnings("ArrayRecordComponent") // No two are compared.
  record Block(@Length(2) int[] levels) {}

  @CudaKernel
  static void fields(@Index int i, Counter[] counters, boolean same) {
    if (same || i == 0) {
      counters[1].count++;
    } else {
      counters[1].other++;
    }
  }

  @CudaKernel
  static void levels(@Index int i, Block[] blocks, boolean same) {
    blocks[1].levels()[same ? 0 : i]++;
  }

  private static Range twoCalls() {
    return Range.of(2).on(Device.checkingCpu().defaultStream());
  }

  @Test
  void callsMayShareAnObjectButNotAField() {
    Counter[] counters = {new Counter(), new Counter()};
    ElementRacesTestLauncher.fields(twoCalls(), counters, false);

    assertThat(List.of(counters[1].count, counters[1].other)).containsExactly(1, 1);
    assertThatThrownBy(() -> ElementRacesTestLauncher.fields(twoCalls(), counters, true))
        .hasMessageContaining("Data race on field count of counters[1]");
  }

  @Test
  void callsMayShareAnInnerArrayButNotOneOfItsElements() {
    Block[] blocks = {new Block(new int[2]), new Block(new int[2])};
    ElementRacesTestLauncher.levels(twoCalls(), blocks, false);

    assertThat(blocks[1].levels()).containsExactly(1, 1);
    assertThatThrownBy(() -> ElementRacesTestLauncher.levels(twoCalls(), blocks, true))
        .hasMessageContaining("Data race on blocks[1].levels[0]");
  }
}
