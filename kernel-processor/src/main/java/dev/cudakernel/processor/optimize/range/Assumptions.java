package dev.cudakernel.processor.optimize.range;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What an analysis has taken for granted so far. All of it must be tested before its code runs. */
final class Assumptions {
  private final int limit;
  private final List<Condition> granted = new ArrayList<>();

  Assumptions(int limit) {
    this.limit = limit;
  }

  /**
   * Whether all of these hold. One that does not follow by itself is assumed only if that is
   * wanted, and it holds in the ordinary case: one that failed would cost all the others.
   */
  boolean hold(boolean wanted, Condition... conditions) {
    List<Condition> open = open(conditions);
    return open.isEmpty()
        || (wanted
            && open.stream().allMatch(c -> c.small().sample <= c.large().sample)
            && grant(open));
  }

  /** Like {@link #hold}, for a caller who has judged that they are likely. */
  boolean holdIfPossible(Condition... conditions) {
    List<Condition> open = open(conditions);
    return open.stream().allMatch(c -> c.small().min <= c.large().max) && grant(open);
  }

  private List<Condition> open(Condition... conditions) {
    return Arrays.stream(conditions)
        .filter(
            c ->
                !c.small().isAtMost(c.large()) && granted.stream().noneMatch(old -> old.implies(c)))
        .toList();
  }

  private boolean grant(List<Condition> conditions) {
    boolean fits = granted.size() + conditions.size() <= limit;
    if (fits) {
      granted.addAll(conditions);
    }
    return fits;
  }

  boolean allowsAny() {
    return limit > 0;
  }

  int mark() {
    return granted.size();
  }

  void rollBack(int mark) {
    granted.subList(mark, granted.size()).clear();
  }

  /** Without those that a later one implies. */
  List<Condition> all() {
    return IntStream.range(0, granted.size())
        .filter(
            i ->
                granted.subList(i + 1, granted.size()).stream()
                    .noneMatch(later -> later.implies(granted.get(i))))
        .mapToObj(granted::get)
        .toList();
  }
}
