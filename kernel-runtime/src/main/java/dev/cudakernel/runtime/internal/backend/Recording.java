package dev.cudakernel.runtime.internal.backend;

/** A graph in the making. It ends with one call of either method. */
public interface Recording extends Commands {
  BackendGraph finish();

  void discard();
}
