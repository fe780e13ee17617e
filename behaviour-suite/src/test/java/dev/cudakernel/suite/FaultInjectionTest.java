package dev.cudakernel.suite;

import static dev.cudakernel.suite.Cooperating.GROUP;
import static dev.cudakernel.suite.Cooperating.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Warp;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.RawKernelArguments;
import dev.cudakernel.runtime.TensorSlice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Wherever threads fault in a kernel whose threads work together, the launch must end with that
 * fault, no thread may loop on what they left unwritten, and the next launch must work.
 */
class FaultInjectionTest extends OnDevice {
  enum Feature {
    BARRIERS(new CooperatingLauncher.BarriersFunction(), 4),
    WARPS(new CooperatingLauncher.WarpsFunction(), 5),
    FOLDS(new CooperatingLauncher.FoldsFunction(), 2),
    NAMED(new CooperatingLauncher.NamedFunction(), 4),
    FLAGS(new CooperatingLauncher.FlagsFunction(), 3),
    GRID(new CooperatingLauncher.GridFunction(), 4),
    COPIES(new CooperatingLauncher.CopiesFunction(), 3),
    MATRICES(new CooperatingLauncher.MatricesFunction(), 4),
    CLUSTER(new CooperatingLauncher.ClusterFunction(), 5),
    PHASES(new CooperatingLauncher.PhasesFunction(), 5),
    BOXES(new CooperatingLauncher.BoxesFunction(), 5),
    MULTICAST(new CooperatingLauncher.MulticastFunction(), 4),
    GROUPS(new CooperatingLauncher.GroupsFunction(), 6),
    REGISTERS(new CooperatingLauncher.RegistersFunction(), 2);

    final KernelFunction<?> kernel;
    final int sites;

    Feature(KernelFunction<?> kernel, int sites) {
      this.kernel = kernel;
      this.sites = sites;
    }

    int threads() {
      return this == REGISTERS ? 2 * GROUP : results();
    }

    /** How many elements each block writes. */
    int results() {
      return this == GROUPS || this == REGISTERS ? GROUP : THREADS;
    }
  }

  private final DeviceSlice<int[]> data = ints(new int[2 * GROUP]);
  private final DeviceSlice<int[]> sevens = ints(new int[4 * THREADS]);
  private final DeviceSlice<int[]> matrix = ints(new int[16 * 32]);
  private final DeviceSlice<int[]> out = ints(new int[2 * GROUP]);
  private final HostSlice<int[]> runaways = own(device.allocatePinned(int[].class, 1));

  @ParameterizedTest
  @EnumSource
  void aFaultAtAnySiteEndsTheLaunchAndNothingElse(Feature feature) {
    assumeTrue(!device.isGpu() || device.properties().architecture() == 90, "needs a Hopper GPU");
    ByteBuffer ranAway = runaways.buffer();
    // Races between a fault and the other threads need many tries, which only a GPU has time for.
    int tries = device.isGpu() ? 10 : 1;
    for (int site = 0; site < feature.sites; site++) {
      for (Injection fault : injections(site, feature.threads())) {
        for (int i = 0; i < tries; i++) {
          launch(feature, fault);
          assertThatExceptionOfType(KernelFaultException.class)
              .as("%s", fault)
              .isThrownBy(first::synchronize)
              .withMessageContaining("injected at site " + site);
          assertThat(ranAway.getInt(0)).as("whether a loop ran away after %s", fault).isZero();
        }
      }
      launch(feature, Injection.NONE);
      assertThat(out.slice(0, feature.results()).toArray()).containsOnly(7);
      assertThat(out.slice(GROUP, GROUP + feature.results()).toArray()).containsOnly(7);
      assertThat(runaways.toArray()).containsOnly(0);
    }
  }

  /** The first thread, which often has a task of its own; another; a warp; and either block. */
  private static List<Injection> injections(int site, int threads) {
    return List.of(
        new Injection(site, 0, 0, 1),
        new Injection(site, 1, 37, 38),
        new Injection(site, 0, 0, Warp.SIZE),
        new Injection(site, 0, Warp.SIZE, 2 * Warp.SIZE),
        new Injection(site, 0, 0, threads),
        new Injection(site, 1, 0, threads));
  }

  private void launch(Feature feature, Injection fault) {
    List.of(data, out, runaways).forEach(slice -> slice.fillAsync(0, first));
    List.of(sevens, matrix).forEach(slice -> slice.fillAsync(7, first));
    boolean clustered =
        List.of(Feature.CLUSTER, Feature.PHASES, Feature.MULTICAST).contains(feature);
    List<Object> arguments = new ArrayList<>(List.of(fault, data, sevens, runaways, out));
    if (feature == Feature.BOXES || feature == Feature.MULTICAST) {
      arguments.add(new TensorSlice<>(matrix, 32, 8, 32, false));
    }
    feature.kernel.launch(
        LaunchConfig.builder()
            .gridDim(2)
            .blockDim(feature.threads())
            .dynamicSharedBytes(8192)
            .attributes(
                clustered ? new LaunchAttribute.ClusterDimension(2) : new LaunchAttribute.Ignore())
            .stream(first)
            .build(),
        RawKernelArguments.of(arguments.toArray()).typed());
  }
}
