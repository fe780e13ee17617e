package dev.cudakernel.examples.llama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Tells what a file is by its start, since llama2.c's two formats have no signature to test. */
final class FileKind {
  private static final int START_BYTES = 64;

  private FileKind() {}

  /**
   * The first bytes of a file, in little-endian order.
   *
   * @param role the name of the argument that gave the file
   */
  static ByteBuffer start(Path file, String role) throws IOException {
    if (!Files.exists(file)) {
      throw new IOException("There is no file " + file + ". Check the path of " + role + ".");
    }
    if (!Files.isRegularFile(file)) {
      String kind = Files.isDirectory(file) ? "a folder" : "a pipe or a device";
      throw new IOException(file + " is " + kind + ". Name a file as " + role + ".");
    }
    if (!Files.isReadable(file)) {
      throw new IOException(file + " may not be read. Check its permissions.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return ByteBuffer.wrap(in.readNBytes(START_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  /** What a file is, if it starts as a well-known other format does. */
  static Optional<String> foreign(ByteBuffer start) {
    String text = ISO_8859_1.decode(start.duplicate()).toString();
    if (text.startsWith("GGUF")) {
      return Optional.of("a GGUF file");
    } else if (text.startsWith("24ka")) {
      // This is "ak42", written as a little-endian int.
      return Optional.of("one of llama2.c's newer exports (ak42)");
    } else if (text.startsWith("\0\0\0\0{\"", 4)) {
      return Optional.of("a safetensors file");
    } else if (text.startsWith("PK\3\4")) {
      return Optional.of("a zip archive, such as a PyTorch checkpoint");
    } else if (text.startsWith("\n\16\n\5<unk>")) {
      return Optional.of("a SentencePiece model");
    } else if (text.startsWith("version https://git-lfs")) {
      return Optional.of("a Git LFS pointer to a file that was not downloaded");
    } else if (text.matches("[ -~\\s]{8,}")) {
      return Optional.of("text, such as JSON or a web page");
    }
    return Optional.empty();
  }

  /** A tokenizer's first token has a length and then text, where a checkpoint has small ints. */
  static boolean isTokenizer(ByteBuffer start) {
    return ISO_8859_1.decode(start.duplicate()).toString().startsWith("\5\0\0\0<unk>", 8);
  }
}
