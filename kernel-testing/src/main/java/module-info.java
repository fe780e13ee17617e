/** The checking CPU device, and a JUnit extension. */
module dev.cudakernel.testing {
  requires transitive dev.cudakernel.runtime;
  requires jdk.unsupported;
  requires org.objectweb.asm.tree;
  // The checking device works without JUnit.
  requires static org.jspecify;
  requires static org.junit.jupiter.api;

  exports dev.cudakernel.testing;

  opens dev.cudakernel.testing.internal to
      org.junit.platform.commons;

  provides dev.cudakernel.runtime.internal.cpu.Inspector with
      dev.cudakernel.testing.internal.RaceInspector;
}
