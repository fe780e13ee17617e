package dev.cudakernel.examples.llama;

/** The kinds of weights in a model. Each is a matrix with a row for each output, or one row. */
public enum Tensor {
  EMBEDDING,
  ATTENTION_GAINS,
  QUERY,
  KEY,
  VALUE,
  OUTPUT,
  FEED_FORWARD_GAINS,
  GATE,
  DOWN,
  UP,
  FINAL_GAINS,
  CLASSIFIER;

  /** How many of this kind a model has. */
  public int count(Shape shape) {
    return switch (this) {
      case EMBEDDING, FINAL_GAINS -> 1;
      case CLASSIFIER -> shape.sharedClassifier() ? 0 : 1;
      default -> shape.layers();
    };
  }

  /** The number of outputs, or 1 for the gains of a normalisation. */
  public int rows(Shape shape) {
    return switch (this) {
      case EMBEDDING, CLASSIFIER -> shape.vocabulary();
      case ATTENTION_GAINS, FEED_FORWARD_GAINS, FINAL_GAINS -> 1;
      case QUERY, OUTPUT, DOWN -> shape.width();
      case KEY, VALUE -> shape.keyWidth();
      case GATE, UP -> shape.hidden();
    };
  }

  /** The number of inputs. */
  public int columns(Shape shape) {
    return this == DOWN ? shape.hidden() : shape.width();
  }

  /** The number of weights in one of this kind. */
  public long length(Shape shape) {
    return (long) rows(shape) * columns(shape);
  }
}
