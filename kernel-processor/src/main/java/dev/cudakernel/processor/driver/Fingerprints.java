package dev.cudakernel.processor.driver;

import dev.cudakernel.Gpu;
import dev.cudakernel.internal.Input;
import dev.cudakernel.processor.ir.MethodId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Records what translated code was made from, so that a later change to it is noticed. */
final class Fingerprints {
  private static final Pattern OURS =
      Pattern.compile(Pattern.quote(Gpu.class.getPackageName()) + "\\.[^.]+");

  private final Input.Source files;
  private final Map<Map.Entry<String, List<String>>, Optional<Input>> known = new HashMap<>();

  Fingerprints(Input.Source files) {
    this.files = files;
  }

  /**
   * The class files of members, each with the methods that matter. The JDK's and ours keep their
   * meaning.
   */
  static Map<String, List<String>> classFiles(Collection<MethodId> members) {
    Map<String, List<String>> methods = new TreeMap<>();
    for (MethodId id : members) {
      if (!id.isInJdk() && !OURS.matcher(id.owner()).matches()) {
        methods
            .computeIfAbsent(id.owner().replace('.', '/') + ".class", unused -> new ArrayList<>())
            .add(id.isField() ? "<clinit>" : id.name());
      }
    }
    methods.replaceAll((file, names) -> names.stream().distinct().sorted().toList());
    return methods;
  }

  /** Of those resources that can be found. */
  List<Input> of(Map<String, List<String>> resources) {
    return resources.entrySet().stream()
        .flatMap(resource -> known.computeIfAbsent(resource, this::take).stream())
        .toList();
  }

  boolean hasChanged(Input old) {
    return !take(Map.entry(old.resource(), old.methods())).orElse(old).equals(old);
  }

  private Optional<Input> take(Map.Entry<String, List<String>> resource) {
    try {
      return Input.of(resource.getKey(), resource.getValue(), files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
