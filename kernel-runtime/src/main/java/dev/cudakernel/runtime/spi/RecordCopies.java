package dev.cudakernel.runtime.spi;

import java.util.IdentityHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The copies of one record's arrays or slices. Components that are one array stay one. */
public final class RecordCopies {
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

  /** Starts with no copies. */
  public RecordCopies() {}

  /** Makes a copy, unless there is one of the same original already. */
  @SuppressWarnings("unchecked") // The same original has the same type, and so has its copy.
  public <T, C> C once(String component, @Nullable T original, Function<T, C> copy) {
    if (original == null) {
      throw new IllegalArgumentException(
          "Component '"
              + component
              + "' is null. Give it an empty array or slice if it is not needed.");
    }
    return (C) copies.computeIfAbsent(original, same -> copy.apply(original));
  }
}
