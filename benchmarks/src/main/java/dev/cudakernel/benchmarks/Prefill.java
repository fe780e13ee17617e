package dev.cudakernel.benchmarks;

import dev.cudakernel.Half;
import dev.cudakernel.algorithms.Attention;
import dev.cudakernel.algorithms.Matmul;
import dev.cudakernel.examples.llama.Decoder;
import dev.cudakernel.examples.llama.HalfWeightsSlices;
import dev.cudakernel.examples.llama.Model;
import dev.cudakernel.examples.llama.Shape;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A model's pass over all tokens of a prompt at once, on the tensor cores, as one graph. It fills a
 * decoder's cache, and scores the token that follows. The model's rows must need no padding.
 */
final class Prefill implements AutoCloseable {
  /** Activations are rounded to 16 bits here, but not in the decoder. A share of the top logit. */
  private static final float TOLERANCE = 0.02f;

  private final Model<HalfWeightsSlices> model;
  private final Decoder<HalfWeightsSlices> decoder;
  private final Shape shape;
  private final int[] prompt;
  private final CudaStream stream;
  private final List<Slice<?>> slices = new ArrayList<>();
  private final Slice<int[]> tokens;
  private final Slice<float[][]> turns;
  private final Slice<float[][]> state;
  private final Slice<Half[][]> normal;
  private final Slice<Half[][]> joined;
  private final Slice<Half[][]> gateUp;
  private final Slice<Half[][]> hidden;
  private final Slice<float[][]> logits;
  private final CudaGraph graph;

  Prefill(
      Model<HalfWeightsSlices> model,
      Decoder<HalfWeightsSlices> decoder,
      int length,
      CudaStream stream) {
    this.model = model;
    this.decoder = decoder;
    this.shape = model.shape();
    this.stream = stream;
    prompt = IntStream.range(0, length).map(i -> (7 * i + 1) % shape.vocabulary()).toArray();
    tokens = allocate(int[].class, length);
    tokens.copyFrom(prompt);
    turns = allocate(float[][].class, length, shape.headSize());
    PrefillKernelsLauncher.tabulateTurns(Range.of(shape.headSize() / 2, length), turns);
    state = allocate(float[][].class, length, shape.width());
    normal = allocate(Half[][].class, length, shape.width());
    joined = allocate(Half[][].class, length, shape.width() + 2L * shape.keyWidth());
    gateUp = allocate(Half[][].class, length, 2L * shape.hidden());
    hidden = allocate(Half[][].class, length, shape.hidden());
    logits = allocate(float[][].class, 1, shape.vocabulary());
    graph = stream.capture(this::enqueue);
  }

  void launch() {
    graph.launch(stream);
  }

  /**
   * The decoder must give these logits from this cache, and also when it takes each token itself.
   */
  void checkAgainstDecoder() {
    launch();
    float[] ours = logits.toArray()[0];
    for (int cached : new int[] {prompt.length - 1, 0}) {
      decoder.resume(cached, prompt);
      IntStream.range(cached, prompt.length).forEach(unused -> decoder.step());
      float[] theirs = decoder.logits();
      double top =
          IntStream.range(0, ours.length).mapToDouble(i -> Math.abs(theirs[i])).max().orElseThrow();
      for (int i = 0; i < ours.length; i++) {
        if (!(Math.abs(ours[i] - theirs[i]) <= TOLERANCE * top)) {
          throw new AssertionError(
              "Token "
                  + i
                  + " has the logit "
                  + ours[i]
                  + ", but the decoder gives "
                  + theirs[i]
                  + ".");
        }
      }
    }
  }

  private void enqueue() {
    int length = prompt.length;
    PrefillKernelsLauncher.embed(over(shape.width()), model.embedding().values(), tokens, state);
    for (int i = 0; i < shape.layers(); i++) {
      enqueueLayer(i);
    }
    normalise(state.slice(length - 1, length), model.finalGains());
    Slice<Half[][]> classifier = model.classifier().values().slice(0, shape.vocabulary());
    Matmul.HALVES.of(normal.slice(0, 1), classifier).transposeB().intoFloats(logits, stream);
  }

  private void enqueueLayer(int i) {
    Model.Layer<HalfWeightsSlices> layer = model.layers().get(i);
    int keysFrom = shape.width();
    int valuesFrom = keysFrom + shape.keyWidth();
    Slice<Half[][]> queries = joined.slice(1, 0, keysFrom);
    Slice<Half[][]> keys = joined.slice(1, keysFrom, valuesFrom);
    Slice<Half[][]> values = joined.slice(1, valuesFrom, valuesFrom + shape.keyWidth());

    normalise(state, layer.attentionGains());
    Matmul.HALVES.of(normal, layer.queryKeyValue().values()).transposeB().into(joined, stream);
    PrefillKernelsLauncher.rotate(
        over(shape.width() / 2), turns, queries, keys, values, decoder.keys(i), decoder.values(i));
    Attention.ofHalves(shape.headSize()).causal().apply(queries, keys, values, normal, stream);
    addToState(normal, layer.output());

    normalise(state, layer.feedForwardGains());
    Matmul.HALVES.of(normal, layer.gateUp().values()).transposeB().into(gateUp, stream);
    PrefillKernelsLauncher.gate(over(shape.hidden()), gateUp, hidden);
    addToState(hidden, layer.down());
  }

  private void addToState(Slice<Half[][]> x, HalfWeightsSlices weights) {
    Matmul.HALVES.of(x, weights.values()).transposeB().accumulate().intoFloats(state, stream);
  }

  private void normalise(Slice<float[][]> rows, Slice<float[]> gains) {
    LaunchConfig config = LaunchConfig.of(rows.length(), PrefillKernels.THREADS).on(stream);
    PrefillKernelsLauncher.normalise(config, rows, gains, normal);
  }

  private Range over(int columns) {
    return Range.of(columns, prompt.length).on(stream);
  }

  private <A> Slice<A> allocate(Class<A> type, long... lengths) {
    Slice<A> slice = model.device().allocate(type, lengths);
    slices.add(slice);
    return slice;
  }

  @Override
  public void close() {
    graph.close();
    slices.forEach(Slice::close);
  }
}
