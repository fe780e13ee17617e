package dev.cudakernel.processor.cuda;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.processor.ir.Resources;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What some code uses of the files in the folder prelude, which together are namespace java.
 *
 * <p>A line {@code //: name needs...} starts a part, which may need only parts before it. A need
 * such as sm_90 says that the part means something else in PTX for an older architecture. A line
 * that ends with {@code //? name} is left out unless that part is used as well.
 */
final class Prelude {
  private static final List<String> FILES =
      List.of(
          "faults",
          "checks",
          "arithmetic",
          "arrays",
          "cooperation",
          "tensors",
          "tiles",
          "roles",
          "reductions");
  private static final Pattern USE = Pattern.compile("\\bjava::(\\w+)");
  private static final Pattern OPTIONAL_LINE = Pattern.compile("(?m)^(.*?) +//\\? (\\w+)\n");
  private static final String ARCHITECTURE = "sm_";
  private static final Map<String, Part> PARTS = read();

  private record Part(List<String> needs, String text) {}

  private final Set<String> used = new HashSet<>();

  /** The parts that {@code code} names, and those that they need. */
  Prelude(String code) {
    USE.matcher(code).results().forEach(use -> include(use.group(1)));
  }

  boolean has(String part) {
    return used.contains(part);
  }

  /** The namespace, or nothing if it would be empty. */
  String text() {
    if (used.isEmpty()) {
      return "";
    }
    return PARTS.entrySet().stream()
        .filter(part -> has(part.getKey()))
        .map(part -> withChosenLines(part.getValue().text))
        .map(text -> has("decrease_registers") ? withoutCalls(text) : text)
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n", "namespace java {\n\n", "\n\n}  // namespace java\n\n"));
  }

  /**
   * Where registers move between warp groups, ptxas spills around a call such as that which reports
   * a fault, or finds no allocation at all.
   */
  private static String withoutCalls(String text) {
    return text.replace("__noinline__", "__forceinline__");
  }

  private String withChosenLines(String text) {
    return OPTIONAL_LINE.matcher(text).replaceAll(line -> has(line.group(2)) ? "$1\n" : "");
  }

  /** The oldest architecture for which none of these parts falls back to a stand-in, or 0. */
  int architecture() {
    return PARTS.entrySet().stream()
        .filter(part -> has(part.getKey()))
        .flatMap(part -> part.getValue().needs.stream())
        .filter(need -> need.startsWith(ARCHITECTURE))
        .mapToInt(need -> Integer.parseInt(need.substring(ARCHITECTURE.length())))
        .max()
        .orElse(0);
  }

  private void include(String name) {
    Part part = PARTS.get(name);
    if (part != null && used.add(name)) {
      part.needs.forEach(this::include);
    }
  }

  private static Map<String, Part> read() {
    Map<String, Part> parts = new LinkedHashMap<>();
    for (String file : FILES) {
      String[] chunks =
          Resources.text(Prelude.class, "prelude/" + file + ".cu").split("\n//: ", -1);
      for (int i = 1; i < chunks.length; i++) {
        String[] chunk = chunks[i].split("\n", 2);
        List<String> names = List.of(chunk[0].split(" ", -1));
        parts.put(
            names.get(0),
            new Part(names.subList(1, names.size()), chunk.length > 1 ? chunk[1].strip() : ""));
      }
    }
    return parts;
  }
}
