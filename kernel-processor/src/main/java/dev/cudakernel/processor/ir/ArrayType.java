package dev.cudakernel.processor.ir;

/** A pointer and a length. Which memory it points into follows from where the value came from. */
public record ArrayType(Type element) implements Type {
  @Override
  public String toString() {
    return element + "[]";
  }
}
