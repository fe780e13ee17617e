package dev.cudakernel.processor.cuda;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.processor.ir.Resources;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The parts of prelude.cu, which is namespace java. */
final class Prelude {
  private static final Pattern USE = Pattern.compile("\\bjava::(\\w+)");

  /** A part that is only faster on a later GPU spells its test in another way. */
  private static final Pattern ARCHITECTURE_TEST = Pattern.compile("__CUDA_ARCH__ >= (\\d+)0");

  private static final Map<String, Part> PARTS = read();

  private record Part(List<String> needs, String text) {}

  private Prelude() {}

  /** The namespace with just what {@code code} uses, or nothing if it uses none of it. */
  static String usedBy(String code) {
    Set<String> used = new HashSet<>();
    USE.matcher(code).results().forEach(use -> include(use.group(1), used));
    if (used.isEmpty()) {
      return "";
    }
    return PARTS.entrySet().stream()
        .filter(part -> used.contains(part.getKey()))
        .map(part -> part.getValue().text)
        .filter(text -> !text.isEmpty())
        .collect(joining("\n\n", "namespace java {\n\n", "\n\n}  // namespace java\n\n"));
  }

  /** The oldest architecture for which none of these parts falls back to a stand-in, or 0. */
  static int architectureOf(String parts) {
    return ARCHITECTURE_TEST
        .matcher(parts)
        .results()
        .mapToInt(test -> Integer.parseInt(test.group(1)))
        .max()
        .orElse(0);
  }

  private static void include(String name, Set<String> used) {
    Part part = PARTS.get(name);
    if (part != null && used.add(name)) {
      part.needs.forEach(need -> include(need, used));
    }
  }

  private static Map<String, Part> read() {
    Map<String, Part> parts = new LinkedHashMap<>();
    String[] chunks =
        (Resources.text(Prelude.class, "prelude.cu")
                + Resources.text(Prelude.class, "tensors.cu").replaceFirst(".*", ""))
            .split("\n//: ", -1);
    for (int i = 1; i < chunks.length; i++) {
      String[] chunk = chunks[i].split("\n", 2);
      List<String> names = List.of(chunk[0].split(" ", -1));
      parts.put(
          names.get(0),
          new Part(names.subList(1, names.size()), chunk.length > 1 ? chunk[1].strip() : ""));
    }
    return parts;
  }
}
