/** The annotations, and what a kernel may call. */
@SuppressWarnings("module") // The modules that it names are built after it.
module dev.cudakernel {
  requires static org.jspecify;

  exports dev.cudakernel;
  exports dev.cudakernel.internal to
      dev.cudakernel.algorithms,
      dev.cudakernel.processor,
      dev.cudakernel.runtime,
      dev.cudakernel.testing;

  // Records such as Half are copied by reflection, also by kernel-testing on the class path.
  opens dev.cudakernel;
  // These two pass the package on to code that has no module name.
  opens dev.cudakernel.internal to
      dev.cudakernel.runtime,
      dev.cudakernel.testing;
}
