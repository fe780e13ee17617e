package dev.cudakernel.runtime.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchAttribute.AccessPolicyWindow;
import dev.cudakernel.runtime.LaunchAttribute.MemorySyncDomain;
import dev.cudakernel.runtime.LaunchAttribute.MemorySyncDomainMap;
import dev.cudakernel.runtime.LaunchAttribute.Priority;
import dev.cudakernel.runtime.LaunchAttribute.SynchronizationPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The attributes of a stream whose device ignores them, kept so that they can be read back. */
public final class StoredAttributes {
  private final Map<Integer, LaunchAttribute> byId = new HashMap<>();

  public StoredAttributes() {
    AccessPolicyWindow.Property normal = AccessPolicyWindow.Property.NORMAL;
    List.of(
            new AccessPolicyWindow(0, 0, 0, normal, normal),
            SynchronizationPolicy.AUTO,
            new Priority(0),
            new MemorySyncDomainMap(0, 0),
            MemorySyncDomain.DEFAULT)
        .forEach(this::set);
  }

  /** Whether it is a hint that the device has no use for. */
  public static boolean isIgnored(LaunchAttribute attribute, DeviceProperties device) {
    if (attribute instanceof AccessPolicyWindow) {
      return device.maxAccessPolicyBytes() == 0;
    }
    return (attribute instanceof MemorySyncDomain || attribute instanceof MemorySyncDomainMap)
        && device.memorySyncDomains() == 1;
  }

  public void set(LaunchAttribute attribute) {
    byId.put(attribute.id(), attribute);
  }

  public LaunchAttribute get(int id) {
    return requireNonNull(byId.get(id));
  }
}
