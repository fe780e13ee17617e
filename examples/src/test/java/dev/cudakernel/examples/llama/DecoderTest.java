package dev.cudakernel.examples.llama;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The example's own check covers floats, and a context that the attention splits. */
class DecoderTest {
  private static final Shape SMALL = new Shape(8, 8, 1, 2, 2, 11, 4, true);

  private final Device device = Device.getDefault();

  static Stream<Arguments> models() {
    // Rows end within a piece, matrices within a block, and heads within a team.
    Shape ragged = new Shape(36, 21, 2, 3, 1, 13, 3, false);
    return Stream.of(
        Arguments.of(Format.HALVES, ragged),
        Arguments.of(Format.BYTES, ragged),
        // A row of the down projection takes all warps, and a second pass.
        Arguments.of(Format.FLOATS, new Shape(4, 2054, 1, 1, 1, 5, 2, true)),
        // The attention has all its splits, and some take a second pass.
        Arguments.of(Format.FLOATS, new Shape(4, 4, 1, 1, 1, 5, 520, true)),
        // A team is a whole warp.
        Arguments.of(Format.FLOATS, new Shape(128, 4, 1, 1, 1, 5, 2, true)));
  }

  @ParameterizedTest
  @MethodSource("models")
  <W> void itAgreesWithPlainJava(Format<W> format, Shape shape) {
    Source source = new RandomSource(device, shape);
    try (Model<W> model = new Model<>(device, source, format);
        Decoder<W> decoder = new Decoder<>(model, shape.context())) {
      assertThatCode(() -> Reference.check(decoder, source, shape.context(), 1, 4))
          .doesNotThrowAnyException();
    }
  }

  @Test
  void theCheckNoticesOneWrongMatrix() {
    Source right = new RandomSource(device, SMALL);
    Source wrong =
        new Source() {
          @Override
          public Shape shape() {
            return SMALL;
          }

          @Override
          public Slice<float[]> open(Tensor tensor, int layer) {
            return right.open(tensor == Tensor.KEY ? Tensor.QUERY : tensor, layer);
          }
        };
    try (var model = new Model<>(device, wrong, Format.FLOATS);
        var decoder = new Decoder<>(model, 4)) {
      assertThatThrownBy(() -> Reference.check(decoder, right, 4, 1, 5, 9))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("the logit");
    }
  }

  @Test
  void itResumesFromACacheThatWasFilledElsewhereAndStopsAtItsEnd() {
    try (var model = new Model<>(device, new RandomSource(device, SMALL), Format.FLOATS);
        var first = new Decoder<>(model, 3);
        var second = new Decoder<>(model, 3)) {
      assertThatIllegalStateException().isThrownBy(first::step);
      assertThatIllegalArgumentException().isThrownBy(() -> first.start(1, 2, 3, 4));
      first.start(1, 7, 3);
      first.step();
      first.step();
      second.keys(0).copyFrom(first.keys(0));
      second.values(0).copyFrom(first.values(0));
      first.step();

      second.resume(2, 1, 7, 3);
      second.step();

      assertThat(second.logits()).containsExactly(first.logits());
      assertThatIllegalStateException().isThrownBy(second::step);
    }
  }

  @Test
  void choicesAreOrderedByScoreAndThenByTheEarlierToken() {
    long[] ascending = {
      Choice.NONE,
      Choice.of(0, Float.NEGATIVE_INFINITY),
      Choice.of(1, -2),
      Choice.of(2, -1),
      Choice.of(4, 0f),
      Choice.of(3, -0f),
      Choice.of(5, 1),
      Choice.of(0, Float.intBitsToFloat(Integer.MAX_VALUE)),
      Choice.forced(6)
    };

    assertThat(ascending).isSorted().doesNotHaveDuplicates();
    assertThat(Arrays.stream(ascending).skip(1).mapToInt(Choice::token))
        .containsExactly(0, 1, 2, 4, 3, 5, 0, 6);
  }
}
