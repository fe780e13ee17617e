package dev.cudakernel.algorithms;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.algorithms.TensorProductsLauncher.PadFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.SmallFunction;
import dev.cudakernel.algorithms.TensorProductsLauncher.TiledFunction;

/** Gives each type of element its kernels. */
final class ProductEngines {
  static final ProductEngine<Half[]> HALVES =
      new ProductEngine<>(
          Half[][][].class,
          new TileChoice<>(TiledFunction.HALF, SmallFunction.HALF, PadFunction.HALF)::run,
          (config, matrix, x, to, job) ->
              VectorProductsLauncher.halves(
                  config,
                  matrix,
                  x,
                  to.result(Half[][][].class),
                  to.result(float[][][].class),
                  job));

  static final ProductEngine<BFloat16[]> BFLOATS =
      new ProductEngine<>(
          BFloat16[][][].class,
          new TileChoice<>(TiledFunction.BFLOAT16, SmallFunction.BFLOAT16, PadFunction.BFLOAT16)
              ::run,
          (config, matrix, x, to, job) ->
              VectorProductsLauncher.bfloats(
                  config,
                  matrix,
                  x,
                  to.result(BFloat16[][][].class),
                  to.result(float[][][].class),
                  job));

  static final ProductEngine<float[]> FLOATS =
      new ProductEngine<>(
          float[][][].class,
          ScalarProducts::ofFloats,
          (config, matrix, x, to, job) ->
              VectorProductsLauncher.floats(config, matrix, x, to.result(float[][][].class), job));

  static final ProductEngine<double[]> DOUBLES =
      new ProductEngine<>(
          double[][][].class,
          ScalarProducts::ofDoubles,
          (config, matrix, x, to, job) ->
              VectorProductsLauncher.doubles(
                  config, matrix, x, to.result(double[][][].class), job));

  private ProductEngines() {}
}
