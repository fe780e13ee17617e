package dev.cudakernel.processor.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads a CUDA C file as editors save it. */
final class SourceText {
  private SourceText() {}

  /** With Unix line ends, one of them last, and without a byte order mark. */
  static String decode(byte[] bytes) {
    String text = characters(bytes).replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    return text.endsWith("\n") ? text : text + "\n";
  }

  private static String characters(byte[] bytes) {
    if (bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFE) == 0xFE) {
      return new String(bytes, StandardCharsets.UTF_16);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      // Some code page. Only comments and strings can hold what this reads wrongly.
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }
}
