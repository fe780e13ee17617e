package dev.cudakernel.examples.llama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cudakernel.examples.llama.Tokenizer.Token;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads llama2.c's format of tokenizers: the length of the longest token, and then each token's
 * score, length and bytes. The numbers are little-endian, and their count is the model's to know.
 */
public final class TokenizerFile {
  private static final int MAX_TOKEN_BYTES = 4096;

  /** How far past the model's vocabulary the tokens are counted, to tell how many there are. */
  private static final int MAX_SURPLUS = 1 << 20;

  private static final String REMEDY =
      " TOKENIZER must be in llama2.c's format, as its tokenizer.bin is."
          + " Its tokenizer.py converts a SentencePiece model.";
  private static final String MISMATCH = " Name the tokenizer that the model was trained with.";

  private TokenizerFile() {}

  /** Reads a file that must have exactly so many tokens. */
  public static Tokenizer read(Path file, int vocabulary) throws IOException {
    ByteBuffer start = FileKind.start(file, "TOKENIZER");
    Optional<String> foreign = FileKind.foreign(start);
    if (foreign.isPresent()) {
      throw new IOException(file + " is " + foreign.get() + "." + REMEDY);
    }
    if (Checkpoint.hasHeader(start)) {
      throw new IOException(file + " is a model. Name the model first, and the tokenizer second.");
    }
    List<Token> tokens = new ArrayList<>();
    long left = Files.size(file) - Integer.BYTES;
    int count = 0;
    try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      int longest = readInt(in);
      if (longest < 1 || longest > MAX_TOKEN_BYTES) {
        throw new IOException(
            file
                + " is no tokenizer: it says that its longest token has "
                + longest
                + " bytes."
                + REMEDY);
      }
      for (; left > 0 && count < vocabulary + MAX_SURPLUS; count++) {
        float score = Float.intBitsToFloat(readInt(in));
        int length = readInt(in);
        if (length < 0 || length > longest) {
          throw count >= vocabulary
              ? tooLong(file, vocabulary)
              : new IOException(
                  file
                      + " is damaged, or no tokenizer: token "
                      + count
                      + " has "
                      + length
                      + " bytes."
                      + REMEDY);
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        left -= Float.BYTES + Integer.BYTES + length;
        if (count < vocabulary) {
          tokens.add(new Token(new String(bytes, ISO_8859_1), score));
        }
      }
    } catch (EOFException e) {
      throw count >= vocabulary
          ? tooLong(file, vocabulary)
          : new IOException(
              file
                  + " is cut short, after "
                  + count
                  + " of "
                  + vocabulary
                  + " tokens. Download it again.",
              e);
    }
    if (left > 0) {
      throw tooLong(file, vocabulary);
    }
    if (count != vocabulary) {
      throw new IOException(
          file + " has " + count + " tokens, and the model has " + vocabulary + "." + MISMATCH);
    }
    return new Tokenizer(tokens);
  }

  private static IOException tooLong(Path file, int vocabulary) {
    return new IOException(
        file + " is too long: it goes on after the model's " + vocabulary + " tokens." + MISMATCH);
  }

  private static int readInt(DataInputStream in) throws IOException {
    return Integer.reverseBytes(in.readInt());
  }
}
