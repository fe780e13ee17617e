package dev.cudakernel.suite.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Divides work among processes, since the driver compiles only one module at a time in each. Those
 * whose property {@code differential.claims} names the same empty folder each take the next batch
 * that none has begun. They print each outcome at once, so a run that is cut short still counts.
 */
final class Shards {
  private static final String CLAIMS = System.getProperty("differential.claims", "");

  /** How many items this process has compared, and what differed. */
  record Outcome(int compared, List<String> mismatches) {}

  private Shards() {}

  static <T> List<List<T>> batches(List<T> all, int size) {
    return IntStream.range(0, (all.size() + size - 1) / size)
        .mapToObj(i -> all.subList(i * size, Math.min(all.size(), (i + 1) * size)))
        .toList();
  }

  /** {@code what} names the items, and tells these batches from those of other tests. */
  static <B> Outcome compare(
      String what, List<B> batches, ToIntFunction<B> items, Function<B, List<String>> mismatches) {
    AtomicInteger compared = new AtomicInteger();
    List<String> all =
        IntStream.range(0, batches.size())
            .parallel()
            .filter(i -> claim(what + " " + i))
            .mapToObj(batches::get)
            .flatMap(
                batch -> {
                  List<String> found = mismatches.apply(batch);
                  compared.addAndGet(items.applyAsInt(batch));
                  report(items.applyAsInt(batch) + " " + what, found);
                  return found.stream();
                })
            .toList();
    return new Outcome(compared.get(), all);
  }

  private static boolean claim(String batch) {
    try {
      return CLAIMS.isEmpty() || Path.of(CLAIMS, batch).toFile().createNewFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void report(String batch, List<String> mismatches) {
    if (!CLAIMS.isEmpty()) {
      List<String> lines = new ArrayList<>(mismatches);
      lines.add("a batch of " + batch + " has " + mismatches.size() + " mismatches");
      System.out.println(String.join(System.lineSeparator(), lines));
    }
  }
}
