package dev.cudakernel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.examples.llama.Format;
import dev.cudakernel.examples.llama.Shape;
import dev.cudakernel.runtime.Device;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DecodingTest {
  @Test
  void aStepReadsAllOfTheModelButItsGains() {
    long parameters = 1_235_814_400L;
    long gains = (2 * 16 + 1) * 2048;

    assertThat(Decoding.matrixBytes(Decoding.LLAMA_1B, Format.HALVES))
        .isEqualTo(2 * (parameters - gains));
  }

  @Test
  void bothFormatsAreCheckedAndTimedAtBothEndsOfTheContext() {
    ByteArrayOutputStream table = new ByteArrayOutputStream();

    new Decoding(Device.getDefault(), new Shape(16, 24, 1, 2, 1, 19, 5, true), 2, 1)
        .print(1 << 12, new PrintStream(table, true, UTF_8));

    assertThat(table.toString(UTF_8).lines().filter(line -> line.contains("%")))
        .allMatch(line -> line.matches(".* \\| [1-9]\\d* \\| \\d+ \\| [\\d.]+% \\| [1-9]\\d* \\|"))
        .map(line -> line.substring(0, line.indexOf(" to ")))
        .containsExactly(
            "| halves | 0.00 | 0",
            "| halves | 0.00 | 3",
            "| bytes | 0.00 | 0",
            "| bytes | 0.00 | 3");
  }
}
