package dev.cudakernel.examples.llama;

/**
 * The sizes of a model.
 *
 * @param width the length of a token's state
 * @param hidden the units of a feed-forward network
 * @param keyHeads the heads of keys and values, each of which serves an equal share of the heads
 * @param vocabulary the number of tokens
 * @param context the most positions that the model takes
 * @param sharedClassifier whether the embedding also scores the tokens
 */
public record Shape(
    int width,
    int hidden,
    int layers,
    int heads,
    int keyHeads,
    int vocabulary,
    int context,
    boolean sharedClassifier) {
  /** The base of the rotary embedding's frequencies, which llama2.c's files do not state. */
  static final float ROTARY_BASE = 10_000;

  /** Refuses sizes that no model has. Within these limits, a long can count the bytes. */
  public Shape {
    requireWithin("width", width, 1 << 18);
    requireWithin("hidden size", hidden, 1 << 20);
    requireWithin("number of layers", layers, 1 << 12);
    requireWithin("number of heads", heads, width);
    requireWithin("number of key heads", keyHeads, heads);
    requireWithin("vocabulary's size", vocabulary, 1 << 24);
    requireWithin("context's length", context, 1 << 24);
    if (width % heads != 0) {
      throw new IllegalArgumentException(heads + " heads do not divide the width of " + width);
    }
    if (heads % keyHeads != 0) {
      throw new IllegalArgumentException(keyHeads + " key heads do not divide " + heads + " heads");
    }
  }

  /** The length of one head. */
  public int headSize() {
    return width / heads;
  }

  /** The length of a token's keys, and of its values. */
  public int keyWidth() {
    return keyHeads * headSize();
  }

  private static void requireWithin(String name, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(
          "the " + name + " is " + value + ", and not from 1 to " + most);
    }
  }
}
