package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Constant;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaRecord;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.RawKernelArguments;
import org.junit.jupiter.api.Test;

/** Records that hold arrays, as parameters. */
@SuppressWarnings("ArrayRecordComponent")
class CudaRecordTest extends OnDevice {
  interface Source {
    float at(int i);
  }

  record Scale(float factor) {}

  @CudaRecord
  record Image(int width, float[] pixels) implements Source {
    Image {
      if (width < 0) {
        throw new IllegalArgumentException("negative width");
      }
    }

    @Override
    public float at(int i) {
      return pixels[i];
    }
  }

  @CudaRecord
  record Layer(Image bias, float[][] weights, Scale scale) implements Source {
    @Override
    public float at(int i) {
      return scale.factor() * weights[i][bias.width() - 1] + bias.at(i);
    }
  }

  @CudaKernel
  static void apply(@Index int i, Layer layer, @Constant({1, 2}) int times, Image out) {
    out.pixels()[i] = times * layer.at(i);
  }

  @CudaKernel
  static void writeThenRead(@Index int i, Image image, float[] other) {
    image.pixels()[i] = 5;
    other[i] += 1;
    image.pixels()[i] *= 2;
  }

  @CudaKernel(specialize = {Image.class, Layer.class})
  static <S extends Source> void sample(
      @Index int i, S source, @Constant(3) int plus, float[] out) {
    out[i] = source.at(i) + plus;
  }

  private static Layer layer() {
    return new Layer(
        new Image(2, new float[] {10, 20}), new float[][] {{1, 2}, {3, 4}}, new Scale(0.5f));
  }

  @Test
  void aPlainCallWritesIntoTheRecordsOwnArrays() {
    Image out = new Image(2, new float[2]);
    CudaRecordTestLauncher.apply(Range.of(2), layer(), 2, out);

    assertThat(out.pixels()).containsExactly(22, 44);
  }

  @Test
  void theTwinIsCopiedLaunchedOnAndClosedWhole() {
    CudaRecordTest_LayerSlices layer = CudaRecordTest_LayerSlices.copyOf(device, layer());
    CudaRecordTestLauncher.apply(Range.of(2), layer, 1, layer.bias());
    new CudaRecordTestLauncher.ApplyFunction()
        .launch(
            Range.of(2),
            RawKernelArguments.from(
                    new CudaRecordTestLauncher.ApplyArguments(layer, 1, layer.bias()))
                .typed());

    Layer result = layer.toHost();
    assertThat(result.bias().pixels()).containsExactly(12, 24);
    assertThat(result.weights()).isDeepEqualTo(layer().weights());
    layer.close();
    assertThatIllegalStateException().isThrownBy(layer.bias().pixels()::toArray);
    assertThatIllegalStateException().isThrownBy(layer.weights()::toArray);
  }

  @Test
  void aRecordsArrayMayBeAnotherArgumentToo() {
    float[] pixels = new float[1];
    CudaRecordTestLauncher.writeThenRead(Range.of(1), new Image(1, pixels), pixels);

    assertThat(pixels).containsExactly(12);
  }

  @CudaRecord
  record Prices(Image open, float[] close) {}

  @Test
  void componentsThatAreOneArrayStayOneThereAndBack() {
    float[] both = {1};
    CudaRecordTest_PricesSlices prices =
        own(CudaRecordTest_PricesSlices.copyOf(device, new Prices(new Image(1, both), both)));
    CudaRecordTestLauncher.writeThenRead(Range.of(1), prices.open(), prices.close_());

    Prices result = prices.toHost();
    assertThat(result.close()).containsExactly(12).isSameAs(result.open().pixels());
  }

  @Test
  void aGenericKernelTakesTheTwin() {
    CudaRecordTest_LayerSlices layer = own(CudaRecordTest_LayerSlices.copyOf(device, layer()));
    var out = own(device.allocate(float[].class, 2));

    CudaRecordTestLauncher.SampleFunction.LAYER.launch(
        Range.of(2), new CudaRecordTestLauncher.SampleArguments<>(layer, 3, out));
    assertThat(out.toArray()).containsExactly(14, 25);
    CudaRecordTestLauncher.SampleFunction.IMAGE.launch(
        Range.of(2), new CudaRecordTestLauncher.SampleArguments<>(layer.bias(), 3, out));
    assertThat(out.toArray()).containsExactly(13, 23);
  }

  @Test
  void aBadComponentIsNamedByItsPath() {
    Image out = new Image(2, new float[2]);
    float[][] weights = layer().weights();
    Scale scale = new Scale(1);

    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                CudaRecordTestLauncher.apply(
                    Range.of(2), new Layer(new Image(2, null), weights, scale), 1, out))
        .withMessageContainingAll("'layer.bias.pixels'", "is null");
    assertThatNullPointerException()
        .isThrownBy(
            () ->
                CudaRecordTestLauncher.apply(Range.of(2), new Layer(null, weights, scale), 1, out))
        .withMessage("layer.bias");
    Faults.assertSameAsJava(
        () -> apply(2, layer(), 1, out),
        () -> CudaRecordTestLauncher.apply(Range.of(3), layer(), 1, out));
  }

  @Test
  void aLaunchOnTwinsAllocatesNothingOnAGpu() {
    assumeTrue(device.isGpu(), "the CPU device copies each launch's arguments");
    CudaRecordTest_ImageSlices image =
        own(CudaRecordTest_ImageSlices.copyOf(device, new Image(1, new float[1])));
    Range range = Range.of(1).on(first);

    assertThat(
            leastAllocatedBy(
                () -> CudaRecordTestLauncher.writeThenRead(range, image, image.pixels())))
        .isZero();
  }
}
