package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelThread;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.spi.CpuCall;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One launch on the CPU device, and its first fault. */
final class CpuLaunch {
  final KernelCode code;
  final Dim3 size;
  final Dim3 blockDim;
  final Dim3 clusterDim;
  final int dynamicSharedBytes;
  final CpuArguments arguments;
  final FormChoice formChoice;

  /** The three coordinates of each thread of a block, by its rank. */
  final int[] threadIndices;

  private final @Nullable Inspector inspector;
  private Inspector.@Nullable Inspection inspection;
  private volatile boolean aborted;
  private final AtomicReference<@Nullable Failure> fault = new AtomicReference<>();

  CpuLaunch(Launch launch) {
    code = launch.code();
    CpuBackend.JavaMethod method = (CpuBackend.JavaMethod) launch.kernel();
    inspector = method.inspector();
    formChoice = method.formChoice();
    size = launch.size();
    blockDim = launch.blockDim();
    threadIndices = code.descriptor().indices() > 0 ? new int[0] : indicesOf(blockDim);
    dynamicSharedBytes = launch.dynamicSharedBytes();
    arguments = new CpuArguments(launch);
    clusterDim =
        launch.attributes().stream()
            .filter(LaunchAttribute.ClusterDimension.class::isInstance)
            .map(cluster -> ((LaunchAttribute.ClusterDimension) cluster).blocks())
            .findAny()
            .orElse(Dim3.of(1));
  }

  /** A copy of a launch that has not run. Running uses a launch up. */
  CpuLaunch(CpuLaunch original) {
    code = original.code;
    inspector = original.inspector;
    formChoice = original.formChoice;
    threadIndices = original.threadIndices;
    size = original.size;
    blockDim = original.blockDim;
    clusterDim = original.clusterDim;
    dynamicSharedBytes = original.dynamicSharedBytes;
    arguments = new CpuArguments(original.arguments);
  }

  private static int[] indicesOf(Dim3 block) {
    int[] all = new int[(int) (3 * block.x() * block.y() * block.z())];
    int at = 0;
    for (int z = 0; z < block.z(); z++) {
      for (int y = 0; y < block.y(); y++) {
        for (int x = 0; x < block.x(); x++) {
          all[at++] = x;
          all[at++] = y;
          all[at++] = z;
        }
      }
    }
    return all;
  }

  /** Null but on the checking device, once the launch runs. */
  Inspector.@Nullable Inspection inspection() {
    return inspection;
  }

  int clusterBlocks() {
    return (int) (clusterDim.x() * clusterDim.y() * clusterDim.z());
  }

  @Nullable Failure run() {
    KernelDescriptor descriptor = code.descriptor();
    // Only these kernels hold a loop that may wait for another thread.
    int watched = descriptor.traits().contains(KernelDescriptor.Trait.WAITS) ? 1 : 0;
    KernelThread.countWatchedLaunches(watched);
    try {
      arguments.copyIn();
      inspection = inspector == null ? null : inspector.begin(code, arguments.all());
      if (descriptor.reduction() != null) {
        ReducingRows.run(this, descriptor.reduction().operator());
      } else if (descriptor.indices() > 0) {
        IndexRows.run(this);
      } else {
        Grid.run(this);
      }
      if (inspection != null) {
        inspection.finish();
      }
      arguments.copyBack();
    } catch (Inspector.Finding e) {
      fail(Failure.found(descriptor.name(), e));
    } catch (RuntimeException | Error e) {
      fail(Failure.fault(descriptor.name(), "while the CPU device set it up", e));
    } finally {
      KernelThread.countWatchedLaunches(-watched);
    }
    return fault.get();
  }

  void callKernel(CpuCall call) throws Throwable {
    if (inspection == null) {
      code.launcher().run(call);
    } else {
      inspection.run(call);
    }
  }

  boolean hasFaulted() {
    return aborted || fault.get() != null;
  }

  void fail(Failure failure) {
    fault.compareAndSet(null, failure);
  }

  /** Stops the threads, without the allocation that a fault needs. The caller goes on to throw. */
  void abort() {
    aborted = true;
  }
}
