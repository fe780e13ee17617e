package dev.cudakernel.examples;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;

/** A generic kernel. It is compiled once for each record, so its calls cost nothing. */
public final class Powers {
  private Powers() {}

  interface Multiplicative<T> {
    T times(T other);
  }

  /** An integer modulo the prime 1,000,003. */
  record Residue(long value) implements Multiplicative<Residue> {
    @Override
    public Residue times(Residue other) {
      return new Residue(value * other.value % 1_000_003);
    }
  }

  /** The rows (a, b) and (c, d). */
  record Matrix(long a, long b, long c, long d) implements Multiplicative<Matrix> {
    @Override
    public Matrix times(Matrix m) {
      return new Matrix(a * m.a + b * m.c, a * m.b + b * m.d, c * m.a + d * m.c, c * m.b + d * m.d);
    }
  }

  /** Raises each element to a positive power, by squaring. */
  @CudaKernel(specialize = {Residue.class, Matrix.class})
  static <T extends Multiplicative<T>> void raise(@Index int i, T[] values, int exponent) {
    T result = values[i];
    for (int bit = Integer.highestOneBit(exponent) / 2; bit > 0; bit /= 2) {
      result = result.times(result);
      if ((exponent & bit) != 0) {
        result = result.times(values[i]);
      }
    }
    values[i] = result;
  }

  /** Tries Fermat's little theorem, and finds a Fibonacci number. */
  public static void main(String[] args) {
    Residue[] residues = {new Residue(2), new Residue(12_345)};
    PowersLauncher.RaiseFunction.RESIDUE.launch(
        Range.of(2), new PowersLauncher.RaiseArguments<>(Slice.onHost(residues), 1_000_002));

    Matrix[] matrices = {new Matrix(1, 1, 1, 0)};
    PowersLauncher.RaiseFunction.MATRIX.launch(
        Range.of(1), new PowersLauncher.RaiseArguments<>(Slice.onHost(matrices), 50));

    System.out.println("12345 ^ 1000002 mod 1000003 is " + residues[1].value);
    System.out.println("The 50th Fibonacci number is " + matrices[0].b);
    if (residues[0].value != 1 || residues[1].value != 1 || matrices[0].b != 12_586_269_025L) {
      throw new AssertionError("Those should have been 1 and 12586269025.");
    }
  }
}
