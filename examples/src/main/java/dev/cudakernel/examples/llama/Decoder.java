package dev.cudakernel.examples.llama;

import dev.cudakernel.examples.llama.EmbeddingLauncher.EmbedArguments;
import dev.cudakernel.examples.llama.ProjectionsLauncher.AddProductArguments;
import dev.cudakernel.examples.llama.ProjectionsLauncher.ClassifyArguments;
import dev.cudakernel.examples.llama.ProjectionsLauncher.GateUpArguments;
import dev.cudakernel.examples.llama.ProjectionsLauncher.QueryKeyValueArguments;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticStreamSerialization;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Continues a sequence of tokens, always with the likeliest.
 *
 * <p>A step is one launch of a graph, which has six kernels for each layer. The position and the
 * tokens stay on the device, so the graph never changes, and a step needs nothing from the host.
 * Each kernel starts, and loads its first weights, while the one before it is still running.
 *
 * @param <W> the slices of one matrix
 */
public final class Decoder<W> implements AutoCloseable {
  private final Model<W> model;
  private final Shape shape;
  private final Format<W> format;
  private final int context;
  private final List<Slice<?>> slices = new ArrayList<>();

  /** The position of the latest step, or -1 before the first. */
  private final Slice<int[]> position;

  /** The {@link Choice} of a token for each position. */
  private final Slice<long[]> choices;

  private final List<Slice<float[][]>> keys = new ArrayList<>();
  private final List<Slice<float[][]>> values = new ArrayList<>();
  private final Slice<float[]> state;
  private final Slice<float[]> rotation;
  private final Slice<float[]> query;
  private final Slice<float[][][]> parts;
  private final Slice<float[]> attended;
  private final Slice<float[]> hidden;
  private final Slice<float[]> logits;
  private final CudaStream stream;
  private final CudaGraph graph;
  private int steps;
  private int stepLimit;

  /** Makes room for so many steps. Call {@link #start} next, and close the model last. */
  public Decoder(Model<W> model, int context) {
    this.model = model;
    this.shape = model.shape();
    this.format = model.format();
    this.context = context;
    requireSupported(shape);
    if (context < 1 || context > shape.context()) {
      throw new IllegalArgumentException(
          "The model takes 1 to " + shape.context() + " steps, and not " + context + ".");
    }
    position = allocate(int[].class, 1);
    choices = allocate(long[].class, context + 1L);
    for (int layer = 0; layer < shape.layers(); layer++) {
      keys.add(allocate(float[][].class, context, shape.keyWidth()));
      values.add(allocate(float[][].class, context, shape.keyWidth()));
    }
    state = allocate(float[].class, format.padded(shape.width()));
    rotation = allocate(float[].class, shape.headSize());
    query = allocate(float[].class, shape.width());
    parts =
        allocate(
            float[][][].class, shape.heads(), Attention.splits(context), Attention.PART_LENGTH);
    attended = allocate(float[].class, format.padded(shape.width()));
    hidden = allocate(float[].class, format.padded(shape.hidden()));
    logits = allocate(float[].class, shape.vocabulary());
    stream = model.device().createStream();
    graph = stream.capture(this::enqueueStep);
  }

  /** Throws an {@link IllegalArgumentException} if the kernels cannot run such a model. */
  public static void requireSupported(Shape shape) {
    if (shape.headSize() % 4 != 0 || shape.headSize() > Attention.MAX_HEAD_SIZE) {
      throw new IllegalArgumentException(
          "The model's heads have a size of "
              + shape.headSize()
              + ". Use a model where that is a multiple of 4, up to "
              + Attention.MAX_HEAD_SIZE
              + ".");
    }
  }

  /** Begins a new sequence with these tokens, each of which takes a step too. */
  public void start(int... prompt) {
    resume(0, prompt);
  }

  /**
   * Begins a sequence whose first tokens need no step, since their {@link #keys} and {@link
   * #values} are in the cache already. At least one token of the prompt must be left.
   */
  public void resume(int cached, int... prompt) {
    if (prompt.length < 1 || prompt.length > context) {
      throw new IllegalArgumentException(
          "A prompt has 1 to " + context + " tokens, and not " + prompt.length + ".");
    }
    Objects.checkIndex(cached, prompt.length);
    long[] initial = new long[context + 1];
    Arrays.fill(initial, Choice.NONE);
    for (int i = 0; i < prompt.length; i++) {
      initial[i] = Choice.forced(Objects.checkIndex(prompt[i], shape.vocabulary()));
    }
    choices.copyFrom(initial);
    position.fill(cached - 1);
    steps = cached;
    stepLimit = context;
  }

  /** Enqueues the step that takes in the next token and picks the one after it. */
  public void step() {
    if (steps == stepLimit) {
      throw new IllegalStateException("No step is left. Call start to begin a sequence.");
    }
    steps++;
    graph.launch(stream);
  }

  /** Waits for the latest step, and gives the token after it: the prompt's, or else the best. */
  public int next() {
    return Choice.token(choices.slice(steps, steps + 1L).toArray()[0]);
  }

  /** Waits for the latest step, and gives its score for each token. */
  public float[] logits() {
    return logits.toArray();
  }

  /** A layer's cache of rotated keys, with a row for each position. */
  public Slice<float[][]> keys(int layer) {
    return keys.get(layer);
  }

  /** A layer's cache of values, with a row for each position. */
  public Slice<float[][]> values(int layer) {
    return values.get(layer);
  }

  @Override
  public void close() {
    try (stream;
        graph) {
      slices.forEach(Slice::close);
    }
  }

  private void enqueueStep() {
    format.embed.launch(
        LaunchConfig.of(1, Embedding.THREADS).on(stream),
        new EmbedArguments<>(model.embedding(), choices, position, state, rotation));
    for (int i = 0; i < shape.layers(); i++) {
      enqueueLayer(i);
    }
    format.classify.launch(
        product(shape.vocabulary(), shape.width()),
        new ClassifyArguments<>(
            model.classifier(),
            model.finalGains(),
            state,
            shape.width(),
            position,
            logits,
            choices));
  }

  private void enqueueLayer(int i) {
    Model.Layer<W> layer = model.layers().get(i);
    int width = shape.width();
    // Later kernels read what the embedding wrote before they wait, so none may overlap with it.
    boolean startsEarly = i > 0;
    format.queryKeyValue.launch(
        config(Products.covering(width + 2 * shape.keyWidth(), format.pieces(width)), startsEarly),
        new QueryKeyValueArguments<>(
            layer.queryKeyValue(),
            layer.attentionGains(),
            state,
            position,
            rotation,
            query,
            keys(i),
            values(i)));
    AttentionLauncher.weigh(
        config(Attention.weighing(shape, context), true),
        shape.headSize() / 4,
        shape.heads() / shape.keyHeads(),
        position,
        query,
        keys(i),
        values(i),
        parts);
    AttentionLauncher.merge(config(Attention.merging(shape), true), parts, attended);
    format.addProduct.launch(
        product(width, width), new AddProductArguments<>(layer.output(), attended, state));
    format.gateUp.launch(
        product(2 * shape.hidden(), width),
        new GateUpArguments<>(layer.gateUp(), layer.feedForwardGains(), state, width, hidden));
    format.addProduct.launch(
        product(width, shape.hidden()), new AddProductArguments<>(layer.down(), hidden, state));
  }

  private LaunchConfig product(int rows, int columns) {
    return config(Products.covering(rows, format.pieces(columns)), true);
  }

  /** A device that cannot start a kernel before the last has ended ignores that attribute. */
  private LaunchConfig config(LaunchConfig.Builder grid, boolean startsEarly) {
    return grid.attributes(new ProgrammaticStreamSerialization(startsEarly)).build().on(stream);
  }

  private <A> Slice<A> allocate(Class<A> type, long... lengths) {
    Slice<A> slice = model.device().allocate(type, lengths);
    slices.add(slice);
    return slice;
  }
}
