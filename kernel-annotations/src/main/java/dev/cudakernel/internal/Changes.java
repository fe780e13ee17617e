package dev.cudakernel.internal;

import dev.cudakernel.Gpu;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares what some code was built from with what there is now. */
public final class Changes {
  /** Taken from a class, so that it is still right once we have been shaded. */
  private static final String HOME = Gpu.class.getPackageName().replace('.', '/') + "/";

  private final Map<String, Input> inputs = new HashMap<>();
  private final Input.Source source;
  private final Set<List<String>> compared = new HashSet<>();

  private Changes(List<Input> inputs, Input.Source source) {
    inputs.forEach(input -> this.inputs.put(input.resource(), input));
    this.source = source;
  }

  /**
   * Whether a class file is part of our API or our algorithms. Every release keeps their meaning,
   * so a kernel's copy of an older one is not stale.
   */
  public static boolean keepsItsMeaning(String resource) {
    String folder = resource.substring(0, resource.lastIndexOf('/') + 1);
    return folder.equals(HOME) || folder.startsWith(HOME + "algorithms/");
  }

  /**
   * The first input that has changed. One that cannot be found has not: it was never packaged, or
   * shading has moved it, and then it is compared where the classes that use it now point.
   */
  public static Optional<String> first(List<Input> inputs, Input.Source source) throws IOException {
    Changes changes = new Changes(inputs, source);
    for (Input input : inputs) {
      if (!keepsItsMeaning(input.resource()) && changes.differs(input, input.resource())) {
        return Optional.of(input.resource());
      }
    }
    return Optional.empty();
  }

  private boolean differs(Input built, String path) throws IOException {
    if (!compared.add(List.of(built.resource(), path))) {
      return false;
    }
    Input now = built.retake(path, source).orElse(built);
    if (!now.fingerprint().equals(built.fingerprint())) {
      return true;
    }
    for (int i = 0; i < built.references().size(); i++) {
      if (isAnother(built.references().get(i), now.references().get(i))) {
        return true;
      }
    }
    return false;
  }

  /** Tells a class that has only moved from another one of the same simple name. */
  private boolean isAnother(String before, String now) throws IOException {
    if (before.equals(now)) {
      return false;
    }
    Input input = inputs.get(before);
    if (input != null) {
      return differs(input, now);
    }
    return !keepsItsMeaning(now) && source.read(before).isPresent();
  }
}
