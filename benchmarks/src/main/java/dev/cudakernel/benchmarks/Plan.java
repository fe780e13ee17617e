package dev.cudakernel.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.RawKernelArguments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to launch each version of a workload. */
final class Plan {
  static final String CHECKED = "checked Java";
  static final String UNCHECKED = "unchecked Java";
  static final String WITHOUT_BLOCK_DIM = "checked Java without blockDim";

  private final Map<String, Consumer<RawKernelArguments>> javaVersions = new LinkedHashMap<>();
  private final Map<String, LaunchConfig> twins = new LinkedHashMap<>();
  private List<Integer> lengths = List.of();
  private @Nullable Range range;

  private Plan() {}

  static Plan of(Range range, IndexKernelFunction<?> checked, IndexKernelFunction<?> unchecked) {
    Plan plan = new Plan();
    plan.range = range;
    plan.javaVersions.put(UNCHECKED, arguments -> unchecked.launch(range, arguments.typed()));
    plan.javaVersions.put(CHECKED, arguments -> checked.launch(range, arguments.typed()));
    return plan;
  }

  static Plan of(LaunchConfig config, KernelFunction<?> checked, KernelFunction<?> unchecked) {
    return new Plan().add(UNCHECKED, unchecked, config).add(CHECKED, checked, config);
  }

  /** For a grid kernel that declares {@code blockDim}. */
  static Plan of(
      LaunchConfig config,
      KernelFunction<?> checked,
      KernelFunction<?> unchecked,
      KernelFunction<?> withoutBlockDim) {
    return of(config, checked, unchecked).add(WITHOUT_BLOCK_DIM, withoutBlockDim, config);
  }

  private Plan add(String version, KernelFunction<?> kernel, LaunchConfig config) {
    javaVersions.put(version, arguments -> kernel.launch(config, arguments.typed()));
    return this;
  }

  /** Adds a kernel of twins.cu. The first is the plain twin, and any others are tuned. */
  Plan twin(String name, LaunchConfig config) {
    twins.put(name, config);
    return this;
  }

  /** Sets what every twin takes after the Java kernel's arguments. */
  Plan withLengths(Integer... values) {
    lengths = List.of(values);
    return this;
  }

  Map<String, Consumer<RawKernelArguments>> javaVersions() {
    return javaVersions;
  }

  Map<String, LaunchConfig> twins() {
    return twins;
  }

  Range range() {
    return requireNonNull(range, "only an index kernel has a range");
  }

  List<Integer> lengths() {
    return lengths;
  }
}
