package dev.cudakernel.examples.llama;

import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** The same model in plain Java and in doubles, to check the kernels against. */
public final class Reference {
  /** A matrix is read in bands of so many rows, so that a large one needs no large heap. */
  private static final int BAND = 1024;

  /** The error that rounding to floats may cause, as a share of the largest logit. */
  private static final double TOLERANCE = 1e-3;

  private final Source source;
  private final Shape shape;

  private Reference(Source source) {
    this.source = source;
    this.shape = source.shape();
  }

  /**
   * Has a decoder continue a prompt. Throws an {@link AssertionError} unless each step has plain
   * Java's logits, and gives the prompt's next token or else the first of the best.
   */
  public static void check(Decoder<?> decoder, Source source, int steps, int... prompt) {
    int[] tokens = Arrays.copyOf(prompt, steps + 1);
    float[][] actual = new float[steps][];
    decoder.start(prompt);
    for (int step = 0; step < steps; step++) {
      decoder.step();
      actual[step] = decoder.logits();
      if (step + 1 >= prompt.length) {
        tokens[step + 1] = best(actual[step]);
      }
      if (decoder.next() != tokens[step + 1]) {
        throw new AssertionError(
            "Step " + step + " gave token " + decoder.next() + ", not " + tokens[step + 1] + ".");
      }
    }
    double[][] expected = new Reference(source).logits(Arrays.copyOf(tokens, steps));
    for (int step = 0; step < steps; step++) {
      double allowed = TOLERANCE * Arrays.stream(expected[step]).map(Math::abs).max().orElseThrow();
      for (int token = 0; token < expected[step].length; token++) {
        double error = Math.abs(actual[step][token] - expected[step][token]);
        if (Double.isNaN(error) || error > allowed) {
          throw new AssertionError(
              "Step %d gave token %d the logit %s, not %s."
                  .formatted(step, token, actual[step][token], expected[step][token]));
        }
      }
    }
  }

  private static int best(float[] logits) {
    return IntStream.range(0, logits.length)
        .reduce((a, b) -> logits[b] > logits[a] ? b : a)
        .orElseThrow();
  }

  /** The logits after each token. Here and below, a matrix has a row for each position. */
  private double[][] logits(int[] tokens) {
    double[][] states = embed(tokens);
    for (int layer = 0; layer < shape.layers(); layer++) {
      double[][] normal = normalise(Tensor.ATTENTION_GAINS, layer, states);
      double[][] queries = rotate(multiply(Tensor.QUERY, layer, normal));
      double[][] keys = rotate(multiply(Tensor.KEY, layer, normal));
      double[][] values = multiply(Tensor.VALUE, layer, normal);
      states =
          zip(states, multiply(Tensor.OUTPUT, layer, attend(queries, keys, values)), Double::sum);

      normal = normalise(Tensor.FEED_FORWARD_GAINS, layer, states);
      double[][] hidden =
          zip(
              multiply(Tensor.GATE, layer, normal),
              multiply(Tensor.UP, layer, normal),
              (gate, up) -> gate / (1 + Math.exp(-gate)) * up);
      states = zip(states, multiply(Tensor.DOWN, layer, hidden), Double::sum);
    }
    Tensor classifier = shape.sharedClassifier() ? Tensor.EMBEDDING : Tensor.CLASSIFIER;
    return multiply(classifier, 0, normalise(Tensor.FINAL_GAINS, 0, states));
  }

  private double[][] embed(int[] tokens) {
    double[][] states = new double[tokens.length][shape.width()];
    try (Slice<float[]> table = source.open(Tensor.EMBEDDING, 0)) {
      for (int position = 0; position < tokens.length; position++) {
        long from = (long) tokens[position] * shape.width();
        float[] row = table.slice(from, from + shape.width()).toArray();
        Arrays.setAll(states[position], i -> row[i]);
      }
    }
    return states;
  }

  private double[][] normalise(Tensor tensor, int layer, double[][] states) {
    double[][] normal = new double[states.length][shape.width()];
    try (Slice<float[]> slice = source.open(tensor, layer)) {
      float[] gains = slice.toArray();
      for (int position = 0; position < states.length; position++) {
        double[] state = states[position];
        double meanSquare = Arrays.stream(state).map(x -> x * x).average().orElseThrow();
        Arrays.setAll(normal[position], i -> gains[i] * state[i] / Math.sqrt(meanSquare + 1e-5));
      }
    }
    return normal;
  }

  private double[][] multiply(Tensor tensor, int layer, double[][] inputs) {
    int rows = tensor.rows(shape);
    int columns = tensor.columns(shape);
    double[][] outputs = new double[inputs.length][rows];
    try (Slice<float[]> slice = source.open(tensor, layer)) {
      Slice<float[][]> matrix = slice.reshape(float[][].class, rows, columns);
      for (int from = 0; from < rows; from += BAND) {
        float[][] band = matrix.slice(from, Math.min(rows, from + BAND)).toArray();
        for (int position = 0; position < inputs.length; position++) {
          for (int row = 0; row < band.length; row++) {
            double sum = 0;
            for (int column = 0; column < columns; column++) {
              sum += band[row][column] * inputs[position][column];
            }
            outputs[position][from + row] = sum;
          }
        }
      }
    }
    return outputs;
  }

  private double[][] rotate(double[][] vectors) {
    double size = shape.headSize();
    for (int position = 0; position < vectors.length; position++) {
      double[] vector = vectors[position];
      for (int i = 0; i < vector.length; i += 2) {
        double angle = position / Math.pow(Shape.ROTARY_BASE, i % size / size);
        double x = vector[i];
        double y = vector[i + 1];
        vector[i] = x * Math.cos(angle) - y * Math.sin(angle);
        vector[i + 1] = x * Math.sin(angle) + y * Math.cos(angle);
      }
    }
    return vectors;
  }

  private double[][] attend(double[][] queries, double[][] keys, double[][] values) {
    int size = shape.headSize();
    double[][] attended = new double[queries.length][shape.width()];
    for (int position = 0; position < queries.length; position++) {
      for (int head = 0; head < shape.heads(); head++) {
        int keyHead = head / (shape.heads() / shape.keyHeads());
        double[] scores = new double[position + 1];
        for (int earlier = 0; earlier <= position; earlier++) {
          for (int i = 0; i < size; i++) {
            scores[earlier] +=
                queries[position][head * size + i] * keys[earlier][keyHead * size + i];
          }
          scores[earlier] /= Math.sqrt(size);
        }
        double[] weights = softmax(scores);
        for (int earlier = 0; earlier <= position; earlier++) {
          for (int i = 0; i < size; i++) {
            attended[position][head * size + i] +=
                weights[earlier] * values[earlier][keyHead * size + i];
          }
        }
      }
    }
    return attended;
  }

  private static double[] softmax(double[] scores) {
    double top = Arrays.stream(scores).max().orElseThrow();
    double[] weights = Arrays.stream(scores).map(score -> Math.exp(score - top)).toArray();
    double sum = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / sum).toArray();
  }

  private static double[][] zip(double[][] a, double[][] b, DoubleBinaryOperator operator) {
    double[][] result = new double[a.length][a[0].length];
    for (int position = 0; position < a.length; position++) {
      for (int i = 0; i < a[position].length; i++) {
        result[position][i] = operator.applyAsDouble(a[position][i], b[position][i]);
      }
    }
    return result;
  }
}
