package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.runtime.Dim3;

/** Blocks that start together. In a launch without clusters, each block is one. */
final class BlockCluster {
  final Block[] blocks;

  BlockCluster(CpuLaunch launch, long number) {
    Dim3 size = launch.clusterDim;
    Dim3 grid = launch.size;
    blocks = new Block[(int) (size.x() * size.y() * size.z())];
    int[] place = new int[3];
    Block.locate(
        number, Dim3.of(grid.x() / size.x(), grid.y() / size.y(), grid.z() / size.z()), place);
    for (int rank = 0; rank < blocks.length; rank++) {
      Block block = new Block(blocks, rank);
      Block.locate(rank, size, block.index);
      block.index[0] += place[0] * (int) size.x();
      block.index[1] += place[1] * (int) size.y();
      block.index[2] += place[2] * (int) size.z();
      blocks[rank] = block;
    }
  }
}
