/** An application that runs from the module path. */
module com.example {
  requires dev.cudakernel;
  requires dev.cudakernel.runtime;

  // Needed only for records that are passed to a kernel: the runtime reads and makes them.
  opens com.example to
      dev.cudakernel.runtime;
}
