package dev.cudakernel;

/**
 * A kernel's parameter that stands for a matrix in device memory, and for how {@link TensorCopy}
 * cuts it into boxes. The launcher takes a {@code TensorSlice} for it. Do not implement it.
 *
 * <p>It may also stand for an array of three or four dimensions, as {@code TensorMap<short[][][]>}
 * does. The launcher then takes a {@code ShapedTensorSlice}.
 *
 * @param <A> {@code short[]}, {@code int[]} or {@code float[]}, or such an array with three or four
 *     dimensions
 */
public interface TensorMap<A> {}
