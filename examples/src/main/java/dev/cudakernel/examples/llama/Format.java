package dev.cudakernel.examples.llama;

import dev.cudakernel.examples.llama.EmbeddingLauncher.EmbedFunction;
import dev.cudakernel.examples.llama.ProjectionsLauncher.AddProductFunction;
import dev.cudakernel.examples.llama.ProjectionsLauncher.ClassifyFunction;
import dev.cudakernel.examples.llama.ProjectionsLauncher.GateUpFunction;
import dev.cudakernel.examples.llama.ProjectionsLauncher.QueryKeyValueFunction;
import dev.cudakernel.runtime.DeviceSlice;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A way to store matrices, and the kernels that were compiled for it.
 *
 * @param <W> the slices of one matrix, which is the generated twin of a {@link Weights} record
 */
public final class Format<W> {
  /** 32 bits a weight. */
  public static final Format<FloatWeightsSlices> FLOATS =
      new Format<>(
          Float.BYTES,
          FloatWeightsSlices::new,
          FloatWeightsSlices::close,
          EmbedFunction.FLOAT_WEIGHTS,
          QueryKeyValueFunction.FLOAT_WEIGHTS,
          AddProductFunction.FLOAT_WEIGHTS,
          GateUpFunction.FLOAT_WEIGHTS,
          ClassifyFunction.FLOAT_WEIGHTS);

  /** 16 bits a weight. */
  public static final Format<HalfWeightsSlices> HALVES =
      new Format<>(
          Short.BYTES,
          HalfWeights::from,
          HalfWeightsSlices::close,
          EmbedFunction.HALF_WEIGHTS,
          QueryKeyValueFunction.HALF_WEIGHTS,
          AddProductFunction.HALF_WEIGHTS,
          GateUpFunction.HALF_WEIGHTS,
          ClassifyFunction.HALF_WEIGHTS);

  /** 8 bits a weight, and a float for each row. */
  public static final Format<ByteWeightsSlices> BYTES =
      new Format<>(
          Byte.BYTES,
          ByteWeights::from,
          ByteWeightsSlices::close,
          EmbedFunction.BYTE_WEIGHTS,
          QueryKeyValueFunction.BYTE_WEIGHTS,
          AddProductFunction.BYTE_WEIGHTS,
          GateUpFunction.BYTE_WEIGHTS,
          ClassifyFunction.BYTE_WEIGHTS);

  private static final int PIECE_BYTES = 16;

  private final int weightBytes;

  /** Takes over a matrix of floats, and gives it in this format. */
  final Function<DeviceSlice<float[][]>, W> convert;

  final Consumer<W> close;
  final EmbedFunction<W> embed;
  final QueryKeyValueFunction<W> queryKeyValue;
  final AddProductFunction<W> addProduct;
  final GateUpFunction<W> gateUp;
  final ClassifyFunction<W> classify;

  private Format(
      int weightBytes,
      Function<DeviceSlice<float[][]>, W> convert,
      Consumer<W> close,
      EmbedFunction<W> embed,
      QueryKeyValueFunction<W> queryKeyValue,
      AddProductFunction<W> addProduct,
      GateUpFunction<W> gateUp,
      ClassifyFunction<W> classify) {
    this.weightBytes = weightBytes;
    this.convert = convert;
    this.close = close;
    this.embed = embed;
    this.queryKeyValue = queryKeyValue;
    this.addProduct = addProduct;
    this.gateUp = gateUp;
    this.classify = classify;
  }

  /** The size of one weight. */
  public int weightBytes() {
    return weightBytes;
  }

  /** The pieces that hold a row of so many weights. */
  int pieces(int columns) {
    return (columns * weightBytes + PIECE_BYTES - 1) / PIECE_BYTES;
  }

  /** The length of such a row, and of the vectors that it is multiplied by, with their padding. */
  int padded(int columns) {
    return pieces(columns) * PIECE_BYTES / weightBytes;
  }
}
