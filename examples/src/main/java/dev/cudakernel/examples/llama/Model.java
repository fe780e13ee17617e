package dev.cudakernel.examples.llama;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A model's weights on a device. A matrix has a row for each output. Zeros pad it to a multiple of
 * eight rows, and each row to a multiple of 16 bytes. The gains are as long as a row.
 *
 * @param <W> the slices of one matrix
 */
public final class Model<W> implements AutoCloseable {
  /**
   * The weights of one layer. Matrices that multiply the same vector are joined into one.
   *
   * @param queryKeyValue the rows of the query, then those of the key, then those of the value
   * @param gateUp for each hidden unit, its row of the gate and then its row of the up projection
   */
  public record Layer<W>(
      Slice<float[]> attentionGains,
      W queryKeyValue,
      W output,
      Slice<float[]> feedForwardGains,
      W gateUp,
      W down) {}

  private final Device device;
  private final Source source;
  private final Shape shape;
  private final Format<W> format;
  private final List<Runnable> closers = new ArrayList<>();
  private final W embedding;
  private final List<Layer<W>> layers;
  private final Slice<float[]> finalGains;
  private final W classifier;

  /** Copies the weights to the device, and converts them there, one matrix at a time. */
  public Model(Device device, Source source, Format<W> format) {
    this.device = device;
    this.source = source;
    this.shape = source.shape();
    this.format = format;
    embedding = stacked(0, Tensor.EMBEDDING);
    layers = IntStream.range(0, shape.layers()).mapToObj(this::layer).toList();
    finalGains = gains(0, Tensor.FINAL_GAINS);
    classifier = shape.sharedClassifier() ? embedding : stacked(0, Tensor.CLASSIFIER);
  }

  /** Where the weights are. */
  public Device device() {
    return device;
  }

  /** The model's sizes. */
  public Shape shape() {
    return shape;
  }

  /** How the matrices are stored. */
  public Format<W> format() {
    return format;
  }

  /** The first state of each token. */
  public W embedding() {
    return embedding;
  }

  /** The layers, in order. */
  public List<Layer<W>> layers() {
    return layers;
  }

  /** The gains of the normalisation before the classifier. */
  public Slice<float[]> finalGains() {
    return finalGains;
  }

  /** The matrix that scores the tokens, which may be the embedding. */
  public W classifier() {
    return classifier;
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }

  private Layer<W> layer(int layer) {
    return new Layer<>(
        gains(layer, Tensor.ATTENTION_GAINS),
        stacked(layer, Tensor.QUERY, Tensor.KEY, Tensor.VALUE),
        stacked(layer, Tensor.OUTPUT),
        gains(layer, Tensor.FEED_FORWARD_GAINS),
        gateUp(layer),
        stacked(layer, Tensor.DOWN));
  }

  private Slice<float[]> gains(int layer, Tensor tensor) {
    DeviceSlice<float[]> gains = device.allocate(float[].class, format.padded(shape.width()));
    closers.add(gains::close);
    copy(layer, tensor, gains.reshape(float[][].class, 1, gains.length()));
    return gains;
  }

  private W stacked(int layer, Tensor... tensors) {
    int rows = Arrays.stream(tensors).mapToInt(tensor -> tensor.rows(shape)).sum();
    DeviceSlice<float[][]> matrix = zeros(rows, tensors[0].columns(shape));
    int from = 0;
    for (Tensor tensor : tensors) {
      int to = from + tensor.rows(shape);
      copy(layer, tensor, matrix.slice(from, to));
      from = to;
    }
    return convert(matrix);
  }

  private W gateUp(int layer) {
    int rows = 2 * shape.hidden();
    DeviceSlice<float[][]> matrix = zeros(rows, shape.width());
    long columns = matrix.shape()[1];
    Slice<float[][]> sideBySide =
        matrix.slice(0, rows).reshape(float[][].class, shape.hidden(), 2 * columns);
    copy(layer, Tensor.GATE, sideBySide.slice(1, 0, columns));
    copy(layer, Tensor.UP, sideBySide.slice(1, columns, 2 * columns));
    return convert(matrix);
  }

  private DeviceSlice<float[][]> zeros(int rows, int columns) {
    return device.allocate(float[][].class, Products.paddedRows(rows), format.padded(columns));
  }

  private void copy(int layer, Tensor tensor, Slice<float[][]> padded) {
    int columns = tensor.columns(shape);
    try (Slice<float[]> weights = source.open(tensor, layer)) {
      padded
          .slice(1, 0, columns)
          .copyFrom(weights.reshape(float[][].class, tensor.rows(shape), columns));
    }
  }

  private W convert(DeviceSlice<float[][]> floats) {
    W matrix = format.convert.apply(floats);
    closers.add(() -> format.close.accept(matrix));
    return matrix;
  }
}
