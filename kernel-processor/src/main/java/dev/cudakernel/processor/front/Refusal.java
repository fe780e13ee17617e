package dev.cudakernel.processor.front;

import dev.cudakernel.processor.diagnostic.Finding;
import org.jspecify.annotations.Nullable;

/** Abandons the statement that is being lowered. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Null if the cause was reported already, or is an error that javac reports itself. */
  final transient @Nullable Finding finding;

  Refusal(@Nullable Finding finding) {
    super(null, null, false, false);
    this.finding = finding;
  }

  static Refusal silent() {
    return new Refusal(null);
  }
}
