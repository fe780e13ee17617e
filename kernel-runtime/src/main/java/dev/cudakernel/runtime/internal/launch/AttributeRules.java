package dev.cudakernel.runtime.internal.launch;

import static java.util.stream.Collectors.joining;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchAttribute.AccessPolicyWindow;
import dev.cudakernel.runtime.LaunchAttribute.ClusterDimension;
import dev.cudakernel.runtime.LaunchAttribute.ClusterSchedulingPolicyPreference;
import dev.cudakernel.runtime.LaunchAttribute.Cooperative;
import dev.cudakernel.runtime.LaunchAttribute.Ignore;
import dev.cudakernel.runtime.LaunchAttribute.MemorySyncDomain;
import dev.cudakernel.runtime.LaunchAttribute.MemorySyncDomainMap;
import dev.cudakernel.runtime.LaunchAttribute.Priority;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticEvent;
import dev.cudakernel.runtime.LaunchAttribute.ProgrammaticStreamSerialization;
import dev.cudakernel.runtime.LaunchAttribute.SynchronizationPolicy;
import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.StoredAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Where CUDA allows each launch attribute, and what a device makes of it. */
public final class AttributeRules {
  /** Hopper brought clusters and programmatic launches. */
  private static final int HOPPER = 90;

  private static final List<Class<? extends LaunchAttribute>> FOR_STREAMS =
      List.of(
          AccessPolicyWindow.class,
          SynchronizationPolicy.class,
          Priority.class,
          MemorySyncDomainMap.class,
          MemorySyncDomain.class);

  private static final List<LaunchAttribute> COOPERATIVE = List.of(new Cooperative(true));

  private AttributeRules() {}

  public static void requireForStreams(Class<? extends LaunchAttribute> kind) {
    if (!FOR_STREAMS.contains(kind)) {
      throw new IllegalArgumentException(
          "A stream has no attribute "
              + kind.getSimpleName()
              + ". It has "
              + FOR_STREAMS.stream().map(Class::getSimpleName).collect(joining(", "))
              + ". Put any other into a LaunchConfig.");
    }
  }

  public static LaunchAttribute forStream(LaunchAttribute attribute, Backend device) {
    requireForStreams(attribute.getClass());
    return fitted(attribute, device);
  }

  /** The rules that hold on every device. */
  public static void requireForLaunches(List<LaunchAttribute> attributes) {
    Set<Integer> seen = new HashSet<>();
    for (LaunchAttribute attribute : attributes) {
      if (attribute instanceof SynchronizationPolicy) {
        throw new IllegalArgumentException(
            "A launch cannot have a SynchronizationPolicy. Set it on the stream, with"
                + " setAttribute.");
      }
      if (!(attribute instanceof Ignore) && !seen.add(attribute.id())) {
        throw new IllegalArgumentException(
            "A launch has at most one "
                + attribute.getClass().getSimpleName()
                + ", but got "
                + attributes
                + ".");
      }
    }
  }

  /** What the back end is told of a launch, apart from a programmatic event. */
  static List<LaunchAttribute> forLaunch(
      KernelDescriptor kernel, Dim3 grid, List<LaunchAttribute> given, Backend device) {
    boolean syncsGrid = kernel.traits().contains(KernelDescriptor.Trait.SYNCS_GRID);
    if (given.isEmpty()) {
      return syncsGrid ? COOPERATIVE : List.of();
    }
    List<LaunchAttribute> passed = new ArrayList<>(syncsGrid ? COOPERATIVE : List.of());
    for (LaunchAttribute attribute : given) {
      if (attribute instanceof ClusterDimension cluster) {
        GridLimits.checkCluster(kernel, grid, cluster.blocks(), device.properties());
      }
      if (syncsGrid && attribute instanceof Cooperative cooperative) {
        if (!cooperative.enabled()) {
          throw new IllegalArgumentException(
              "Kernel "
                  + kernel.name()
                  + " calls syncGrid(), so its launch must be cooperative. Leave Cooperative(false)"
                  + " out.");
        }
      } else if (!(attribute instanceof ProgrammaticEvent)
          && !passed.contains(attribute)
          && !isIgnored(attribute, kernel, device.properties())) {
        passed.add(fitted(attribute, device));
      }
    }
    return passed;
  }

  static boolean isCooperative(List<LaunchAttribute> attributes) {
    return attributes.contains(COOPERATIVE.get(0));
  }

  static boolean hasProgrammaticLaunches(DeviceProperties device) {
    return device.architecture() >= HOPPER;
  }

  private static boolean isIgnored(
      LaunchAttribute attribute, KernelDescriptor kernel, DeviceProperties device) {
    if (attribute instanceof ClusterDimension
        || attribute instanceof ClusterSchedulingPolicyPreference) {
      return device.maxClusterBlocks() == 1;
    }
    if (attribute instanceof ProgrammaticStreamSerialization) {
      // The portable form of a kernel with tiles may have left the wait to Hopper's form.
      return !hasProgrammaticLaunches(device) || kernel.hasHopperForm();
    }
    return StoredAttributes.isIgnored(attribute, device);
  }

  private static LaunchAttribute fitted(LaunchAttribute attribute, Backend device) {
    if (attribute instanceof Priority priority) {
      return new Priority(device.priorities().clamp(priority.level()));
    }
    DeviceProperties limits = device.properties();
    if (StoredAttributes.isIgnored(attribute, limits)) {
      return attribute;
    }
    if (attribute instanceof AccessPolicyWindow window
        && window.bytes() > limits.maxAccessPolicyBytes()) {
      throw new IllegalArgumentException(
          "The access policy window asks for "
              + window.bytes()
              + " bytes, but the limit is "
              + limits.maxAccessPolicyBytes()
              + ". Put it over a view of the slice.");
    }
    if (attribute instanceof MemorySyncDomainMap map
        && Math.max(map.defaultDomain(), map.remoteDomain()) >= limits.memorySyncDomains()) {
      throw new IllegalArgumentException(
          map
              + " names a domain that "
              + limits.name()
              + " lacks. Its domains are 0 to "
              + (limits.memorySyncDomains() - 1)
              + ".");
    }
    return attribute;
  }
}
