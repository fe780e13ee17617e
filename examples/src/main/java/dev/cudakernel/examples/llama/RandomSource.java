package dev.cudakernel.examples.llama;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.SplittableRandom;

/**
 * Random weights, which are made on a device and are the same each time. Every {@link Format} holds
 * them exactly, so that all must agree closely with the {@link Reference}.
 */
public record RandomSource(Device device, Shape shape) implements Source {
  @Override
  public Slice<float[]> open(Tensor tensor, int layer) {
    int rows = tensor.rows(shape);
    int columns = tensor.columns(shape);
    // Gains are about 1, and a matrix about keeps the size of the elements of a vector.
    double typical = rows == 1 ? 1 : 1 / Math.sqrt(columns);
    float unit = Math.scalb(1f, Math.getExponent(typical / 64));
    long seed = new SplittableRandom(31L * tensor.name().hashCode() + layer).nextLong();
    DeviceSlice<float[]> weights = device.allocate(float[].class, tensor.length(shape));
    RandomSourceLauncher.fill(
        Range.of(columns, rows), seed, unit, weights.reshape(float[][].class, rows, columns));
    return weights;
  }

  /** A weight is a byte times its row's power of two, and each row has the largest byte. */
  @CudaKernel
  static void fill(@Index int column, @Index int row, long seed, float unit, float[][] weights) {
    long random = new SplittableRandom(seed + ((long) row << Integer.SIZE) + column).nextLong();
    int level = column == row % weights[row].length ? 127 : Math.max(-127, (byte) random);
    weights[row][column] = level * unit * (row % 3 == 1 ? 2 : 1);
  }
}
