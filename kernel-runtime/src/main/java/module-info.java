/** Devices, slices, streams, events and launches. */
@SuppressWarnings({"module", "requires-automatic", "requires-transitive-automatic"})
module dev.cudakernel.runtime {
  requires transitive dev.cudakernel;
  requires transitive dev.cudakernel.nvrtc;
  // Programs for 0.1.0 read JNA and JCuda without saying so. To read one automatic module is to
  // read them all.
  requires transitive com.sun.jna;
  // Gradle leaves a jar that has no module name on the class path. See ModuleAccess.
  requires static jcuda;
  requires static org.jspecify;
  // The jar holds its own copy of ASM, under another name.
  requires static org.objectweb.asm.tree.analysis;

  exports dev.cudakernel.runtime;
  exports dev.cudakernel.runtime.nvtx;
  exports dev.cudakernel.runtime.spi;
  exports dev.cudakernel.runtime.internal.api to
      dev.cudakernel.testing;
  exports dev.cudakernel.runtime.internal.backend to
      dev.cudakernel.testing;
  exports dev.cudakernel.runtime.internal.cpu to
      dev.cudakernel.testing;
  exports dev.cudakernel.runtime.internal.order to
      dev.cudakernel.testing;

  // For the callbacks.
  opens dev.cudakernel.runtime.internal.cuda to
      com.sun.jna;
  opens dev.cudakernel.runtime.internal.cuda.driver to
      com.sun.jna;
}
