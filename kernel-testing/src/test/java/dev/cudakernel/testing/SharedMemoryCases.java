package dev.cudakernel.testing;

import dev.cudakernel.runtime.Device;
import java.util.List;

/** Launches each shared-memory case once, for {@code compute-sanitizer} to judge on a GPU. */
final class SharedMemoryCases {
  private static final List<String> FAULTY =
      List.of(
          "missingBarrier",
          "missingSecondBarrier",
          "treeWithoutBarriers",
          "scanInPlace",
          "allWriteOne",
          "allWriteTheSame",
          "plainHistogram",
          "clearedWhileCounting",
          "readWhileCounting",
          "lockstepAssumed",
          "shuffleAsBarrier",
          "warpSyncAcrossWarps",
          "halfWarpSync",
          "fenceAsBarrier",
          "wideStoresOverlap",
          "filledByAll",
          "transposedTile",
          "neverWritten",
          "halfWritten",
          "countedFromGarbage");
  private static final List<String> SOUND =
      List.of(
          "withBarrier", "withWarpSync", "warpSyncsInBranches", "withAtomics", "someReturnFirst");

  private SharedMemoryCases() {}

  public static void main(String[] args) throws Throwable {
    for (String kernel : FAULTY) {
      launch(FaultyLauncher.class, kernel);
    }
    for (String kernel : SOUND) {
      launch(SoundLauncher.class, kernel);
    }
  }

  private static void launch(Class<?> launcher, String kernel) throws Throwable {
    System.out.println(kernel);
    FindingsTest.launch(launcher, kernel, 1, Device.getDefault());
  }
}
