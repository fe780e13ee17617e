package dev.cudakernel.examples.llama;

import dev.cudakernel.runtime.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;

/**
 * A model in llama2.c's legacy format: seven ints, and then floats, all little-endian. The tensors
 * are in the order of {@link Tensor}, and each kind has all its layers together.
 */
public final class Checkpoint implements Source {
  private static final int HEADER_BYTES = 7 * Integer.BYTES;
  private static final String REMEDY =
      " MODEL must be in llama2.c's legacy float32 format, as stories15M.bin is."
          + " Its export.py writes that with --version 0.";

  private final Path file;
  private final Shape shape;

  private Checkpoint(Path file, Shape shape) {
    this.file = file;
    this.shape = shape;
  }

  /** Reads the header, and checks it against the file's size. The weights stay in the file. */
  public static Checkpoint read(Path file) throws IOException {
    ByteBuffer start = FileKind.start(file, "MODEL");
    Optional<String> foreign = FileKind.foreign(start);
    if (foreign.isPresent()) {
      throw new IOException(file + " is " + foreign.get() + "." + REMEDY);
    }
    if (FileKind.isTokenizer(start)) {
      throw new IOException(
          file + " is a tokenizer. Name the model first, and the tokenizer second.");
    }
    long actual = Files.size(file);
    if (start.limit() < HEADER_BYTES) {
      throw new IOException(
          file
              + " is cut short: its "
              + actual
              + " bytes are less than a header. Download it again.");
    }
    Checkpoint checkpoint;
    try {
      checkpoint = new Checkpoint(file, shapeOf(start));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " has no model's header: " + e.getMessage() + "." + REMEDY, e);
    }
    long expected = checkpoint.sizeInBytes();
    String sizes = "it has " + actual + " bytes, and its header asks for " + expected;
    if (actual < expected) {
      throw new IOException(file + " is cut short: " + sizes + ". Download or export it again.");
    }
    if (actual > expected) {
      throw new IOException(file + " is too long: " + sizes + "." + REMEDY);
    }
    return checkpoint;
  }

  /** Whether a file that starts so has a header that a model could have. */
  static boolean hasHeader(ByteBuffer start) {
    try {
      return start.limit() >= HEADER_BYTES && shapeOf(start).headSize() > 1;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public Shape shape() {
    return shape;
  }

  /** The size of the file. */
  public long sizeInBytes() {
    Tensor last = Tensor.CLASSIFIER;
    return offset(last, last.count(shape));
  }

  @Override
  public Slice<float[]> open(Tensor tensor, int layer) {
    try {
      return Slice.map(file, offset(tensor, layer), float[].class, tensor.length(shape));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long offset(Tensor tensor, int layer) {
    long floats = layer * tensor.length(shape);
    for (Tensor earlier : EnumSet.complementOf(EnumSet.range(tensor, Tensor.CLASSIFIER))) {
      floats += earlier.count(shape) * earlier.length(shape);
    }
    if (tensor == Tensor.CLASSIFIER) {
      // Two tables of the rotary embedding come before it, which llama2.c does not use either.
      floats += 2 * ((long) shape.context() * shape.headSize() / 2);
    }
    return HEADER_BYTES + floats * Float.BYTES;
  }

  private static Shape shapeOf(ByteBuffer start) {
    int[] header = new int[HEADER_BYTES / Integer.BYTES];
    start.asIntBuffer().get(header);
    // A negative size of the vocabulary says that the classifier has weights of its own.
    return new Shape(
        header[0],
        header[1],
        header[2],
        header[3],
        header[4],
        Math.abs(header[5]),
        header[6],
        header[5] > 0);
  }
}
