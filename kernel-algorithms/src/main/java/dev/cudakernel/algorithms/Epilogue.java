package dev.cudakernel.algorithms;

/** What a matrix product does to each sum before it is stored, such as a bias and an activation. */
@FunctionalInterface
public interface Epilogue {
  /** The element to store. It is called once for each, and may read that element's old value. */
  float apply(int row, int column, float sum);
}
