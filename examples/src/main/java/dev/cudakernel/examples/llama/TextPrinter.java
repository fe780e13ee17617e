package dev.cudakernel.examples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Pattern;

/**
 * Prints UTF-8 that comes in pieces, each character as soon as it is whole. Bytes that make no
 * character become U+FFFD, and control characters, which could upset a terminal, are left out.
 */
public final class TextPrinter {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&\\S]");

  private final PrintStream out;
  private final CharsetDecoder decoder =
      UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
  private ByteBuffer pending = ByteBuffer.allocate(0);

  /** Prints to this stream, in UTF-8 whatever its own encoding is. */
  public TextPrinter(PrintStream out) {
    this.out = out;
  }

  /** Takes the next bytes. */
  public void print(byte[] bytes) {
    pending =
        ByteBuffer.allocate(pending.remaining() + bytes.length).put(pending).put(bytes).flip();
    CharBuffer text = CharBuffer.allocate(pending.remaining());
    decoder.decode(pending, text, false);
    out.writeBytes(CONTROL.matcher(text.flip()).replaceAll("").getBytes(UTF_8));
    out.flush();
  }

  /** Ends the line. A character that the last step has left unfinished is dropped. */
  public void finish() {
    out.write('\n');
    out.flush();
  }
}
