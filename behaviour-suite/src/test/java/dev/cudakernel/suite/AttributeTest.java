package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.EventFlag;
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
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttributeTest extends OnDevice {
  private final DeviceSlice<int[]> data = own(device.allocate(int[].class, 1 << 16));
  private final AccessPolicyWindow window =
      AccessPolicyWindow.of(
          data,
          0.5f,
          AccessPolicyWindow.Property.PERSISTING,
          AccessPolicyWindow.Property.STREAMING);
  private final Priority urgent = new Priority(device.priorityRange().greatest());

  private void launch(long blocks, LaunchAttribute... attributes) {
    BasicsLauncher.poke(
        LaunchConfig.builder().gridDim(blocks).attributes(attributes).build().on(first), 0, data);
  }

  private List<LaunchAttribute> oneOfEach() {
    return List.of(
        new Ignore(),
        window,
        new Cooperative(true),
        SynchronizationPolicy.YIELD,
        new ClusterDimension(Dim3.of(2, 1, 3)),
        ClusterSchedulingPolicyPreference.LOAD_BALANCING,
        new ProgrammaticStreamSerialization(true),
        new ProgrammaticEvent(own(device.createEvent(EventFlag.DISABLE_TIMING)), true),
        new Priority(-2),
        new MemorySyncDomainMap(1, 200),
        MemorySyncDomain.REMOTE);
  }

  @Test
  void everyKindConvertsToTheDriversFormAndBack() {
    List<LaunchAttribute> all = oneOfEach();
    assertThat(all).hasSameSizeAs(LaunchAttribute.class.getPermittedSubclasses());
    for (int id = 0; id < all.size(); id++) {
      assertThat(all.get(id).id()).isEqualTo(id);
      assertThat(LaunchAttribute.of(id, all.get(id).value())).isEqualTo(all.get(id));
    }
    assertThat(SynchronizationPolicy.YIELD.value()).hasSize(64).startsWith(3, 0, 0, 0);
    assertThat(all.get(4).value()).startsWith(2, 0, 0, 0, 1, 0, 0, 0, 3);
    assertThat(Arrays.copyOfRange(window.value(), 8, 28))
        .containsExactly(0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0x3F, 2, 0, 0, 0, 1, 0, 0, 0);
  }

  @Test
  void valuesThatTheDriverDoesNotKnowAreRefused() {
    List<Runnable> makers =
        List.of(
            () -> LaunchAttribute.of(99, new byte[64]),
            () -> LaunchAttribute.of(8, new byte[4]),
            () -> LaunchAttribute.of(3, new byte[64]),
            () -> LaunchAttribute.of(7, new byte[64]),
            () -> new ClusterDimension(0),
            () -> new MemorySyncDomainMap(0, 256),
            () -> new ProgrammaticEvent(own(device.createEvent()), false),
            () -> AccessPolicyWindow.of(data, Float.NaN, window.hit(), window.miss()),
            () -> AccessPolicyWindow.of(data, 1, window.hit(), window.hit()));
    makers.forEach(maker -> assertThatIllegalArgumentException().isThrownBy(maker::run));
  }

  @Test
  void aStreamsAttributesAreReadBack() {
    assertThat(first.attribute(SynchronizationPolicy.class)).isEqualTo(SynchronizationPolicy.AUTO);
    assertThat(first.attribute(AccessPolicyWindow.class).bytes()).isZero();
    for (LaunchAttribute attribute :
        List.of(
            window,
            SynchronizationPolicy.SPIN,
            SynchronizationPolicy.YIELD,
            urgent,
            new MemorySyncDomainMap(2, 3),
            MemorySyncDomain.REMOTE)) {
      first.setAttribute(attribute);
      launch(1);
      first.synchronize();
      assertThat(first.attribute(attribute.getClass())).isEqualTo(attribute);
    }
    assertThat(first.priority()).isEqualTo(urgent.level());
    assertThat(second.attribute(MemorySyncDomain.class)).isEqualTo(MemorySyncDomain.DEFAULT);
  }

  @Test
  void anAttributeIsRefusedWhereCudaDoesNotAllowIt() {
    for (int id : new int[] {0, 2, 4, 5, 6, 7}) {
      LaunchAttribute attribute = oneOfEach().get(id);
      String refusal = "no attribute " + attribute.getClass().getSimpleName();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> first.setAttribute(attribute))
          .withMessageContaining(refusal);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> first.attribute(attribute.getClass()))
          .withMessageContaining(refusal);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch(1, SynchronizationPolicy.SPIN))
        .withMessageContaining("Set it on the stream");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch(1, urgent, new Priority(0)))
        .withMessageContaining("at most one Priority");
  }

  @Test
  void hintsLeaveTheResultAsItIs() {
    LaunchAttribute[] ignored =
        Stream.generate(Ignore::new).limit(50).toArray(LaunchAttribute[]::new);
    launch(1, ignored);
    launch(
        2,
        window,
        new Priority(-1000),
        new MemorySyncDomainMap(0, 1),
        MemorySyncDomain.REMOTE,
        ClusterSchedulingPolicyPreference.SPREAD,
        new Cooperative(false));

    assertThat(data.slice(0, 2).toArray()).containsExactly(1, 0);
  }

  @Test
  void theDriverGetsALaunchsAttributesAndItsStreams() {
    assumeTrue(device.properties().architecture() >= 90, "needs Hopper");
    for (LaunchAttribute attribute :
        List.of(
            window,
            new Cooperative(true),
            new ClusterDimension(2),
            ClusterSchedulingPolicyPreference.LOAD_BALANCING,
            urgent,
            new MemorySyncDomainMap(2, 3),
            MemorySyncDomain.REMOTE)) {
      CudaGraph graph = own(first.capture(() -> launch(2, new Ignore(), attribute)));
      assertThat(Driver.attributeOf(graph, attribute.id())).isEqualTo(attribute);
      graph.launch(first);
    }
    first.setAttribute(window);
    assertThat(Driver.attributeOf(own(first.capture(() -> launch(2))), window.id()))
        .isEqualTo(window);
  }

  @Test
  void aLaunchPastAnAttributesLimitNamesIt() {
    int resident = new BasicsLauncher.PokeFunction().maxResidentBlocks(device, 1, 0);
    int cluster = device.properties().maxClusterBlocks();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch(resident + 1, new Cooperative(true)))
        .withMessageContainingAll("asks for " + (resident + 1), "limit is " + resident);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch(32, new ClusterDimension(32)))
        .withMessageContainingAll("32 as its blocks per cluster", "limit is " + cluster);
    if (device.properties().memorySyncDomains() > 1) {
      int bytes = device.properties().maxAccessPolicyBytes();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> launch(1, new MemorySyncDomainMap(0, 200)))
          .withMessageContaining("Its domains are 0 to");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  launch(
                      1,
                      new AccessPolicyWindow(
                          window.address(), bytes + 1L, 1, window.hit(), window.miss())))
          .withMessageContaining("limit is " + bytes);
    }
    launch(resident, new Cooperative(true));
    assertThat(data.toArray()[0]).isOne();
  }

  @Test
  void aGpuSetsCacheAsideForPersistingLines() {
    long granted = device.reservePersistingCache(Long.MAX_VALUE);
    assertThat(device.reservePersistingCache(0)).isZero();
    assertThat(granted)
        .isBetween(
            (long) Math.min(1, device.properties().maxAccessPolicyBytes()),
            (long) device.properties().l2CacheBytes());
  }
}
