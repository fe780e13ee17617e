package dev.cudakernel.runtime;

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
import dev.cudakernel.runtime.internal.memory.HostMemory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Launch attributes as cuda.h lays them out. */
final class AttributeFormat {
  private static final int VALUE_BYTES = 64;

  /** In the order of {@code CUlaunchAttributeID}. */
  private static final List<Class<? extends LaunchAttribute>> KINDS =
      List.of(
          Ignore.class,
          AccessPolicyWindow.class,
          Cooperative.class,
          SynchronizationPolicy.class,
          ClusterDimension.class,
          ClusterSchedulingPolicyPreference.class,
          ProgrammaticStreamSerialization.class,
          ProgrammaticEvent.class,
          Priority.class,
          MemorySyncDomainMap.class,
          MemorySyncDomain.class);

  private AttributeFormat() {}

  /** Negative for the interface itself. */
  static int id(Class<? extends LaunchAttribute> kind) {
    return KINDS.indexOf(kind);
  }

  static byte[] write(LaunchAttribute attribute) {
    byte[] value = new byte[VALUE_BYTES];
    ByteBuffer out = HostMemory.wrap(value);
    if (attribute instanceof AccessPolicyWindow window) {
      out.putLong(window.address()).putLong(window.bytes()).putFloat(window.hitRatio());
      out.putInt(number(window.hit())).putInt(number(window.miss()));
    } else if (attribute instanceof Cooperative cooperative) {
      out.putInt(cooperative.enabled() ? 1 : 0);
    } else if (attribute instanceof ClusterDimension cluster) {
      Dim3 size = cluster.blocks();
      out.putInt((int) size.x()).putInt((int) size.y()).putInt((int) size.z());
    } else if (attribute instanceof ProgrammaticStreamSerialization serialization) {
      out.putInt(serialization.allowed() ? 1 : 0);
    } else if (attribute instanceof ProgrammaticEvent trigger) {
      out.putLong(trigger.event().triggerHandle())
          .putInt(0)
          .putInt(trigger.triggerAtBlockStart() ? 1 : 0);
    } else if (attribute instanceof Priority priority) {
      out.putInt(priority.level());
    } else if (attribute instanceof MemorySyncDomainMap map) {
      out.put((byte) map.defaultDomain()).put((byte) map.remoteDomain());
    } else if (attribute instanceof Enum<?> constant) {
      out.putInt(number(constant));
    }
    return value;
  }

  static LaunchAttribute read(int id, byte[] value) {
    if (value.length != VALUE_BYTES) {
      throw new IllegalArgumentException(
          "An attribute's value has " + VALUE_BYTES + " bytes, but this has " + value.length + ".");
    }
    ByteBuffer in = HostMemory.wrap(value);
    return switch (id) {
      case 0 -> new Ignore();
      case 1 ->
          new AccessPolicyWindow(
              in.getLong(),
              in.getLong(),
              in.getFloat(),
              constant(AccessPolicyWindow.Property.class, in.getInt()),
              constant(AccessPolicyWindow.Property.class, in.getInt()));
      case 2 -> new Cooperative(in.getInt() != 0);
      case 3 -> constant(SynchronizationPolicy.class, in.getInt());
      case 4 -> new ClusterDimension(Dim3.of(in.getInt(), in.getInt(), in.getInt()));
      case 5 -> constant(ClusterSchedulingPolicyPreference.class, in.getInt());
      case 6 -> new ProgrammaticStreamSerialization(in.getInt() != 0);
      case 7 ->
          new ProgrammaticEvent(CudaEvent.withTriggerHandle(in.getLong()), in.getInt(12) != 0);
      case 8 -> new Priority(in.getInt());
      case 9 -> new MemorySyncDomainMap(Byte.toUnsignedInt(in.get()), Byte.toUnsignedInt(in.get()));
      case 10 -> constant(MemorySyncDomain.class, in.getInt());
      default ->
          throw new IllegalArgumentException(
              "No launch attribute has the id "
                  + id
                  + ". The known ones are 0 to "
                  + (KINDS.size() - 1)
                  + ".");
    };
  }

  @SuppressWarnings("EnumOrdinal") // The constants stand in the driver's order.
  private static int number(Enum<?> constant) {
    return constant.ordinal() + (constant instanceof SynchronizationPolicy ? 1 : 0);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, int number) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> number(constant) == number)
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "No "
                        + type.getSimpleName()
                        + " has the value "
                        + number
                        + ". Use one that cuda.h lists."));
  }
}
