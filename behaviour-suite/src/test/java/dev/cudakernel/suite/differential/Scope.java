package dev.cudakernel.suite.differential;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What generated code may name at one place, and the dice. */
final class Scope {
  record Local(String name, Kind kind, boolean assignable, boolean capturable) {}

  record Helper(String name, List<Kind> parameters, Kind result) {}

  /** Legal in Java, and trouble in C. */
  private static final List<String> AWKWARD_NAMES =
      List.of(
          "signed",
          "template",
          "NULL",
          "threadIdx",
          "min",
          "fault",
          "java",
          "π",
          "a$b",
          "__x",
          "index",
          "old",
          "Mixed_weigh",
          "fmod",
          "self");

  final SplittableRandom random;
  final List<Helper> helpers = new ArrayList<>();
  List<Local> locals = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  Scope(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String words) {
    return pick(List.of(words.split(" ")));
  }

  String freshName() {
    String awkward = pick(AWKWARD_NAMES);
    String name = chance(15) && !names.contains(awkward) ? awkward : "v" + names.size();
    names.add(name);
    return name;
  }

  Optional<Local> find(Predicate<Local> wanted) {
    List<Local> matching = locals.stream().filter(wanted).toList();
    return matching.isEmpty() ? Optional.empty() : Optional.of(pick(matching));
  }

  /** Generates with only some of the locals in sight, and forgets those that it declares. */
  String nested(Predicate<Local> visible, Supplier<String> generation) {
    List<Local> outer = locals;
    locals = new ArrayList<>(outer.stream().filter(visible).toList());
    String text = generation.get();
    locals = outer;
    return text;
  }
}
