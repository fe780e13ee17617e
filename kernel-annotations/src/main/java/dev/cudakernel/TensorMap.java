package dev.cudakernel;

/**
 * A kernel's parameter that stands for a matrix in device memory, and for how {@link TensorCopy}
 * cuts it into boxes. The launcher takes a {@code TensorSlice} for it. Do not implement it.
 *
 * @param <A> {@code short[]}, {@code int[]} or {@code float[]}
 */
public interface TensorMap<A> {}
