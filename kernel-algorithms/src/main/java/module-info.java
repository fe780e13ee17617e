/** Reduce, scan, sort, matrix products and random numbers, as Java kernels. */
module dev.cudakernel.algorithms {
  requires transitive dev.cudakernel.runtime;
  requires static org.jspecify;

  exports dev.cudakernel.algorithms;
  exports dev.cudakernel.algorithms.tiles;

  // Its records are copied by reflection, also by kernel-testing on the class path.
  opens dev.cudakernel.algorithms;
  opens dev.cudakernel.algorithms.tiles;
}
