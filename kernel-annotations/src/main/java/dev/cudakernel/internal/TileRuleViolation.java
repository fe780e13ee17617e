package dev.cudakernel.internal;

/**
 * A misuse of tiles that constants decide, such as shapes that do not fit. javac refuses a kernel
 * in which a throw of it remains once the constants are known, with this message.
 */
public final class TileRuleViolation extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public TileRuleViolation(String message) {
    super(message);
  }
}
