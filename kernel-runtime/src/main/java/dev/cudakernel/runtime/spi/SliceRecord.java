package dev.cudakernel.runtime.spi;

/** The generated twin of a {@code @CudaRecord}, which has slices in place of arrays. */
public interface SliceRecord {
  /** Adds each component as an argument of its own. */
  void writeTo(KernelCall call);
}
