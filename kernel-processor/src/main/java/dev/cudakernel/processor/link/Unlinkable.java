package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Location;
import org.jspecify.annotations.Nullable;

/** Abandons the statement that is being linked. */
final class Unlinkable extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Null if the cause has been reported. */
  final transient @Nullable Finding finding;

  Unlinkable(@Nullable Finding finding) {
    super(null, null, false, false);
    this.finding = finding;
  }

  static Unlinkable of(Problem problem, Location at, Object... details) {
    return new Unlinkable(Finding.of(problem, at, details));
  }
}
