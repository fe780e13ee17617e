package dev.cudakernel.runtime.internal.order;

import dev.cudakernel.runtime.internal.backend.Failure;
import org.jspecify.annotations.Nullable;

/** What a queue remembers of work in flight. It is reused once that is retired. */
final class Operation {
  final Uses uses = new Uses();

  /** The point of another queue that this operation waits for. */
  @Nullable Point awaited;

  Work.@Nullable Blocking blocking;

  /** Set if a caller is blocked on this operation, and so takes its failure from the stream. */
  @Nullable Outcome outcome;

  /** Where a blocked caller finds how its operation ended. */
  static final class Outcome {
    volatile @Nullable Failure failure;
  }

  /**
   * Settles the finished operation.
   *
   * @return a failure that the stream's next wait must throw
   */
  @Nullable Failure retire(@Nullable Failure fault) {
    Failure inherited = uses.spoiledInput();
    Failure failure = inherited == null ? fault : inherited;
    uses.settle(failure);
    Failure onHost = blocking == null ? null : blocking.hostFailure();
    Outcome blocked = outcome;
    awaited = null;
    blocking = null;
    outcome = null;
    if (blocked == null) {
      return failure == null ? onHost : failure;
    }
    blocked.failure = failure;
    return null;
  }
}
