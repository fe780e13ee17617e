package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.blockIdx;
import static dev.cudakernel.Gpu.gridDim;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.Cluster;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.LaunchAttribute.ClusterDimension;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterTest extends OnDevice {
  @CudaKernel
  static void place(int[] ranks, int[] sizes) {
    int block = blockIdx.y() * gridDim.x() + blockIdx.x();
    ranks[block] = Cluster.rank();
    sizes[block] = Cluster.size();
  }

  /** Each round, every block takes its neighbour's numbers. Half of the threads leave at once. */
  @CudaKernel(blockDim = 64)
  static void rotate(int rounds, int[] data) {
    if (threadIdx.x() % 2 == 1) {
      return;
    }
    int next = blockIdx.x() - Cluster.rank() + (Cluster.rank() + 1) % Cluster.size();
    for (int round = 0; round < rounds; round++) {
      int value = data[next * 32 + threadIdx.x() / 2];
      Cluster.sync();
      data[blockIdx.x() * 32 + threadIdx.x() / 2] = value;
      Cluster.sync();
    }
  }

  private LaunchConfig clustered(Dim3 grid, int threads, Dim3 cluster) {
    assumeTrue(device.properties().maxClusterBlocks() > 1, "needs clusters");
    return LaunchConfig.builder()
        .gridDim(grid)
        .blockDim(threads)
        .attributes(new ClusterDimension(cluster))
        .build();
  }

  @Test
  void blocksKnowTheirPlaceInTheirCluster() {
    int[] ranks = new int[12];
    int[] sizes = new int[12];
    ClusterTestLauncher.place(LaunchConfig.of(Dim3.of(4, 3), Dim3.of(1)), ranks, sizes);
    assertThat(ranks).containsOnly(0);
    assertThat(sizes).containsOnly(1);

    ClusterTestLauncher.place(clustered(Dim3.of(4, 3), 1, Dim3.of(2, 3)), ranks, sizes);
    assertThat(ranks).containsExactly(0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5);
    assertThat(sizes).containsOnly(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aClusterWaitsForAllOfItsLivingThreads(int size) {
    int[] data = IntStream.range(0, 8 * 32).toArray();
    ClusterTestLauncher.rotate(clustered(Dim3.of(8), 64, Dim3.of(size)), 51, data);

    int span = size * 32;
    assertThat(data)
        .isEqualTo(
            IntStream.range(0, 8 * 32).map(i -> i / span * span + (i + 51 * 32) % span).toArray());
  }

  @Test
  void aFaultDoesNotHangItsCluster() {
    LaunchConfig config = clustered(Dim3.of(4), 64, Dim3.of(4));
    assertThatThrownBy(() -> ClusterTestLauncher.rotate(config, 5, new int[3 * 32]))
        .isInstanceOf(KernelFaultException.class);
  }

  @Test
  void clustersMustDivideTheGrid() {
    LaunchConfig config = clustered(Dim3.of(5), 1, Dim3.of(2));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClusterTestLauncher.place(config, new int[5], new int[5]))
        .withMessageContainingAll("5 x 1 x 1", "2 x 1 x 1");
  }

  @Test
  void thePtxOfAClusterKernelIsForHopper() {
    Optional<String> ptx = new ClusterTestLauncher.RotateFunction().ptx();
    assumeTrue(ptx.isPresent(), "built without NVRTC");
    assertThat(ptx.get()).contains(".target sm_90", "barrier.cluster.wait");
  }
}
