package dev.cudakernel.algorithms;

import dev.cudakernel.CudaSignature;

/**
 * The parameters of a kernel that gives {@link Fold} an operator of your own. Its body hands them
 * to {@link ScanPass#run}.
 *
 * @param <T> the record that is combined
 */
@CudaSignature
public interface ScanKernel<T> {
  /** Runs a reduce or a scan. */
  void apply(T[] in, T[] totals, T[] out, T identity, ScanPass pass);
}
