package dev.cudakernel.processor.ir;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Text as it may stand in CUDA C and in a native template. */
public final class CText {
  private static final String ESCAPED = "\"\\?;$";

  private CText() {}

  /** A string literal in ASCII, with octal escapes, which unlike hex ones have a fixed length. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (byte b : text.getBytes(UTF_8)) {
      if (b == '\n') {
        quoted.append("\\n");
      } else if (b < ' ' || b > '~' || ESCAPED.indexOf(b) >= 0) {
        quoted.append('\\').append(Integer.toOctalString(0x200 | (b & 0xFF)).substring(1));
      } else {
        quoted.append((char) b);
      }
    }
    return quoted.append('"').toString();
  }

  /** A path for a line directive. NVRTC would put the build's own folder before a relative one. */
  public static String rooted(String path) {
    return quote("/" + path);
  }
}
