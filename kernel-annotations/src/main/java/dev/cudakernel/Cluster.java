package dev.cudakernel;

import dev.cudakernel.Intrinsic.Effect;
import dev.cudakernel.internal.GridPlace;

/**
 * The blocks that a launch's {@code ClusterDimension} groups together. Without that attribute, each
 * block is a cluster of its own.
 */
public final class Cluster {
  private Cluster() {}

  /** This block's number in its cluster, from 0, with x varying fastest. */
  @Intrinsic(value = "java::cluster_rank()", effect = Effect.POSITION)
  public static int rank() {
    return GridPlace.current().clusterRank();
  }

  /** How many blocks the cluster has. */
  @Intrinsic(value = "java::cluster_size()", effect = Effect.POSITION)
  public static int size() {
    return GridPlace.current().clusterSize();
  }

  /** Like {@link Gpu#syncThreads}, for every thread of the cluster. */
  @Intrinsic(value = "java::sync_cluster()", effect = Effect.COLLECTIVE)
  public static void sync() {
    GridPlace.sync(GridPlace.Scope.CLUSTER, false);
  }
}
