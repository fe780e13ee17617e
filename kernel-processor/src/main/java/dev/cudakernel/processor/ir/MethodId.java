package dev.cudakernel.processor.ir;

/**
 * Names a function.
 *
 * @param owner the binary name of its class
 * @param signature tells it from other functions of the same name
 */
public record MethodId(String owner, String name, String signature) {
  public String simpleOwner() {
    return owner.substring(owner.lastIndexOf('.') + 1);
  }

  @Override
  public String toString() {
    return simpleOwner().replace('$', '.') + "." + name;
  }
}
