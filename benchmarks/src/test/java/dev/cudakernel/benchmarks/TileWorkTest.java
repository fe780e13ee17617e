package dev.cudakernel.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Half;
import dev.cudakernel.examples.llama.Decoder;
import dev.cudakernel.examples.llama.Format;
import dev.cudakernel.examples.llama.HalfWeightsSlices;
import dev.cudakernel.examples.llama.Model;
import dev.cudakernel.examples.llama.RandomSource;
import dev.cudakernel.examples.llama.Shape;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TileWorkTest {
  private final Device device = Device.getDefault();

  @BeforeEach
  void assumeTensorCores() {
    assumeTrue(!device.isGpu() || device.properties().architecture() >= 80, "needs sm_80");
  }

  @Test
  void aPromptGivesTheCacheAndTheLogitsOfTheDecoder() {
    Shape shape = new Shape(128, 64, 2, 2, 1, 24, 8, true);
    try (Model<HalfWeightsSlices> model =
            new Model<>(device, new RandomSource(device, shape), Format.HALVES);
        Decoder<HalfWeightsSlices> decoder = new Decoder<>(model, shape.context());
        Prefill prefill = new Prefill(model, decoder, 5, device.defaultStream())) {
      prefill.launch();
      assertThat(decoder.keys(1).toArray()[4]).isNotEqualTo(new float[64]);

      prefill.checkAgainstDecoder();
    }
  }

  @Test
  void theManualsProductMultipliesInBothForms() {
    Slice<Half[][]> a = Slice.onHost(new Half[][] {{Half.of(1), Half.of(2)}});
    Slice<Half[][]> b = Slice.onHost(new Half[][] {{Half.of(3)}, {Half.of(4)}});
    Half[][] c = new Half[1][1];
    Half[][] portable = new Half[1][1];
    var config = OwnProduct.config(Slice.onHost(c), device.defaultStream());

    OwnProductLauncher.multiply(config, a, b, Slice.onHost(c));
    OwnProductLauncher.multiplyPortably(config, a, b, Slice.onHost(portable));

    assertThat(c[0][0]).isEqualTo(Half.of(11)).isEqualTo(portable[0][0]);
  }
}
