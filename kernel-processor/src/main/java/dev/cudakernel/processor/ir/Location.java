package dev.cudakernel.processor.ir;

/**
 * A place in a Java file.
 *
 * @param source the file's path from its source root, with slashes
 * @param offset in characters, which tells apart the places of one line
 */
public record Location(String source, int line, int offset) {
  public String fileName() {
    return source.substring(source.lastIndexOf('/') + 1);
  }

  @Override
  public String toString() {
    return fileName() + ":" + line;
  }
}
