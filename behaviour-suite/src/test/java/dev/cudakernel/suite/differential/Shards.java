package dev.cudakernel.suite.differential;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides work among processes, since the driver compiles only one module at a time in each. With
 * the property {@code differential.shard=3/16}, this process takes the fourth of every 16 batches.
 */
final class Shards {
  private static final String[] SHARD = System.getProperty("differential.shard", "0/1").split("/");

  private Shards() {}

  static <T> List<List<T>> batches(List<T> all, int size) {
    return IntStream.range(0, (all.size() + size - 1) / size)
        .mapToObj(i -> all.subList(i * size, Math.min(all.size(), (i + 1) * size)))
        .toList();
  }

  static <T> List<T> own(List<T> batches) {
    return IntStream.range(0, batches.size())
        .filter(i -> i % Integer.parseInt(SHARD[1]) == Integer.parseInt(SHARD[0]))
        .mapToObj(batches::get)
        .toList();
  }
}
